import { describe, expect, test } from 'vitest';
import { generate } from '../../src/entries/index.js';
import { namedFiles, neededFiles } from '../../src/world/recipe/named-files.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { nearRivers } from '../support/water-rules.js';
import { mean, sameBytes } from '../support/worlds.js';
import { HILLS, inspected, make, rowsOf, shaped, TREES, wholeOf } from './support.js';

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
    for (const spacing of [1.5, 3, 4, 12, 48]) {
      const [a, b] = [before, after].map((world) => world.window({ x: 528, y: 624, width: 336, height: 240, spacing }));
      for (const name of ['heights', 'water', 'biomes']) expect(sameBytes(a[name], b[name]), name).toBe(true);
      expect(b.layers).toEqual(a.layers);
    }
    expect(sameBytes(before.window(area).heights, after.window(area).heights)).toBe(true);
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

  test('that keeps to an unchanged recipe leaves the land round it as it was', async () => {
    const plain = { ...HILLS, resolution: 257 };
    const [before, after] = [await inspected(plain), await make({ ...plain, locks: [{ ...place, seed: 1 }] })];
    // Only the rivers differ, where they are joined at its edge.
    const [a, b, inBeds] = [before.ground.heights, wholeOf(after).heights, nearRivers(before.ground, before.rivers)];
    expect(mean(a.map((height, i) => Math.abs(height - b[i])).filter((_, i) => !inBeds[i]))).toBeLessThan(0.001);
  });

  test('is interpolated closely at a spacing that it does not store, and holds its water there', async () => {
    const watered = {
      ...HILLS,
      rivers: [
        {
          points: [
            [700, 1500],
            [680, 700],
            [720, 0],
          ],
          width: 20,
        },
      ],
    };
    const before = await make(watered);
    const after = await make({ ...watered, seed: 5, locks: [{ ...place, seed: 1 }] });
    expect(after.window({ x: 540, y: 630, width: 330, height: 240, spacing: 70 }).water.every(Number.isNaN)).toBe(true);
    for (const spacing of [1, 2.5]) {
      const [a, b] = [before, after].map((world) => world.window({ ...area, spacing }));
      expect(mean(a.heights.map((height, i) => Math.abs(height - b.heights[i])))).toBeLessThan(spacing / 10);
      const wet = [...b.water.keys()].filter((i) => !Number.isNaN(b.water[i]));
      expect(wet.length / a.water.filter((z) => !Number.isNaN(z)).length).toBeCloseTo(1, 1);
      const hangs = (i) => [1, -1].some((step) => Number.isNaN(b.water[i + step]) && b.heights[i + step] < b.water[i]);
      expect(wet.filter((i) => b.heights[i] > b.water[i] || ((i + 1) % b.columns > 1 && hangs(i)))).toEqual([]);
      const sums = b.heights.map((_, i) => Object.values(b.layers).reduce((sum, layer) => sum + layer[i], 0));
      expect(new Set(sums)).toEqual(new Set([255]));
    }
  });

  test('is under snow in winter like the land round it', async () => {
    const locks = [{ ...place, recipe: JSON.stringify(old) }];
    const snowOf = async (recipe) => mean((await make(recipe)).window(area).layers.snow);
    expect(await snowOf({ ...old, locks })).toBe(0);
    expect(await snowOf({ ...old, locks, season: 'winter' })).toBeCloseTo(
      await snowOf({ ...old, season: 'winter' }),
      -1,
    );
  });

  test('has all its trees at full density, and ground cover that the budget left out', async () => {
    const grass = { external: true, class: 'grass', density: 900, spacing: 1 };
    const sown = shaped([], { scatter: { ...TREES, budget: 500, assets: { ...TREES.assets, grass } } });
    const worlds = [await make(sown), await make({ ...sown, seed: 5, locks: [{ ...place, seed: 1 }] })];
    const [before, after] = worlds.map((world) => world.instances(area, { full: true, classes: ['trees'] }));
    expect(before.count).toBeGreaterThan(3 * rowsOf(worlds[0], area).length);
    expect(after.x).toEqual(before.x);
    const [wild, kept] = worlds.map((world) => world.instances(area, { full: true, classes: ['grass'] }).count);
    expect(kept / wild).toBeCloseTo(1, 0);
  });

  const hill = (height) => shaped([{ points: [[700, 750]], falloff: 200, height }]);

  test('has a stamp, by which other ground is refused', async () => {
    const warningsOf = async (kept, stamp?, rest = {}, options = {}) => {
      const warnings: string[] = [];
      const locks = [{ ...place, recipe: JSON.stringify(kept), stamp }];
      const onWarning = (text) => warnings.push(text);
      await generate({ ...hill(9), ...rest, locks }, { threads: 1, onWarning, ...options });
      return warnings.join();
    };
    const [, stamp, , print] = /^locks\[0\] has no stamp.*stamp: "((.+)\/(.+))"/.exec(await warningsOf(hill(30))) ?? [];
    expect(await warningsOf(hill(30), stamp, { seed: 3, resolution: 100 })).toBe('');
    expect(await warningsOf(hill(30), `0.0.1/${print}`)).toBe('');
    await expect(warningsOf(hill(30.01), `0.0.1/${print}`)).rejects.toThrow(
      /^locks\[0\]: .* would change.* 0.0.1 stamped/,
    );
    expect(await warningsOf(hill(30.01), stamp, {}, { acceptLocks: true })).toBe('');
    // Level ground is the same in every release, so this shows that stamps are still taken in the same way.
    expect(await warningsOf(shaped([]), '0.1.0/76f80d979521')).toBe('');
  });

  test("is stored through onLockFile, for every player, and is read from another lock's recipe too", async () => {
    const files = {};
    const onLockFile = ({ path, bytes }) => {
      files[path] = bytes;
    };
    const level = (height) => ({ ...hill(height), symmetry: { kind: 'turned', players: 2 }, locks: [lock] });
    const lock = { at: [100, 200], size: [300, 200], seed: 4 };
    const first = await generate(level(-30), { threads: 1, onLockFile });
    expect(Object.keys(files)).toEqual(['lock-seed-4.vlock']);
    const later = { ...level(0), base: { type: 'flat', height: 70 } };
    const outer = { ...hill(5), locks: [{ at: [0, 0], size: [1024, 1024], recipe: JSON.stringify(later) }] };
    for (const world of [await make(later, files), await make(outer, files)]) {
      for (const at of [
        [324, 274],
        [700, 750],
      ])
        expect(world.at(...at).height).toBe(first.at(...at).height);
      expect(world.at(900, 100).height).toBe(70);
    }
  });

  test("counts its file, and its recipe's files, among those that a recipe names", () => {
    const locks = [
      { ...place, recipe: 'base: { path: old.tif }' },
      { ...place, seed: 7 },
      { ...place, file: 'keep.vlock' },
    ];
    // Stored files are found by these names, so they must never change.
    expect(namedFiles(parseRecipe({ locks }))).toEqual([
      'old.tif',
      'lock-recipe-f184f38f8208.vlock',
      'lock-seed-7.vlock',
      'keep.vlock',
    ]);
    expect(neededFiles(parseRecipe({ locks }))).toEqual(['old.tif', 'keep.vlock']);
  });
});
