import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { unzipSync } from 'fflate';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { biomeAt, tableSchema } from '../../src/climate/whittaker.js';
import { resolveBiomes } from '../../src/world/recipe/biome-types.js';
import { namedFiles } from '../../src/world/recipe/named-files.js';
import { parseRecipe, presetText } from '../../src/world/recipe/text.js';
import { nudged, scaleFor } from '../../studio/controls/scale.js';
import { Engine } from '../../studio/engine/engine.js';
import { ZipOutput } from '../../studio/engine/zip-output.js';
import { versionOf } from '../../studio/state/recipe.js';
import { fragmentFor, recipeInFragment } from '../../studio/state/share-link.js';
import { removed, split } from '../../studio/world/panels/table-edits.js';

const fragmentOf = (text: string | Buffer) => `#world=1.${deflateSync(text).toString('base64url')}`;

describe('share links', () => {
  it('carry the text, comments and all', () => {
    const text = `${presetText('valley')}# Größe 山 🌲\n`;
    expect(recipeInFragment(fragmentFor(versionOf(text))).text).toBe(text);
    expect(recipeInFragment('#elsewhere')).toBeUndefined();
  });

  it.each([
    'base: { type: file, path: heights.tif }',
    'base: { PATH: [a.tif, b.tif] }',
    'base: { type: learned, model: mine.model }',
    'erosion: { shield: { type: file, path: mask.png } }',
    'biomes: { types: { taiga: { relief: { type: file, path: a.tif } } } }',
    'scatter: { assets: { hut: { model: hut.glb } } }',
    'scatter: { assets: { hut: { model: landforms } } }',
    'scatter: { assets: { mine: { species: mine.json } } }',
    'materials: { moss: { maps: { albedo: moss.png } } }',
    'steps: [{ op: terrace, mask: { path: a.png } }]',
  ])('neither make nor open one for %s', (text) => {
    expect(() => fragmentFor(versionOf(text))).toThrow(/a link cannot name files/);
    expect(() => recipeInFragment(fragmentOf(text))).toThrow(/a link cannot name files/);
  });

  it('do not take what ships for a file', () => {
    const text = 'base: { type: learned, model: alps-dcgan }\nscatter: { assets: { mine: { species: oak } } }';
    expect(namedFiles(parseRecipe(text))).toEqual([]);
  });

  it('refuse one that is cut short anywhere, too large or from a newer release', () => {
    const whole = fragmentFor(versionOf(presetText('valley')));
    for (let length = '#world='.length; length < whole.length; length++)
      expect(() => recipeInFragment(whole.slice(0, length)), `${length} characters`).toThrow(/damaged/);
    expect(() => recipeInFragment(fragmentOf(Buffer.alloc(2e6, '#')))).toThrow(/damaged/);
    expect(() => recipeInFragment('#world=2.abc')).toThrow(/newer Verdure/);
  });
});

describe('sliders', () => {
  const ranges = [
    { least: 0, greatest: 1 },
    { least: 1, greatest: 14, isWhole: true },
    { least: 0, greatest: 10, usual: 1 },
    { least: -12_000, greatest: 12_000 },
    { least: 1, greatest: 1e7 },
    { least: 0, greatest: 5e7, isWhole: true, usual: 750_000 },
  ];

  it('give short values in range, near where the thumb is, and a key always moves them', () => {
    fc.assert(
      fc.property(fc.constantFrom(...ranges), fc.integer({ min: 0, max: 1000 }), (range, step) => {
        const scale = scaleFor(range);
        const value = scale.value(step / 1000);
        expect(value >= range.least && value <= range.greatest).toBe(true);
        expect(Number(value.toPrecision(3))).toBe(value);
        expect(Math.abs(scale.position(value) - step / 1000)).toBeLessThan(range.greatest === 14 ? 0.04 : 0.006);
        if (range.isWhole) expect(Number.isInteger(value)).toBe(true);
        if (value < range.greatest) expect(nudged(scale, value, 0.01)).toBeGreaterThan(value);
        if (value > range.least) expect(nudged(scale, value, -0.01)).toBeLessThan(value);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('the table of biomes', () => {
  const { table } = resolveBiomes(parseRecipe({}).biomes);

  it.each(['temperature', 'precipitation'] as const)('splits any band of %s without changing a biome', (axis) => {
    for (let band = 0; band <= table[axis].length; band++) {
      const finer = tableSchema.parse(split(table, axis, band));
      for (let celsius = -20; celsius < 35; celsius += 1.5)
        for (let rain = 0; rain < 3500; rain += 90)
          expect(biomeAt(finer, celsius, rain)).toBe(biomeAt(table, celsius, rain));
      expect(removed(finer, axis, band + 1)).toEqual(table);
    }
  });
});

it('zips files whose heads are written last', async () => {
  const output = new ZipOutput();
  const [first, second] = [await output.create('a/b.tif'), await output.create('c.json')];
  await first.write(Uint8Array.of(0, 0, 3));
  await second.write(Uint8Array.of(7));
  await first.write(Uint8Array.of(1, 2), 0);
  await first.write(Uint8Array.of(4));
  for (const file of [first, second]) await file.close();
  const zip = unzipSync(new Uint8Array(await (await output.finish()).arrayBuffer()));
  expect(zip).toEqual({ 'a/b.tif': Uint8Array.of(1, 2, 3, 4), 'c.json': Uint8Array.of(7) });
});

it('makes no draft of a very large file, and does not read it to find that out', async () => {
  vi.stubGlobal('navigator', {}).stubGlobal('crossOriginIsolated', false);
  onTestFinished(() => void vi.unstubAllGlobals());
  const recipe = parseRecipe('base: { type: file, path: tiles }');
  const tile = new Blob(Array(51).fill(new Blob([new Uint8Array(1e6)])));
  const drafted = (blobs) => new Engine().generate(1, recipe, { blobs, fromServer: false, revision: 0 }, true);
  await expect(drafted({ 'tiles/a.hgt': tile })).rejects.toThrow('no SRTM tile');
  await expect(drafted({ 'tiles/a.hgt': tile, 'tiles/b.hgt': tile })).rejects.toMatchObject({ name: 'AbortError' });
});
