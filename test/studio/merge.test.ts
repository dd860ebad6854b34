import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { suggestionsAt } from '../../studio/editor/completion.js';
import { blame } from '../../studio/state/editing/blame.js';
import { moved, newHistory, withStep } from '../../studio/state/editing/history.js';
import { mergeRecipes } from '../../studio/state/editing/merge.js';
import { readValue, rewrite } from '../../studio/state/editing/rewrite.js';
import { asFolder, renamed } from '../../studio/state/files/named-paths.js';
import { withValue } from '../../studio/state/values.js';
import { versionOf } from '../../studio/state/version.js';

const stroke = (x: number, more = '') => `  - { brush: grow, points: [[${x}, 5]], seed: ${x}${more} }\n`;
const strokes = (...items: string[]) => `strokes:\n${items.join('')}`;
const merge = (base: string, ours: string, theirs: string) => mergeRecipes({ base, ours, theirs }, () => undefined);

function clashesOf(base: string, ours: string, theirs: string) {
  try {
    return merge(base, ours, theirs);
  } catch (error) {
    return error.clashes.map(({ path }) => path.join('.'));
  }
}

describe('merging', () => {
  it.each([
    [
      'keys on one line',
      'erosion: { enabled: true }\n',
      'erosion: { enabled: false }\nseed: 2\n',
      'seaLevel: 1\n',
      ['erosion.enabled'],
    ],
    ['one key', 'seed: 1\n', 'seed: 2\nseaLevel: 1\n', 'seed: 3\n', ['seed']],
    ['one key, spelt in two ways', '', 'sea_level: 1\n', 'seaLevel: 2\n', ['sea_level']],
    ['a pair of numbers', 'size: [900, 900]\n', 'size: [800, 900]\n', 'size: [900, 800]\n', ['size']],
    [
      'an item that one side removed',
      strokes(stroke(1)),
      'seed: 1\n',
      strokes(stroke(1, ', radius: 9')),
      ['strokes.0'],
    ],
    ['kinds of source', 'base: { land: 0.5 }\n', 'base: { land: 0.6 }\n', 'base: { type: flat }\n', ['base']],
  ])('asks about %s', (_, base, ours, theirs, paths) => {
    expect(clashesOf(base, ours, theirs)).toEqual(paths);
  });

  it('keeps both sides’ new items, edits and removals in a list', () => {
    const base = strokes(stroke(1), stroke(2), stroke(3));
    const ours = strokes(stroke(2, ', radius: 9'), stroke(3), stroke(4));
    const theirs = strokes(stroke(1), stroke(2, ', strength: 7'), stroke(5));
    expect(readValue(merge(base, ours, theirs))).toEqual(
      readValue(strokes(stroke(2, ', radius: 9, strength: 7'), stroke(5), stroke(4))),
    );
  });

  it('gives an item that one side moved the other side’s edit or removal', () => {
    const places = [1, 2, 3, 4];
    const order = fc.shuffledSubarray(places, { minLength: places.length });
    fc.assert(
      fc.property(order, fc.constantFrom(...places), fc.boolean(), (moved, chosen, isRemoved) => {
        const plain = (list: number[]) => strokes(...list.map((x) => stroke(x)));
        const edited = (list: number[]) =>
          strokes(...list.map((x) => (x !== chosen ? stroke(x) : isRemoved ? '' : stroke(x, ', radius: 9'))));
        const [base, one, other] = [plain(places), plain(moved), edited(places)];
        for (const merged of [merge(base, one, other), merge(base, other, one)])
          expect(readValue(merged)).toEqual(readValue(edited(moved)));
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  it('does not give one layer’s edit to its like, and asks about two new sites of one name', () => {
    const layers = (...items: string[]) => `base:\n${items.map((item) => `  - { ${item} }\n`).join('')}`;
    const [low, high] = ['height: 10, octaves: 2', 'height: 90, octaves: 5'];
    const [base, ours] = [layers(low, high), layers(`${high}, seed: 4`)];
    expect(readValue(merge(base, ours, layers(low, `${high}, floor: 1`)))).toEqual(
      readValue(layers(`${high}, seed: 4, floor: 1`)),
    );
    expect(clashesOf(base, ours, layers(`${low}, floor: 1`, high))).toEqual(['base.0']);
    const camp = (x: number) => `sites: [{ name: camp, at: [${x}, 5] }]\n`;
    expect(clashesOf('', camp(1), camp(2))).toEqual(['sites.camp']);
  });

  it('does not take a new stroke for an edit of a removed one', () => {
    const [base, theirs] = [strokes(stroke(1)), strokes(stroke(1, ', radius: 9'))];
    expect(clashesOf(base, strokes(stroke(2)), theirs)).toEqual(['strokes.0']);
  });

  it('keeps each side’s comments where they were written', () => {
    const base = '# Isle.\nseed: 1\nsize: 900\n';
    expect(merge(base, '# Isle.\nseed: 2 # lucky\nsize: 900\n', '# Isle.\nseed: 1\nsize: 800\n')).toBe(
      '# Isle.\nseed: 2 # lucky\nsize: 800\n',
    );
    expect(merge(base, `${base}# Ours.\nseaLevel: 1\n`, `${base}season: winter # theirs\n`)).toMatch(
      /^(?=.*# Ours\.\nseaLevel: 1\n)(?=.*# theirs)(?=.*season: winter)/s,
    );
  });

  it('leaves JSON as JSON', () => {
    const merged = merge('{"seed": 1}', '{"seed": 2}', '{"seed": 1, "size": 900}');
    expect(JSON.parse(merged)).toEqual({ seed: 2, size: 900 });
  });

  it('gives what the edits give one after the other, where they touch different keys', () => {
    const paths = [
      ['seed'],
      ['seaLevel'],
      ['climate', 'wind', 'from'],
      ['climate', 'wind', 'speed'],
      ['base', 'wavelength'],
      ['output', 'walkableSlope'],
    ];
    const edits = fc.tuple(
      ...paths.map(() =>
        fc.tuple(fc.boolean(), ...Array(2).fill(fc.option(fc.integer({ min: 10, max: 30 }), { nil: undefined }))),
      ),
    );
    fc.assert(
      fc.property(edits, (all) => {
        const textOf = (from: string, pick) =>
          rewrite(
            from,
            all.reduce((value, edit, index) => withValue(value, paths[index], pick(...edit)), { size: 900 }),
          );
        const base = textOf('# Isle.\nsize: 900\n', (_, old) => old);
        const [ours, theirs] = [true, false].map((side) => textOf(base, (by, old, now) => (by === side ? now : old)));
        const merged = merge(base, ours, theirs);
        expect(parseRecipe(merged)).toEqual(parseRecipe(textOf(base, (_, __, now) => now)));
        expect(merged).toContain('# Isle.');
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe('history', () => {
  const step = { label: 'it', author: 'studio' } as const;

  it('gives back every text, both ways, after being stored', () => {
    fc.assert(
      fc.property(
        fc.array(fc.string({ unit: fc.constantFrom('a', 'b', '\n', '😀', '😁') }), { minLength: 1 }),
        (texts) => {
          let history = JSON.parse(
            JSON.stringify(texts.slice(1).reduce((all, text) => withStep(all, text, step), newHistory(texts[0]))),
          );
          for (const [way, order] of [
            ['undo', texts.toReversed()],
            ['redo', texts],
          ] as const)
            for (const text of order) {
              expect(history.text).toBe(text);
              history = moved(history, way);
            }
        },
      ),
      { seed: 1 },
    );
  });

  it('loses only the edits at fault, and puts a faulty text back in the editor', async () => {
    const edits = [
      ['seed: 13\n', 'editor'],
      ['seed: 13\nseaLevel: 1\n', 'studio'],
      ['seed: 13\nseaLevel: 1\nsize: 666\n', 'studio'],
    ] as const;
    const history = edits.reduce(
      (all, [text, author]) => withStep(all, text, { label: text, author }),
      newHistory('seed: 1\n'),
    );
    const works = async ({ seed, size }) => seed !== 13 && size !== 666;
    const known = { good: 'seed: 1\n', isProven: true, fault: 'unlucky' };
    const verdict = await blame(history, known, works);
    expect(verdict.takenBack.map(({ after }) => after)).toEqual([edits[0][0], edits[2][0]]);
    expect(verdict.history).toMatchObject({
      text: 'seed: 1\nseaLevel: 1\n',
      typed: { text: edits[1][0], fault: 'unlucky' },
    });
    expect(moved(verdict.history, 'undo').text).toBe('seed: 1\n');
    expect(
      await blame(withStep(history, 'seed: 13\n', { label: '', author: 'outside' }), known, works),
    ).toBeUndefined();
    expect(await blame(history, { ...known, isProven: false }, async () => false)).toBeUndefined();
  });
});

it.each([
  ['seed: 1\nse|\nsize: 900\n', ['seaLevel: ', 'season: '], ['seed: ', 'wind: ']],
  ['season: |\n', ['winter'], ['seed: ']],
  ['climate:\n  w|\n', ['wind: '], ['seed: ']],
  ['climate: { wind: { from: 9, s| } }', ['speed: '], ['from: ']],
  ['base: { type: | }', ['noise', 'file', 'learned'], []],
  ['base:\n  - type: file\n    |\n', ['path: '], ['land: ']],
  ['strokes:\n  - br|\n', ['brush: '], []],
  ['output:\n  masks:\n    - fl|\n', ['flow'], []],
  ['scatter:\n  assets:\n    oak: { sl|: [0, 9] }', ['slope'], []],
])('completes %j', (marked, wanted, unwanted) => {
  const [text, end] = [marked.replace('|', ''), marked.indexOf('|')];
  const given = suggestionsAt(text, marked.search(/\w*\|/), end).map(({ apply }) => apply);
  expect(given).toEqual(expect.arrayContaining(wanted));
  expect(given.filter((one) => unwanted.includes(one))).toEqual([]);
});

it('moves files from outside a recipe’s folder into its download, and no two onto one name', async () => {
  const paths = ['../a/hill.asc', 'C:\\maps\\hill.asc', '../tiles', './files/hill.asc'];
  const text = JSON.stringify({ base: paths.map((path) => ({ type: 'file', path })) });
  const read = ['../a/hill.asc', '../a/hill.prj', 'C:\\maps\\hill.asc', '../tiles/1.asc', './files/hill.asc'];
  const { 'recipe.yaml': recipe, ...files } = asFolder(
    versionOf(text),
    Object.fromEntries(read.map((path) => [path, new Blob([path])])),
  );
  const contents = await Promise.all(Object.entries(files).map(async ([path, blob]) => [path, await blob.text()]));
  expect(Object.fromEntries(contents)).toEqual({
    'files-2/hill.asc': read[0],
    'files-2/hill.prj': read[1],
    'files-3/hill.asc': read[2],
    'files-4/1.asc': read[3],
    'files/hill.asc': read[4],
  });
  const named = JSON.parse(await recipe.text()).base.map(({ path }) => path);
  expect(named).toEqual(['files-2/hill.asc', 'files-3/hill.asc', 'files-4', './files/hill.asc']);
});

it('renames the paths that the schema marks, and no other text that reads the same', () => {
  const text = `materials: { moss: { maps: { Albedo: a.png, height: a.png } } } # mine
steps: [{ op: terrace, mask: { path: a.png } }]
base: { type: file, path: [a.png, b.png], member: a.png }
sites: [{ name: a.png, at: [5, 5], radius: 9 }]
`;
  const numbered = (path: string) => path.replace('a.', 'a-2.');
  expect(renamed(versionOf(text), numbered).text).toBe(text.replace(/(?<!member: |name: )a\.png/g, 'a-2.png'));
  expect(renamed(versionOf(text), numbered, [['steps']]).text).toBe(text.replace('path: a.png', 'path: a-2.png'));
});
