// The part of a window that a step acts on, and what it gives there.
import { placeText } from '../../core/geometry.js';
import type { Grid } from '../../core/grid.js';
import { copyPart, cropped, placeOf, type Window } from '../../core/window.js';
import { blend, REPLACING } from '../../steps/common/blending.js';
import { holdsWindow } from './held-ground.js';

/** In metres, above and below zero. */
const HEIGHT_LIMIT = 100_000;
/** A part with more than this share of a window's samples saves less than its copies cost. */
const LARGEST_PART = 0.6;

/** The part `part` of a field that a step gave for `window`. The rest is its margin, where it may be wrong. */
export function checkedPart(output: unknown, name: string, window: Window, part: Window): Float32Array {
  const { data } = (output ?? {}) as Partial<Grid>;
  if (!(data instanceof Float32Array))
    throw new Error(`it must return { ${name}: { data } }, with a Float32Array as data.`);
  if (data.length !== window.columns * window.rows)
    throw new Error(
      `it returned ${data.length} samples of ${name} for a window of ${window.columns} x ${window.rows}.`,
    );
  const own = cropped(data, window, part);
  const limit = name === 'height' ? HEIGHT_LIMIT : Number.MAX_VALUE;
  for (let i = 0; i < own.length; i++) {
    if (Math.abs(own[i]) <= limit || (name !== 'height' && Number.isNaN(own[i]))) continue;
    const at = placeText(placeOf(part, i));
    throw new Error(
      `it returned ${own[i]} as the ${name} at ${at}${Number.isFinite(own[i]) ? `, beyond ${limit} m` : ''}.`,
    );
  }
  return own;
}

/** A part of a window that holds all of its weights above zero. */
export function weighedPart(weights: Float32Array, window: Window): Window | null {
  const { columns, rows } = window;
  let [left, right, top, bottom] = [columns, -1, rows, -1];
  for (let row = 0, start = 0; row < rows; row++, start += columns) {
    let [first, last] = [0, columns - 1];
    while (first < columns && weights[start + first] === 0) first++;
    if (first === columns) continue;
    while (last > right && weights[start + last] === 0) last--;
    [left, right, top, bottom] = [Math.min(left, first), Math.max(right, last), Math.min(top, row), row];
    if ((right - left + 1) * (bottom - top + 1) > LARGEST_PART * weights.length) return window;
  }
  if (right < 0) return null;
  const [west, north] = [window.west + left, window.north - top];
  return { spacing: window.spacing, west, north, columns: right - left + 1, rows: bottom - top + 1 };
}

/** Changes `values`, which lie on `window`, towards `given` on `part` of it. A weight of 1 gives exactly those. */
export function mixPart(
  values: Float32Array,
  window: Window,
  given: Float32Array,
  part: Window,
  weights: Float32Array | null,
): void {
  if (weights) {
    const before = holdsWindow(part, window) ? values : cropped(values, window, part);
    blend(before, given, weights, REPLACING);
    if (before !== values) copyPart(before, part, values, window, part);
    return;
  }
  copyPart(given, part, values, window, part);
}
