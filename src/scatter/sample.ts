// Counts of instances from a sample of the darts.
import { random } from '../core/hash.js';
import type { Darts } from './darts.js';
import type { Cells } from './lattice.js';

/** Standing darts from a sample in which each stands for `stride`; ranks run from 0 to 1. */
export interface Sample {
  readonly stride: number;
  readonly ranks: readonly number[];
}

/** Added to a count for its variance, since a sample that finds none does not prove that there are none. */
const UNSEEN = 3.5;

/** The stride at which a sample of the whole world has about `count` of the darts below `cut`, or all of them. */
export function strideFor({ lattice }: Darts, cut: number, count: number): number {
  return Math.max(1, Math.floor((cut * lattice.columns * lattice.rows) / count));
}

/** Visits one in `stride` of the darts below `cut`, evenly. */
export function visitSample(
  { lattice, layer }: Darts,
  cut: number,
  stride: number,
  visit: (column: number, row: number, rank: number) => void,
  [west, south, east, north]: Cells = [0, 0, lattice.columns - 1, lattice.rows - 1],
): void {
  const { bits, turns } = lattice;
  for (let blockRow = south >> bits; blockRow <= north >> bits; blockRow++) {
    for (let blockColumn = west >> bits; blockColumn <= east >> bits; blockColumn++) {
      const delay = lattice.delayOf(blockColumn, blockRow);
      const first = Math.floor(stride * random(layer.seed + 1, blockColumn, blockRow));
      for (let turn = first; turn + delay < cut * turns; turn += stride) {
        lattice.find(blockColumn, blockRow, turn);
        const { column, row } = lattice;
        if (column >= west && column <= east && row >= south && row <= north)
          visit(column, row, (turn + delay) / turns);
      }
    }
  }
}

export function sampleOf(darts: Darts, cut: number, stride: number, cells?: Cells): Sample {
  const ranks: number[] = [];
  const visit = (column: number, row: number, rank: number): void => {
    if (darts.standing(column, row) >= 0) ranks.push(rank);
  };
  visitSample(darts, cut, stride, visit, cells);
  return { stride, ranks };
}

/** The instances below a cut, moved by `errors` standard errors. A sample of every dart has no error. */
export function estimate(samples: readonly Sample[], cut: number, errors: number): number {
  let [total, variance] = [0, 0];
  for (const { stride, ranks } of samples) {
    let found = 0;
    for (let i = 0; i < ranks.length; i++) if (ranks[i] < cut) found++;
    total += stride * found;
    variance += stride * (stride - 1) * (found + UNSEEN);
  }
  return total + errors * Math.sqrt(variance);
}
