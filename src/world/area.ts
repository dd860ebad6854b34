import { InputError } from '../core/errors.js';
import { boxOfWindow, type Size, type Window } from '../core/window.js';

const MAX_WINDOW_SAMPLES = 4097 * 4097;
const MAX_WINDOW_SIDE = 16_385;
const SNAP = 1e-6;

/** A rectangle in metres from the south-west corner of the world. */
export interface Area {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  /** Metres between samples. Default: that of the recipe's resolution. */
  readonly spacing?: number;
  /** Whether a window also gets its `looks`, which only the 3D view reads. @internal */
  readonly looks?: boolean;
}

export function checkArea({ x, y, width, height }: Area, spacing: number, size: Size): void {
  const longer = Math.max(...size);
  if (![x, y, width, height].every(Number.isFinite) || width < 0 || height < 0)
    throw new InputError('x, y, width and height must be finite numbers, and the last two not negative');
  if (!(Number.isFinite(spacing) && spacing >= 0.001 && spacing <= longer))
    throw new InputError(
      `spacing must be from 0.001 to ${longer} m, but is ${typeof spacing === 'number' ? spacing : 'no number'}`,
    );
  // A quadtree over the world may be twice its size, and has a margin besides.
  if (Math.min(x, y) < -longer || Math.max(x + width, y + height) > 3 * longer)
    throw new InputError(`the area lies far outside the world, which spans ${size.join(' x ')} m`);
}

export function windowFor(area: Area, spacing: number, size: Size): Window {
  checkArea(area, spacing, size);
  const { x, y, width, height } = area;
  const [west, north] = [Math.floor(x / spacing + SNAP), Math.ceil((y + height) / spacing - SNAP)];
  const columns = Math.ceil((x + width) / spacing - SNAP) - west + 1;
  const rows = north - Math.floor(y / spacing + SNAP) + 1;
  if (columns * rows > MAX_WINDOW_SAMPLES || Math.max(columns, rows) > MAX_WINDOW_SIDE) {
    throw new InputError(
      `a window holds at most ${MAX_WINDOW_SAMPLES} samples, ${MAX_WINDOW_SIDE} to a side, but this one has ${columns} x ${rows}`,
    );
  }
  return { spacing, west, north, columns, rows };
}

/** A window as users know it, by its south-west sample in metres. */
export function placeOfWindow(window: Window): Record<'x' | 'y' | 'spacing' | 'columns' | 'rows', number> {
  const [[x, y], { spacing, columns, rows }] = [boxOfWindow(window), window];
  return { x, y, spacing, columns, rows };
}
