// The order in which an area's cells are visited, and which of them can be skipped.

import type { Box } from '../core/geometry.js';
import { type Darts, MEMORY_SIDE } from './darts.js';
import type { Cells } from './lattice.js';
import { hashInRow, rowHash } from './patterns.js';
import { RECORD } from './record.js';
import { luckOf } from './throw.js';

type Visit = (column: number, row: number) => void;

/** Below this cut, darts are too far apart to share neighbours, and are found by their turns. */
const SPARSE = 0.1;
/** Cells are visited in bands this wide, so that their neighbours stay in memory. */
const BAND = MEMORY_SIDE / 2;
const PATCH = 16;

/** The cells whose darts may lie within `bounds`; null if there are none. */
export function cellsUnder({ lattice, layer: { cell } }: Darts, bounds: Box): Cells | null {
  const [west, south] = [bounds[0], bounds[1]].map((edge) => Math.max(0, Math.floor(edge / cell)));
  // A position is rounded down to a centimetre, so it may lie just outside its cell.
  const east = Math.min(lattice.columns - 1, Math.floor((bounds[2] + 1 / RECORD.HUNDREDTHS) / cell));
  const north = Math.min(lattice.rows - 1, Math.floor((bounds[3] + 1 / RECORD.HUNDREDTHS) / cell));
  return bounds[0] < bounds[2] && bounds[1] < bounds[3] && west <= east && south <= north
    ? [west, south, east, north]
    : null;
}

/** Visits the cells of a patch whose darts can land. On barren ground those are few, and are found without reading it. */
export function visitPatch(darts: Darts, cells: Cells, lastRank: number, visit: Visit): void {
  const { lattice, layer } = darts;
  const [left, bottom, right, top] = cells;
  const ceiling = darts.ceilingOver(cells);
  for (let row = bottom; row <= top && ceiling > 0; row++) {
    const ofRow = rowHash(layer.seed, row);
    for (let column = left; column <= right; column++) {
      if (luckOf(hashInRow(ofRow, column)) >= ceiling) continue;
      if (lastRank >= lattice.turns || lattice.rankOf(column, row) < lastRank) visit(column, row);
    }
  }
}

/** `cells` lie in one block. */
function visitByTurns({ lattice }: Darts, [left, bottom, right, top]: Cells, lastRank: number, visit: Visit): void {
  const [blockColumn, blockRow] = [left >> lattice.bits, bottom >> lattice.bits];
  const delay = lattice.delayOf(blockColumn, blockRow);
  for (let turn = 0; turn + delay < lastRank; turn++) {
    lattice.find(blockColumn, blockRow, turn);
    const { column, row } = lattice;
    if (column >= left && column <= right && row >= bottom && row <= top) visit(column, row);
  }
}

function visitByPatches(darts: Darts, [left, bottom, right, top]: Cells, lastRank: number, visit: Visit): void {
  for (let band = left; band <= right; band += BAND) {
    for (let row = bottom; row <= top; row += PATCH) {
      for (let column = band; column <= Math.min(right, band + BAND - 1); column += PATCH) {
        const patch: Cells = [column, row, Math.min(right, column + PATCH - 1), Math.min(top, row + PATCH - 1)];
        visitPatch(darts, patch, lastRank, visit);
      }
    }
  }
}

/** Visits at least the cells whose darts are below `cut` and land within `bounds`, and none with a later dart. */
export function forEachDart(darts: Darts, bounds: Box, cut: number, visit: Visit): void {
  const cells = cut > 0 ? cellsUnder(darts, bounds) : null;
  if (!cells) return;
  const [west, south, east, north] = cells;
  const { bits, turns } = darts.lattice;
  const lastRank = cut * turns;
  for (let blockRow = south >> bits; blockRow <= north >> bits; blockRow++) {
    for (let blockColumn = west >> bits; blockColumn <= east >> bits; blockColumn++) {
      const left = Math.max(west, blockColumn << bits);
      const right = Math.min(east, ((blockColumn + 1) << bits) - 1);
      const bottom = Math.max(south, blockRow << bits);
      const top = Math.min(north, ((blockRow + 1) << bits) - 1);
      const isSparse = cut < SPARSE && lastRank < (right - left + 1) * (top - bottom + 1);
      (isSparse ? visitByTurns : visitByPatches)(darts, [left, bottom, right, top], lastRank, visit);
    }
  }
}
