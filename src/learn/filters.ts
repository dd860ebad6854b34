import { createGrid, type Grid } from '../core/grid.js';
import { exp } from '../core/maths.js';
import { learnKernels } from './kernels.js';

/** For each output sample, `count` weights of consecutive input samples, starting at `first`. */
export interface Taps {
  readonly count: number;
  readonly first: Int32Array;
  readonly weights: Float64Array;
}

/** Taps that centre `kernel`, which is zero beyond `reach`, on each position. They sum to 1 and stay within `limit` samples. */
export function tapsAt(
  positions: readonly number[],
  limit: number,
  reach: number,
  kernel: (offset: number) => number,
): Taps {
  const count = Math.min(limit, 2 * Math.ceil(reach));
  const first = Int32Array.from(positions, (at) =>
    Math.max(0, Math.min(limit - count, Math.floor(at) - Math.ceil(reach) + 1)),
  );
  const weights = new Float64Array(positions.length * count);
  for (const [i, at] of positions.entries()) {
    let sum = 0;
    for (let k = 0; k < count; k++) {
      const offset = first[i] + k - at;
      weights[i * count + k] = Math.abs(offset) < reach ? kernel(offset) : 0;
      sum += weights[i * count + k];
    }
    for (let k = 0; k < count; k++) weights[i * count + k] /= sum;
  }
  return { count, first, weights };
}

/** The same weights, slid along `length` samples without padding. */
export function slidingTaps(kernel: readonly number[], length: number): Taps {
  const count = kernel.length;
  const first = Int32Array.from({ length: length - count + 1 }, (_, i) => i);
  const weights = new Float64Array(first.length * count);
  for (let i = 0; i < weights.length; i++) weights[i] = kernel[i % count];
  return { count, first, weights };
}

export function applyTaps(grid: Grid, across: Taps, down: Taps): Grid {
  const kernels = learnKernels();
  const [columns, rows] = [across.first.length, down.first.length];
  return kernels.scope(() => {
    const [source, target, line] = [
      kernels.put(grid.data),
      kernels.floats(columns * rows),
      kernels.allocate(8 * grid.columns),
    ];
    const axis = ({ count, first, weights }: Taps): [number, number, number, number] => [
      first.length,
      count,
      kernels.put(first),
      kernels.put(weights),
    ];
    kernels.call.applyTaps(source, grid.columns, target, line, ...axis(across), ...axis(down));
    return { columns, rows, data: kernels.f32(target, columns * rows).slice() };
  });
}

export function filterGrid(grid: Grid, kernel: readonly number[]): Grid {
  return applyTaps(grid, slidingTaps(kernel, grid.columns), slidingTaps(kernel, grid.rows));
}

/** The Catmull-Rom kernel. */
export function cubic(offset: number): number {
  const t = Math.abs(offset);
  return t < 1 ? 1 + t * t * (1.5 * t - 2.5) : t < 2 ? 2 + t * (t * (2.5 - 0.5 * t) - 4) : 0;
}

export function bell(deviation: number): (offset: number) => number {
  return (offset: number): number => exp((-0.5 * offset * offset) / (deviation * deviation));
}

export function series(length: number, start: number = 0, step: number = 1): number[] {
  return Array.from({ length }, (_, i) => start + i * step);
}

export function cut(grid: Grid, left: number, top: number, columns: number, rows: number): Grid {
  const part = createGrid(columns, rows);
  for (let row = 0; row < rows; row++) {
    const start = (top + row) * grid.columns + left;
    part.data.set(grid.data.subarray(start, start + columns), row * columns);
  }
  return part;
}
