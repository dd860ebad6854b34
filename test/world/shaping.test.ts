import { expect, test } from 'vitest';
import { rangeOf } from '../../src/core/grid.js';
import { slopeOf } from '../../src/core/resample.js';
import { PAINT_LAYERS } from '../../src/materials/paint-layers.js';
import { inspectWorld, mean } from '../support/worlds.js';

const bare = { simulation: 65, refine: { enabled: false }, erosion: { enabled: false } };

test.each([
  ['add', 130],
  ['subtract', 70],
  ['multiply', 3000],
  ['max', 100],
  ['min', 30],
  ['replace', 30],
])('the blend %s gives %i m inside its mask', async (blend, height) => {
  const layer = {
    type: 'flat',
    height: 30,
    blend,
    opacity: 0.5,
    mask: { type: 'patch', points: [[0, 8000]], radius: 1000 },
  };
  const { data } = (await inspectWorld({ ...bare, base: [{ type: 'flat', height: 100 }, layer] })).layers.eroded;
  expect([data[0], data.at(-1)]).toEqual([(100 + height) / 2, 100]);
});

test('noise has the height and the share of land asked for', async () => {
  const { data } = (
    await inspectWorld({ ...bare, simulation: 193, seaLevel: 50, base: { shape: 'coast', land: 0.3, height: 400 } })
  ).layers.eroded;
  expect(rangeOf(data)[1]).toBeCloseTo(450, 1);
  expect(mean(data.map((height) => Number(height > 50)))).toBeCloseTo(0.3, 1);
});

test('erosion keeps mountains and coast where the base has them, and reaches the peak asked for', async () => {
  const range = {
    type: 'patch',
    points: [
      [2500, 5500],
      [5000, 6000],
    ],
    falloff: 1400,
    height: 500,
  };
  const recipe = {
    simulation: 257,
    base: [{ type: 'patch', radius: 2600, falloff: 1500, height: 60 }, { type: 'flat', height: -30 }, range],
  };
  const [before, after] = [
    await inspectWorld({ ...recipe, ...bare, simulation: 257 }),
    await inspectWorld({ ...recipe, erosion: { peak: 700 } }),
  ].map(({ layers }) => layers.eroded.data);
  const peak = rangeOf(after)[1];
  expect(Math.abs(peak - 700)).toBeLessThan(7);
  expect(before[after.indexOf(peak)]).toBeGreaterThan(400);
  expect(mean(after.map((height, i) => Number(height > 0 === before[i] > 0)))).toBeGreaterThan(0.98);
});

test('a mask shields ground from erosion', async () => {
  const recipe = { simulation: 129, resolution: 513, refine: { enabled: false }, detail: { roughness: 0 } };
  const shield = { type: 'patch', points: [[4000, 4000]], radius: 900, falloff: 300 };
  const [plain, shielded] = [
    await inspectWorld({ ...recipe, erosion: { enabled: false } }),
    await inspectWorld({ ...recipe, erosion: { shield } }),
  ];
  const change = (x) => {
    const [a, b] = [plain, shielded].map(({ world }) => world.window({ x, y: 3700, width: 600, height: 600 }).heights);
    return mean(a.map((height, i) => Math.abs(height - b[i])));
  };
  expect(change(3700)).toBeLessThan(0.02);
  expect(change(1900)).toBeGreaterThan(3);
});

test('finer levels add detail of their own, within the height range', async () => {
  const { whole, world } = await inspectWorld('alpine', ['simulation=129']);
  const roughness = (resolution) => {
    const { heights, spacing } = whole(resolution);
    return mean(
      heights
        .subarray(1, -1)
        .map((height, i) => Math.min(1, Math.abs(2 * height - heights[i] - heights[i + 2]) / spacing)),
    );
  };
  // Plain interpolation would halve this at each doubling.
  expect(roughness(1025)).toBeGreaterThan(0.4 * roughness(257));
  const [low, high] = rangeOf(whole(1025).heights);
  expect(low).toBeGreaterThanOrEqual(world.heightRange[0]);
  expect(high).toBeLessThan(world.heightRange[1]);
  expect((high - low) / (world.heightRange[1] - world.heightRange[0])).toBeGreaterThan(0.95);
});

test('a pinned height range clips, and warns', async () => {
  const { whole, warnings } = await inspectWorld({ simulation: 65, heightRange: [-20, 100] });
  expect(rangeOf(whole(65).heights)).toEqual([-20, 100]);
  expect(warnings).toEqual([expect.stringMatching(/\[-20, 100\] clips it/)]);
});

test('continent has many biomes, plains, cliffs and lakes, and its paint sums to 255', async () => {
  const { whole, world, terrain } = await inspectWorld('continent');
  const { biomes, heights, spacing, layers, columns, rows } = whole(1025);
  const land = biomes.filter(Boolean).length;
  expect(
    world.biomes.filter(({ id }) => id > 0 && biomes.filter((own) => own === id).length > 0.02 * land).length,
  ).toBeGreaterThanOrEqual(6);
  const slopes = slopeOf({ columns, rows, data: heights }, spacing).data.filter((_, i) => biomes[i]);
  expect(slopes.filter((slope) => slope < Math.tan(Math.PI / 36)).length / land).toBeGreaterThan(0.2);
  expect(slopes.filter((slope) => slope > 1.2).length).toBeGreaterThan(1000);
  expect(terrain.waters.shores.levels.length).toBeGreaterThan(4);
  expect(biomes.every((_, i) => PAINT_LAYERS.reduce((sum, name) => sum + layers[name][i], 0) === 255)).toBe(true);
});
