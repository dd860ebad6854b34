// Resampling a file whose voids have no tag blends their mark, such as -9999, into the ground beside them.
import type { Grid } from '../core/grid.js';

/** In samples: how far the widest filter spreads a void, in a file that was also enlarged. */
const REACH = 16;
/** In the ground's median steps: a step that is no longer calm, and one that no ground has. */
const [ROUGH_STEPS, LEAP_STEPS] = [8, 30];
/** A run ends after this many calm steps; the crest of a filter's ripple has fewer. */
const CALM_STEPS = 3;
/** The least share of the voids' rim at which a blend must show. */
const LEAST_SHARE = 0.05;

function medianStep(data: Float32Array): number {
  const steps: number[] = [];
  for (let at = 1; at < data.length; at += Math.floor(data.length / 20_000) | 1)
    if (Math.abs(data[at] - data[at - 1]) > 0) steps.push(Math.abs(data[at] - data[at - 1]));
  return steps.sort((a, b) => a - b)[steps.length >> 1] ?? 0;
}

/**
 * The samples that are blended with voids: those in each run of rough steps from a void or a leap. There are none unless
 * that is `known`, or leaps of over `leastLeap` line the voids.
 */
export function findFringe({ columns, rows, data }: Grid, leastLeap: number, known: boolean = false): number[] {
  const median = medianStep(data);
  const leap = Math.max(leastLeap, LEAP_STEPS * median);
  const fringe: number[] = [];
  let [rim, blends] = [0, 0];
  const follow = (start: number, step: number, fromVoid: boolean): void => {
    let [leapt, end, calm] = [false, start, 0];
    fringe.push(start);
    for (
      let at = start, count = 0;
      count < REACH && Math.abs(at - end) < CALM_STEPS * Math.abs(step);
      at += step, count++
    ) {
      const rise = Math.abs(data[at + step] - data[at]);
      if (Number.isNaN(rise) || Math.abs(((at + step) % columns) - (at % columns)) > 1) break;
      leapt ||= rise > leap && calm === 0;
      if (rise <= ROUGH_STEPS * median) calm++;
      else for (; end !== at + step; end += step) fringe.push(end + step);
    }
    if (fromVoid) [rim, blends] = [rim + 1, blends + Number(leapt)];
  };
  for (const step of [1, columns]) {
    for (let at = step; at < data.length; at++) {
      if (Math.abs(data[at] - data[at - step]) <= leap || (step === 1 && at % columns === 0)) continue;
      if (!Number.isNaN(data[at])) follow(at, step, Number.isNaN(data[at - step]));
      if (!Number.isNaN(data[at - step])) follow(at - step, -step, Number.isNaN(data[at]));
    }
  }
  // The tip of a wedge of voids may be thinner than a sample, and show only as a blend along the edge.
  const fromEdge = (at: number, step: number): unknown =>
    Math.abs(data[at + step] - data[at]) > ROUGH_STEPS * median && follow(at, step, false);
  for (let row = 0; row < rows; row++)
    for (const step of [1, -1]) fromEdge(row * columns + (step > 0 ? 0 : columns - 1), step);
  for (let at = 0; at < columns; at++)
    for (const step of [columns, -columns]) fromEdge(step > 0 ? at : data.length - 1 - at, step);
  return known || blends > 2 + LEAST_SHARE * rim ? fringe : [];
}
