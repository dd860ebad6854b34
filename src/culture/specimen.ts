import { type Grid, mapGrid } from '../core/grid.js';
import { blur } from '../core/resample.js';
import { type Backdrop, rowsUnder } from './contrast.js';
import type { Dish } from './dishes.js';
import { withCultureKernels } from './kernels.js';
import { compress, reachOf, type Specimen, unitOf } from './relief.js';
import type { DishWindow } from './sampling.js';
import { growthOf, type HeightScale } from './scale.js';
import type { Reading } from './tracking.js';

/** Colonies stand on a broad swell, which joins neighbours into ranges. In samples of a 512-sample plot. */
const SWELL_WIDTH = 11;

const swells = new WeakMap<Reading, { key: string; grid: Grid }>();

/** It comes from the survey of the whole dish, so that neighbouring plots join. */
function swellOf(reading: Reading, floor: Dish['floor'], scale: HeightScale, sigma: number): Grid {
  const { view } = reading.backdrop;
  const key = `${sigma} ${scale.polarity} ${scale.contrast}`;
  const known = swells.get(reading);
  if (known?.key === key) return known.grid;
  const data = withCultureKernels((kernels) => {
    const values = kernels.put(growthOf(reading, scale.polarity));
    compress(kernels, values, view, { floor, scale }, 3);
    return kernels.f32(values, view.columns * view.rows).slice();
  });
  const near = blur({ columns: view.columns, rows: view.rows, data }, sigma);
  const far = blur(near, 2.5 * sigma).data;
  const grid = mapGrid(near, (value, i) => 0.6 * value + 0.4 * far[i]);
  swells.set(reading, { key, grid });
  return grid;
}

/** Of a dish's reading, the part that a view needs, which is small enough to send to a worker. */
export function specimenOf(
  reading: Reading,
  { floor }: Dish,
  scale: HeightScale,
  view: DishWindow,
  blurring: number,
): Specimen {
  const { view: survey, colours } = reading.backdrop;
  const { columns, step } = survey;
  const [first, rows] = rowsUnder(reachOf(view, blurring), survey);
  const end = first + rows;
  const backdrop: Backdrop = {
    ...reading.backdrop,
    view: { ...survey, y: survey.y + first * step, rows },
    colours: colours.slice(4 * first * columns, 4 * end * columns),
  };
  const { data } = swellOf(reading, floor, scale, Math.max(1, (SWELL_WIDTH * unitOf(view) * view.step) / step));
  return { floor, scale, pose: reading.pose, backdrop, swell: data.slice(first * columns, end * columns) };
}
