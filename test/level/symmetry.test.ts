import { describe, expect, test } from 'vitest';
import { generate } from '../../src/entries/node.js';
import { sampleOf, steepestShare } from '../support/play-rules.js';
import { nearRivers } from '../support/water-rules.js';
import { mean, sameBytes } from '../support/worlds.js';
import { HILLS, inspected, make, rowsOf, TREES, wholeOf } from './support.js';

const SIDE = HILLS.size;

describe.each([
  [{ kind: 'mirrored' }, (x, y) => [SIDE - x, y], (yaw) => (360 - yaw) % 360],
  [{ kind: 'turned', halves: 'south-north' }, (x, y) => [SIDE - x, SIDE - y], (yaw) => (yaw + 180) % 360],
  [{ kind: 'mirrored', players: 4 }, (x, y) => [x, SIDE - y], (yaw) => (540 - yaw) % 360],
  [{ kind: 'turned', players: 4 }, (x, y) => [SIDE - y, x], (yaw) => (yaw + 90) % 360],
])('symmetry %j', (symmetry, image, turn) => {
  test('holds for ground, water, strokes, sites, roads and instances, with no seam', async () => {
    const { world, ground, faults, rivers } = await inspected({
      ...HILLS,
      resolution: 385,
      symmetry,
      scatter: TREES,
      strokes: [
        {
          brush: 'path',
          points: [
            [1300, 1000],
            [700, 900],
          ],
          radius: 100,
          strength: 15,
        },
      ],
      sites: [{ name: 'start', at: [300, 400] }],
      roads: [{ between: ['start'], grade: 15, width: 10 }],
    });
    const { columns, rows, heights, water, biomes, spacing } = ground;
    const across = new Int32Array(heights.length).map((_, i) => {
      const [x, y] = image((i % columns) * spacing, (rows - 1 - Math.floor(i / columns)) * spacing);
      return sampleOf(ground, x, y);
    });
    const strays = (differs) => across.filter((other, i) => differs(i, other)).length / heights.length;
    expect(strays((a, b) => Math.abs(heights[a] - heights[b]) > 0.001)).toBe(0);
    expect(strays((a, b) => Number.isNaN(water[a]) !== Number.isNaN(water[b]) || biomes[a] !== biomes[b])).toBe(0);
    expect(rivers.features.length).toBeGreaterThan(3);
    expect(faults()).toEqual({});
    expect(steepestShare(ground, world.roads)).toBeLessThanOrEqual(1);

    // A step or a crease would bend the ground on the seam more than elsewhere, and a blur less. A river's bed may lie there.
    const away = 'halves' in symmetry ? columns : 1;
    const inBeds = nearRivers(ground, rivers);
    const bend = (line) =>
      mean(
        Array.from({ length: 385 }, (_, k) => line * away + k * (columns / away))
          .filter((i) => !inBeds[i])
          .map((i) => Math.abs(heights[i - away] + heights[i + away] - 2 * heights[i])),
      );
    const usual = mean([120, 140, 160, 170, 180].map(bend));
    expect(Math.max(bend(191), bend(192))).toBeLessThan(2 * usual);
    expect(bend(192)).toBeGreaterThan(0.3 * usual);

    expect(world.sites).toHaveLength(symmetry.players ?? 2);
    expect(world.sites.map(({ x, y }) => [x, y])).toContainEqual(image(300, 400));
    const trees = rowsOf(world);
    const keyOf = ([x, y], yaw) => [x.toFixed(2), y.toFixed(2), yaw].join();
    const keys = new Set(trees.map(({ x, y, yaw }) => keyOf([x, y], yaw)));
    expect(trees.filter(({ x, y, yaw }) => !keys.has(keyOf(image(x, y) as [number, number], turn(yaw))))).toEqual([]);
    expect(trees.length).toBeGreaterThan(2400);
    expect(trees.length).toBeLessThanOrEqual(3000);
    const middle = trees.filter(({ x, y }) => Math.min(Math.abs(x - SIDE / 2), Math.abs(y - SIDE / 2)) < 10);
    expect(middle.filter((a) => middle.some((b) => a !== b && Math.hypot(a.x - b.x, a.y - b.y) < 5.99))).toEqual([]);
  });
});

test('a live stroke under symmetry replays to the same bits, and an oblong cannot be turned for four', async () => {
  const recipe = { ...HILLS, resolution: 300, water: { rivers: 0, lakes: 'none' }, symmetry: { players: 4 } };
  const world = await make(recipe);
  world.sculpt({ brush: 'wander', points: [[1000, 900]], radius: 90 }).finish();
  expect(sameBytes(wholeOf(world).heights, wholeOf(await make({ ...recipe, strokes: world.strokes })).heights)).toBe(
    true,
  );
  await expect(make({ ...recipe, size: [2000, 1000] })).rejects.toThrow(/must be square/);
});

test("a lake's shore is the same for each player on samples half-way between two cells", async () => {
  const recipe = { seed: 2, size: 3000, simulation: 65, symmetry: { kind: 'turned' }, scatter: { enabled: false } };
  const world = await generate(recipe, { threads: 1, cache: false });
  const { heights, water } = world.window({ x: 0, y: 0, width: 3000, height: 3000, spacing: 3000 / 128 });
  expect(water.some((level) => level > 1)).toBe(true);
  for (const values of [heights, water]) expect(sameBytes(values, values.toReversed())).toBe(true);
});
