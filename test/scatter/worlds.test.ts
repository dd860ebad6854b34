import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inspectWorld, mean } from '../support/worlds.js';
import { gap, groundAt, grow, keyOf, listed, named, nearestSample, plain } from './support.js';

const ISLAND = { size: 2000, seed: 4, simulation: 257, resolution: 513, scatter: { budget: 'none' } };
const LARGE = { classes: ['trees', 'rocks', 'shrubs'], full: true };
const { world, whole, terrain } = await inspectWorld(ISLAND);
const large = listed(world, undefined, LARGE);
const inside =
  ({ x, y, width, height }) =>
  (at) =>
    at.x >= x && at.y >= y && at.x < x + width && at.y < y + height;

test('any window, asked in any order, has exactly the instances of the whole map', async () => {
  const other = await grow(ISLAND);
  const [place, side] = [fc.double({ min: -50, max: 2000, noNaN: true }), fc.double({ min: 0, max: 500, noNaN: true })];
  const areas = fc.record({ x: place, y: place, width: side, height: side });
  fc.assert(
    fc.property(areas, (area) => void expect(listed(other, area, LARGE)).toEqual(large.filter(inside(area)))),
    { seed: 5, numRuns: 25 },
  );
  const wood = named(large, 'beech')[200];
  const [wide, narrow] = [120, 25].map((width) => ({ x: wood.x - 10, y: wood.y - 10, width, height: width }));
  const covered = listed(world, wide);
  expect(covered.filter(({ kind }) => kind === 'grass').length).toBeGreaterThan(200);
  expect(listed(other, narrow)).toEqual(covered.filter(inside(narrow)));
});

test('forests are as dense as real ones, and the defaults go where they belong', () => {
  const ground = whole(257);
  const cover = (layer: string) => (at) => ground.layers[layer][nearestSample(ground, at.x, at.y)] / 255;
  const hectares = (ground.layers.forest.filter((weight) => weight > 240).length * ground.spacing ** 2) / 10_000;
  const trees = large.filter(({ kind }) => kind === 'trees');
  expect(trees.filter((tree) => cover('forest')(tree) > 240 / 255).length / hectares).toBeGreaterThan(200);
  const onEdge = (at) => Number(cover('forest')(at) > 0.15 && cover('forest')(at) < 0.85);
  expect(mean(named(large, 'hazel').map(onEdge))).toBeGreaterThan(1.5 * mean(trees.map(onEdge)));
  const rockUphill = (at) =>
    Math.max(...[-12, 0, 12].flatMap((dx) => [-12, 0, 12].map((dy) => cover('rock')({ x: at.x + dx, y: at.y + dy }))));
  expect(mean(named(large, 'scree').map(rockUphill))).toBeGreaterThan(0.5);
});

test('trees thin out, shrink and stop at the tree line', async () => {
  const climate = {
    temperature: { north: -4, south: 6, lapse: 0 },
    precipitation: { amount: 1000, shadow: 0, lift: 0 },
  };
  const cold = await grow(plain(1000, { defaults: true }, { climate }));
  const trees = listed(cold, undefined, { classes: ['trees'], full: true });
  const warmthOf = ({ y }) => 6 - y / 100;
  const scaleBetween = (low: number, high: number) =>
    mean(trees.filter((tree) => warmthOf(tree) > low && warmthOf(tree) < high).map(({ scale }) => scale));
  expect(Math.min(...trees.map(warmthOf))).toBeGreaterThan(-0.81);
  expect(scaleBetween(-0.8, 0.2)).toBeLessThan(0.8 * scaleBetween(3, 6));
});

