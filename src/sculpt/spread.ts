import type { Window } from '../core/window.js';
import { MOVES } from './geodesic.js';
import { MARK } from './swarm.js';

/** Round a mark, cells take their exact distance, so that its place between lattice points shows. */
const NEAR = 3;
const BORDER = 2;

/** How many cells a block needs round its marks. */
export function spreadMargin(load: number, flank: number): number {
  return Math.ceil(load / flank) + NEAR + BORDER;
}

/** The load lost at a distance from a mark, in flanks. Its top is rounded, or crests would bead on the lattice. */
export function dropAt(squared: number): number {
  return Math.sqrt(squared + 1) - 1;
}

/**
 * Lifts the cells round each mark to its load, then each cell to its neighbours' less `flank` for each cell between
 * them, until none is left behind. `rise` turns heights into cells; at 0, distances are measured on the map.
 */
export function spread(
  lifts: Float32Array,
  ground: Float32Array,
  { columns, rows, west, north }: Window,
  marks: readonly number[],
  flank: number,
  rise: number,
): void {
  const queue: number[] = [];
  const queued = new Uint8Array(lifts.length);
  const lift = (cell: number, load: number): void => {
    if (Math.fround(load) <= lifts[cell]) return;
    lifts[cell] = load;
    if (!queued[cell]) queue.push(cell);
    queued[cell] = 1;
  };
  for (let mark = 0; mark < marks.length; mark += MARK) {
    const x = marks[mark] - west;
    const y = north - marks[mark + 1];
    const load = marks[mark + 2];
    const own = Math.round(y) * columns + Math.round(x);
    if (load <= 0 || load + flank < lifts[own]) continue;
    for (let row = Math.ceil(y - NEAR); row <= y + NEAR; row++) {
      for (let column = Math.ceil(x - NEAR); column <= x + NEAR; column++) {
        const cell = row * columns + column;
        const up = rise * (ground[cell] - ground[own]);
        lift(cell, load - flank * dropAt((column - x) * (column - x) + (row - y) * (row - y) + up * up));
      }
    }
  }
  const strides = Int32Array.from(MOVES, ([across, down]) => down * columns + across);
  const runs = Float64Array.from(MOVES, ([across, down]) => across * across + down * down);
  for (let next = 0; next < queue.length; next++) {
    const cell = queue[next];
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    queued[cell] = 0;
    if (column < BORDER || row < BORDER || column >= columns - BORDER || row >= rows - BORDER) continue;
    for (let move = 0; move < strides.length; move++) {
      const other = cell + strides[move];
      if (lifts[other] >= lifts[cell] - flank) continue;
      const up = rise * (ground[other] - ground[cell]);
      lift(other, lifts[cell] - flank * Math.sqrt(runs[move] + up * up));
    }
  }
}
