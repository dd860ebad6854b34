export { build } from '../cluster/build.js';
export { type BuildOptions, type BuildResult, generate, learnedGround, type NodeOptions } from '../node/build.js';
export type { Estimate } from '../node/estimate.js';
export type { ViewPoint } from '../node/view/view-file.js';
export type { Target } from '../world/targets-schema.js';
export * from './common.js';
