// What an editor shows of each step. It is made with the step, and so is cached with it.
import type { Grid } from '../../core/grid.js';
import { clamp } from '../../core/maths.js';
import { isMapping } from '../../core/plain-data.js';
import { windowOf } from '../../core/resample.js';
import { grow, placeOf, type Window } from '../../core/window.js';
import type { Frame } from '../../graph/operator.js';
import { landRange } from '../../steps/curve.js';
import { MARGIN } from '../../water/shaped-window.js';

const SAMPLES = 113;
/** A change counts from this share of the greatest. */
const NOTABLE = 0.02;
/** The preview is this many times as wide as the change, and at least so many cells. */
const FRAMING = { factor: 1.25, cells: 24 };

export interface Preview {
  /** A square round all that the step changed, with the margin that shading needs. */
  readonly window: Window;
  /** The ground there, as the step left it. */
  readonly heights: Float32Array;
  /** The lowest and highest land that the step was given. */
  readonly land: readonly [number, number];
  /** The lengths that its survey found, such as a depth that the recipe leaves out. */
  readonly found: Readonly<Record<string, number | readonly number[]>>;
}

function framing(before: Float32Array, after: Float32Array, { window, size }: Frame): Window {
  const { columns, rows, spacing: cell } = window;
  let greatest = 0;
  for (let i = 0; i < after.length; i++) {
    const change = Math.abs(after[i] - before[i]);
    if (change > greatest) greatest = change;
  }
  const least = NOTABLE * greatest;
  let [left, right, top, bottom] = [columns - 1, 0, rows - 1, 0];
  for (let row = 0, start = 0; row < rows; row++, start += columns) {
    let [first, last] = [start, start + columns - 1];
    while (first <= last && Math.abs(after[first] - before[first]) < least) first++;
    if (first > last) continue;
    while (Math.abs(after[last] - before[last]) < least) last--;
    [left, right, top, bottom] = [
      Math.min(left, first - start),
      Math.max(right, last - start),
      Math.min(top, row),
      row,
    ];
  }
  const side = Math.min(cell * Math.max(FRAMING.cells, FRAMING.factor * Math.max(right - left, bottom - top)), ...size);
  const middle = placeOf(window, ((top + bottom) >> 1) * columns + ((left + right) >> 1));
  const spacing = side / (SAMPLES - 1);
  const [west, south] = middle.map((own, axis) => Math.round(clamp(own - side / 2, 0, size[axis] - side) / spacing));
  return { spacing, west, north: south + SAMPLES - 1, columns: SAMPLES, rows: SAMPLES };
}

export function previewOf(before: Grid, after: Grid, surveyed: unknown, frame: Frame): Preview {
  const window = grow(framing(before.data, after.data, frame), MARGIN);
  const isLength = (value: unknown): boolean =>
    Number.isFinite(value) || (Array.isArray(value) && value.length === 2 && value.every(Number.isFinite));
  const found = Object.entries(isMapping(surveyed) ? surveyed : {}).filter(([, value]) => isLength(value));
  return {
    window,
    heights: windowOf(after, frame.size, window).data,
    land: landRange(before.data, frame.seaLevel),
    found: Object.fromEntries(found) as Preview['found'],
  };
}
