import { fingerprintOfSamples } from '../../src/core/fingerprint.js';

/** A recipe that uses every kind of blend, a file, the steps, and levels of detail. */
export const MIXED_RECIPE = {
  seed: 11,
  size: [9000, 6000],
  simulation: 257,
  base: [{ type: 'noise' }, { type: 'file', path: 'hill.asc', opacity: 0.5, mask: { type: 'patch' } }],
  climate: { temperature: { mode: 'sine', north: -4, south: 12, middle: 27 }, precipitation: { shadow: 2.5 } },
  steps: [
    { op: 'stamps', count: 60, sizes: [40, 900] },
    { op: 'terrace', uneven: 0.6, ragged: 0.6, sharpness: 0.8, tilt: 3, mask: 'smoothstep(15, 25, slope)' },
    { op: 'warp', amount: 90, mask: 'x < 5000' },
    { op: 'layer', source: { type: 'file', path: 'hill.asc' }, at: [6000, 2500], rotation: 33 },
    { op: 'stamps', source: { type: 'noise', height: 40 }, count: 9 },
    { op: 'smooth', radius: 40, opacity: 0.5 },
    { op: 'sharpen', radius: 300, amount: 0.2 },
    { op: 'curve' },
    { op: 'formula', height: 'height + noise(300)' },
    { op: 'flatten', at: [3500, 3000], size: [600, 200], rotation: 20 },
    { op: 'lake', at: [5500, 3600] },
  ],
  biomes: { types: { taiga: { relief: { type: 'file', path: 'hill.asc' } }, steppe: { where: 'noise(2000, 2)' } } },
  materials: { moss: { where: 'smoothstep(10, 30, slope) * wetness', under: 'snow' } },
};

const rows = Array.from({ length: 20 }, (_, y) => Array.from({ length: 20 }, (_, x) => (x * y * 7) % 31).join(' '));
export const HILL = `ncols 20\nnrows 20\nxllcorner 0\nyllcorner 0\ncellsize 60\n${rows.join('\n')}\n`;

export function digestOf(world) {
  const { heights, water, biomes, layers } = world.window({ x: 0, y: 0, width: 9000, height: 6000, spacing: 11 });
  return [heights, water, ...[biomes, ...Object.values(layers)].map((bytes) => Float32Array.from(bytes))].map(
    fingerprintOfSamples,
  );
}
