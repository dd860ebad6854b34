import { bilinear, type Grid } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import { totalsOf } from './values.js';

const LEAST_SWEEPS = 10;
const MOST_SWEEPS = 60;
/** Updates for each level: small holes are settled fully, and vast ones in bounded time. */
const EFFORT = 8e6;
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

/**
 * Stretches a membrane over each NaN hole, in place; at least one sample must be valid.
 * Each level starts from the filled level of half its size, so a few sweeps settle holes of any width.
 */
export function fillVoids(grid: Grid): void {
  const { columns, rows, data } = grid;
  const { min: low, max: high, count } = totalsOf(data);
  if (count === data.length) return;
  const voids = voidsOf(data, data.length - count);
  const coarse = halved(grid);
  fillVoids(coarse);
  for (const at of voids) data[at] = bilinear(coarse, ((at % columns) - 0.5) / 2, (Math.floor(at / columns) - 0.5) / 2);
  const lastRow = (rows - 1) * columns;
  const sweeps = clamp(Math.round(EFFORT / voids.length), LEAST_SWEEPS, MOST_SWEEPS);
  for (let sweep = 0; sweep < sweeps; sweep++) {
    // The last sweeps are plain means, which smooth what overshooting leaves.
    const rate = sweep < sweeps * 0.7 ? OVER_RELAXATION : 1;
    for (let i = 0; i < voids.length; i++) {
      const at = voids[sweep & 1 ? voids.length - 1 - i : i];
      const x = at % columns;
      const sides = data[x > 0 ? at - 1 : at] + data[x < columns - 1 ? at + 1 : at];
      const mean = (sides + data[at >= columns ? at - columns : at] + data[at < lastRow ? at + columns : at]) / 4;
      data[at] = clamp(data[at] + (mean - data[at]) * rate, low, high);
    }
  }
}
