import { expect, test } from 'vitest';
import * as page from '../../src/entries/index.js';
import * as node from '../../src/entries/node.js';

test.each([
  [() => page.generate('island', { seed: 3 }), /generate has no option "seed". It is a key of the recipe/],
  [() => page.generate('island', { set: ['seed=3'] }), /"set".*verdure\/node/],
  [() => page.learnedGround({}, { sise: 100 }), /learnedGround has no option "sise". Did you mean "size"/],
  [() => node.generate('island', { files: {} }), /"files". In Node, files are read from the disk/],
  [() => node.generate('island', { targets: ['unity'] }), /Only build writes targets/],
  [() => node.build('island', { out: 'world', target: ['unity'] }), /Did you mean "targets"/],
  [() => node.build('island', {}), /build needs the folder to write/],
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
