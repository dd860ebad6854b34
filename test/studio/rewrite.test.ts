import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { PRESETS, presetText } from '../../src/world/recipe/text.js';
import { readValue, rewrite } from '../../studio/state/editing/rewrite.js';
import { withValue } from '../../studio/state/values.js';

const set = (text: string, path: string, value: unknown) =>
  rewrite(text, withValue(readValue(text), path.split('.'), value));

describe('rewriting a recipe', () => {
  it.each([
    ['seed: 1      # lucky\n', 'seed', 7, 'seed: 7      # lucky\n'],
    ['Sea_Level: 1\n', 'seaLevel', 2, 'Sea_Level: 2\n'],
    ['seed:\nsize: 5\n', 'seed', 2, 'seed: 2\nsize: 5\n'],
    ['seed: 1', 'size', [5, 6], 'seed: 1\nsize: [5, 6]\n'],
    ['', 'water.width', 2, 'water: { width: 2 }\n'],
    ['# only a note\n', 'seed', 2, '# only a note\nseed: 2\n'],
    ['water: {width: 2}  # w\n', 'water.sea', false, 'water: {width: 2, sea: false}  # w\n'],
    [
      'a:\n    b: 1\n    # about c\n    c: 2\nd: 3\n',
      'a.e',
      4,
      'a:\n    b: 1\n    # about c\n    c: 2\n    e: 4\nd: 3\n',
    ],
    ['a:\n  b: 1\n  # c: 2\n', 'd', 3, 'a:\n  b: 1\n  # c: 2\nd: 3\n'],
    ['a: 1\nb:\n  c: 2 # why\n', 'b.c', undefined, 'a: 1\n# why\n'],
    ['l:\n- x: 1 # one\n- x: 2\n', 'l.2', { x: 3 }, 'l:\n- x: 1 # one\n- x: 2\n- { x: 3 }\n'],
    ['l:\n  - { x: 1 }\n  # two\n  - { x: 2 }\n', 'l.0', undefined, 'l:\n  # two\n  - { x: 2 }\n'],
    ['a: &w { n: 1 }\nb: *w\n', 'b.n', 2, 'a: &w { n: 1 }\nb: { n: 2 }\n'],
    ['a: &w { n: 1 }\nb: *w\n', 'a.n', 2, 'a: &w { n: 2 }\nb: { n: 1 }\n'],
    ['a: 1\n', 'c', '#aabbcc', 'a: 1\nc: "#aabbcc"\n'],
    ['{\n\t"seed": 1\n}', 'size', [5, 6], '{\n\t"seed": 1,\n\t"size": [5, 6]\n}\n'],
  ])('%j with %s = %j', (text, path, value, expected) => expect(set(text, path, value)).toBe(expected));

  const awkward = [
    'base: &b\n  type: noise # kind\n  height: 5\nother:\n  <<: *b # merged\n  land: 0.3\n',
    '---\n# top\nbase: [\n  { type: noise }, # first\n  { type: flat } # second\n]\nnote: |\n  text # inside\n...\n',
    '{ seed: 1, # flow\n  climate: { wind: { from: 3 } } }\n',
  ];
  const key = fc.constantFrom('seed', 'base', 'type', 'height', 'climate', 'wind', 'from', 'other', 'points', 'a: b');
  const scalar = fc.oneof(
    fc.integer(),
    fc.boolean(),
    fc.constantFrom(0.5, 1e-7, 'noise', 'true', '12', 'a, b]', "é's", ''),
  );
  const value = fc.oneof(
    scalar,
    fc.array(scalar),
    fc.dictionary(key, scalar),
    fc.array(fc.dictionary(key, fc.array(scalar))),
  );

  function pathsIn(root: unknown): (string | number)[][] {
    if (typeof root !== 'object' || root === null) return [[]];
    const inner = Object.entries(root).flatMap(([name, item]) => pathsIn(item).map((path) => [name, ...path]));
    return [[], ...inner];
  }

  it('gives exactly the value asked for and keeps every comment, through any run of edits', () => {
    const edit = fc.tuple(fc.nat(), fc.option(key, { nil: undefined }), fc.option(value, { nil: undefined, freq: 3 }));
    const texts = fc.constantFrom(...PRESETS.map(presetText), ...awkward);
    fc.assert(
      fc.property(texts, fc.array(edit, { minLength: 1, maxLength: 5 }), (first, edits) => {
        let text = first;
        for (const [place, extra, next] of edits) {
          const paths = pathsIn(readValue(text));
          const path = paths[place % paths.length];
          const isList = Array.isArray(path.reduce((inner, step) => inner[step], readValue(text)));
          const whole = path.length === 0 || (extra && !isList) ? [...path, extra ?? 'seed'] : path;
          const wanted = withValue(readValue(text), whole, next);
          text = rewrite(text, wanted);
          expect(readValue(text)).toEqual(wanted);
        }
        for (const comment of first.match(/# (?!inside).*/g) ?? []) expect(text).toContain(comment);
      }),
      { seed: 6, numRuns: 100 },
    );
  });
});
