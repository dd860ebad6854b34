import type { Grid, GridShape } from '../core/grid.js';
import { blur } from '../core/resample.js';
import { edgeCells } from './drainage.js';

/** Sets `marks` on all cells joined to `start`, corners included, that `belongs` accepts. Lists them in `queue`. */
export function flood(
  { columns, rows }: GridShape,
  marks: Uint8Array,
  queue: Int32Array,
  start: number,
  belongs: (cell: number) => boolean,
): Int32Array {
  let count = 0;
  marks[start] = 1;
  queue[count++] = start;
  for (let next = 0; next < count; next++) {
    const cell = queue[next];
    const column = cell % columns;
    const west = column > 0 ? -1 : 0;
    const east = column < columns - 1 ? 1 : 0;
    const last = Math.min(cell + columns, (rows - 1) * columns + column);
    for (let middle = cell >= columns ? cell - columns : cell; middle <= last; middle += columns) {
      for (let other = middle + west; other <= middle + east; other++) {
        if (marks[other] || !belongs(other)) continue;
        marks[other] = 1;
        queue[count++] = other;
      }
    }
  }
  return queue.subarray(0, count);
}

/** 1 where the sea reaches from the map's edge, or from the cells of `inlets`. Other low ground is left out, as are `barred` cells. */
export function findSea(
  heights: Grid,
  seaLevel: number,
  inlets: Iterable<number> = [],
  barred?: Uint8Array,
): Uint8Array {
  const { data } = heights;
  const sea = new Uint8Array(data.length);
  const queue = new Int32Array(data.length);
  const isLow = (cell: number): boolean => data[cell] <= seaLevel && !barred?.[cell];
  for (const cell of [...edgeCells(heights), ...inlets])
    if (!sea[cell] && isLow(cell)) flood(heights, sea, queue, cell, isLow);
  return sea;
}

/** 1 on the open sea, about 0.5 at the coast, and fading to 0 over about twice `reach` cells inland. */
export function nearSea(sea: Uint8Array, { columns, rows }: GridShape, reach: number): Grid {
  const data = new Float32Array(sea.length);
  data.set(sea);
  return blur({ columns, rows, data }, reach);
}

/** 1 wherever the ground is at or below `level`. For erosion, an enclosed basin is as much a base level as the sea. */
export function lowGround({ data }: Grid, level: number): Uint8Array {
  const low = new Uint8Array(data.length);
  for (let i = 0; i < data.length; i++) low[i] = data[i] <= level ? 1 : 0;
  return low;
}
