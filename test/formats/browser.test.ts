import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { joinBytes } from '../../src/core/portable-codecs.js';
import { encodeGround } from '../../src/formats/write-ground.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { inBrowser } from '../support/browser.js';
import { findProgram, scratchFolder, sharedPath } from '../support/programs.js';
import { DEGREES, gdal, gridOf, hillHeight, hills, load, tiffOf } from './support.js';

const chromium = findProgram('chromium', 'chromium-browser', 'google-chrome');
const [samples, cases] = [sharedPath('data/formats'), sharedPath('cases')];
const folder = scratchFolder();
const scripts = { '/main.js': fileURLToPath(new URL('browser-page.ts', import.meta.url)) };
/** The studio's, which allows no eval. */
const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' blob: data:";

/** A browser gives the same bits as Node, or for what needs GDAL says to convert it. */
async function expectSameInBrowser(files) {
  await inBrowser(chromium, { scripts, files, policy }, async (page) => {
    for (const path of Object.keys(files).filter((name) => !/(xml|hdr|prj|pgw)$/.test(name))) {
      const found = await page.evaluate((name) => globalThis.readGround(name).catch(({ message }) => message), path);
      if (/\.(nc|img|vrt|dem)$/.test(path)) {
        expect(found).toMatch(/cannot be read here; convert it/);
        continue;
      }
      const { grid, size, place, warnings } = await load(files, { path });
      expect(found, path).toEqual({
        digest: createHash('sha256').update(grid.data).digest('hex'),
        size,
        place,
        warnings,
      });
    }
  });
}

describe.skipIf(!chromium)('a browser reads', () => {
  test('what Verdure writes', async () => {
    const holed = gridOf(50, 40, (x, y) => (Math.hypot(x - 20, y - 20) < 9 ? Number.NaN : hillHeight(x, y)));
    const files = {
      '/holed.tif': tiffOf(holed, { west: 8, north: 47, cellSize: [0.001, 0.001], geoKeys: DEGREES }),
      '/polar.zip': zipSync({ 'a.tif': tiffOf(hills(), { west: 0, north: -3e6, geoKeys: { 1024: 1, 3072: 3413 } }) }),
    };
    const ground = await load(files);
    for (const name of ['/a.png', '/a.exr', '/a.asc', '/a.r16']) {
      for (const { path, parts } of encodeGround(ground, name, {}, nodeCodecs).files) files[path] = joinBytes(parts);
    }
    await expectSameInBrowser(files);
  });

  test.skipIf(!findProgram('gdal_translate'))('every compression', async () => {
    writeFileSync(join(folder, 'in.tif'), tiffOf(hills()));
    const files = { '/dwaa.exr': readFileSync(new URL('exr/dwaa.exr', import.meta.url)) };
    const kinds = ['LZW', 'ZSTD', 'LERC', 'JPEG'].map((name) => [`${name}.tif`, `-co COMPRESS=${name}`]);
    for (const [name, flags] of [...kinds, ['a.jpg', '-of JPEG'], ['a.nc', '-of netCDF']]) {
      gdal(folder, `gdal_translate -q -ot Byte -scale ${flags} in.tif ${name}`);
      files[`/${name}`] = readFileSync(join(folder, name));
    }
    await expectSameInBrowser(files);
  });

  test.skipIf(!samples || !cases)('the files of other programs', async () => {
    const real = Object.keys(JSON.parse(readFileSync(join(samples, 'expected.json'), 'utf8')));
    const odd = readdirSync(cases)
      .filter((name) => /^(zero|nodata|depth|geotiff|raw|pole|feet|gebco|common|usgs|exr)-/.test(name))
      .flatMap((name) => readdirSync(join(cases, name)).map((file) => `${name}/${file}`));
    const within = (root, names) => names.map((name) => [`/${name}`, readFileSync(join(root, name))]);
    await expectSameInBrowser(Object.fromEntries([...within(samples, real), ...within(cases, odd)]));
  });
});
