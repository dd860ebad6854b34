import { describe, expect, test } from 'vitest';
import { generate } from '../../src/entries/index.js';
import { namedFiles } from '../../src/world/named-files.js';
import { parseRecipe } from '../../src/world/recipe-text.js';
import { mean, sameBytes } from '../support/worlds.js';
import { HILLS, make, rowsOf, shaped, TREES, wholeOf } from './support.js';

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

  test('has a stamp, by which other ground is noticed', async () => {
    const hill = (height) => shaped([{ points: [[700, 750]], falloff: 200, height }]);
    const warningsOf = async (kept, stamp?, rest = {}) => {
      const warnings: string[] = [];
      const locks = [{ ...place, recipe: JSON.stringify(kept), stamp }];
      await generate({ ...hill(9), ...rest, locks }, { threads: 1, onWarning: (text) => warnings.push(text) });
      return warnings.join();
    };
    const [, stamp, release, print] =
      /^locks\[0\] has no stamp.*stamp: "((.+)\/(.+))"/.exec(await warningsOf(hill(30))) ?? [];
    expect(await warningsOf(hill(30), stamp, { seed: 3, resolution: 100 })).toBe('');
    expect(await warningsOf(hill(30), `0.0.1/${print}`)).toBe('');
    expect(await warningsOf(hill(30.01), stamp)).toMatch(
      /^locks\[0\]: the locked ground is not what it was. Its area, its recipe/,
    );
    expect(await warningsOf(hill(30.01), `0.0.1/${print}`)).toContain(`Verdure 0.0.1 made it, and this is ${release}`);
    // Level ground is the same in every release, so this shows that stamps are still taken in the same way.
    expect(await warningsOf(shaped([]), '0.1.0/76f80d979521')).toBe('');
  });

  test("counts its recipe's files among those that a recipe names", () => {
    expect(namedFiles(parseRecipe({ locks: [{ ...place, recipe: 'base: { path: old.tif }' }] }))).toEqual(['old.tif']);
  });
});
