export { type BuildOptions, build } from '../cluster/build.js';
export { type BuildResult, generate, learnedGround } from '../node/build.js';
