// Engines optimise a kernel between calls and not during one, so those of pictures take a row at a time.
export { barkGrainRow, barkPlatesRow } from './bark';
export { addNoiseRow, lightRow, noiseLine, raiseRow } from './pictures';
export { finishTangents, sumTangents } from './tangents';
