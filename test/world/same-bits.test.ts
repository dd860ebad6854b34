import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { fromArrayBuffer } from 'geotiff';
import { expect, test } from 'vitest';
import { build } from '../../src/entries/node.js';
import { inBrowser } from '../support/browser.js';
import { findProgram, ROOT, scratchFolder } from '../support/programs.js';
import { inspectWorld, mean, sameBytes } from '../support/worlds.js';
import { digestOf, HILL, MIXED_RECIPE } from './window-digest.js';

const folder = scratchFolder();
const recipe = join(folder, 'mixed.json');
writeFileSync(recipe, JSON.stringify(MIXED_RECIPE));
writeFileSync(join(folder, 'hill.asc'), HILL);
const { world, whole } = await inspectWorld(recipe);
const chromium = findProgram('chromium', 'chromium-browser', 'google-chrome');

test('one thread and two write the same files, which hold the same bits as a query', async () => {
  const set = ['resolution=900', 'scatter.budget=3000', 'output.masks=[flow, normals, occlusion]'];
  const builds = [];
  for (const threads of [1, 2])
    builds.push(await build(recipe, { out: join(folder, `${threads}`), threads, cache: false, set }));
  for (const name of builds[0].files)
    expect(sameBytes(readFileSync(join(folder, '1', name)), readFileSync(join(folder, '2', name))), name).toBe(true);
  const image = await (
    await fromArrayBuffer(new Uint8Array(readFileSync(join(folder, '2/height.tif'))).buffer)
  ).getImage();
  expect(sameBytes((await image.readRasters())[0], whole(900).heights)).toBe(true);
});

test.each([129, 513, 777, 1025])('at %i samples, any window equals that part of the whole', (resolution) => {
  const all = whole(resolution);
  const matches = (left, top, width, height) => {
    const [column, row] = [left % all.columns, top % all.rows];
    const [columns, rows] = [Math.min(width, all.columns - column), Math.min(height, all.rows - row)];
    const [x, y, across, down] = [column, all.rows - row - rows, columns - 1, rows - 1].map(
      (cells) => cells * all.spacing,
    );
    const part = world.window({ x, y, width: across, height: down, spacing: all.spacing });
    expect([part.columns, part.rows]).toEqual([columns, rows]);
    const arrays = ({ heights, water, biomes, layers }) => [heights, water, biomes, ...Object.values(layers)];
    for (const [index, values] of arrays(all).entries()) {
      const rowOf = (r) => values.subarray((row + r) * all.columns + column).subarray(0, columns);
      expect(
        [...Array(rows).keys()].every((r) =>
          sameBytes(rowOf(r), arrays(part)[index].subarray(r * columns, (r + 1) * columns)),
        ),
      ).toBe(true);
    }
  };
  const side = fc.integer({ min: 1, max: 260 });
  fc.assert(fc.property(fc.nat(), fc.nat(), side, side, matches), { seed: resolution, numRuns: 15 });
});

test('a point agrees with the samples round it', () => {
  const { heights, x, y, spacing, columns } = world.window({ x: 4400, y: 3000, width: 10, height: 0 });
  const last = heights.length - columns;
  expect(world.at(x, y).height).toBeCloseTo(heights[last], 3);
  expect(world.at(x + spacing / 2, y).height).toBeCloseTo((heights[last] + heights[last + 1]) / 2, 3);
  expect(world.at(10, 10)).toMatchObject({ biome: 'sea', water: 0 });
});

test('builds at 513 and 2049 agree on land and sea', () => {
  const [coarse, fine] = [whole(513), whole(2049)];
  const isSeaInFine = (i) =>
    fine.biomes[Math.max(0, fine.rows - 1 - 4 * (coarse.rows - 1 - Math.floor(i / 513))) * 2049 + 4 * (i % 513)] === 0;
  expect(mean(coarse.biomes.map((id, i) => Number((id === 0) === isSeaInFine(i))))).toBeGreaterThan(0.995);
});

test.skipIf(!chromium).each([true, false])('Chromium gives the same bits (with workers: %s)', async (isolated) => {
  const scripts = {
    '/main.js': join(ROOT, 'test/world/browser-page.ts'),
    '/entries/browser-worker.js': join(ROOT, 'src/entries/browser-worker.ts'),
  };
  const [digest, shared] = await inBrowser(chromium, { scripts, isolated }, (page) =>
    page.evaluate(async () => [await globalThis.result, crossOriginIsolated]),
  );
  expect(shared).toBe(isolated);
  expect(digest).toEqual(digestOf(world));
});
