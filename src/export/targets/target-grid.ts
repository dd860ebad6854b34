// A target's own lattice, and the window pass on it.
import { clamp } from '../../core/maths.js';
import { samplePoints } from '../../core/resample.js';
import type { Size, Window } from '../../core/window.js';
import type { Region } from '../../formats/raster.js';

/** Samples from the world's south-west corner on. Row 0 is north, and cells may be oblong. */
export interface TargetGrid {
  readonly columns: number;
  readonly rows: number;
  /** Metres between columns, and between rows. */
  readonly spacing: Size;
}

/** Where a part's samples lie in the window that the window pass computes for it. */
export interface Resampling {
  readonly window: Window;
  /** The window's column and row of each of the part's; null where the two are the same samples. */
  readonly places: readonly [Float32Array, Float32Array] | null;
  /** The window's cells that belong to this part and no other: first column and row, and the ends of both. */
  readonly cells: readonly [number, number, number, number];
}

/** Rounded places stay exact when a window's corner is subtracted, so parts agree to the bit. */
const PLACE_STEPS = 1024;

export function targetGridOver(size: Size, columns: number, rows: number): TargetGrid {
  return { columns, rows, spacing: [size[0] / (columns - 1), size[1] / (rows - 1)] };
}

export function sizeOfGrid({ columns, rows, spacing }: TargetGrid): Size {
  return [(columns - 1) * spacing[0], (rows - 1) * spacing[1]];
}

/** The window pass has square cells. It runs at the spacing of the longer side, and the other is interpolated. */
export function passSpacing(targetGrid: TargetGrid): number {
  const [width, height] = sizeOfGrid(targetGrid);
  return targetGrid.spacing[width >= height ? 0 : 1];
}

export function resamplingOf(targetGrid: TargetGrid, part: Region): Resampling {
  const spacing = passSpacing(targetGrid);
  const place = (index: number, axis: number): number =>
    Math.round(((index * targetGrid.spacing[axis]) / spacing) * PLACE_STEPS) / PLACE_STEPS;
  const xs = Array.from({ length: part.columns }, (_, i) => place(part.column + i, 0));
  const ys = Array.from({ length: part.rows }, (_, i) => place(targetGrid.rows - 1 - part.row - i, 1));
  const isSquare =
    place(targetGrid.columns - 1, 0) === targetGrid.columns - 1 &&
    place(targetGrid.rows - 1, 1) === targetGrid.rows - 1;
  const margin = isSquare ? 0 : 2;
  const [left, right, top, bottom] = [xs[0], xs[xs.length - 1], ys[0], ys[ys.length - 1]];
  const [west, north] = [Math.floor(left) - margin, Math.ceil(top) + margin];
  const [columns, rows] = [Math.ceil(right) + margin - west + 1, north - Math.floor(bottom) + margin + 1];
  const east = part.column + part.columns === targetGrid.columns ? Math.ceil(right) : Math.floor(right);
  const first = part.row === 0 ? Math.ceil(top) : Math.floor(top);
  return {
    window: { spacing, west, north, columns, rows },
    places: isSquare ? null : [Float32Array.from(xs, (x) => x - west), Float32Array.from(ys, (y) => north - y)],
    cells: [margin, north - first, east - west, north - Math.floor(bottom)],
  };
}

export function resampledHeights(data: Float32Array, { window, places }: Resampling, [low, high]: Size): Float32Array {
  if (!places) return data;
  const [across, down] = places;
  const [xs, ys] = [0, 1].map(() => new Float32Array(across.length * down.length));
  for (const [row, y] of down.entries()) {
    xs.set(across, row * across.length);
    ys.fill(y, row * across.length, (row + 1) * across.length);
  }
  const heights = samplePoints({ columns: window.columns, rows: window.rows, data }, xs, ys);
  for (let i = 0; i < heights.length; i++) heights[i] = clamp(heights[i], low, high);
  return heights;
}

export function resampledBytes(values: Uint8Array, { window, places }: Resampling): Uint8Array {
  if (!places) return values;
  const [across, down] = places;
  const bytes = new Uint8Array(across.length * down.length);
  const line = new Float32Array(window.columns);
  for (const [row, y] of down.entries()) {
    const [above, share] = [Math.floor(y) * window.columns, y % 1];
    for (let i = 0; i < line.length; i++)
      line[i] = values[above + i] + share * (values[above + window.columns + i] - values[above + i]);
    for (let i = 0, to = row * across.length; i < across.length; i++, to++) {
      const left = across[i] | 0;
      bytes[to] = line[left] + (across[i] - left) * (line[left + 1] - line[left]) + 0.5;
    }
  }
  return bytes;
}

/** Gives what rounding left over to each sample's strongest layer, so that the weights sum to 255 again. */
export function restoreSums(layers: readonly Uint8Array[]): void {
  for (let i = 0; i < layers[0].length; i++) {
    let sum = 0;
    for (let layer = 0; layer < layers.length; layer++) sum += layers[layer][i];
    if (sum === 255) continue;
    let strongest = layers[0];
    for (let layer = 1; layer < layers.length; layer++) if (layers[layer][i] > strongest[i]) strongest = layers[layer];
    strongest[i] += 255 - sum;
  }
}
