import { bilinear, type Grid } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import { totalsOf } from './values.js';

const LEAST_SWEEPS = 10;
const MOST_SWEEPS = 80;
/** Updates for each level: small holes are settled fully, and vast ones in bounded time. */
const EFFORT = 4e6;
/** Against a tension of 1. It carries slopes a little way into a hole, so that the rim shows no crease. */
const STIFFNESS = 3;
const OVER_RELAXATION = 1.7;

function halved({ columns, rows, data }: Grid): Grid {
  const [width, height] = [(columns + 1) >> 1, (rows + 1) >> 1];
  const sums = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    const upper = 2 * y * columns;
    const lower = Math.min(2 * y + 1, rows - 1) * columns;
    for (let x = 0; x < width; x++) {
      const east = Math.min(2 * x + 1, columns - 1);
      const whole = data[upper + 2 * x] + data[upper + east] + data[lower + 2 * x] + data[lower + east];
      sums[y * width + x] = whole / 4;
      if (!Number.isNaN(whole)) continue;
      let sum = 0;
      let count = 0;
      for (let corner = 0; corner < 4; corner++) {
        const value = data[(corner & 2 ? lower : upper) + (corner & 1 ? east : 2 * x)];
        if (Number.isNaN(value)) continue;
        sum += value;
        count++;
      }
      sums[y * width + x] = sum / count;
    }
  }
  return { columns: width, rows: height, data: sums };
}

function voidsOf(data: Float32Array, count: number): Int32Array {
  const voids = new Int32Array(count);
  for (let i = 0, found = 0; found < count; i++) if (Number.isNaN(data[i])) voids[found++] = i;
  return voids;
}

/** Where a sample of the sheet would rest among its neighbours. Near the grid's edge the sheet has no stiffness. */
function restingHeight({ columns, data }: Grid, at: number, stiff: boolean): number {
  const x = at % columns;
  const north = at >= columns ? at - columns : at;
  const south = at + columns < data.length ? at + columns : at;
  const sides = data[x > 0 ? at - 1 : at] + data[x < columns - 1 ? at + 1 : at] + data[north] + data[south];
  if (!stiff || x < 2 || x >= columns - 2 || north < columns || south + columns >= data.length) return sides / 4;
  const corners = data[north - 1] + data[north + 1] + data[south - 1] + data[south + 1];
  const beyond = data[at - 2] + data[at + 2] + data[north - columns] + data[south + columns];
  return (STIFFNESS * (8 * sides - 2 * corners - beyond) + sides) / (20 * STIFFNESS + 4);
}

/**
 * Stretches a slightly stiff sheet (a spline in tension) over each NaN hole, in place; at least one sample must be valid.
 * Each level starts from the filled level of half its size, so a few sweeps settle holes of any width.
 */
export function fillVoids(grid: Grid, finest: boolean = true): void {
  const { columns, data } = grid;
  const { min: low, max: high, count } = totalsOf(data);
  if (count === data.length) return;
  const voids = voidsOf(data, data.length - count);
  const coarse = halved(grid);
  fillVoids(coarse, false);
  for (const at of voids) data[at] = bilinear(coarse, ((at % columns) - 0.5) / 2, (Math.floor(at / columns) - 0.5) / 2);
  const sweeps = clamp(Math.round(EFFORT / voids.length), LEAST_SWEEPS, MOST_SWEEPS);
  for (let sweep = 0; sweep < sweeps; sweep++) {
    // The last sweeps go no further than they should, which smooths what overshooting leaves.
    const rate = sweep < sweeps * 0.85 ? OVER_RELAXATION : 1;
    // Stiffness settles slowly, so the shape is first found without it.
    const stiff = finest && sweep >= sweeps * 0.6;
    for (let i = 0; i < voids.length; i++) {
      const at = voids[sweep & 1 ? voids.length - 1 - i : i];
      data[at] = clamp(data[at] + (restingHeight(grid, at, stiff) - data[at]) * rate, low, high);
    }
  }
}
