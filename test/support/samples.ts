import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { noiseGrid } from '../../src/core/noise.js';

/** Writes made-up mountains as an Esri ASCII grid at 46° north, and gives their heights. Formats are told by content. */
export function writeMountains(path: string, side: number, seed = 1, degrees = 0.001) {
  const window = { spacing: 1, west: 0, north: side, columns: side, rows: side };
  const heights = noiseGrid(window, { seed, wavelength: 60, octaves: 5 }).data.map((n) => Math.round(1500 + 900 * n));
  const header = `ncols ${side}\nnrows ${side}\nxllcorner 10\nyllcorner 46\ncellsize ${degrees}\n`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, header + heights.join(' '));
  return heights;
}
