import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { utf8 } from '../../src/formats/bytes.js';
import { gridOf, hills, load, tiffOf } from './support.js';

const grid = hills();
const heights = tiffOf(grid);
const other = gridOf(83, 61, (x) => x);
const notes = { 'terms of use.pdf': utf8('%PDF-1.4'), 'readme.txt': utf8('Read me') };

test.each([
  ['gebco_2024_n44.0_w8.0.tif', 'gebco_2024_tid_n44.0_w8.0.tif'],
  ['ASTGTMV003_N46E010_dem.tif', 'ASTGTMV003_N46E010_num.tif'],
  ['output_be.tif', 'viz.be_slope.tif'],
  ['tile.tif', 'all.vrt'],
])('%s is found beside %s, in a zip or a folder', async (wanted, beside) => {
  const files = { [beside]: tiffOf(other), [wanted]: heights, ...notes };
  expect((await load({ 'a.zip': zipSync(files) })).grid).toEqual(grid);
  const folder = Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`d/${name}`, bytes]));
  expect((await load(folder, { path: 'd' })).grid).toEqual(grid);
});

test('an 8-bit layer on the same ground is passed over, whatever its name', async () => {
  const header = (bits) => utf8(`ncols 2\nnrows 2\nnbits ${bits}\nxllcorner 500\nyllcorner 900\ncellsize 30\n`);
  const layers = {
    'a.bil': Uint8Array.of(1, 1, 2, 2),
    'a.hdr': header(8),
    'b.bil': Uint8Array.of(5, 1, 6, 1, 7, 1, 8, 1),
    'b.hdr': header(16),
  };
  expect([...(await load({ 'a.zip': zipSync(layers) })).grid.data]).toEqual([261, 262, 263, 264]);
});

test('two grids of the same ground are refused, and a member can be named', async () => {
  const files = { 'a.zip': zipSync({ 'data/dsm.tif': tiffOf(other), 'data/dtm.tif': heights }) };
  await expect(load(files)).rejects.toThrow(/a.zip\/data\/dtm.tif cover the same ground.*member/);
  for (const options of [{ member: 'DTM.tif' }, { member: 'data\\dtm.tif' }, { path: 'a.zip/data/dtm.tif' }])
    expect(await load(files, options)).toMatchObject({ grid, warnings: [] });
  await expect(load(files, { member: 'dtm.tiff' })).rejects.toThrow('no file called dtm.tiff. Did you mean "dtm.tif"?');
  expect((await load({ 'a.tif': heights }, { member: 'b.tif' })).warnings).toEqual([
    expect.stringContaining('member is ignored'),
  ]);
});
