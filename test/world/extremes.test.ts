import { expect, test } from 'vitest';
import { random } from '../../src/core/hash.js';
import { riversGeoJson } from '../../src/export/rivers-geojson.js';
import { recipeJsonSchema } from '../../src/world/recipe/recipe.js';
import { waterFaults } from '../support/water-rules.js';
import { inspectWorld } from '../support/worlds.js';

async function expectSound(recipe) {
  const { whole, terrain, world, layers } = await inspectWorld({ simulation: 65, ...recipe });
  const window = whole(200);
  const rivers = JSON.parse(riversGeoJson(terrain.waters.rivers, world.size));
  const shown = JSON.stringify(recipe);
  expect(waterFaults(window, rivers), shown).toEqual({});
  expect(
    [layers.eroded.data, layers.precipitation.data, terrain.waters.rivers.points, world.heightRange].every((values) =>
      values.every(Number.isFinite),
    ),
    shown,
  ).toBe(true);
  expect(world.heightRange[1]).toBeGreaterThan(world.heightRange[0]);
  expect(
    window.biomes.every((_, i) => Object.values(window.layers).reduce((sum, layer) => sum + layer[i], 0) === 255),
    shown,
  ).toBe(true);
}

test.each([
  ['a flat world', { base: { type: 'flat', height: 20 } }],
  ['a world at sea level', { base: { type: 'flat' } }],
  ['an all-sea world', { base: { shape: 'none', floor: -3000 } }],
  ['a single spike', { base: { type: 'patch', falloff: 1, height: 9000 } }],
  ['a single spike on land', { seaLevel: -5, base: { type: 'patch', falloff: 1, height: 9000 } }],
  ['a desert with no rain', { climate: { precipitation: { amount: 0 }, wind: { speed: 0 } } }],
  ['the smallest, thinnest world', { size: [16, 512] }],
  ['the largest world', { size: 4_000_000 }],
])('%s is finite and sound', (_, recipe) => expectSound(recipe));

/** Every numeric parameter of the stages and of the noise source, with its limits. */
function limitsIn(schema, path = []) {
  if (schema.minimum !== undefined) return [{ path, limits: [schema.minimum, schema.maximum] }];
  const properties = schema.properties ?? (path[0] === 'base' && schema.anyOf?.[0].oneOf?.[0].properties) ?? {};
  const skipped = ['resolution', 'simulation', 'shield', 'mask', 'table'];
  return Object.entries(properties).flatMap(([key, inner]) =>
    skipped.includes(key) ? [] : limitsIn(inner, [...path, key]),
  );
}

function withLimits(parameters, choose) {
  const recipe = {};
  for (const [index, { path, limits }] of parameters.entries()) {
    const parent = path
      .slice(0, -1)
      .reduce((outer, key) => Object.assign(outer, { [key]: outer[key] ?? {} })[key], recipe);
    parent[path.at(-1)] = limits[choose(index)];
  }
  return recipe;
}

const parameters = limitsIn(recipeJsonSchema());

test('each parameter at each of its limits gives a sound world', async () => {
  expect(parameters.length).toBeGreaterThan(60);
  // Every seventh at once, so that those of one stage seldom meet.
  for (let group = 0; group < 7; group++)
    for (const end of [0, 1])
      await expectSound(
        withLimits(
          parameters.filter((_, i) => i % 7 === group),
          () => end,
        ),
      );
});

test('all parameters at their limits together give a sound world', async () => {
  for (const end of [0, 1]) await expectSound(withLimits(parameters, () => end));
  for (let seed = 0; seed < 12; seed++)
    await expectSound(
      withLimits(
        parameters.filter((_, i) => random(seed, i, 1) < 0.4),
        (i) => Math.round(random(seed, i)),
      ),
    );
});
