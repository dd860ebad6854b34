import { bilinear } from '../../core/grid.js';
import type { Part, Sheet } from './sheet.js';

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

export function decodedSurface({ columns, rows }: Part, codes: Uint16Array | Uint32Array, coding: Coding): Surface {
  const grid = { columns, rows, data: codes as unknown as Float32Array };
  return (column, row) => coding.low + coding.step * bilinear(grid, column, row);
}

/** Seats the spots that lie on this part. Those beyond the sheet's edge count as on it. */
export function seat({ x, y, z, footprints }: Spots, sheet: Sheet, part: Part, surface: Surface): void {
  const [east, north] = sheet.spacing;
  const [lastColumn, lastRow] = [part.columns - 1, part.rows - 1];
  for (let i = 0; i < z.length; i++) {
    const column = Math.max(0, Math.min(x[i] / east, sheet.columns - 1)) - part.column;
    const row = Math.max(0, sheet.rows - 1 - Math.max(0, y[i] / north)) - part.row;
    if (column < 0 || row < 0 || column > lastColumn || row > lastRow) continue;
    z[i] = surface(column, row);
    if (!footprints?.[i]) continue;
    const left = Math.min(Math.floor(column), lastColumn - 1);
    const top = Math.min(Math.floor(row), lastRow - 1);
    const eastward = (surface(left + 1, row) - surface(left, row)) / east;
    const southward = (surface(column, top + 1) - surface(column, top)) / north;
    z[i] -= footprints[i] * Math.sqrt(eastward * eastward + southward * southward);
  }
}
