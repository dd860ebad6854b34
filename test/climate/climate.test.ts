import { expect, test } from 'vitest';
import { biomes } from '../../src/climate/biomes.js';
import { climate } from '../../src/climate/climate.js';
import { bilinear, createGrid } from '../../src/core/grid.js';
import { resolveBiomes } from '../../src/world/recipe/biome-types.js';
import { gridOver, inspectWorld, mean, stageContext } from '../support/worlds.js';

const SIDE = 40_000;
const context = stageContext([SIDE, SIDE], 129);
const weather = (parameters, height = () => 10) =>
  climate.run(climate.parameters.parse(parameters), { raised: gridOver(context.window, height) }, context);
const at = (grid, x, y) => bilinear(grid, (x / SIDE) * (grid.columns - 1), (1 - y / SIDE) * (grid.rows - 1));

test('temperature is bilinear between the corners, and falls with height', async () => {
  const { temperature } = await weather({ temperature: { north: 0, south: 20, southEast: 28, lapse: 5 } }, () => 1000);
  expect([
    at(temperature, 0, SIDE),
    at(temperature, 0, 0),
    at(temperature, SIDE, 0),
    at(temperature, SIDE / 2, SIDE / 2),
  ]).toEqual([-5, 15, 23, 7]);
});

test('in sine mode, a warm belt crosses the middle', async () => {
  const { warmth } = await weather({ temperature: { mode: 'sine', north: 0, south: 0, middle: 30 } });
  for (const share of [0, 0.25, 0.5, 1])
    expect(at(warmth, 9000, share * SIDE)).toBeCloseTo(30 * Math.sin(Math.PI * share), 3);
});

test('a latitude sets the defaults', async () => {
  const [equator, desert, north] = await Promise.all([0, -26, 62].map((latitude) => weather({ latitude })));
  expect(mean(equator.warmth.data)).toBeGreaterThan(25);
  expect(mean(north.warmth.data)).toBeLessThan(5);
  expect(mean(desert.precipitation.data)).toBeLessThan(mean(equator.precipitation.data) / 4);
  expect([equator, north].map(({ wind }) => Math.sign(wind.east.data[0]))).toEqual([-1, 1]);
});

test("a corner's force is carried downwind of it", async () => {
  const { wind } = await weather({ wind: { from: 270, northWest: { from: 315 } } });
  const forced = (-8 * Math.SQRT1_2) / 4;
  expect(at(wind.north, 0, SIDE)).toBeLessThan(-4.5);
  expect(at(wind.north, SIDE / 2, SIDE / 2)).toBeLessThan(1.3 * forced);
  expect(at(wind.north, 0, 0)).toBeGreaterThan(-0.6);
});

test.each([0, 20, 45, 90, 112, 135, 180, 203, 225, 270, 315, 341])(
  'a 2,000 m ridge halves the rain behind it in a wind from %i°',
  async (from) => {
    const [east, north] = [Math.sin((from * Math.PI) / 180), Math.cos((from * Math.PI) / 180)];
    const ridge = (x, y) => 10 + 2000 * Math.exp(-((((x - SIDE / 2) * east + (y - SIDE / 2) * north) / 3000) ** 2));
    const { precipitation } = await weather({ wind: { from } }, ridge);
    const upwind = (distance) => at(precipitation, SIDE / 2 + distance * east, SIDE / 2 + distance * north);
    for (const distance of [2000, 4000, 8000, 14_000]) expect(upwind(-distance) / upwind(distance)).toBeLessThan(0.5);
  },
);

test('dry air picks up more moisture from a warm sea than from a cold one', async () => {
  const humidity = async (celsius) =>
    at(
      (await weather({ temperature: { north: celsius, south: celsius }, precipitation: { border: 0 } }, () => -50))
        .moisture,
      SIDE / 2,
      SIDE / 2,
    );
  expect(await humidity(28)).toBeGreaterThan(1.5 * (await humidity(0)));
});

test.each([
  [-10, 300, 'ice'],
  [3, 900, 'taiga'],
  [10, 1000, 'temperate-forest'],
  [25, 100, 'desert'],
  [25, 900, 'savanna'],
  [26, 3000, 'rainforest'],
])('%i °C and %i mm are %s on any map', async (celsius, rain, name) => {
  const { table } = resolveBiomes({ types: {} });
  for (const size of [500, 400_000]) {
    const layers = {
      warmth: createGrid(9, 9, celsius),
      precipitation: createGrid(9, 9, rain),
      lapse: 0,
      raised: createGrid(65, 65, 5),
    };
    const { biomeWeights } = await biomes.run({ table }, layers, stageContext([size, size], 65));
    expect(Object.keys(biomeWeights)).toEqual([name]);
  }
});

test('a recipe can replace the table and add a biome', async () => {
  const table = { temperature: [12], precipitation: [], cells: [['moor'], ['Desert']] };
  const recipe = {
    simulation: 65,
    resolution: 65,
    base: { type: 'flat', height: 1 },
    biomes: { table, types: { moor: { cover: { dirt: 1 } } } },
  };
  const { world } = await inspectWorld(recipe);
  expect(world.biomes.map(({ name }) => name)).toEqual(['sea', 'desert', 'moor']);
  expect([world.at(4000, 7500).biome, world.at(4000, 500).biome]).toEqual(['moor', 'desert']);
  expect(world.window({ x: 4000, y: 7900, width: 0, height: 0 }).layers.dirt[0]).toBeGreaterThan(128);
});
