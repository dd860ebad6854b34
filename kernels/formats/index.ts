export { deflateRuns } from './deflate';
export { decodeLzw } from './lzw';
export { adler32, filterRows, unfilterRows } from './png';
export { predictFloats, undoDifferences, undoFloatPrediction } from './predictors';
export { swapBytes } from './samples';
