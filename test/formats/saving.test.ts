import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WGS84 } from '../../src/formats/crs.js';
import { wktOf } from '../../src/formats/crs-writer.js';
import { loadGround } from '../../src/formats/ground.js';
import { convertGround } from '../../src/tasks/convert.js';
import { scratchFolder } from '../support/programs.js';
import { diskHost, hills, tiffOf } from './support.js';

const folder = scratchFolder();
const at = (name: string) => join(folder, name);
const placed = { path: at('placed.tif') };
const unplaced = { path: at('unplaced.tif') };
writeFileSync(placed.path, tiffOf(hills(20, 20)));
writeFileSync(unplaced.path, tiffOf(hills(20, 20), { unplaced: true }));

test.each(['tif', 'png', 'r16', 'exr', 'asc'])('a .%s is replaced if Verdure saved it, or by force', async (ending) => {
  const path = at(`${ending}-file.${ending}`);
  const own = tiffOf(hills(4, 4));
  writeFileSync(path, own);
  await expect(convertGround(placed, path)).rejects.toThrow('exists already');
  expect(readFileSync(path).equals(own)).toBe(true);
  await convertGround(placed, path, { force: true });
  await convertGround({ ...placed, window: [0, 0, 5, 6] }, path);
  expect((await loadGround({ path }, diskHost)).grid).toMatchObject({ columns: 5, rows: 6 });
});

test('a file does not inherit the place of the one that it replaces', async () => {
  for (const path of ['again.png', 'again.tif', 'twice.asc'].map(at)) {
    await convertGround(placed, path);
    const force = path.endsWith('tif');
    if (force) {
      writeFileSync(`${path}.aux.xml`, '<GeoTransform>0, 5, 0, 900, 0, -5</GeoTransform>');
      await expect(convertGround(unplaced, path)).rejects.toThrow('again.tif.aux.xml exists already');
    }
    await convertGround(unplaced, path, { force });
    expect((await loadGround({ path }, diskHost)).size).toEqual(path.endsWith('asc') ? [19, 19] : undefined);
  }
  expect(existsSync(at('twice.prj'))).toBe(false);
});

test("another file's .prj stays", async () => {
  writeFileSync(at('shared.shp'), '');
  writeFileSync(at('shared.prj'), wktOf(WGS84));
  const { warnings } = await convertGround(placed, at('shared.asc'));
  expect(warnings).toEqual([
    { code: 'file-kept', message: expect.stringContaining('shared.prj serves another file too') },
  ]);
  expect((await loadGround({ path: at('shared.asc') }, diskHost)).place.crs).toBe('EPSG:32632');
  await convertGround(unplaced, at('shared.asc'));
  expect(readFileSync(at('shared.prj'), 'utf8')).toBe(wktOf(WGS84));
});
