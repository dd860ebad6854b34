export { deflateRuns } from './deflate';
export { decodeJpegScan, inverseDct, unstuffJpeg } from './jpeg';
export { decodeLzw } from './lzw';
export { adler32, filterRows, unfilterRows } from './png';
export { predictFloats, undoDifferences, undoFloatPrediction } from './predictors';
export { markVoids, nextLeap, rescale, swapBytes, tally, widen } from './samples';
