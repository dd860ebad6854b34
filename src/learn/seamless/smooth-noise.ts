import { createGrid } from '../../core/grid.js';
import { hash, random } from '../../core/hash.js';
import { applyTaps, bell, series, type Taps, tapsAt } from '../filters.js';

/** Cells of one level, counted eastwards and southwards. */
export interface CellRange {
  readonly left: number;
  readonly top: number;
  readonly columns: number;
  readonly rows: number;
}

/** Cells between random values, and weights. Areas agree to the bit if those distances are powers of two. */
export type Octaves = readonly (readonly [number, number])[];

/** Each octave's deviation is about its weight. */
export function smoothNoise(seed: number, octaves: Octaves, { left, top, columns, rows }: CellRange): Float32Array {
  const sum = new Float32Array(columns * rows);
  for (const [octave, [spacing, weight]] of octaves.entries()) {
    const [x, y] = [left, top].map((first) => Math.floor(first / spacing) - 2);
    const knots = createGrid(Math.ceil(columns / spacing) + 6, Math.ceil(rows / spacing) + 6);
    const own = hash(seed, octave);
    for (let i = 0; i < knots.data.length; i++)
      knots.data[i] = 8 * (random(own, x + (i % knots.columns), y + Math.floor(i / knots.columns)) - 0.5);
    const taps = (count: number, start: number, limit: number): Taps =>
      tapsAt(series(count, start, 1 / spacing), limit, 2, bell(0.6));
    const { data } = applyTaps(
      knots,
      taps(columns, left / spacing - x, knots.columns),
      taps(rows, top / spacing - y, knots.rows),
    );
    for (let i = 0; i < sum.length; i++) sum[i] += weight * data[i];
  }
  return sum;
}
