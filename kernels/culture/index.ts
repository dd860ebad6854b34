export { contrastOf } from './contrast';
export { doubleSize, enlarge } from './enlarge';
export { gatherRow, greyLevels, packColours, warpColours } from './sampling';
export { blurAlong, capAbove, compress, finishHeights, limitSlopes, spread, toLevels } from './shaping';
