// The network sees a few kilometres at a time, so it cannot make one valley lead into the next. Its input, the coarsest
// level, is therefore a random network of valleys that drains: trunk valleys follow the zero lines of smooth noise,
// and all other ground climbs from them, less steeply the more land it drains.
import type { Grid } from '../../core/grid.js';
import { hash } from '../../core/hash.js';
import { exp, pow } from '../../core/maths.js';
import { cut, filterGrid } from '../filters.js';
import { learnKernels } from '../kernels.js';
import { FINISH_FILTER, type ValleyShape } from './shape.js';
import { type Octaves, smoothNoise } from './smooth-noise.js';

const TRUNKS: Octaves = [
  [36, 1],
  [11, 0.16],
  [4, 0.04],
];
const STEEPNESS: Octaves = [
  [20, 0.6],
  [7, 0.7],
  [2.5, 0.35],
];
const CLIMB_SWEEPS = 6;
const ROUNDS = 12;
/** How much a diagonal way is disliked. It is more than its length, as chance favours the longer drops. */
const DIAGONAL = 1.8;
const SOFTEN = [0.1, 0.8, 0.1];
/** Cells lost on each side to the smoothing. */
const RIM = 3;

/** A fixed random weight for each of a cell's eight ways down, which keeps streams off the grid's directions. */
function likings(seed: number, left: number, top: number, side: number): Float32Array {
  const count = side * side;
  const liking = new Float32Array(8 * count);
  for (let i = 0; i < count; i++) {
    const bits = hash(seed, left + (i % side), top + Math.floor(i / side));
    for (let way = 0; way < 8; way++)
      liking[way * count + i] = (((bits >>> (4 * way)) & 15) + 5) / (way < 4 ? 20 : 20 * DIAGONAL);
  }
  return liking;
}

/** 0 along the trunks, or at the cell most like one if there are none, and infinite elsewhere. */
function trunkHeights(noise: Float32Array, side: number): Float32Array {
  const heights = new Float32Array(side * side).fill(Infinity);
  let nearest = side + 1;
  for (let row = 1; row < side - 1; row++) {
    for (let i = row * side + 1; i < (row + 1) * side - 1; i++) {
      if (noise[i] * noise[i + 1] <= 0 || noise[i] * noise[i + side] <= 0) heights[i] = 0;
      if (Math.abs(noise[i]) < Math.abs(noise[nearest])) nearest = i;
    }
  }
  heights[nearest] = 0;
  return heights;
}

/** A square of the valley network, in arbitrary units. Squares that overlap agree closely, away from their edges. */
export function carveValleys(seed: number, shape: ValleyShape, left: number, top: number, side: number): Grid {
  const [x, y, wide] = [left - RIM - 1, top - RIM - 1, side + 2 * RIM + 2];
  const count = wide * wide;
  const area = { left: x, top: y, columns: wide, rows: wide };
  const kernels = learnKernels();
  const data = kernels.scope(() => {
    const heights = kernels.put(trunkHeights(smoothNoise(hash(seed, 2), TRUNKS, area), wide));
    const steepness = kernels.put(
      smoothNoise(hash(seed, 0), STEEPNESS, area).map((value) => exp(shape.contrast * value)),
    );
    const liking = kernels.put(likings(hash(seed, 1), x, y, wide));
    const steps = kernels.put(Int32Array.of(-1, 1, -wide, wide, -wide - 1, -wide + 1, wide - 1, wide + 1));
    const slopes = kernels.put(
      new Float32Array(count + 1).map((_, drained) =>
        pow((drained + shape.hillside) / (1 + shape.hillside), -shape.concavity),
      ),
    );
    const scratch = kernels.floats(5 * count, 0);
    kernels.call.climb(heights, steepness, liking, steps, wide, CLIMB_SWEEPS);
    for (let round = 0; round < ROUNDS; round++)
      kernels.call.erode(heights, steepness, liking, steps, slopes, scratch, wide);
    kernels.call.openDiagonals(heights, steps, scratch, wide);
    return kernels.f32(heights, count).slice();
  });
  return filterGrid(
    filterGrid(cut({ columns: wide, rows: wide, data }, 1, 1, wide - 2, wide - 2), SOFTEN),
    FINISH_FILTER,
  );
}
