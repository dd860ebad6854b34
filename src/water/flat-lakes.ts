import type { Grid } from '../core/grid.js';
import { exitOf, type Lake } from './lakes.js';
import { flood } from './sea.js';

const FLAT_TOLERANCE = 0.02;

/** A metre, the step of most elevation models, and a half. */
const BANK_HEIGHT = 1.5;

const BANK_REACH = 3;

/** The steps of a plain recorded in whole metres are level too, but they fall away on one side and have no banks. */
function hasShores({ columns, rows, data }: Grid, cells: Int32Array, leastCells: number): boolean {
  const level = data[cells[0]];
  let [inner, higher, lower, banks] = [0, 0, 0, 0];
  for (const cell of cells) {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    if (Math.min(column, row, columns - 1 - column, rows - 1 - row) < BANK_REACH) continue;
    const edges = higher + lower;
    for (const away of [-1, 1, -columns, columns]) {
      const rise = data[cell + away] - level;
      if (Math.abs(rise) <= FLAT_TOLERANCE) continue;
      // Resampling leaves a dip at the foot of a bank, so a bank beyond outweighs a fall beside.
      const isBank = data[cell + BANK_REACH * away] - level > BANK_HEIGHT;
      if (isBank) banks++;
      if (isBank || rise > 0) higher++;
      else lower++;
    }
    if (higher + lower === edges) inner++;
  }
  return inner >= leastCells / 4 && higher > 2.5 * lower && banks > 0.4 * higher;
}

/** Elevation models record a lake as a level surface that the ground rises from on almost every side. */
export function findFlatLakes(heights: Grid, sea: Uint8Array, leastCells: number, flow: Float32Array): Lake[] {
  const { columns, data } = heights;
  const seen = sea.slice();
  const queue = new Int32Array(data.length);
  const lakes: Lake[] = [];
  for (let start = columns + 1; start < data.length - columns - 1; start++) {
    const level = data[start];
    if (
      seen[start] ||
      data[start + 1] !== level ||
      data[start + columns] !== level ||
      data[start + columns + 1] !== level
    )
      continue;
    const cells = flood(heights, seen, queue, start, (cell) => Math.abs(data[cell] - level) <= FLAT_TOLERANCE);
    if (cells.length < leastCells) continue;
    if (!hasShores(heights, cells, leastCells)) continue;
    lakes.push({ level, cells: cells.slice(), outlet: exitOf(cells, flow), isFlat: true });
  }
  return lakes;
}
