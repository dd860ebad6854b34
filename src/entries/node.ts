export { type BuildOptions, type BuildResult, build, generate, learnedGround } from '../node/build.js';
