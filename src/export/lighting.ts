import { createGrid, type Grid } from '../core/grid.js';
import { openSky } from '../core/horizon.js';
import { blur, resize } from '../core/resample.js';

const REACHES = [1, 2, 4, 7, 12, 20, 34];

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

/** The share of the sky's light that reaches each place, from its horizon in eight directions. */
export function skyOcclusion(heights: Grid, spacing: number): Grid {
  const shrink = Math.max(1, (Math.max(heights.columns, heights.rows) - 1) / 384);
  const [columns, rows] = [heights.columns, heights.rows].map((count) =>
    Math.max(2, Math.round((count - 1) / shrink) + 1),
  );
  return openSky(resize(heights, { columns, rows }), shrink * spacing, REACHES);
}