describe('with rivers, a lake and the sea', async () => {
  const bowl = { type: 'patch', blend: 'subtract', points: [[900, 1000]], radius: 40, falloff: 90, height: 60 };
  const wet = await inspectWorld({
    ...ISLAND,
    base: [{ type: 'noise' }, bowl],
    water: { width: 3 },
    erosion: { enabled: false },
    scatter: {
      classes: { flowers: { enabled: false } },
      groups: { sward: { density: 300 } },
      assets: { fern: { density: 50 } },
    },
  });
  const all = listed(wet.world);

  test.each([257, 400, 513, 2049])('nothing stands in water at %d samples', (resolution) => {
    const ground = wet.whole(resolution);
    expect(new Set(wet.terrain.waters.shores.wet)).toEqual(new Set([0, 1, 2]));
    expect(all.filter(({ x, y }) => !Number.isNaN(ground.water[nearestSample(ground, x, y)]))).toEqual([]);
  });

  test('nothing stands in a river too narrow for the samples, and reeds line the fresh water', () => {
    const { points } = wet.terrain.waters.rivers;
    const course = Array.from({ length: points.length / 5 }, (_, i) => ({
      x: points[5 * i],
      y: points[5 * i + 1],
      width: points[5 * i + 3],
    }));
    const reeds = named(all, 'reed');
    expect(reeds.length).toBeGreaterThan(1000);
    expect(
      course.filter((point) =>
        reeds.some((reed) => Math.abs(reed.y - point.y) < point.width && gap(point, reed) < point.width / 2),
      ),
    ).toEqual([]);
    const ground = wet.whole(257);
    const isNearWater = (reed) =>
      course.some((point) => gap(point, reed) < 15 + point.width) ||
      [-16, -8, 0, 8, 16].some((dx) =>
        [-16, -8, 0, 8, 16].some((dy) => !Number.isNaN(ground.water[nearestSample(ground, reed.x + dx, reed.y + dy)])),
      );
    expect(reeds.filter((reed, i) => i % 40 === 0 && !isNearWater(reed))).toEqual([]);
  });
});

test.each([65, 300, 1025])(
  'at %d samples the same instances sit on the ground, and no base hangs over a slope',
  (resolution) => {
    const ground = whole(resolution);
    const seated = listed(world, { x: 0, y: 0, width: 2000, height: 2000, spacing: ground.spacing }, LARGE);
    expect(seated.map(keyOf)).toEqual(large.map(keyOf));
    const ring = Array.from({ length: 12 }, (_, i) => [Math.cos((i * Math.PI) / 6), Math.sin((i * Math.PI) / 6)]);
    const above = seated.map(
      ({ x, y, z, footprint }) =>
        z - Math.min(...ring.map(([dx, dy]) => groundAt(ground, x + footprint * dx, y + footprint * dy))),
    );
    // The sink follows the slope under the centre, so a base on the lip of a cliff can be out by more.
    const offBy = (share: number) =>
      above.filter((height, i) => Math.abs(height) > 0.002 + share * seated[i].footprint);
    expect(offBy(0.3).length).toBeLessThan(0.005 * above.length);
    expect(offBy(1)).toEqual([]);
    expect(mean(above.map(Math.abs))).toBeLessThan(0.02);
  },
);

test('each range of the ground holds', async () => {
  const ranges = {
    slope: [10, 20],
    height: [20, 60],
    temperature: [9, 11.5],
    precipitation: [900, 1500],
    moisture: [0.5, 1],
    soilDepth: [0, 0.8],
    coast: [0, 60],
  };
  const assets = Object.fromEntries(
    Object.entries(ranges).map(([key, range]) => [
      key,
      { species: 'daisy', slope: [0, 90], density: 20, [key]: range },
    ]),
  );
  const other = await grow({
    ...ISLAND,
    scatter: { defaults: false, assets: { ...assets, beach: { species: 'daisy', density: 50, soil: ['sand'] } } },
  });
  const [all, ground] = [listed(other), whole(257)];
  const { wetness, soilDepth, soilTypes } = terrain.scatter.land;
  const rise = (x, y, dx, dy) => (groundAt(ground, x + dx, y + dy) - groundAt(ground, x - dx, y - dy)) / 0.002;
  const sea = Array.from(ground.biomes.keys())
    .filter((i) => ground.biomes[i] === 0)
    .map((i) => ({ x: (i % 257) * ground.spacing, y: (256 - Math.floor(i / 257)) * ground.spacing }));
  const measures = {
    slope: ({ x, y }) => (Math.atan(Math.hypot(rise(x, y, 0.001, 0), rise(x, y, 0, 0.001))) * 180) / Math.PI,
    height: ({ x, y }) => groundAt(ground, x, y),
    temperature: ({ x, y }) => world.at(x, y).temperature,
    precipitation: ({ x, y }) => world.at(x, y).precipitation,
    moisture: ({ x, y }) => groundAt({ ...ground, heights: wetness.data }, x, y),
    soilDepth: ({ x, y }) => groundAt({ ...ground, heights: soilDepth.data }, x, y),
    coast: (at) => Math.min(...sea.map((point) => gap(at, point))) / 1.05 - ground.spacing,
  };
  for (const [key, [least, most]] of Object.entries(ranges)) {
    const values = named(all, key)
      .filter((_, i, list) => i % Math.ceil(list.length / 60) === 0)
      .map(measures[key]);
    expect(values.length, key).toBeGreaterThan(25);
    expect(
      values.filter((value) => (value < least - 0.02 && least > 0) || value > most + 0.02),
      key,
    ).toEqual([]);
  }
  expect(new Set(named(all, 'beach').map(({ x, y }) => soilTypes[nearestSample(ground, x, y)]))).toEqual(new Set([2]));
});

