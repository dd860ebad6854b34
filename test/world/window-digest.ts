import { fingerprintOfSamples } from '../../src/core/fingerprint.js';

/** A recipe that uses every kind of blend, a file, and levels of detail. */
export const MIXED_RECIPE = {
  seed: 11,
  size: [9000, 6000],
  simulation: 257,
  base: [{ type: 'noise' }, { type: 'file', path: 'hill.asc', opacity: 0.5, mask: { type: 'patch' } }],
  climate: { temperature: { mode: 'sine', north: -4, south: 12, middle: 27 }, precipitation: { shadow: 2.5 } },
  biomes: { types: { taiga: { relief: { type: 'file', path: 'hill.asc' } } } },
};

const rows = Array.from({ length: 20 }, (_, y) => Array.from({ length: 20 }, (_, x) => (x * y * 7) % 31).join(' '));
export const HILL = `ncols 20\nnrows 20\nxllcorner 0\nyllcorner 0\ncellsize 60\n${rows.join('\n')}\n`;

export function digestOf(world) {
  const { heights, water, biomes, layers } = world.window({ x: 0, y: 0, width: 9000, height: 6000, spacing: 11 });
  return [heights, water, ...[biomes, ...Object.values(layers)].map((bytes) => Float32Array.from(bytes))].map(
    fingerprintOfSamples,
  );
}
