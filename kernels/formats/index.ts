export { deflateRuns } from './deflate';
export { decodeJpegScan, inverseDct, unstuffJpeg } from './jpeg';
export { joinColours, spreadRow } from './jpeg-colour';
export { decodeLercBlocks, lercChecksum } from './lerc';
export { decodeLzw } from './lzw';
export { adler32, filterRows, unfilterRows } from './png';
export { predictFloats, undoDifferences, undoFloatPrediction } from './predictors';
export { markVoids, nextLeap, rescale, swapBytes, tally, weighColours, widen } from './samples';
export { countFields, hasHighBytes } from './text';
