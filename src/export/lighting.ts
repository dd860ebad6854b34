import { createGrid, type Grid } from '../core/grid.js';
import { blur } from '../core/resample.js';

/** The height below which each place is hidden from a sun in the north-west that rises `rise` metres a metre. */
export function shadowHeights({ columns, rows, data }: Grid, spacing: number, rise: number): Grid {
  const shadow = createGrid(columns, rows);
  const fall = Math.SQRT2 * spacing * rise;
  for (let row = 0, i = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, i++) {
      const sunward = row > 0 && column > 0 ? i - columns - 1 : -1;
      shadow.data[i] = (sunward < 0 ? data[i] : Math.max(data[sunward], shadow.data[sunward])) - fall;
    }
  }
  return blur(shadow, 0.7);
}
