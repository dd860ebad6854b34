import type { Window } from '../../core/window.js';

/** A value for each sample of a window, from its place in metres. */
export function samplesOf(
  { columns, rows, west, north, spacing }: Window,
  valueAt: (x: number, y: number, index: number) => number,
): Float32Array {
  const values = new Float32Array(columns * rows);
  for (let row = 0, i = 0; row < rows; row++)
    for (let column = 0; column < columns; column++, i++)
      values[i] = valueAt((west + column) * spacing, (north - row) * spacing, i);
  return values;
}
