import type { Grid } from '../core/grid.js';

const FAR = 1e9;
/** In samples: how far a summit or a floor, which has an edge on one side only, takes to level out by half. */
const LEVELLING = 16;
const SMOOTHING_PASSES = 3;

/** The distance from each sample to the edge of its terrace that rises (1) or falls (-1), by a chamfer transform. */
function distancesToEdge({ columns, rows, data }: Grid, sign: number): Float32Array {
  const distances = new Float32Array(data.length).fill(FAR);
  for (const way of [1, -1]) {
    for (let row = way > 0 ? 0 : rows - 1; row >= 0 && row < rows; row += way) {
      const hasRowBefore = row - way >= 0 && row - way < rows;
      for (let column = way > 0 ? 0 : columns - 1; column >= 0 && column < columns; column += way) {
        const at = row * columns + column;
        let least = distances[at];
        for (let neighbour = 0; neighbour < (hasRowBefore ? 4 : 1); neighbour++) {
          const dx = neighbour === 0 ? -way : neighbour - 2;
          if (column + dx < 0 || column + dx >= columns) continue;
          const other = at + dx - (neighbour === 0 ? 0 : way * columns);
          const step = neighbour & 1 ? Math.SQRT2 : 1;
          const rise = (data[other] - data[at]) * sign;
          const distance = rise === 0 ? distances[other] + step : rise > 0 ? step / 2 : FAR;
          if (distance < least) least = distance;
        }
        distances[at] = least;
      }
    }
  }
  return distances;
}

/**
 * Turns the steps of whole-numbered levels into slopes, in place. Each sample stays within half a level of its own,
 * so rounding gives the file again; ground at level 0, which is often the sea, stays flat.
 */
export function smoothTerraces(grid: Grid): void {
  const { columns, rows, data } = grid;
  const up = distancesToEdge(grid, 1);
  const down = distancesToEdge(grid, -1);
  let smooth = up;
  let spare = down;
  for (let at = 0; at < data.length; at++) {
    const [toHigher, toLower] = [up[at], down[at]];
    const between = toHigher < FAR && toLower < FAR;
    const share = between
      ? toLower / (toLower + toHigher) - 0.5
      : (LEVELLING / (LEVELLING + toHigher) - LEVELLING / (LEVELLING + toLower)) / 2;
    smooth[at] = data[at] === 0 ? 0 : data[at] + share;
  }
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) {
    for (let row = 0, at = 0; row < rows; row++) {
      const vertical = row > 0 && row < rows - 1 ? columns : 0;
      for (let column = 0; column < columns; column++, at++) {
        const side = column > 0 && column < columns - 1 ? 1 : 0;
        const mean =
          (4 * smooth[at] + smooth[at - side] + smooth[at + side] + smooth[at - vertical] + smooth[at + vertical]) / 8;
        const level = data[at];
        spare[at] =
          level === 0 ? 0 : Number.isNaN(mean) ? smooth[at] : Math.min(level + 0.499, Math.max(level - 0.499, mean));
      }
    }
    [smooth, spare] = [spare, smooth];
  }
  data.set(smooth);
}
