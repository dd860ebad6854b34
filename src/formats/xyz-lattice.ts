import { damagedFile, InputError } from '../core/errors.js';
import { createGrid, type Grid } from '../core/grid.js';
import { checkDimensions, type GeoTransform } from './raster.js';

interface Axis {
  readonly least: number;
  readonly step: number;
  readonly count: number;
}

/** In steps: how far rounding may have moved a coordinate. */
const TOLERANCE = 0.25;
const MOST_LINES = 200_000;
const MOST_CELLS_A_POINT = 50;

function scattered(cause: string): InputError {
  return new InputError(
    `its points do not lie on a regular grid (${cause}); grid them first, with gdal_grid for example`,
  );
}

function axisOf(points: Float64Array, first: number, name: string): Axis {
  const distinct = new Set<number>();
  for (let at = first; at < points.length; at += 3) {
    if (at === first || points[at] !== points[at - 3]) distinct.add(points[at]);
    if (distinct.size > MOST_LINES) throw scattered(`${name} takes over ${MOST_LINES} values`);
  }
  const values = Float64Array.from(distinct).sort();
  const span = values[values.length - 1] - values[0];
  const gaps = values.map((value, index) => value - values[index - 1]).filter((gap) => gap > span * 1e-6);
  if (gaps.length === 0)
    throw new InputError(`every point has the same ${name}, so they make no grid; the file may be truncated`);
  const usual = gaps.slice().sort()[(gaps.length - 1) >> 1];
  const steps = gaps.reduce((sum, gap) => sum + Math.round(gap / usual), 0);
  const step = span / steps;
  const stepsTo = (value: number): number => (value - values[0]) / step;
  const stray = values.find((value) => !(Math.abs(stepsTo(value) - Math.round(stepsTo(value))) <= TOLERANCE));
  if (stray !== undefined)
    throw scattered(`${name} = ${stray} is no whole number of steps of ${+usual.toPrecision(6)} from ${values[0]}`);
  return { least: values[0], step, count: steps + 1 };
}

/** Triples of x, y and z as a grid; places with no point are NaN. */
export function gridOfPoints(points: Float64Array): { grid: Grid; frame: GeoTransform } {
  const [x, y] = [axisOf(points, 0, 'x'), axisOf(points, 1, 'y')];
  const count = points.length / 3;
  if (x.count * y.count > count * MOST_CELLS_A_POINT)
    throw scattered(`${count} points over ${x.count} x ${y.count} places`);
  checkDimensions(x.count, y.count);
  const grid = createGrid(x.count, y.count, Number.NaN);
  const { data } = grid;
  let inOrder = true;
  for (let at = 0, lastRow = -1, filledInRow = 0; at < points.length; at += 3) {
    const row = y.count - 1 - Math.round((points[at + 1] - y.least) / y.step);
    const place = row * x.count + Math.round((points[at] - x.least) / x.step);
    const height = Math.fround(points[at + 2]);
    if (data[place] !== height && !Number.isNaN(data[place])) {
      throw new InputError(
        `the point at ${points[at]}, ${points[at + 1]} is given twice, with heights ${Number(data[place].toPrecision(7))} and ${points[at + 2]}`,
      );
    }
    data[place] = height;
    if (row !== lastRow) {
      inOrder &&= at === 0 || filledInRow === x.count;
      lastRow = row;
      filledInRow = 0;
    }
    inOrder &&= place - row * x.count === filledInRow++;
  }
  if (inOrder && count % x.count !== 0) {
    throw damagedFile(
      `the file is truncated: its last row has ${count % x.count} points, and every other has ${x.count}`,
    );
  }
  return { grid, frame: { west: x.least, north: y.least + (y.count - 1) * y.step, stepX: x.step, stepY: y.step } };
}
