import { expect, test } from 'vitest';
import * as page from '../../src/entries/index.js';
import * as node from '../../src/entries/node.js';
import * as plants from '../../src/entries/plants.js';

const off = { enabled: false };
const tiny = () => page.generate({ simulation: 65, erosion: off, refine: off, scatter: off }, { threads: 1 });

test.each([
  [() => page.generate('island', { seed: 3 }), /generate has no option "seed". It is a key of the recipe/],
  [() => page.generate('island', { set: ['seed=3'] }), /"set".*verdure\/node/],
  [() => page.learnedGround({}, { sise: 100 }), /learnedGround has no option "sise". Did you mean "size"/],
  [() => node.generate('island', { files: {} }), /"files". In Node, files are read from the disk/],
  [() => node.generate('island', { targets: ['unity'] }), /Only build writes targets/],
  [() => node.build('island', { out: 'world', target: ['unity'] }), /Did you mean "targets"/],
  [() => node.build('island', {}), /build needs the folder to write/],
  [() => page.generate('seed: 3'), /Read text with parseRecipe/],
  [() => page.generate('worlds/mine.yaml'), /to open a path, import from "verdure\/node"/],
  [() => page.learnedGround({}, { size: [100] }), /^size must be/],
  [async () => plants.genesOf('tree'), /kind must be one of flower, broadleaf/],
  [async () => (await tiny()).sculpt({ brush: 'grow', points: [[9, 9]] }, { hold: true }), /Did you mean "held"/],
  [async () => (await tiny()).playReport({ size: 65 }), /playReport has no option "size"/],
  [() => node.build('island'), /build needs the folder to write/],
  [() => node.learnedGround({ seed: -1 }), /^seed: /],
])('a wrong option is refused by name: %s', async (call, message) => {
  const error = await call().catch((fault) => fault);
  expect(error).toBeInstanceOf(node.InputError);
  expect(error.message).toMatch(message);
});

test('verdure/node has all that verdure has', () => {
  expect(Object.keys(node)).toEqual(expect.arrayContaining(Object.keys(page)));
});

test('a landform may be named in any letter case', async () => {
  const [plain, capital] = await Promise.all(['hills', 'Hills'].map((landform) => node.learnedGround({ landform })));
  expect(capital.heightRange).toEqual(plain.heightRange);
  expect(capital.heightRange).not.toEqual((await node.learnedGround()).heightRange);
});

test("DNA is written from a species' name as from its DNA", () => {
  const rose = plants.speciesDna('rose');
  expect(plants.parseDna(plants.dnaToJson('rose'))).toEqual(rose);
  expect(plants.dnaToBytes('rose')).toEqual(plants.dnaToBytes(rose));
});
