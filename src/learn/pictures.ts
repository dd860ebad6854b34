import { type Grid, rangeOf } from '../core/grid.js';
import type { Codecs } from '../core/host.js';
import { clamp } from '../core/maths.js';
import { encodePng } from '../formats/png-writer.js';

const GAP = 4;

/** Lit from the north-west, and paler with height. Gentle ground is exaggerated, so that every landform shows its form. */
export function shade(grid: Grid, cell: number): Grid {
  const { columns, rows, data } = grid;
  const east = data.map(
    (_, i) => (data[i % columns < columns - 1 ? i + 1 : i] - data[i % columns > 0 ? i - 1 : i]) / (2 * cell),
  );
  const south = data.map((height, i) => ((data[i + columns] ?? height) - (data[i - columns] ?? height)) / (2 * cell));
  const typical = Math.sqrt(east.reduce((sum, slope) => sum + slope * slope, 0) / (columns * rows));
  const gain = clamp(0.35 / typical, 1, 3);
  const [low, high] = rangeOf(data);
  const shaded = data.map((height, i) => {
    const [x, y] = [gain * east[i], gain * south[i]];
    const light = Math.max(0, (0.5 * x + 0.5 * y + Math.SQRT1_2) / Math.sqrt(1 + x * x + y * y));
    return 255 * (0.05 + 0.75 * light + (0.2 * (height - low)) / (high - low || 1));
  });
  return { columns, rows, data: shaded };
}

/** Black at the lowest sample and white at the highest, in whole steps. */
export function stretch(grid: Grid): Grid {
  const [low, high] = rangeOf(grid.data);
  return { ...grid, data: grid.data.map((height) => Math.round((255 * (height - low)) / (high - low || 1))) };
}

/** A PNG of rows of equal square pictures, whose values run from 0 to 255. */
export function encodeContactSheet(pictures: readonly (readonly Grid[])[], codecs: Codecs): Uint8Array {
  const side = pictures[0][0].columns;
  const columns = Math.max(...pictures.map(({ length }) => length)) * (side + GAP) - GAP;
  const rows = pictures.length * (side + GAP) - GAP;
  const pixels = new Uint8Array(columns * rows).fill(255);
  for (const [row, line] of pictures.entries()) {
    for (const [column, { data }] of line.entries()) {
      const corner = (row * columns + column) * (side + GAP);
      for (let y = 0; y < side; y++) pixels.set(data.subarray(y * side, (y + 1) * side), corner + y * columns);
    }
  }
  return encodePng(pixels, { columns, rows, channels: 1, depth: 8 }, codecs);
}
