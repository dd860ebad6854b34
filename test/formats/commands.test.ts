import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { numberList, oneOrTwoLengths } from '../../src/cli/ground-flags.js';
import { rangeOf } from '../../src/core/grid.js';
import { scratchFolder, verdure } from '../support/programs.js';
import { gridOf, hillHeight, tiffOf } from './support.js';

const folder = scratchFolder();
const grid = gridOf(40, 30, (x, y) => (x === 2 && y === 1 ? Number.NaN : hillHeight(x, y)));
const tiff = tiffOf(grid);
writeFileSync(join(folder, 'in put.tif'), tiff);
writeFileSync(join(folder, 'cut.tif'), tiff.subarray(0, 900));

test('inspect gives stored values as JSON', () => {
  const { stdout, status } = verdure(['inspect', 'in put.tif', '--at', '5,7', '--at', '2,1', '--json'], folder);
  const [min, max] = rangeOf(grid.data);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    width: 40,
    height: 30,
    min,
    max,
    nodataCount: 1,
    cellSize: [30, 30],
    samples: [hillHeight(5, 7), null],
  });
});

test('convert crops, repairs and reports, and inspect reads the result', () => {
  const { stdout, stderr } = verdure(
    ['convert', 'in put.tif', '-o', 'deep/out.png', '--window', '0,0,21,11', '--out-range', '-100,2000', '--json'],
    folder,
  );
  expect(JSON.parse(stdout)).toMatchObject({
    width: 21,
    height: 11,
    size: [600, 300],
    heightRange: [-100, 2000],
    repairs: { voids: 1 },
  });
  expect(stderr).toContain('warning: in put.tif: filled 1 void');
  expect(verdure(['inspect', 'deep/out.png'], folder).stdout).toMatch(/ground +600 x 300 m\ncentre +latitude 46\.9/);
});

test.each([
  ['8000', 8000],
  ['8 km', 8000],
  ['30x20km', [30_000, 20_000]],
  ['20km,500m', [20_000, 500]],
  ['500m x 2km', [500, 2000]],
])('a size of %s', (text, lengths) => expect(oneOrTwoLengths(1, 1e6)(text)).toEqual(lengths));

test('a command names the file that it cannot write', () => {
  mkdirSync(join(folder, 'dish/simulation.json.part'), { recursive: true });
  const { status, stderr } = verdure(['culture', 'simulate', '--out', 'dish'], folder);
  expect([status, stderr]).toEqual([2, expect.stringContaining('simulation.json: it is a folder')]);
});

test('a list may have spaces for its commas, as PowerShell passes it on', () => {
  for (const text of ['6.7,-45.75', '6.7 -45.75', '6.7, -45.75']) expect(numberList(2)(text)).toEqual([6.7, -45.75]);
  expect(() => numberList(2)('6.7,,2')).toThrow('Give 2 numbers');
});

test.each([
  [['inspect', 'cut.tif'], 'cut.tif: the file is truncated'],
  [['inspect', 'absent.tif'], 'absent.tif: there is no such file'],
  [['inspect', 'in put.tif', '--at', '40,0'], 'outside its 40 x 30'],
  [['convert', 'in put.tif', 'out.gif'], 'must end in one of'],
  [['convert', 'in put.tif', './in put.tif'], 'it is also an input'],
  [['convert', 'cut.tif', 'in put.tif'], 'in put.tif exists already'],
  [['convert', '.', 'in put.tif', '--force'], 'it is also an input'],
  [['convert', 'in put.tif', 'out.tif', '--rgb'], 'only for an EXR'],
  [['inspect', 'in put.tif', '--encoding', 'terrarium'], 'holds plain values'],
  [['inspect', '*.tif'], 'name their folder'],
  [['init', '--out', 'a.json'], 'must end in .yaml'],
  [['convert', 'in put.tif', 'out.tif', '--cell-size', '-3'], '--cell-size'],
])('%j exits with 2 and one line', (args, message) => {
  const { status, stdout, stderr } = verdure(args, folder);
  expect([status, stdout, stderr.trim().split('\n').length]).toEqual([2, '', 1]);
  expect(stderr).toContain(message);
  expect(readFileSync(join(folder, 'in put.tif')).equals(tiff)).toBe(true);
});
