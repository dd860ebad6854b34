import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { build } from '../../src/entries/node.js';
import { scratchFolder } from '../support/programs.js';

const out = join(scratchFolder(), 'out');
const FLAT = {
  size: 1000,
  base: { type: 'flat', height: 20 },
  simulation: 4097,
  resolution: 33,
  erosion: { enabled: false },
  refine: { enabled: false },
};
const ANYWHERE = { external: true, spacing: 0, footprint: 0, slope: [0, 90] };
const planted = (budget, assets) => ({ scatter: { defaults: false, budget, assets } });

/** Ends at the first stage of the world pass. */
function start(recipe) {
  const onProgress = () => {
    throw new Error('the world pass began');
  };
  return build({ ...FLAT, ...recipe }, { out, threads: 1, onProgress });
}

test('far too many instances are refused before the world pass', async () => {
  const recipe = { size: 10_000, ...planted('none', { dust: { ...ANYWHERE, density: 40_000 } }) };
  await expect(start(recipe)).rejects.toThrow(/about (39|40|41)0000000 instances, and the limit is 50000000/);
  expect(existsSync(out)).toBe(false);
});

test('so are far too many that level the ground, counted apart from the rest of their class', async () => {
  const assets = { hut: { ...ANYWHERE, density: 1000, levels: true }, stone: { ...ANYWHERE, density: 3000 } };
  await expect(start(planted(750_000, assets))).rejects.toThrow(
    /at most 20000 instances may level the ground, but about (9|10)0000 do/,
  );
});

test.each([
  ['little ground suits them', 750_000, { height: [500, 600] }],
  ['the budget thins them', 15_000, {}],
])('a high density goes ahead where %s', async (_, budget, rules) => {
  const hut = { ...ANYWHERE, density: 1000, levels: true, ...rules };
  await expect(start(planted(budget, { hut }))).rejects.toThrow('the world pass began');
});

test("symmetry's copies count towards the limit, before any file is written", async () => {
  const recipe = {
    ...FLAT,
    size: 10_000,
    simulation: 65,
    symmetry: { kind: 'mirrored', players: 2 },
    ...planted('none', { dust: { ...ANYWHERE, density: 7000 } }),
  };
  const onProgress = ({ step }) => expect(step).not.toBe('density');
  await expect(build(recipe, { out, threads: 1, onProgress })).rejects.toThrow(/about (6[6-9]|7[0-4])000000 instances/);
});
