import type { Window } from '../core/window.js';

/** Metres from each sample to the nearest that `isSource` accepts; up to 8% over. */
export function distancesTo({ columns, rows, spacing }: Window, isSource: (sample: number) => boolean): Float32Array {
  const distances = new Float32Array(columns * rows);
  for (let i = 0; i < distances.length; i++) distances[i] = isSource(i) ? 0 : Infinity;
  const diagonal = Math.SQRT2 * spacing;
  for (const step of [1, -1]) {
    for (let row = 0, i = step > 0 ? 0 : distances.length - 1; row < rows; row++) {
      for (let column = 0; column < columns; column++, i += step) {
        let least = distances[i];
        if (least === 0) continue;
        const above = i - step * columns;
        if (column > 0) least = Math.min(least, distances[i - step] + spacing);
        if (row > 0) least = Math.min(least, distances[above] + spacing);
        if (row > 0 && column > 0) least = Math.min(least, distances[above - step] + diagonal);
        if (row > 0 && column < columns - 1) least = Math.min(least, distances[above + step] + diagonal);
        distances[i] = least;
      }
    }
  }
  return distances;
}

/** Numbers the regions of `open` that hold each start, from 1, going by sides alone; 0 elsewhere. */
export function regionsOf({ columns }: Window, open: Uint8Array, starts: Iterable<number>): Int32Array {
  const regions = new Int32Array(open.length);
  const queue = new Int32Array(open.length);
  let region = 0;
  for (const start of starts) {
    if (regions[start] || !open[start]) continue;
    regions[start] = ++region;
    queue[0] = start;
    for (let next = 0, count = 1; next < count; next++) {
      const cell = queue[next];
      const column = cell % columns;
      for (let side = 0; side < 4; side++) {
        const other = side < 2 ? cell + 2 * side - 1 : cell + (2 * side - 5) * columns;
        const isOff = side < 2 ? column === side * (columns - 1) : other < 0 || other >= open.length;
        if (isOff || !open[other] || regions[other]) continue;
        regions[other] = region;
        queue[count++] = other;
      }
    }
  }
  return regions;
}
