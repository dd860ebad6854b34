import { bilinear } from '../../core/grid.js';
import { clamp } from '../../core/maths.js';
import type { Region } from '../../formats/raster.js';
import type { TargetGrid } from './target-grid.js';

/** In cells: rounding may put a place on a part's edge just outside it. */
const SLACK = 1e-6;

/** Places in the world whose z is set from the ground that a target writes. */
export interface Spots {
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly z: Float32Array;
  /** The radius of each one's base. On a slope it sinks until no part of that hangs in the air. */
  readonly footprints?: Float32Array;
}

/** The height of a part's ground at a column and row of its own, which may be fractions. */
export type Surface = (column: number, row: number) => number;

/** Heights that a file holds as `low + step * code`. */
export interface Coding {
  readonly low: number;
  readonly step: number;
}

export function sixteenBits([low, high]: readonly [number, number]): Coding {
  return { low, step: (high - low) / 65535 };
}

export function encodeHeights(heights: Float32Array, { low, step }: Coding): Uint16Array {
  const codes = new Uint16Array(heights.length);
  for (let i = 0; i < codes.length; i++) codes[i] = (heights[i] - low) / step + 0.5;
  return codes;
}

/** A raster of `width` by `height`, cut from the north-west of one, or extended with its edge values and `flag`. */
export function fitted<Values extends Uint8Array | Uint16Array | Uint32Array>(
  values: Values,
  { columns, rows }: Pick<Region, 'columns' | 'rows'>,
  [width, height]: readonly number[],
  flag: number = 0,
): Values {
  const result = new (values.constructor as new (length: number) => Values)(width * height);
  for (let row = 0; row < height; row++) {
    const line = values.subarray(Math.min(row, rows - 1) * columns).subarray(0, Math.min(columns, width));
    result.set(row < rows ? line : line.map((value) => value | flag), row * width);
    result.fill(line[line.length - 1] | flag, row * width + line.length, (row + 1) * width);
  }
  return result;
}

export function southFirst(codes: Uint16Array, side: number): Uint16Array {
  const flipped = new Uint16Array(codes.length);
  for (let at = 0; at < codes.length; at += side) flipped.set(codes.subarray(at, at + side), codes.length - side - at);
  return flipped;
}

export function decodedSurface({ columns, rows }: Region, codes: Uint16Array | Uint32Array, coding: Coding): Surface {
  const grid = { columns, rows, data: codes as unknown as Float32Array };
  return (column, row) => coding.low + coding.step * bilinear(grid, column, row);
}

/** Seats the spots that lie on this part. Those beyond the grid's edge count as on it. */
export function drape({ x, y, z, footprints }: Spots, targetGrid: TargetGrid, part: Region, surface: Surface): void {
  const [east, north] = targetGrid.spacing;
  const [lastColumn, lastRow] = [part.columns - 1, part.rows - 1];
  for (let i = 0; i < z.length; i++) {
    const column = Math.max(0, Math.min(x[i] / east, targetGrid.columns - 1)) - part.column;
    const row = Math.max(0, targetGrid.rows - 1 - Math.max(0, y[i] / north)) - part.row;
    if (Math.min(column, row, lastColumn - column, lastRow - row) < -SLACK) continue;
    z[i] = surface(column, row);
    if (!footprints?.[i]) continue;
    const left = clamp(Math.floor(column), 0, lastColumn - 1);
    // A spot on a row takes the cell to its north, as tiles give such a spot to the northern one.
    const top = clamp(Math.ceil(row) - 1, 0, lastRow - 1);
    const eastward = (surface(left + 1, row) - surface(left, row)) / east;
    const southward = (surface(column, top + 1) - surface(column, top)) / north;
    z[i] -= footprints[i] * Math.sqrt(eastward * eastward + southward * southward);
  }
}
