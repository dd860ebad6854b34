import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/programs.js';
import { inspectWorld } from '../support/worlds.js';

export const folder = scratchFolder();
export const SIDE = 1280;
const off = { enabled: false };

/** Cells of 20 m, and nothing that wears, roughens or wets the ground. */
export const BARE = {
  size: SIDE,
  simulation: 65,
  resolution: 257,
  base: { type: 'flat', height: 100 },
  erosion: off,
  refine: off,
  detail: { roughness: 0 },
  water: { rivers: 0, lakes: 'none' },
  scatter: off,
};

/** A wet valley that runs north along the middle of the map, with a river in it. */
export const VALLEY = {
  op: 'formula',
  height: '200 - 0.03 * y + 0.12 * abs(x - 640) + noise(300)',
};
export const WET = {
  detail: { roughness: 1, gullies: 1 },
  climate: { precipitation: { amount: 3000 } },
  water: { rivers: 2, width: 2, leastLake: 2000 },
};

export const shaped = (steps, keys = {}) => inspectWorld({ ...BARE, steps, ...keys });

/** Each sample of a square round a place. */
export function around({ world }, [x, y], reach: number, spacing: number) {
  const window = world.window({ x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach, spacing });
  return Array.from(window.heights, (height, i) => {
    const own = {
      x: window.x + (i % window.columns) * spacing,
      y: window.y + (window.rows - 1 - Math.floor(i / window.columns)) * spacing,
    };
    return { ...own, height, water: window.water[i], away: Math.hypot(own.x - x, own.y - y) };
  });
}

export function worstOf(samples, expected: (sample) => number) {
  return samples.reduce(
    (worst, sample) => Math.max(worst, Math.abs(sample.height - expected(sample))),
    samples.length ? 0 : Infinity,
  );
}

/** Rough heights, by column and by row from the north. */
export const rough = (column: number, row: number) => 300 + ((column * 37 + row * row * 11) % 23) + column / 4;

/** A file of `rough`, with samples 5 m apart. */
export function roughFile(columns: number, rows: number) {
  const path = join(folder, `rough-${columns}-${rows}.asc`);
  const lines = Array.from({ length: rows }, (_, y) =>
    Array.from({ length: columns }, (_, x) => rough(x, y)).join(' '),
  );
  writeFileSync(path, `ncols ${columns}\nnrows ${rows}\nxllcorner 0\nyllcorner 0\ncellsize 5\n${lines.join('\n')}\n`);
  return { type: 'file', path, removeSpikes: false };
}
