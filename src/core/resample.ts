import { defineLoop, inBands, type RowLoop } from './bands.js';
import type { Grid, GridShape } from './grid.js';
import { clamp, exp } from './maths.js';
import { padded, type TerrainKernels, takeGrid, withKernels } from './terrain-kernels.js';
import type { Size, Window } from './window.js';

export type Interpolation = 'cubic' | 'linear';

/** Output column or row i lies at (start + i) * step + offset, counted in source samples. */
export interface Axis {
  readonly count: number;
  readonly start: number;
  readonly step: number;
  readonly offset: number;
}

interface Taps {
  readonly indices: number;
  readonly weights: number;
  readonly pitch: number;
  /** The part of the source that the indices count from. */
  readonly first: number;
  readonly count: number;
}

function tapsFor(
  kernels: TerrainKernels,
  { count, start, step, offset }: Axis,
  length: number,
  isLinear: boolean,
): Taps {
  const pitch = count + 4;
  const [indices, weights] = [kernels.floats(4 * pitch), kernels.floats(4 * pitch)];
  const first = clamp(Math.floor(start * step + offset) - 1, 0, length - 1);
  const last = clamp(Math.floor((start + count - 1) * step + offset) + 3, 0, length - 1);
  kernels.call.tabulateTaps(indices, weights, pitch, start, step, offset, length, first, last, isLinear);
  return { indices, weights, pitch, first, count: last - first + 1 };
}

/** Interpolates a grid to a new address in the kernels' memory. */
export function interpolateAt(
  kernels: TerrainKernels,
  source: Grid,
  across: Axis,
  down: Axis,
  interpolation: Interpolation,
): number {
  const out = kernels.floats(across.count * down.count);
  const isLinear = interpolation === 'linear';
  kernels.scope(() => {
    const x = tapsFor(kernels, across, source.columns, isLinear);
    const y = tapsFor(kernels, down, source.rows, isLinear);
    const [widened, line] = [kernels.floats(across.count * y.count), kernels.floats(x.count)];
    const view = kernels.f32(line, x.count);
    const isHere = kernels.holds(source.data);
    for (let row = 0, from = y.first * source.columns + x.first; row < y.count; row++, from += source.columns) {
      if (!isHere) view.set(source.data.subarray(from, from + x.count));
      const [to, own] = [widened + row * across.count * 4, isHere ? source.data.byteOffset + 4 * from : line];
      kernels.call.interpolateAcross(to, across.count, own, x.indices, x.weights, x.pitch, isLinear);
    }
    kernels.call.interpolateDown(out, across.count, down.count, widened, y.indices, y.weights, y.pitch, isLinear);
  });
  return out;
}

export function interpolate(source: Grid, across: Axis, down: Axis, interpolation: Interpolation): Grid {
  const shape = { columns: across.count, rows: down.count };
  return withKernels((kernels) =>
    takeGrid(kernels, interpolateAt(kernels, source, across, down, interpolation), shape),
  );
}

/** The values of one window at the samples of another. */
export function resampled(data: Float32Array, from: Window, to: Window, by: Interpolation = 'cubic'): Float32Array {
  return interpolate({ ...from, data }, ...axesIn(from, to), by).data;
}

/** Where a window's samples lie among those of another window. */
export function axesIn(source: Window, window: Window): [Axis, Axis] {
  const step = window.spacing / source.spacing;
  return [
    { count: window.columns, start: window.west, step, offset: -source.west },
    { count: window.rows, start: -window.north, step, offset: source.north },
  ];
}

/** A window of a grid that spans `size` from the origin, at a new address in the kernels' memory. */
export function windowAt(
  kernels: TerrainKernels,
  grid: Grid,
  size: Size,
  window: Window,
  interpolation: Interpolation,
): number {
  const stepOf = (samples: number, side: number): number => (window.spacing * (samples - 1)) / side;
  const across = { count: window.columns, start: window.west, step: stepOf(grid.columns, size[0]), offset: 0 };
  const down = { count: window.rows, start: -window.north, step: stepOf(grid.rows, size[1]), offset: grid.rows - 1 };
  return interpolateAt(kernels, grid, across, down, interpolation);
}

export function windowOf(grid: Grid, size: Size, window: Window, interpolation: Interpolation = 'cubic'): Grid {
  return withKernels((kernels) => takeGrid(kernels, windowAt(kernels, grid, size, window, interpolation), window));
}

interface Filter extends GridShape {
  readonly out: number;
  readonly source: number;
  readonly firsts: number;
  readonly weights: number;
  readonly taps: number;
}

export const filterLoop: RowLoop<Filter> = defineLoop({
  name: 'filter',
  outputs: {},
  fill({ out, source, columns, rows, firsts, weights, taps }, _, { rows: outRows, top, bottom }) {
    withKernels((kernels) => {
      const line = kernels.floats(columns + 4);
      kernels.call.filterAndTranspose(out, outRows, top, bottom, source, columns, rows, firsts, weights, taps, line);
    });
  },
});

