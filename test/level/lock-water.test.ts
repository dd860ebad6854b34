import { expect, test } from 'vitest';
import { generate } from '../../src/entries/index.js';
import { inspected, make, shaped, withRiver } from './support.js';

const LAKES = { rivers: 0, lakes: 'basins', sea: true };
const place = { at: [400, 400], size: [200, 200] };
const level = (height, rest = {}) => shaped([], { base: { type: 'flat', height }, water: LAKES, ...rest });
const locking = (height, old) => level(height, { locks: [{ ...place, recipe: JSON.stringify(old) }] });
const linesOf = ({ rivers }) => rivers.features.map(({ geometry }) => geometry.coordinates);
const isInside = ([x, y]) => Math.min(x, y) > 400 && Math.max(x, y) < 600;

async function warningsOf(recipe) {
  const warnings: string[] = [];
  await generate(recipe, { threads: 1, onWarning: (text) => /stamp/.test(text) || warnings.push(text) });
  return warnings;
}

test('a locked river keeps its course, and runs on through higher new ground', async () => {
  const [before, after] = [await inspected(withRiver()), await inspected(locking(90, withRiver()))];
  expect(linesOf(before).flat().filter(isInside).length).toBeGreaterThan(50);
  expect(linesOf(after).flat().filter(isInside)).toEqual(linesOf(before).flat().filter(isInside));
  expect(after.rivers.features.map(({ properties }) => properties.end).sort()).toEqual(['edge', 'river']);
  expect(after.faults()).toEqual({});
  expect(after.terrain.waters.shores.wet.includes(2)).toBe(false);
});

test('a lake that a lock cuts through stays whole above lower new ground', async () => {
  const old = shaped([{ points: [[620, 500]], radius: 60, falloff: 60, height: -15 }], { water: LAKES });
  const [before, after] = [await make(old), await make(locking(20, old))];
  expect(before.at(680, 500).water).toBeGreaterThan(40);
  expect(after.at(680, 500).water).toBeCloseTo(before.at(680, 500).water, 1);
});

test('a locked sea that new land closes in stays at sea level', async () => {
  const world = await make(locking(40, level(-30)));
  expect([world.at(500, 500).water, world.at(610, 500).water, world.at(900, 500).water]).toEqual([0, 0, null]);
  expect(world.at(610, 500).biome).toBe('sea');
});

test('water that cannot be led away from a lock is warned of', async () => {
  expect(await warningsOf(locking(-30, level(-8, { water: { ...LAKES, sea: false } })))).toEqual([
    expect.stringMatching(/^locks\[0\]: new water stands 8.0 m above the locked ground/),
  ]);
});

test('locks may overlap only where their worlds agree', async () => {
  const first = { ...place, recipe: JSON.stringify(level(10)) };
  const beside = (x, old) => level(30, { locks: [first, { ...place, at: [x, 400], recipe: JSON.stringify(old) }] });
  await expect(make(beside(500, level(25)))).rejects.toThrow(/locks\[0\] and locks\[1\] overlap, .* differ by 15 m/);
  expect(await warningsOf(beside(603, level(25)))).toContainEqual(expect.stringMatching(/nearly meet, .* by 15 m/));
  expect(await warningsOf(beside(500, level(25, { locks: [first] })))).toEqual([]);
});
