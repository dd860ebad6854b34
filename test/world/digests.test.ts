// Notices any change to the samples of a world. After one that is meant, record them again with `vitest -u`.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { build, generate } from '../../src/entries/node.js';
import { scratchFolder } from '../support/programs.js';
import { HILL } from './window-digest.js';

const folder = scratchFolder();
const hill = join(folder, 'hill.asc');
writeFileSync(hill, HILL);

function digest(...parts: ArrayBufferView[]) {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  return hash.digest('hex').slice(0, 12);
}

async function digestsOf(recipe, set: string[] = []) {
  const world = await generate(recipe, { threads: 1, cache: false, set });
  const [width, height] = world.size;
  const { heights, water, biomes, layers } = world.window({ x: 0, y: 0, width, height, spacing: width / 200 });
  const { asset, x, y, z, yaw, scale } = world.instances({ x: 0.4 * width, y: 0.4 * height, width: 150, height: 150 });
  return {
    range: world.heightRange.join(),
    heights: digest(heights),
    water: digest(water),
    biomes: digest(biomes),
    paint: digest(...Object.values(layers)),
    instances: `${asset.length} ${digest(asset, x, y, z, yaw, scale)}`,
  };
}

test.each(['alpine', 'continent', 'desert', 'island', 'showcase', 'skirmish', 'tropics', 'valley'])(
  'the preset %s keeps its digests',
  async (preset) => {
    const simulation = preset === 'skirmish' ? 129 : 65;
    expect(await digestsOf(preset, [`simulation=${simulation}`, 'scatter.budget=none'])).toMatchSnapshot();
  },
);

const SMALL = { seed: 3, size: 2000, simulation: 65, resolution: 129, scatter: { budget: 'none' } };
const line = (...values: number[]) => [values.slice(0, 2), values.slice(2)];
const strokes = [
  { brush: 'path', points: line(700, 700, 900, 1200), radius: 120 },
  { brush: 'grow', points: [[800, 900]], radius: 90, action: 'flatten' },
];
const sketch = [
  { paint: 'fault', points: line(400, 500, 800, 1500) },
  { paint: 'biome', biome: 'desert', points: [[700, 800]], radius: 250 },
];
const rivers = [{ points: line(850, 950, 100, 600), width: 12 }];
const locks = [{ at: [600, 700], size: [300, 300], seed: 8 }];
const sites = [
  { name: 'a', at: [700, 800] },
  { name: 'b', at: [900, 1250] },
];
const roads = [{ between: ['a', 'b'], grade: 40 }];
const shield = { type: 'patch', points: [[700, 900]], radius: 100, falloff: 200 };
const file = { type: 'file', path: hill };
const noErosion = { enabled: false };

test.each(
  Object.entries({
    strokes: { strokes },
    sketches: { sketch, erosion: { shield } },
    locks: { locks },
    'locks without erosion': { locks, rivers, erosion: noErosion },
    'mirrored symmetry': { symmetry: { kind: 'mirrored', players: 4 }, size: [2000, 1500] },
    'turned symmetry without erosion': { symmetry: { players: 2 }, erosion: noErosion },
    roads: { sites, roads },
    'drawn rivers': { rivers },
    'a file base': { base: file, size: undefined, strokes },
    'an eroded file base': { base: [file, { type: 'noise', opacity: 0.2 }], erosion: { enabled: true, strength: 0.5 } },
    everything: { symmetry: { kind: 'mirrored' }, strokes, sketch, rivers, locks, sites: [{ at: [500, 1300] }] },
  }),
)('a recipe with %s keeps its digests', async (_, keys) => {
  expect(await digestsOf({ ...SMALL, ...keys })).toMatchSnapshot();
});

test('a tiled build on two threads keeps its digests', async () => {
  const out = join(folder, 'tiled');
  const recipe = { ...SMALL, strokes, scatter: { enabled: false }, output: { masks: ['flow', 'wear', 'soil-type'] } };
  const { files } = await build(recipe, { out, tile: 64, threads: 2, cache: false });
  const rasters = files.filter((name) => name.endsWith('.png') && !/map|textures/.test(name)).sort();
  const samples = rasters.map((name) => decode(readFileSync(join(out, name))).data);
  expect(`${rasters.length} ${digest(...samples)}`).toMatchSnapshot();
});
