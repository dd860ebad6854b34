import { newArray } from './fields.js';

/** Samples row by row; row 0 is north and column 0 is west. */
export interface Grid {
  readonly columns: number;
  readonly rows: number;
  readonly data: Float32Array;
}

export type GridShape = Omit<Grid, 'data'>;

export function createGrid(columns: number, rows: number, value: number = 0): Grid {
  return { columns, rows, data: newArray(Float32Array, columns * rows, value) };
}

/** The least and greatest value, NaN aside. */
export function rangeOf(values: ArrayLike<number>): [number, number] {
  let least = Infinity;
  let greatest = -Infinity;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  return [least, greatest];
}

/** The value between samples; positions beyond the grid take the nearest edge. */
export function bilinear({ columns, rows, data }: Grid, column: number, row: number): number {
  const x = column < 0 ? 0 : column > columns - 1 ? columns - 1 : column;
  const y = row < 0 ? 0 : row > rows - 1 ? rows - 1 : row;
  const left = x | 0;
  const top = y | 0;
  const at = top * columns + left;
  const east = left < columns - 1 ? 1 : 0;
  const below = top < rows - 1 ? at + columns : at;
  const upper = data[at] + (data[at + east] - data[at]) * (x - left);
  const lower = data[below] + (data[below + east] - data[below]) * (x - left);
  return upper + (lower - upper) * (y - top);
}

export function mapGrid(grid: Grid, change: (value: number, index: number) => number): Grid {
  const data = newArray(Float32Array, grid.data.length);
  for (let i = 0; i < data.length; i++) data[i] = change(grid.data[i], i);
  return { columns: grid.columns, rows: grid.rows, data };
}

/** The value that `share` of `values` lie below. */
export function quantile(values: Float32Array, share: number): number {
  return values.slice().sort()[Math.round(share * (values.length - 1))];
}
