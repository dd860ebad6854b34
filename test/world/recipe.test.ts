import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { editorSchema } from '../../src/world/recipe/recipe.js';
import { PRESETS, parseRecipe, presetText } from '../../src/world/recipe/text.js';

const CLEAN =
  'seed: 7\nsize: [4000, 2000]\nbase:\n  type: noise\n  style: ridged\n  gain: 0.45\nerosion:\n  enabled: false\n';
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test.each([
  ['a byte-order mark', Buffer.from(`\uFEFF${CLEAN}`)],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['UTF-16', utf16(CLEAN)],
  ['big-endian UTF-16', utf16(CLEAN).swap16()],
  ['Windows-1252', Buffer.from(`# 20 °C\n${CLEAN}`, 'latin1')],
  ['capitals', CLEAN.toUpperCase()],
  ['a capitalised choice', CLEAN.replace('noise', 'Noise')],
  ['a decimal comma', CLEAN.replace('0.45', '0,45')],
  ['a switch', CLEAN.replace('false', 'off')],
  ['an empty key and blank lines', `\n\n${CLEAN}\nclimate:\n\n`],
  ['JSON indented by tabs', JSON.stringify(parseRecipe(CLEAN), null, '\t')],
])('a recipe with %s loads', (_, saved) => {
  expect(parseRecipe(saved)).toEqual(parseRecipe(CLEAN));
});

test.each([
  ['UTF-8', Buffer.from('base: { type: file, path: Höhe–Île €.tif }')],
  ['UTF-16', utf16('base: { type: file, path: Höhe–Île €.tif }')],
  ['Windows-1252', Buffer.from('base: { type: file, path: H\xf6he\x96\xcele \x80.tif }', 'latin1')],
])('a name in %s keeps its letters', (_, saved) => {
  expect(JSON.stringify(parseRecipe(saved).base)).toContain('Höhe–Île €.tif');
});

test.each([
  [
    'seed: 1\nclimate:\n  wnid: { from: 90 }',
    /^r.yaml:3: climate.wnid: unknown key. Did you mean "wind"\? Allowed here: latitude, /,
  ],
  ['\nsize: big', /^r.yaml:2: size: expected a number from 16 to 4000000 m, but got "big"/],
  ['climate:\n  wind:\n    from: 400', /^r.yaml:3: climate.wind.from: expected a number from 0 to 360 °, but got 400/],
  ['base: { type: nois }', /^r.yaml:1: base.type: expected one of noise, .*Did you mean "noise"/],
  ['base:\n  - type: noise\n  - type: flat\n    blend: mix', /^r.yaml:4: base\[1\].blend: expected one of add, /],
  ['base: { type: file }', /base: the key "path" is missing/],
  ['size: 8,000', /could be 8000 or 8.000/],
  ['size: 8 km', /no quotes, separators or unit/],
  ['size: [100, 90000]', /at most 32 times the shorter/],
  ['resolution: 1e9', /whole number from 17 to 131073/],
  ['seed: .nan', /but got NaN/],
  ['seed: 1\nseed: 2', /^r.yaml:2: seed: this key is given twice/],
  ['seed: 1\nSeed: 2', /^r.yaml:2: Seed: this key is given twice/],
  ['erosion: false', /Write \{ enabled: false \}/],
  ['version: 2\nnewKey: 1', /version 2, but this Verdure reads up to version 1/],
  ['a: [1', /^r.yaml:1: this is not valid YAML or JSON/],
  ['- 1', /expected a set of keys, but got a list of 1/],
  ['biomes:\n  types:\n    dessert: {}', /^r.yaml:3: .*Did you mean "desert"/],
  ['biomes:\n  table: { temperature: [], precipitation: [5], cells: [[ice]] }', /cells\[0\]: expected 2 names/],
  ['__proto__: { seed: 3 }', /__proto__: unknown key/],
  ['['.repeat(100_000), /nested more than 40 deep/],
  ['#'.repeat(600_000), /at most 500000 bytes/],
  [
    `a: &a [1]\n${[...'bcdefghij'].map((key, i) => `${key}: &${key} [${Array(9).fill(`*${'abcdefghi'[i]}`)}]`).join('\n')}`,
    /alias/,
  ],
])('fault %# is named', (text, message) => {
  expect(() => parseRecipe(text, { name: 'r.yaml' })).toThrow(message);
  expect(() => parseRecipe(text)).toThrow(InputError);
});

test('--set changes keys, lists and sources, and takes the blame for its own faults', () => {
  const changed = parseRecipe(CLEAN, {
    set: [
      'climate.wind.from=90',
      'size[1]=3000',
      'base.path=a b.tif',
      'base.type=file',
      'biomes.types.ice.colour=#aabbcc',
    ],
  });
  expect(changed).toMatchObject({
    seed: 7,
    size: [4000, 3000],
    climate: { wind: { from: 90 } },
    base: { type: 'file', path: 'a b.tif' },
  });
  expect(changed.biomes.types.ice.colour).toBe('#aabbcc');
  expect(() => parseRecipe(CLEAN, { set: ['erosion.peek=3'] })).toThrow(/^--set erosion.peek=3: .*Did you mean "peak"/);
  expect(() => parseRecipe(CLEAN, { set: ['seed'] })).toThrow(/expected KEY=VALUE/);
});

test('an empty recipe is the island, and a checked recipe loads again unchanged', () => {
  expect(parseRecipe('')).toEqual(parseRecipe(presetText('island')));
  for (const recipe of PRESETS.map((name) => parseRecipe(presetText(name))))
    expect(parseRecipe(recipe)).toEqual(recipe);
});

test('the schema for editors gives units, ranges and descriptions, and requires nothing', () => {
  const schema = JSON.parse(editorSchema());
  expect(schema.required).toBeUndefined();
  expect(schema.additionalProperties).toBe(false);
  expect(editorSchema()).toMatch(/"maximum": 12000,\s+"unit": "mm a year",\s+"description": "What moist air/);
});
