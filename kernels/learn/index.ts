export { gatherFlow } from './flow';
export { drainFlood } from './hollows';
export { activate, convolveRowPair, multiply, scratchBytes } from './network';
export { applyTaps } from './taps';
export { climb, erode, openDiagonals } from './valleys';
