export { type BuildOptions, type BuildResult, build, generate } from '../node/build.js';
