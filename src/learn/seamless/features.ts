import { createGrid, type Grid } from '../../core/grid.js';
import { hash } from '../../core/hash.js';
import { applyTaps, bell, cubic, cut, series, type Taps, tapsAt } from '../filters.js';
import { learnKernels } from '../kernels.js';
import { FEATURES, REACH } from './shape.js';

/** A landform's scales at each cell of a grid, or one value of each for all. */
export interface Scales {
  readonly rise: Float32Array;
  readonly meanHeight: Float32Array;
  readonly deviation: Float32Array;
}

/** The noise of a level, and the place in it of a grid's first cell. */
export interface NoisePlace {
  readonly seed: number;
  readonly left: number;
  readonly top: number;
}

/** With this many more cells on each side, a grid's flow is that of the endless ground. */
export const FLOW_MARGIN = 6;
const [COARSE_SWEEPS, FINE_SWEEPS] = [6, 8];
const GULLY_BANKS = bell(0.7);
/** A count of cells as a value of about unit variance. Hollows, which gather most, count as no more than streams. */
const WETNESS = Float32Array.from(series(33), (count) => (Math.sqrt(count) - 2.4) / 1.4);

/** Twice the resolution, with each cell split in four. */
export function enlarge(coarse: Grid): Grid {
  const taps = (length: number): Taps => tapsAt(series(2 * length, -0.25, 0.5), length, 2, cubic);
  return applyTaps(coarse, taps(coarse.columns), taps(coarse.rows));
}

export function flowOver({ columns, rows, data }: Grid, { seed, left, top }: NoisePlace, sweeps: number): Int32Array {
  const kernels = learnKernels();
  return kernels.scope(() => {
    const [heights, flow, scratch] = [
      kernels.put(data),
      kernels.floats(data.length),
      kernels.floats(2 * data.length + 8),
    ];
    kernels.call.gatherFlow(heights, flow, scratch, columns, rows, seed | 0, left, top, sweeps);
    return kernels.i32(flow, data.length).slice();
  });
}

/**
 * What the network sees of all but the outer `inset` cells: slope, curvature, altitude, and where water gathers
 * on the ground and on its enlargement, `smooth`. The water takes a random way down, and that is the only noise: it
 * already branches and runs downhill. From plain noise, so small a network learns crumples and not gullies.
 * `gullies` is the finer flow again, softened, over the cells for which the network gives detail.
 */
export function networkInputs(
  coarse: Grid,
  smooth: Grid,
  scales: Scales,
  noise: NoisePlace,
  inset: number,
): { features: Float32Array; gullies: Grid } {
  const { columns, rows, data } = coarse;
  const { rise, meanHeight, deviation } = scales;
  const streams = flowOver(coarse, { ...noise, seed: hash(noise.seed, 0) }, COARSE_SWEEPS);
  const rills = flowOver(smooth, { seed: hash(noise.seed, 1), left: 2 * noise.left, top: 2 * noise.top }, FINE_SWEEPS);
  const features = new Float32Array((columns - 2 * inset) * (rows - 2 * inset) * FEATURES);
  const wet = createGrid(2 * (columns - 2 * inset), 2 * (rows - 2 * inset));
  const stride = rise.length > 1 ? 1 : 0;
  const wettest = WETNESS.length - 1;
  for (let row = inset, to = 0; row < rows - inset; row++) {
    for (let column = inset; column < columns - inset; column++, to += FEATURES) {
      const at = row * columns + column;
      const unit = 1 / rise[at * stride];
      const east = (data[at + 1] - data[at - 1]) * 0.5 * unit;
      const south = (data[at + columns] - data[at - columns]) * 0.5 * unit;
      const bend = (data[at + 1] + data[at - 1] + data[at + columns] + data[at - columns] - 4 * data[at]) * 0.7 * unit;
      const roughness = Math.sqrt(0.5 * (east * east + south * south) + 0.3 * bend * bend);
      const stream = WETNESS[Math.min(streams[at], wettest)];
      features[to] = east;
      features[to + 1] = south;
      features[to + 2] = bend;
      features[to + 3] = (data[at] - meanHeight[at * stride]) / deviation[at * stride];
      features[to + 4] = roughness - 0.8;
      features[to + 5] = bend / (roughness + 0.1);
      features[to + 6] = 0.7 * stream;
      features[to + 7] = stream * roughness;
      for (let quarter = 0; quarter < 4; quarter++) {
        const rill = rills[(2 * row + (quarter >> 1)) * smooth.columns + 2 * column + (quarter & 1)];
        const value = WETNESS[Math.min(rill, wettest)] * (0.15 + roughness);
        features[to + 8 + quarter] = value;
        wet.data[(2 * (row - inset) + (quarter >> 1)) * wet.columns + 2 * (column - inset) + (quarter & 1)] = value;
      }
    }
  }
  const taps = (length: number): Taps =>
    tapsAt(series(length - 4 * (REACH - 1), 2 * (REACH - 1)), length, 2, GULLY_BANKS);
  return { features, gullies: applyTaps(wet, taps(wet.columns), taps(wet.rows)) };
}

/** The part of an enlargement for which the network gives detail, if it loses `inset` coarse cells on each side. */
export function innerPart(smooth: Grid, inset: number): Grid {
  return cut(smooth, 2 * inset, 2 * inset, smooth.columns - 4 * inset, smooth.rows - 4 * inset);
}