test('an edit moves instances only near it, and plants leave a small pit that the sea fills', async () => {
  const edited = await grow(ISLAND);
  const tree = large.find(({ kind, z }) => kind === 'trees' && z > 2 && z < 4);
  const around = { x: tree.x - 3, y: tree.y - 3, width: 6, height: 6 };
  expect(listed(edited, around).length).toBeGreaterThan(0);
  edited
    .sculpt({
      brush: 'path',
      action: 'lower',
      points: [
        [tree.x - 4, tree.y],
        [tree.x + 4, tree.y],
      ],
      radius: 6,
      strength: 9,
    })
    .finish();
  const ground = edited.window({ ...around, spacing: 0.25 });
  expect(ground.water.some((level) => level === 0)).toBe(true);
  expect(listed(edited, around).filter(({ x, y }) => ground.water[nearestSample(ground, x, y)] === 0)).toEqual([]);
  const far = (instances) => instances.filter((instance) => gap(instance, tree) > 60);
  expect(far(listed(edited, undefined, LARGE))).toEqual(far(large));
});

test('seasons move the snow line and the colours, and no instance', async () => {
  const seasons = await Promise.all(
    ['spring', 'summer', 'Fall', 'winter'].map((season) => grow({ ...ISLAND, simulation: 129, season })),
  );
  const area = { x: 500, y: 500, width: 1000, height: 1000, spacing: 10, looks: true };
  const [spring, summer, autumn, winter] = seasons.map((each) => each.window(area));
  expect(mean(winter.layers.snow)).toBeGreaterThan(mean(spring.layers.snow) + 20);
  expect(mean(spring.layers.snow)).toBeGreaterThanOrEqual(mean(summer.layers.snow));
  const redness = ({ looks }) => mean(looks.tint.filter((_, i) => i % 3 === 0));
  expect(redness(autumn)).toBeGreaterThan(redness(summer) + 20);
  for (const each of seasons.slice(1)) expect(listed(each, area, LARGE)).toEqual(listed(seasons[0], area, LARGE));
});

test.each([0, 3, 6000, 30_000])('a budget of %d keeps a subset, and small plants go first', async (budget) => {
  const thinned = listed(await grow({ ...ISLAND, scatter: { budget } }), undefined, {});
  const keys = new Set(large.map(keyOf));
  expect(thinned.filter((instance) => !keys.has(keyOf(instance)))).toEqual([]);
  expect(thinned.length).toBeLessThanOrEqual(budget);
  expect(thinned.length).toBeGreaterThanOrEqual(Math.min(0.85 * budget - 3, large.length));
  const kept = (wanted: string) =>
    thinned.filter(({ kind }) => kind === wanted).length / large.filter(({ kind }) => kind === wanted).length;
  expect(kept('shrubs')).toBeLessThanOrEqual(kept('trees') + 0.001);
});

test("a recipe's own biome gets the plants of its climate", async () => {
  const biomes = {
    table: { temperature: [], precipitation: [], cells: [['elfwood']] },
    types: { elfwood: { cover: { forest: 1 } } },
  };
  const trees = listed(await grow(plain(200, { defaults: true }, { biomes })), undefined, LARGE);
  expect(named(trees, 'beech').length).toBeGreaterThan(50);
});
