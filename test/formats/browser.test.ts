import { fileURLToPath } from 'node:url';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { joinBytes } from '../../src/core/portable-codecs.js';
import { encodeGround } from '../../src/formats/write-ground.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { inBrowser } from '../support/browser.js';
import { findProgram } from '../support/programs.js';
import { DEGREES, gridOf, hillHeight, hills, load, tiffOf } from './support.js';

const chromium = findProgram('chromium', 'chromium-browser', 'google-chrome');

test.skipIf(!chromium)('a browser reads the same bits as Node', async () => {
  const holed = gridOf(50, 40, (x, y) => (Math.hypot(x - 20, y - 20) < 9 ? Number.NaN : hillHeight(x, y)));
  const files = {
    '/holed.tif': tiffOf(holed, { west: 8, north: 47, cellSize: [0.001, 0.001], geoKeys: DEGREES }),
    '/polar.zip': zipSync({ 'a.tif': tiffOf(hills(), { west: 0, north: -3e6, geoKeys: { 1024: 1, 3072: 3413 } }) }),
  };
  const ground = await load(files);
  for (const name of ['/a.png', '/a.exr', '/a.asc', '/a.r16']) {
    for (const { path, parts } of encodeGround(ground, name, {}, nodeCodecs).files) files[path] = joinBytes(parts);
  }
  const scripts = { '/main.js': fileURLToPath(new URL('browser-page.ts', import.meta.url)) };
  await inBrowser(chromium, { scripts, files }, async (page) => {
    for (const path of Object.keys(files).filter((name) => !/(xml|hdr|prj|pgw)$/.test(name))) {
      const { grid, size, place } = await load(files, { path });
      expect(await page.evaluate((name) => globalThis.readGround(name), path), path).toEqual({
        heights: [...grid.data],
        size,
        place,
      });
    }
  });
});
