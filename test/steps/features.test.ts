import { describe, expect, test } from 'vitest';
import { reachesOf } from '../../src/water/reaches.js';
import { waterFaults } from '../support/water-rules.js';
import { mean } from '../support/worlds.js';
import { around, SIDE, shaped, VALLEY, WET, worstOf } from './support.js';

const MIDDLE = [640, 640];
const isWet = ({ water }) => !Number.isNaN(water);
const ERODED = {
  ...WET,
  size: 4000,
  simulation: 129,
  base: { type: 'noise', shape: 'none', height: 300 },
  erosion: {},
  refine: {},
};

describe('flatten', () => {
  const disc = 'hypot(x - 640, y - 640) <= 110';

  test.each([
    ['across a river', { radius: 110 }],
    ['sunk in a pit', { radius: 110, height: 150 }],
    ['under a hard mask', { mask: disc, height: 175 }],
  ])('is level and dry at any spacing %s, and the river goes round', async (_, keys) => {
    const world = await shaped([VALLEY, { op: 'flatten', ...keys }], WET);
    for (const [spacing, at, reach] of [
      [20, MIDDLE, 120],
      [3.7, MIDDLE, 120],
      [0.25, [640, 735], 20],
    ]) {
      const level = around(world, at, reach, spacing).filter(({ x, y }) => Math.hypot(x - 640, y - 640) <= 110);
      expect(worstOf(level, () => keys.height ?? level[0].height)).toBe(0);
      expect(level.filter(isWet)).toEqual([]);
    }
    const river = reachesOf(world.terrain.waters.rivers).flatMap(({ points }) => points);
    expect(river.filter(([, y, , width]) => Math.abs(y - 640) < 20 && width > 3).length).toBeGreaterThan(0);
    expect(waterFaults(world.whole(), { features: [] })).toEqual({});
  });

  test("takes the area's own height, and there would be a river without it", async () => {
    const [plain, level] = [await shaped([VALLEY], WET), await shaped([VALLEY, { op: 'flatten', size: 200 }], WET)];
    const before = around(plain, MIDDLE, 100, 2);
    expect(before.some(isWet)).toBe(true);
    expect(Math.abs(level.world.at(640, 640).height - mean(before.map(({ height }) => height)))).toBeLessThan(1);
  });

  test('keeps the sea off, even at its level', async () => {
    const world = await shaped([
      { op: 'formula', height: 'x / 10 - 64' },
      { op: 'flatten', radius: 100, height: 0 },
    ]);
    const level = around(world, MIDDLE, 100, 2).filter(({ away }) => away <= 100);
    expect([worstOf(level, () => 0), level.some(isWet), world.world.at(400, 640).water]).toEqual([0, false, 0]);
  });
});

describe('lake', () => {
  test.each([
    ['dug in a valley', { radius: 150, level: 183.25 }],
    ['banked on a hillside', { at: [300, 640], radius: 100, level: 230 }],
    ['under a mask', { mask: 'hypot(x - 640, y - 640) < 150', level: 170.5 }],
  ])('has its stated level %s', async (_, keys) => {
    const world = await shaped([VALLEY, { op: 'lake', ...keys }], WET);
    const inner = around(world, keys.at ?? MIDDLE, 40, 2);
    expect(new Set(inner.map(({ water }) => water))).toEqual(new Set([keys.level]));
    expect(waterFaults(world.whole(), { features: [] })).toEqual({});
    expect(world.warnings).toEqual([]);
  });

  test('fills a crater without changing it, and says how high a hollow holds', async () => {
    const crater = { op: 'crater', radius: 300, depth: 100, rim: 30 };
    const riverless = { ...WET, water: { ...WET.water, rivers: 0 } };
    const [dry, filled] = [
      await shaped([crater], riverless),
      await shaped([crater, { op: 'lake', level: 80 }], riverless),
    ];
    const [before, after] = [dry, filled].map((world) => around(world, MIDDLE, 300, 10));
    expect(after.map(({ water }) => water)).toEqual(before.map(({ height }) => (height <= 80 ? 80 : Number.NaN)));
    const { warnings, world } = await shaped([crater, { op: 'lake', level: 200 }], WET);
    expect(warnings).toEqual([expect.stringMatching(/holds water only up to 1[12]\d\.?\d? m/)]);
    expect(world.at(640, 640).water).toBe(200);
  });
});

