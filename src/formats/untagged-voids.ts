// Samples that hold no height, though the file does not say so.
import type { Grid } from '../core/grid.js';
import type { Warn } from '../core/warnings.js';
import { markCollar } from './collar.js';
import { findFringe } from './fringe.js';
import type { GroundOptions } from './ground-options.js';
import type { Raster } from './raster.js';
import { markVoids, type Totals, totalsOf } from './values.js';

/** Values that mark voids by custom; the outermost come first. */
const CUSTOMARY_VOIDS = [-999999, -99999, -32768, -32767, -9999, 65535, 32767];
export const ABSURD = 1e9;
/** A customary value is a depth after all if other samples come this close to it, and a level if within a tenth. */
const NEAR = 500;
/** Resampling leaves a mark off by no more than this. */
const ROUNDING = 0.1;
/** In metres: ground rises by neither this nor a cell's width from one sample to the next, all round its voids. */
const LEAST_LEAP = 500;

function markCustomaryVoids(grid: Grid, leastLeap: number): Totals {
  const { data } = grid;
  let totals = totalsOf(data);
  if (totals.min < -ABSURD || totals.max > ABSURD) totals = totalsOf(markVoids(data, undefined, ABSURD));
  for (const mark of CUSTOMARY_VOIDS) {
    const beyond = ({ min, max }: Totals): number => (mark < 0 ? mark - min : max - mark);
    if (beyond(totals) < -ROUNDING) continue;
    const trial = data.slice();
    for (let i = 0; i < trial.length; i++) if (Math.abs(trial[i] - mark) <= ROUNDING) trial[i] = Number.NaN;
    const without = totalsOf(trial);
    const apart =
      -beyond(without) >= Math.max(NEAR, mark / 10) ||
      (beyond(without) < 0 && CUSTOMARY_VOIDS.includes(without.min) && mark < 0);
    if (!apart && findFringe({ ...grid, data: trial }, leastLeap).length === 0) continue;
    // Sharp filters leave ripples round the mark.
    data.set(apart ? trial : trial.map((value) => (Math.abs(value - mark) < NEAR ? Number.NaN : value)));
    totals = apart ? without : totalsOf(data);
  }
  return totals;
}

/** Turns infinities, customary marks, a collar and a fringe into NaN, and gives the totals of what is left. */
export function markUntaggedVoids(
  grid: Grid,
  { frame, sampleType, encoding, heightRule }: Raster,
  cellSize: number | undefined,
  { heightScale, removeCollar, removeSpikes }: Pick<GroundOptions, 'heightScale' | 'removeCollar' | 'removeSpikes'>,
  warn: Warn,
): Totals {
  const metresPerUnit = Math.abs(heightScale ?? heightRule?.scale ?? 1);
  const leastLeap = Math.max(LEAST_LEAP, cellSize ?? 0) / metresPerUnit;
  const totals = markCustomaryVoids(grid, leastLeap);
  const surveyed = frame?.crs && frame.crs.kind !== 'local' && (encoding || !sampleType.endsWith('int8'));
  const collar = surveyed && removeCollar !== false ? markCollar(grid, metresPerUnit) : undefined;
  if (collar)
    warn(
      'the zeros round its ground are taken as voids; set removeCollar to false if they are the sea',
      'file-repaired',
    );
  const hasVoids = collar || totals.count < grid.data.length;
  const fringe = hasVoids && removeSpikes !== false ? findFringe(grid, leastLeap, collar?.blended) : [];
  for (const at of fringe) grid.data[at] = Number.NaN;
  if (fringe.length > 0)
    warn('the samples beside its voids were blended with them, and are taken as voids too', 'file-repaired');
  return collar || fringe.length > 0 ? totalsOf(grid.data) : totals;
}
