export { deflateRuns } from './deflate';
export { decodeLzw } from './lzw';
export { adler32, filterRows } from './png';
export { predictFloats } from './predictors';
export { countFields, hasHighBytes } from './text';