function gaussianPass(
  kernels: TerrainKernels,
  source: number,
  columns: number,
  rows: number,
  outRows: number,
  sigma: number,
): number {
  const radius = Math.ceil(2.5 * sigma + 0.5);
  const taps = 2 * radius + 1;
  const firsts = new Int32Array(outRows);
  const weights = new Float32Array(outRows * taps);
  for (let row = 0; row < outRows; row++) {
    const centre = (row * (rows - 1)) / (outRows - 1);
    firsts[row] = Math.round(centre) - radius;
    let sum = 0;
    for (let tap = 0; tap < taps; tap++) {
      const away = (firsts[row] + tap - centre) / sigma;
      weights[row * taps + tap] = exp((-away * away) / 2);
      sum += weights[row * taps + tap];
    }
    for (let tap = 0; tap < taps; tap++) weights[row * taps + tap] /= sum;
  }
  const out = kernels.floats(columns * outRows);
  const filter = { out, source, columns, rows, taps, firsts: kernels.put(firsts), weights: kernels.put(weights) };
  // A row's work is its samples times its taps, and four taps cost about what other loops spend on a sample.
  inBands(filterLoop, filter, { columns: columns * Math.ceil(taps / 4), rows: outRows });
  return out;
}

function gaussian(grid: Grid, shape: GridShape, sigma: number): Grid {
  return withKernels((kernels) => {
    const turned = gaussianPass(kernels, kernels.read(grid.data), grid.columns, grid.rows, shape.rows, sigma);
    return takeGrid(kernels, gaussianPass(kernels, turned, shape.rows, grid.columns, shape.columns, sigma), shape);
  });
}

/** The same extent with other sample counts; shrinking averages. An unchanged shape gives the grid itself. */
export function resize(grid: Grid, shape: GridShape, interpolation: Interpolation = 'cubic'): Grid {
  if (grid.columns === shape.columns && grid.rows === shape.rows) return grid;
  const [scaleX, scaleY] = [(grid.columns - 1) / (shape.columns - 1), (grid.rows - 1) / (shape.rows - 1)];
  if (Math.min(scaleX, scaleY) > 1.3) return gaussian(grid, shape, 0.35 * Math.min(scaleX, scaleY));
  const across = { count: shape.columns, start: 0, step: scaleX, offset: 0 };
  const down = { count: shape.rows, start: 0, step: scaleY, offset: 0 };
  return interpolate(grid, across, down, interpolation);
}

/** A Gaussian blur of `sigma` samples. Wide ones go by way of a smaller grid. */
export function blur(grid: Grid, sigma: number): Grid {
  if (sigma < 0.2) return grid;
  const shrink = Math.max(1, Math.floor(sigma / 1.5));
  const [columns, rows] = [grid.columns, grid.rows].map((count) => Math.ceil((count - 1) / shrink) + 1);
  return resize(gaussian(grid, { columns, rows }, Math.min(sigma, Math.max(grid.columns, grid.rows))), grid);
}

/** Cubic samples of a grid at the given columns and rows. */
export function samplePoints(grid: Grid, columns: Float32Array, rows: Float32Array): Float32Array {
  return withKernels((kernels) => {
    const source = padded(kernels, kernels.read(grid.data), grid);
    const [xs, ys] = [kernels.put(columns), kernels.read(rows)];
    kernels.call.sampleAt(xs, source, grid.columns, grid.rows, xs, ys, columns.length);
    return kernels.f32(xs, columns.length).slice();
  });
}

interface Displacement {
  readonly out: number;
  /** The address of the padded grid. */
  readonly source: number;
  readonly shape: GridShape;
  readonly east: number;
  readonly south: number;
  readonly reach: number;
}

export const displaceLoop: RowLoop<Displacement> = defineLoop({
  name: 'displace',
  outputs: {},
  fill({ out, source, shape, east, south, reach }, _, { columns, rows, top, bottom }) {
    const [scaleX, scaleY] = [(shape.columns - 1) / (columns - 1), (shape.rows - 1) / (rows - 1)];
    withKernels((kernels) => {
      const [x, y] = [kernels.floats(columns), kernels.floats(columns)];
      const [xs, ys] = [kernels.f32(x, columns), kernels.f32(y, columns)];
      const [across, down] = [kernels.f32(east, columns * rows), kernels.f32(south, columns * rows)];
      for (let row = top, i = top * columns; row < bottom; row++) {
        for (let column = 0; column < columns; column++, i++) {
          xs[column] = (column + across[i] * reach) * scaleX;
          ys[column] = (row + down[i] * reach) * scaleY;
        }
        kernels.call.sampleAt(out + 4 * row * columns, source, shape.columns, shape.rows, x, y, columns);
      }
    });
  },
});

/** The grid, resized to the shape of `east`, with each sample taken from `east` and `south` times `reach` samples away. */
export function displace(grid: Grid, east: Grid, south: Grid, reach: number): Grid {
  return withKernels((kernels) => {
    const out = kernels.floats(east.data.length);
    const source = padded(kernels, kernels.read(grid.data), grid);
    const shape = { columns: grid.columns, rows: grid.rows };
    const pushes = { east: kernels.read(east.data), south: kernels.read(south.data) };
    inBands(displaceLoop, { out, source, shape, ...pushes, reach }, east);
    return takeGrid(kernels, out, east);
  });
}

/** Rise over run at each sample. */
export function slopeOf(grid: Grid, spacing: number): Grid {
  return withKernels((kernels) => {
    const out = kernels.floats(grid.data.length);
    const heights = padded(kernels, kernels.read(grid.data), grid);
    kernels.call.slopes(out, heights, grid.columns, grid.rows, 1 / spacing);
    return takeGrid(kernels, out, grid);
  });
}
