import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ineffectiveScatterKeys } from '../../src/world/recipe/ineffective/scatter.js';
import { compileScatter, knownKind } from '../../src/world/recipe/scatter-schema.js';
import { PRESETS, parseRecipe, presetText } from '../../src/world/recipe/text.js';
import { grow, keyOf, listed, plain } from './support.js';

const compiled = (recipe) => compileScatter(recipe, (_, species) => knownKind(species) ?? 'flower');

function ineffective(input: string | object): string[] {
  const recipe = parseRecipe(input);
  return ineffectiveScatterKeys(recipe, compiled(recipe).catalogue).map(({ path }) => path.slice(1).join('.'));
}

test.each(['shrubs', 'trees', 'rocks'])('abundance scales the class %s', async (kind) => {
  const countAt = async (abundance: number) => {
    const world = await grow(plain(1500, { defaults: true, classes: { [kind]: { abundance } } }));
    return world.instances({ x: 0, y: 0, width: 1500, height: 1500 }, { classes: [kind], full: true }).count;
  };
  const usual = await countAt(1);
  expect(await countAt(0)).toBe(0);
  for (const abundance of [0.5, 3]) expect((await countAt(abundance)) / usual / abundance).toBeCloseTo(1, 0.6);
});

test("a group's abundance multiplies its class's, and a written spacing holds", async () => {
  const groups = { near: { class: 'trees', abundance: 3 }, far: { class: 'trees' } };
  const assets = { oak: { group: 'near' }, birch: { group: 'far' } };
  const scatter = { classes: { trees: { abundance: 2, density: 20 } }, groups, assets };
  const all = listed(await grow(plain(1000, scatter)));
  const count = (name: string) => all.filter((instance) => instance.name === name).length;
  expect([count('oak') / 6000, count('birch') / 2000]).toEqual([expect.closeTo(1, 1), expect.closeTo(1, 1)]);
  const spacings = (trees) =>
    compiled(parseRecipe({ scatter: { classes: { trees } } })).catalogue.entries.find(({ name }) => name === 'maple')
      .spacing;
  expect([spacings({ abundance: 4 }), spacings({ abundance: 4, spacing: 3.4 })]).toEqual([1.7, 3.4]);
});

test.each([
  ['classes: { shrubs: { density: 2000 } }', 'classes.shrubs.density'],
  ['classes: { landmarks: { size: 9 } }', 'classes.landmarks.size'],
  ['classes: { trees: { enabled: false } }, assets: { oak: { crown: 2 } }', 'assets.oak.crown'],
  ['groups: { woods: { density: { ice: 50, taiga: 420 } } }', 'groups.woods.density.ice'],
  ['groups: { talus: { patchiness: 0, patchSize: 9 } }', 'groups.talus.patchSize'],
  ['assets: { oak: { weight: { ice: 1 } } }', 'assets.oak.weight.ice'],
  ['assets: { oak: { stands: 0.1 } }', 'assets.oak.stands'],
  ['assets: { reed: { weight: 3 } }', 'assets.reed.weight'],
  ['assets: { oak: { density: 5, weight: 1 } }', null],
  ['assets: { hut: { external: true, variants: 3 } }', 'assets.hut.variants'],
  ['assets: { hut: { external: true, facesRoad: true } }', 'assets.hut.facesRoad'],
  ['assets: { hut: { external: true, shade: avoids } }', 'assets.hut.shade'],
  ['assets: { cherry: { drift: 0.5 } }', 'assets.cherry.drift'],
  ['assets: { poppy: { colour: "#ff0000" } }', 'assets.poppy.colour'],
  ['assets: { oak: { rules: [{ repel: landmarks, distance: 5 }] } }', 'assets.oak.rules.0'],
  ['masks: { wet: { type: noise } }', 'masks.wet'],
  ['clear: [{ points: [[1, 1]] }]', 'clear.0'],
  ['enabled: true, defaults: false, budget: 5', 'budget'],
])('%s names %s as without effect', (text, key) => {
  expect(ineffective(`scatter: { ${text} }`)).toEqual(key ? [key] : []);
});

test('a key that is named leaves every instance as it was', async () => {
  const assets = { oak: { density: 30 }, hut: { external: true, density: 1 } };
  const idle = parse(`
    classes: { trees: { density: 900 }, rocks: { spacing: 50 } }
    assets:
      oak: { density: 30, weight: 4, stands: 1, patchSize: 5, facesRoad: true }
      hut: { external: true, density: 1, variants: 3, drift: 1, shade: avoids }`);
  expect(ineffective(plain(500, idle))).toHaveLength(9);
  const [before, after] = [await grow(plain(500, { assets })), await grow(plain(500, idle))];
  expect(listed(after).map(keyOf)).toEqual(listed(before).map(keyOf));
});

test('of the keys of any default class or group, just those that no asset takes are shadowed', () => {
  const values = { density: 7, spacing: 1.1, slope: [1, 2], scale: [3, 4], cover: { snow: 1 }, patchiness: 0.11 };
  const usual = JSON.stringify(compiled(parseRecipe({})).rules);
  for (const [level, names] of Object.entries({ classes: ['trees', 'shrubs', 'grass'], groups: ['woods', 'brush'] }))
    for (const name of names)
      for (const [key, value] of Object.entries(values)) {
        const recipe = parseRecipe({ scatter: { [level]: { [name]: { [key]: value } } } });
        const { rules, catalogue } = compiled(recipe);
        expect(ineffectiveScatterKeys(recipe, catalogue).length > 0, `${name}.${key}`).toBe(
          JSON.stringify(rules) === usual,
        );
      }
});

test('no preset has one', () => {
  expect(PRESETS.flatMap((name) => ineffective(presetText(name)))).toEqual([]);
});

test('ages and crowding have an effect only on trees', () => {
  const assets = { willow: { ages: { snag: 0.1 } }, hazel: { ages: { snag: 0.1 } }, fern: { crowding: 1 } };
  expect(ineffective({ scatter: { assets } })).toEqual(['assets.hazel.ages', 'assets.fern.crowding']);
});
