import { createGrid, type Grid, mapGrid } from './grid.js';
import { resize } from './resample.js';

const REACHES = [1, 2, 4, 7, 12, 20, 34];
const DIRECTIONS = [
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
  [0, -1],
  [1, -1],
];

/** The share of the sky's light that reaches each place, from its horizon at `reaches` samples in eight directions. */
export function openSky({ columns, rows, data }: Grid, spacing: number, reaches: readonly number[]): Grid {
  const open = createGrid(columns, rows);
  const horizon = new Float32Array(data.length);
  for (const [east, south] of DIRECTIONS) {
    horizon.fill(0);
    for (const reach of reaches) {
      const perMetre = 1 / (reach * spacing * (east && south ? Math.SQRT2 : 1));
      const away = reach * (south * columns + east);
      for (let row = Math.max(0, -reach * south); row < Math.min(rows, rows - reach * south); row++) {
        const end = row * columns + Math.min(columns, columns - reach * east);
        for (let i = row * columns + Math.max(0, -reach * east); i < end; i++) {
          const rise = (data[i + away] - data[i]) * perMetre;
          if (rise > horizon[i]) horizon[i] = rise;
        }
      }
    }
    for (let i = 0; i < data.length; i++) open.data[i] += 1 - horizon[i] / Math.sqrt(1 + horizon[i] * horizon[i]);
  }
  return mapGrid(open, (sum) => sum / DIRECTIONS.length);
}

/** The same for a whole map, on a small grid that spans it. */
export function skyOcclusion(heights: Grid, spacing: number): Grid {
  const shrink = Math.max(1, (Math.max(heights.columns, heights.rows) - 1) / 384);
  const [columns, rows] = [heights.columns, heights.rows].map((count) =>
    Math.max(2, Math.round((count - 1) / shrink) + 1),
  );
  return openSky(resize(heights, { columns, rows }), shrink * spacing, REACHES);
}
