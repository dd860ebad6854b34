// The paper's two ways to make a culture more like land.
import type { Grid } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import { noiseGrid } from '../core/noise.js';
import type { DishWindow } from './sampling.js';

const STACK_GAIN = 0.4;

/** Adds copies at a half, a quarter... of the size and ever less height, mirrored so that they tile. */
export function stacked(grid: Grid, copies: number): Grid {
  if (copies === 0) return grid;
  const { columns, rows, data } = grid;
  const out = data.slice();
  let total = 1;
  for (let copy = 1, weight = STACK_GAIN; copy <= copies; copy++, total += weight, weight *= STACK_GAIN) {
    const [across, down] = [columns, rows].map((count) =>
      Int32Array.from(
        { length: count },
        (_, index) => count - 1 - Math.abs(((index << copy) % (2 * count - 2)) - count + 1),
      ),
    );
    for (let row = 0, i = 0; row < rows; row++)
      for (let column = 0; column < columns; column++, i++)
        out[i] += weight * data[down[row] * columns + across[column]];
  }
  for (let i = 0; i < out.length; i++) out[i] /= total;
  return { columns, rows, data: out };
}

/** Mixes in fine Perlin noise, which stays in place from frame to frame and runs on across neighbouring plots. */
export function roughened(grid: Grid, view: DishWindow, share: number, seed: number): Grid {
  if (share === 0) return grid;
  const { columns, rows } = grid;
  const window = {
    spacing: 1,
    west: Math.round(view.x / view.step),
    north: -Math.round(view.y / view.step),
    columns,
    rows,
  };
  const noise = noiseGrid(window, { seed, basis: 'perlin', wavelength: Math.max(columns, rows) / 14, octaves: 5 });
  const { data } = noise;
  for (let i = 0; i < data.length; i++) data[i] = (1 - share) * grid.data[i] + share * clamp(0.5 + data[i] / 2, 0, 1);
  return noise;
}
