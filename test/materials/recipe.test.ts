import { expect, test } from 'vitest';
import { IneffectiveKeys } from '../../src/world/recipe/ineffective/keys.js';
import { paintOrder } from '../../src/world/recipe/material-schema.js';
import { parseRecipe } from '../../src/world/recipe/text.js';

const many = (count) => Array.from({ length: count }, (_, i) => `m${i}: { where: 1 }`).join(', ');
const ramp = (keys) => `materials: { rock: { ramp: { over: height, colours: ['#000000', '#ffffff'], ${keys} } } }`;

test.each([
  ['materials:\n  rock:\n    colour: #fff', 'recipe:3: materials.rock.colour: expected a colour'],
  ['materials:\n  rock: { colour: #ffffff }', 'put a colour in quotes'],
  ['materials: { rock: { colour: white } }', "expected a colour such as '#5d8541'"],
  ['materials: { rock: { color: "#ffffff" } }', 'Did you mean "colour"?'],
  ['materials: { rock: { texture: chalc } }', 'Did you mean "chalk"?'],
  ['materials: { moss: { where: slop > 3 } }', /materials.moss.where: .*column 1.*Did you mean "slope"/],
  ['materials: { ../up: { where: 1 } }', 'a name starts with a letter'],
  ['materials: { Aux: { where: 1 } }', 'choose another name'],
  ['materials: { wet sand: {}, Wet-Sand: {} }', 'the same name as "wet sand"'],
  [`materials: { ${many(25)} }`, 'at most 32 materials are allowed, with the defaults that are on, but there are 33'],
  [`materials: { ${many(300)} }`, 'at most 32 materials'],
  ['materials: { a: { where: 1, under: b }, b: { where: 1, under: a } }', 'under each other in a circle: a, b'],
  ['materials: { a: { where: 1, under: snwo } }', 'Did you mean "snow"?'],
  ['materials: { a: { where: 1, under: grass } }', 'only the cover of biomes'],
  [ramp('stops: [1, 2, 3]'), 'there are 2 colours, but 3 stops'],
  [ramp('stops: [2, 1]'), 'each stop must be above the one before'],
  [ramp('between: [2, 2]'), 'the two values must differ'],
  ['roads: [{ between: [[0, 0], [9, 9]], layer: gravle }]', /roads\[0\].layer: there is no material.*"gravel"/],
  ['output: { splats: [[rock, mos]] }\nmaterials: { moss: {} }', /output.splats\[0\]\[1\].*Did you mean "moss"/],
  ['output: { splats: [[rock, sand, snow, dirt, grass]] }', 'a list of 1 to 4'],
  ['biomes: { types: { taiga: { cover: { forrest: 1 } } } }', 'Did you mean "forest"?'],
  ['scatter: { assets: { oak: { cover: { egde: 1 } } } }', 'Did you mean "edge"?'],
  ['biomes: { types: { bog: { where: 1, like: tunda } } }', 'Did you mean "tundra"?'],
])('fault %# is named', (text, message) => {
  expect(() => parseRecipe(text)).toThrow(message);
});

test('a colour without quotes is read, and a biome with none keeps its own', () => {
  const biome = (colour) => parseRecipe(`biomes:\n  types:\n    steppe:\n      colour:${colour}\n`).biomes.types.steppe;
  expect(biome(' #7a6a55 # dun').colour).toBe('#7a6a55');
  for (const nothing of ['', ' # later', ' #fff', ' #decade-old']) expect(biome(nothing).colour).toBeUndefined();
  const { materials } = parseRecipe('materials:\n  rock:\n    colour: #ffffff\n    dryColour: #AA0000');
  expect(materials.rock).toEqual({ colour: '#ffffff', dryColour: '#AA0000' });
  const listed = 'materials:\n  rock:\n    ramp:\n      over: x\n      colours:\n        - #000000\n        - #ffffff';
  expect(parseRecipe(listed).materials.rock.ramp.colours).toEqual(['#000000', '#ffffff']);
});

test('switching a default off makes room for another', () => {
  expect(() => parseRecipe(`materials: { Snow: { enabled: no }, ${many(25)} }`)).not.toThrow();
});

test('a material that nothing paints is warned of, with the default that may have been meant', () => {
  const idle = new IneffectiveKeys(parseRecipe("materials: { rok: { colour: '#ffffff' } }")).all;
  expect(idle.filter(({ isSet }) => isSet).map(({ reason }) => reason)).toEqual([
    expect.stringContaining('nothing paints "rok" (did you mean "rock"?)'),
  ]);
});

test("the order is the defaults' rules, then the recipe's masks, and then each under is heeded", () => {
  const { materials } = parseRecipe(
    'materials: { moss: { where: 1, under: snow }, sand: { where: 1 }, ash: { where: 1 } }',
  );
  expect(paintOrder(materials).join(' ')).toBe('grass scrub forest dirt gravel rock moss snow sand ash');
});
