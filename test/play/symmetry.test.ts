import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { build } from '../../src/entries/node.js';
import { namedFiles } from '../../src/world/named-files.js';
import { parseRecipe } from '../../src/world/recipe-text.js';
import { sampleOf, steepestShare } from '../support/play-rules.js';
import { jsonIn, judgeSkirmish, tiffIn } from '../support/skirmish.js';
import { mean, sameBytes } from '../support/worlds.js';
import { HILLS, inspected, make, rowsOf, wholeOf } from './support.js';

const TREES = {
  defaults: false,
  budget: 3000,
  assets: { tree: { external: true, class: 'trees', density: 40, spacing: 6 } },
};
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
    const across = (i) =>
      sampleOf(
        ground,
        ...(image((i % columns) * spacing, (rows - 1 - Math.floor(i / columns)) * spacing) as [number, number]),
      );
    const strays = (differs) => heights.filter((_, i) => differs(i, across(i))).length / heights.length;
    expect(strays((a, b) => Math.abs(heights[a] - heights[b]) > 0.01)).toBeLessThan(1e-4);
    expect(strays((a, b) => Number.isNaN(water[a]) !== Number.isNaN(water[b]) || biomes[a] !== biomes[b])).toBeLessThan(
      1e-4,
    );
    expect(rivers.features.length).toBeGreaterThan(3);
    expect(faults()).toEqual({});
    expect(steepestShare(ground, world.roads)).toBeLessThanOrEqual(1);

    // A step or a crease would bend the ground on the seam more than elsewhere, and a blur less.
    const away = 'halves' in symmetry ? columns : 1;
    const bend = (line) =>
      mean(
        Array.from({ length: 385 }, (_, k) => line * away + k * (columns / away)).map((i) =>
          Math.abs(heights[i - away] + heights[i + away] - 2 * heights[i]),
        ),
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

describe('a lock', () => {
  const area = { x: 500, y: 600, width: 400, height: 300 };
  const place = { at: [500, 600], size: [400, 300] };
  const old = {
    ...HILLS,
    resolution: 385,
    scatter: TREES,
    sites: [
      { name: 'keep', at: [700, 750] },
      { name: 'gate', at: [200, 200] },
    ],
    roads: [{ between: ['keep', 'gate'], grade: 18 }],
  };

  test('keeps its ground, water and instances to the bit when the rest changes', async () => {
    const before = await make(old);
    const changes = {
      seed: 5,
      base: { ...old.base, height: 110 },
      strokes: [{ brush: 'grow', points: [[880, 880]], radius: 200 }],
    };
    const after = await make({ ...old, ...changes, locks: [{ ...place, recipe: JSON.stringify(old) }] });
    for (const spacing of [1, 4]) {
      const [a, b] = [before, after].map((world) => world.window({ ...area, spacing }));
      expect([sameBytes(a.heights, b.heights), sameBytes(a.water, b.water)]).toEqual([true, true]);
    }
    const inner = { x: 504, y: 604, width: 392, height: 292 };
    expect(rowsOf(before, inner).length).toBeGreaterThan(80);
    expect(rowsOf(after, inner)).toEqual(rowsOf(before, inner));
    expect(rowsOf(after).length).toBeLessThanOrEqual(3000);
    const [a, b] = [wholeOf(before), wholeOf(after)];
    expect(mean(a.heights.map((height, i) => Math.abs(height - b.heights[i])))).toBeGreaterThan(5);
    const edge = after.window({ x: 498, y: 600, width: 2, height: 300, spacing: 2 }).heights;
    expect(mean(edge.filter((_, i) => i % 2).map((height, i) => Math.abs(height - edge[2 * i])))).toBeLessThan(1.2);
  });

  test('may name a seed, and refuses what would alter it', async () => {
    const plain = { ...HILLS, resolution: 385 };
    const [before, after] = [await make(plain), await make({ ...plain, seed: 2, locks: [{ ...place, seed: 1 }] })];
    expect(sameBytes(before.window(area).heights, after.window(area).heights)).toBe(true);
    const locked = (lock, rest = {}) => expect(make({ ...plain, ...rest, locks: [{ ...place, ...lock }] })).rejects;
    await locked({ recipe: '{ size: 1536, simulation: 65 }' }, { sites: [{ name: 'new', at: [600, 700] }] }).toThrow(
      /\(new\).*locked area/,
    );
    await locked({ recipe: 'sede: 3' }).toThrow(/locks\[0\]: .*sede: unknown key/);
    await locked({ at: [9000, 0], seed: 1 }).toThrow(/locks\[0\]: the area lies outside/);
    const files = { 'self.yaml': new TextEncoder().encode('locks: [{ at: [0, 0], size: [9, 9], path: self.yaml }]') };
    await expect(make({ locks: [{ ...place, path: 'self.yaml' }] }, files)).rejects.toThrow(/only 8 deep/);
  });

  test("counts its recipe's files among those that a recipe names", () => {
    expect(namedFiles(parseRecipe({ locks: [{ ...place, recipe: 'base: { path: old.tif }' }] }))).toEqual(['old.tif']);
  });
});

test('the exported files of skirmish join four equal starts', async () => {
  const out = mkdtempSync(join(tmpdir(), 'verdure-skirmish-'));
  const warnings: string[] = [];
  const set = ['scatter.enabled=false'];
  const { world } = await build('skirmish', {
    out,
    set,
    threads: 2,
    targets: ['godot'],
    cache: false,
    onWarning: (message) => warnings.push(message),
  });
  const { joined, spread, grade, water } = await judgeSkirmish(out);
  expect([joined, water]).toEqual([true, {}]);
  expect(warnings.filter((message) => !message.startsWith('godot: the resolution'))).toEqual([]);
  expect(spread).toBeLessThan(0.01);
  expect(grade).toBeLessThanOrEqual(1);
  const ground = wholeOf(world);
  expect(sameBytes(await tiffIn(out, 'height.tif'), ground.heights)).toBe(true);
  const passable = decode(readFileSync(join(out, 'passable.png'))).data;
  expect(new Set(passable)).toEqual(new Set([0, 255]));
  expect(mean(passable) / 255).toBeCloseTo(jsonIn(out, 'play.json').walkable, 2);
  const [x, y] = world.roads[0].points[5];
  expect(decode(readFileSync(join(out, 'roads.png'))).data[sampleOf(ground, x, y)]).toBe(255);
  const { markers, splines } = jsonIn(out, 'godot/features.json');
  expect(markers.map(({ name }) => name)).toEqual(world.sites.map(({ name }) => name));
  expect(splines.filter(({ kind }) => kind === 'road')).toHaveLength(4);
  rmSync(out, { recursive: true });
});
