import { expect, test } from 'vitest';
import { generate, parseRecipe } from '../../src/entries/index.js';
import { crossDna } from '../../src/entries/plants.js';
import { presetText } from '../../src/world/recipe/text.js';

const WHOLE = { x: 0, y: 0, width: 10_000, height: 10_000, spacing: 100 };

// This entry point reads no files, as a page does not.
test('each method leaves its mark on the showcase', async () => {
  const world = await generate({ ...parseRecipe(presetText('showcase')), simulation: 129 });
  const { heights, biomes } = world.window(WHOLE);

  // The colonies make the south-eastern island, and bare medium the strait before it.
  expect(world.at(5200, 2200).height).toBeGreaterThan(20);
  expect(world.at(4500, 4200).height).toBeLessThan(0);
  // The culture is 220 m high; the rest is the learned range.
  expect(Math.max(...heights)).toBeGreaterThan(700);
  expect(new Set(biomes).size).toBeGreaterThan(5);
  expect(world.at(5200, 7600).precipitation).toBeGreaterThan(2 * world.at(6800, 6100).precipitation);
  expect(world.at(2500, 7900).height).toBeGreaterThan(30);

  const lupin = world.assets.find(({ name }) => name === 'scarlet-lupin');
  expect(lupin.variants[0].plant).toEqual(crossDna('lupin', 'poppy', { seed: 1 }));
  const { asset } = world.instances(
    { x: 2100, y: 4150, width: 150, height: 150 },
    { full: true, classes: ['trees', 'flowers'] },
  );
  expect([...new Set(asset)].map((index) => world.assets[index].name)).toEqual(
    expect.arrayContaining(['blossom-willow', 'scarlet-lupin', 'blue-cosmos', 'buttercup']),
  );
});

test.each([
  [{ base: { type: 'culture' } }, /base.*either a path to pictures, or simulate/],
  [{ base: { type: 'culture', path: 'scans', simulate: {} } }, /either a path/],
  [{ scatter: { assets: { odd: { species: { cross: ['rose'] } } } } }, /odd.species: a cross is two species/],
  [{ scatter: { assets: { odd: { species: { cross: ['rose', 'lilly'] } } } } }, /odd.species.*Did you mean "lily"/],
  [{ scatter: { assets: { odd: { species: { cross: ['rose', 'oak'] } } } } }, /odd.species.*rose/],
])('%j is refused', (recipe, message) => expect(generate(recipe)).rejects.toThrow(message));