describe('crater', () => {
  test.each([1, 2])('keeps its depth and stays dry on eroded, rainy ground (seed %i)', async (seed) => {
    const steps = [{ op: 'crater', at: [2000, 2000], radius: 400, depth: 150 }];
    const samples = around(await shaped(steps, { ...ERODED, seed }), [2000, 2000], 440, 5);
    const crests = new Array(36).fill(-Infinity);
    for (const { x, y, height, away } of samples) {
      const sector = Math.floor((18 * (Math.atan2(y - 2000, x - 2000) + Math.PI)) / Math.PI) % 36;
      if (away > 380 && away < 420) crests[sector] = Math.max(crests[sector], height);
    }
    const floor = mean(samples.filter(({ away }) => away < 60).map(({ height }) => height));
    expect(Math.abs((mean(crests) - floor) / 150 - 1)).toBeLessThan(0.05);
    expect(samples.filter((sample) => sample.away < 370 && isWet(sample))).toEqual([]);
  });

  test('has the floor, peak, rim and reach that it is given', async () => {
    const keys = { radius: 250, depth: 80, rim: 20, floor: 0.5, peak: 0.5, ejecta: 1, ragged: 0 };
    const { world } = await shaped([{ op: 'crater', ...keys }]);
    const heights = [0, 100, 250, 500].map((away) => world.at(640 + away, 640).height);
    expect(heights).toEqual([80, 40, 120, 100].map((height) => expect.closeTo(height, 1)));
  });
});

describe('stamps', () => {
  const stampsOf = ({ terrain }) => terrain.steps.list.at(-1).surveyed.stamps;

  test('keep to their count, sizes, spacing and mask', async () => {
    const keys = { count: 150, sizes: [10, 40], spacing: 30, overlap: 0, where: 'x < 640', spin: 10, rotation: 45 };
    const world = await shaped([{ op: 'stamps', source: { type: 'flat', height: 20 }, ...keys }]);
    const stamps = stampsOf(world);
    expect(stamps).toHaveLength(150);
    expect(
      stamps.filter(({ x, size, rotation }) => x > 640 || size < 10 || size > 40 || Math.abs(rotation - 45) > 10),
    ).toEqual([]);
    const isNear = (a, b) => a !== b && Math.hypot(a.x - b.x, a.y - b.y) < Math.max(30, (a.size + b.size) / 2);
    expect(stamps.filter((a) => stamps.some((b) => isNear(a, b)))).toEqual([]);
    for (const { x, y, size } of stamps.slice(0, 20))
      expect(around(world, [x, y], 0, 0.5)[0].height).toBeCloseTo(100 + (20 * size) / 40, 3);
  });

  test('count by density, and scale the lengths of their step', async () => {
    const step = { op: 'crater', depth: 30, rim: 0, ragged: 0 };
    const world = await shaped([{ op: 'stamps', step, density: 10, sizes: [50, 100], spacing: 150, where: 'y > 640' }]);
    expect(stampsOf(world)).toHaveLength(Math.round((10 * SIDE * SIDE) / 2e6));
    for (const { x, y, size } of stampsOf(world))
      expect(around(world, [x, y], 0, 0.5)[0].height).toBeCloseTo(100 - (30 * size) / 100, 2);
  });

  test('of a lake hold water, and of a step with no place fade out', async () => {
    const rules = { count: 4, sizes: [150, 150], spacing: 400, where: 'min(x, y, 1280 - x, 1280 - y) > 100' };
    const ponds = await shaped([{ op: 'stamps', step: { op: 'lake', level: 97 }, ...rules }]);
    expect(stampsOf(ponds).map(({ x, y }) => ponds.world.at(x, y).water)).toEqual([97, 97, 97, 97]);
    const lifted = await shaped([{ op: 'stamps', step: { op: 'formula', height: 'height + 9' }, ...rules }]);
    for (const { x, y } of stampsOf(lifted))
      expect([0, 85].map((east) => lifted.world.at(x + east, y).height)).toEqual([109, 100]);
  });

  test.each([
    [{ count: 50_001 }, /count: expected a whole number from 1 to 50000/],
    [{ density: 1e5 }, /steps\[0\].*gives 163840 stamps, but the most is 50000/],
    [{ count: 5000, sizes: [1000, 1000] }, /steps\[0\].*cover the map \d+ times/],
    [{ count: 5, density: 5 }, /density: give count or density, not both/],
    [{ step: { op: 'stamps' } }, /steps\[0\]\.step\.op: expected one of/],
  ])('refuse %o', async (keys, message) => {
    await expect(shaped([{ op: 'stamps', ...keys }])).rejects.toThrow(message);
  });
});
