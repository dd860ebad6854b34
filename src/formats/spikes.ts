import type { Grid } from '../core/grid.js';
import { clamp } from '../core/maths.js';

/** A spike stands out by more than this many times the spread of its neighbours, which a cliff's edge never does. */
const SPREADS = 2;
const LEAST_NEIGHBOURS = 3;

/** In metres: natural ground does not rise by twice a cell's width on every side at once. */
export function leastSpikeOn(cellSize: number): number {
  return clamp(2 * cellSize, 30, 1000);
}

function isSpike({ columns, rows, data }: Grid, column: number, row: number, leastHeight: number): boolean {
  const value = data[row * columns + column];
  let [low, high, count] = [Infinity, -Infinity, 0];
  for (let y = Math.max(0, row - 1); y <= Math.min(rows - 1, row + 1); y++) {
    for (let x = Math.max(0, column - 1); x <= Math.min(columns - 1, column + 1); x++) {
      const other = data[y * columns + x];
      if ((x === column && y === row) || Number.isNaN(other)) continue;
      low = Math.min(low, other);
      high = Math.max(high, other);
      count++;
    }
  }
  const excess = Math.max(value - high, low - value);
  return count >= LEAST_NEIGHBOURS && excess > leastHeight && excess > SPREADS * (high - low);
}

/** The samples that stand more than `leastHeight` above or below all their neighbours, and far more than those differ. */
export function findSpikes(grid: Grid, leastHeight: number): number[] {
  const { columns, rows, data } = grid;
  const spikes: number[] = [];
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) {
      // One neighbour rules out nearly every sample.
      if (Number.isNaN(data[at]) || (column > 0 && Math.abs(data[at] - data[at - 1]) <= leastHeight)) continue;
      if (isSpike(grid, column, row, leastHeight)) spikes.push(at);
    }
  }
  return spikes;
}
