// The examples of docs/own-shapes.md do what the page says, at a small size.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { beforeAll, expect, test } from 'vitest';
import { makeInputs } from '../../examples/own-shapes/make-inputs.mjs';
import { rangeOf } from '../../src/core/grid.js';
import { blur } from '../../src/core/resample.js';
import { build, generate } from '../../src/entries/node.js';
import { ROOT, scratchFolder } from '../support/programs.js';
import { inspectWorld, mean } from '../support/worlds.js';

const folder = scratchFolder();
const picture = (...path: string[]) => decode(readFileSync(join(folder, ...path)));
const SIDE = 129;

beforeAll(async () => {
  await makeInputs(folder, SIDE);
  for (const name of ['blockout.yaml', 'heightmap.yaml'])
    copyFileSync(join(ROOT, 'examples/own-shapes', name), join(folder, name));
});

test('the blockout keeps its layout, its forest, and level, dry play areas', async () => {
  const { whole, layers, warnings } = await inspectWorld(join(folder, 'blockout.yaml'), ['simulation=256']);
  const { heights, water, layers: paint } = whole(256);
  const [blockout, play, forest] = ['blockout', 'play', 'forest'].map((name) => picture(`${name}.png`).data);
  expect(warnings.filter((text) => !text.includes('8 bits'))).toEqual([]);

  const gaps = heights.map((height, i) => height - (-25 + (330 * blockout[i]) / 255));
  expect(mean(blur({ columns: 256, rows: 256, data: gaps }, 5).data.map(Math.abs))).toBeLessThan(0.03 * 330);
  expect(mean(layers.wear.data)).toBeGreaterThan(1);

  for (const isWest of [true, false]) {
    const isInside = (_, i) => play[i] === 255 && i % 256 < 100 === isWest;
    const [lowest, highest] = rangeOf(heights.filter(isInside));
    expect(highest - lowest).toBeLessThan(0.01);
    expect(water.filter(isInside).filter((level) => !Number.isNaN(level))).toHaveLength(0);
  }
  const forestAt = (grey) => mean(paint.forest.filter((_, i) => forest[i] === grey));
  expect(forestAt(255)).toBeGreaterThan(190);
  expect(forestAt(0)).toBeLessThan(8);
});

test('the finished heightmap keeps its heights, and gets its layers, plants, splat and albedo', async () => {
  const recipe = join(folder, 'heightmap.yaml');
  const options = { threads: 1, cache: false, set: ['simulation=65'] };
  const world = await generate(recipe, options);
  const { heights } = world.window({ x: 0, y: 0, width: 4000, height: 4000, spacing: 4000 / (SIDE - 1) });
  const given = picture('heightmap.png').data;
  expect(rangeOf(heights.map((height, i) => Math.abs(height + 100 - (900 * given[i]) / 65535)))[1]).toBeLessThan(1e-3);

  const set = [...options.set, 'scatter.enabled=false'];
  await build(recipe, { ...options, set, out: join(folder, 'out') });
  const [splat, albedo] = [picture('out/splat/0.png'), picture('out/albedo.png')];
  expect([splat.width, splat.channels, albedo.width]).toEqual([SIDE, 4, SIDE]);
  for (const [channel, name] of ['rock', 'scree'].entries()) {
    const own = [...splat.data].filter((_, i) => i % 4 === channel);
    expect(own).toEqual([...picture(`out/layers/${name}.png`).data]);
  }
  for (const name of ['heather', 'moss', 'scree'])
    expect(rangeOf(picture(`out/layers/${name}.png`).data)[1]).toBeGreaterThan(100);

  const { layers } = world.window({ x: 0, y: 0, width: 4000, height: 4000, spacing: 4000 / (SIDE - 1) });
  const thickest = layers.heather.indexOf(rangeOf(layers.heather)[1]);
  const [x, y] = [thickest % SIDE, SIDE - 1 - Math.floor(thickest / SIDE)].map((count) => (count * 4000) / (SIDE - 1));
  const plants = world.instances({ x: x - 20, y: y - 20, width: 40, height: 40 }, { full: true });
  expect([...plants.asset].map((index) => world.assets[index].name)).toContain('heather');
});
