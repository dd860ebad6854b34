// What the rest of the engine needs from this folder to build on a file.
export { type GroundOptions, groundOptions } from './ground-options.js';
export { type Ground, loadGround } from './load-ground.js';
