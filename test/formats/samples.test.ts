import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { random } from '../../src/core/hash.js';
import { generate } from '../../src/entries/node.js';
import { markCollar } from '../../src/formats/collar.js';
import { loadGround } from '../../src/formats/ground.js';
import { inspectGround } from '../../src/formats/inspect.js';
import { cutOut } from '../../src/formats/raster.js';
import { sharedPath } from '../support/programs.js';
import { diskHost, stored } from './support.js';

const folder = sharedPath('data/formats') ?? '';
const models = sharedPath('data/dem') ?? '';
const expected = folder ? JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')) : {};

describe.skipIf(!folder)('real files of other programs', () => {
  test.each(Object.keys(expected))('%s has its known values', async (name) => {
    const { width, height, nodataCount, min, max, mean, samples, tolerance, pixelSize } = expected[name];
    const path = join(folder, name);
    const found = await inspectGround(
      { path },
      samples.map(({ x, y }) => [x, y]),
      diskHost,
    );
    expect(found).toMatchObject({ width, height, nodataCount });
    const values = [found.min, found.max, found.mean, ...found.samples];
    for (const [index, value] of [min, max, mean, ...samples.map((sample) => sample.value)].entries()) {
      expect(Math.abs(values[index] - value)).toBeLessThanOrEqual(tolerance ?? 1e-6 * Math.max(1, Math.abs(value)));
    }
    const { frame, grid } = await loadGround({ path }, diskHost);
    expect(grid.data.every((value) => value > -500 && value < 9000)).toBe(true);
    if (pixelSize) expect([frame.stepX, frame.stepY]).toEqual(pixelSize.map((step) => expect.closeTo(step, 8)));
  });

  test('no part of the cliffs of the Azores is taken for a collar', async () => {
    const { data, columns } = await stored(join(folder, 'hgt/N38W028.SRTMGL3.hgt.zip'));
    let coasts = 0;
    for (let trial = 0; trial < 2000; trial++) {
      const [column, row, width, height] = [1000, 1000, 190, 190].map((most, at) =>
        Math.floor(most * random(at, trial)),
      );
      const part = { column, row, columns: 10 + width, rows: 10 + height };
      const grid = { ...part, data: cutOut(data, columns, part) };
      coasts += Number(grid.data.includes(0) && grid.data.some((value) => value > 0));
      expect(markCollar(grid, 1), String(trial)).toBeUndefined();
    }
    expect(coasts).toBeGreaterThan(100);
  });

  test.each(Object.keys(expected))('%s builds a world', async (name) => {
    const world = await generate(join(folder, name), { set: ['simulation=65'], threads: 1, cache: false });
    const [lowest, highest] = world.heightRange;
    expect(highest).toBeGreaterThan(lowest);
    const { height } = world.at(world.size[0] / 2, world.size[1] / 2);
    expect(height).toBeGreaterThanOrEqual(lowest);
    expect(height).toBeLessThanOrEqual(highest);
  });
});

describe.skipIf(!models)('real elevation models', () => {
  test('repair leaves every valid sample as it is', async () => {
    const names = readdirSync(models, { recursive: true }).filter((name) => name.endsWith('.tif'));
    expect(names.length).toBeGreaterThan(20);
    for (const name of names) {
      const { data } = await stored(join(models, name));
      const { grid, voids } = await loadGround({ path: join(models, name) }, diskHost);
      expect(
        data.findIndex((value, at) => (Number.isNaN(value) ? !voids[at] : value !== grid.data[at])),
        name,
      ).toBe(-1);
    }
  });
});
