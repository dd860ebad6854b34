import { type Box, boxOf, type Point } from './geometry.js';
import { bilinear } from './grid.js';
import { clamp } from './maths.js';

/**
 * A rectangle of the lattice of one spacing, which passes through the origin.
 * Sample (column, row) lies at x = (west + column) * spacing, y = (north - row) * spacing.
 * Whole-number corners give a place the same coordinates in every window that holds it.
 */
export interface Window {
  readonly spacing: number;
  readonly west: number;
  readonly north: number;
  readonly columns: number;
  readonly rows: number;
}

/** East-west and north-south, in metres. */
export type Size = readonly [number, number];

/** The whole map with `resolution` samples on its longer side; the shorter is rounded to whole cells. */
export function windowOver(size: Size, resolution: number): Window {
  const spacing = Math.max(...size) / (resolution - 1);
  const [columns, rows] = size.map((side) => Math.max(1, Math.round(side / spacing)) + 1);
  return { spacing, west: 0, north: rows - 1, columns, rows };
}

export function sizeOf({ spacing, columns, rows }: Window): Size {
  return [(columns - 1) * spacing, (rows - 1) * spacing];
}

export function grow({ spacing, west, north, columns, rows }: Window, by: number): Window {
  return { spacing, west: west - by, north: north + by, columns: columns + 2 * by, rows: rows + 2 * by };
}

/** The window as strips of at most `rows` rows, from north to south. */
export function stripsOf(window: Window, rows: number): Window[] {
  const count = Math.ceil(window.rows / rows);
  const each = Math.ceil(window.rows / count);
  const strips: Window[] = [];
  for (let row = 0; row < window.rows; row += each) {
    strips.push({ ...window, north: window.north - row, rows: Math.min(each, window.rows - row) });
  }
  return strips;
}

/** The same extent at half the spacing. */
export function doubled({ spacing, west, north, columns, rows }: Window): Window {
  return { spacing: spacing / 2, west: 2 * west, north: 2 * north, columns: 2 * columns - 1, rows: 2 * rows - 1 };
}

/** The whole map with at most `resolution` samples a side, and no more than `finest` has. */
export function coarser(finest: Window, resolution: number): Window {
  return Math.max(finest.columns, finest.rows) <= resolution ? finest : windowOver(sizeOf(finest), resolution);
}

/** The least window of a lattice that covers a box in metres. */
export function windowOn([left, bottom, right, top]: Box, spacing: number): Window {
  const [west, north] = [Math.floor(left / spacing), Math.ceil(top / spacing)];
  const [east, south] = [Math.ceil(right / spacing), Math.floor(bottom / spacing)];
  return { spacing, west, north, columns: east - west + 1, rows: north - south + 1 };
}

/** The samples of `window` that lie in a box in metres, if any do. */
export function partIn(window: Window, [left, bottom, right, top]: Box): Window | null {
  const { spacing } = window;
  const west = Math.max(window.west, Math.ceil(left / spacing));
  const north = Math.min(window.north, Math.floor(top / spacing));
  const columns = Math.min(window.west + window.columns - 1, Math.floor(right / spacing)) - west + 1;
  const rows = north - Math.max(window.north - window.rows + 1, Math.ceil(bottom / spacing)) + 1;
  return columns > 0 && rows > 0 ? { spacing, west, north, columns, rows } : null;
}

export function boxOfWindow({ spacing, west, north, columns, rows }: Window): Box {
  return [west * spacing, (north - rows + 1) * spacing, (west + columns - 1) * spacing, north * spacing];
}

/** The index in `window` of the first sample of a row of `part`. */
export function rowStart(window: Window, part: Window, row: number): number {
  return (window.north - part.north + row) * window.columns + part.west - window.west;
}

/** The window at `spacing` that cubic interpolation of `window` reads. */
export function coverAt(window: Window, spacing: number): Window {
  return grow(windowOn(boxOfWindow(window), spacing), 2);
}

/** Calls `visit` for each sample within `reach` of the stretch from `a` to `b`, with its distance and its share along. */
export function forSamplesNear(
  window: Window,
  a: Point,
  b: Point,
  reach: number,
  visit: (sample: number, away: number, along: number) => void,
): void {
  const part = partIn(window, boxOf([a, b], reach));
  if (!part) return;
  const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
  const inverse = 1 / (dx * dx + dy * dy || 1);
  for (let row = 0; row < part.rows; row++) {
    const y = (part.north - row) * window.spacing - a[1];
    const first = rowStart(window, part, row);
    for (let column = 0; column < part.columns; column++) {
      const x = (part.west + column) * window.spacing - a[0];
      const along = clamp((x * dx + y * dy) * inverse, 0, 1);
      const squared = (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
      if (squared < reach * reach) visit(first + column, Math.sqrt(squared), along);
    }
  }
}

export function sampleAt({ spacing, west, north, columns, rows }: Window, [x, y]: Point): number {
  const row = clamp(north - Math.round(y / spacing), 0, rows - 1);
  return row * columns + clamp(Math.round(x / spacing) - west, 0, columns - 1);
}

export function placeOf({ spacing, west, north, columns }: Window, sample: number): Point {
  return [(west + (sample % columns)) * spacing, (north - Math.floor(sample / columns)) * spacing];
}

/** The value at a place, between the samples of a window. */
export function valueAt(window: Window, data: Float32Array, [x, y]: Point): number {
  return bilinear({ ...window, data }, x / window.spacing - window.west, window.north - y / window.spacing);
}

/** The samples of `part`, out of those of a window that holds it. */
export function cropped(values: Float32Array, window: Window, part: Window): Float32Array {
  const result = new Float32Array(part.columns * part.rows);
  copyPart(values, window, result, part, part);
  return result;
}

/** Copies the samples of `part`, which both windows hold. */
export function copyPart<Values extends Float32Array | Uint8Array>(
  from: Values,
  source: Window,
  to: Values,
  target: Window,
  part: Window,
): void {
  for (let row = 0; row < part.rows; row++) {
    const first = rowStart(source, part, row);
    to.set(from.subarray(first, first + part.columns), rowStart(target, part, row));
  }
}
