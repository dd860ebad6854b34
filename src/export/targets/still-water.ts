import type { Size } from '../../core/window.js';
import type { Shaped } from '../../water/shaped-window.js';
import type { Resampling } from './target-grid.js';

/** Values for each rectangle: west, south, east, north and level. */
export const POOL: number = 5;
const WIDEST = 64;
/** A rectangle at a shore is at most this many cells wide, and reaches under the land. */
const WIDEST_AT_SHORE = 8;

/** Covers the sea and lakes among `cells` with level rectangles that do not overlap, and that end within `extent`. */
export function stillWaterOf(
  { window, heights, water, kinds }: Shaped,
  [firstColumn, firstRow, endColumn, endRow]: Resampling['cells'],
  extent: Size,
): Float32Array {
  const { spacing, west, north, columns } = window;
  const pools: number[] = [];
  const cover = (left: number, top: number, side: number): void => {
    const [right, bottom] = [Math.min(left + side, endColumn), Math.min(top + side, endRow)];
    if (left >= right || top >= bottom) return;
    let lowest = Infinity;
    let highest = -Infinity;
    let lowestLand = Infinity;
    for (let row = top; row <= bottom; row++) {
      for (let i = row * columns + left; i <= row * columns + right; i++) {
        if (kinds[i] === 1 || kinds[i] === 2) {
          if (water[i] < lowest) lowest = water[i];
          if (water[i] > highest) highest = water[i];
        } else if (heights[i] < lowestLand) lowestLand = heights[i];
      }
    }
    if (lowest === Infinity) return;
    const fits = lowest === highest && (side > WIDEST_AT_SHORE ? lowestLand === Infinity : lowestLand >= lowest);
    if (fits || side === 1) {
      const [east, upper] = [(west + right) * spacing, (north - top) * spacing];
      const corner = [(west + left) * spacing, (north - bottom) * spacing];
      pools.push(...corner, Math.min(east, extent[0]), Math.min(upper, extent[1]), lowest);
      return;
    }
    for (let quarter = 0; quarter < 4; quarter++)
      cover(left + ((quarter & 1) * side) / 2, top + ((quarter >> 1) * side) / 2, side / 2);
  };
  for (let top = firstRow; top < endRow; top += WIDEST)
    for (let left = firstColumn; left < endColumn; left += WIDEST) cover(left, top, WIDEST);
  return Float32Array.from(pools);
}
