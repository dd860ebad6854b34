import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findDishes } from '../../src/culture/dishes.js';
import { cultureSchema } from '../../src/culture/options.js';
import { openFrame } from '../../src/culture/pictures/frames.js';
import { openSequence } from '../../src/culture/sequence.js';
import { nodeHost } from '../../src/node/host.js';
import { sharedPath } from '../support/programs.js';
import { highest, mean, tallestNeedle } from './support.js';

const folder = sharedPath('data/petri');
const open = (path: string, options = {}) =>
  openSequence(join(folder, path), cultureSchema.parse(options), nodeHost(), { warn: expect.unreachable });

describe.skipIf(!folder)('real pictures, with default settings', () => {
  test.each([
    ['fluopi_colonies', 'paler', [0, 16, 33, 41, 49], 2],
    ['colonyscanalyser/plate_image_animation_small.gif', 'paler', [0, 17, 52, 69, 103], 2],
    ['colonyzer_spots', 'paler', [0, 2, 5, 9], 1],
    ['cellects_physarum', 'darker', [8, 16, 24], 0],
  ])('%s gives growing terrain, flat while it is blank', async (path, polarity, frames, blank) => {
    const sequence = await open(path);
    const grids = [];
    for (const index of frames) grids.push((await sequence.scan(index)).heights(sequence.plots[0]));
    expect(sequence.scales.map((scale) => scale.polarity)).toEqual([polarity]);
    expect(highest(grids.at(-1))).toBeGreaterThan(0.5);
    for (const { data } of grids.slice(0, blank))
      expect(data.filter((height) => height > 0.03).length / data.length).toBeLessThan(0.001);
    const means = grids.slice(Math.max(0, blank - 1)).map(mean);
    expect(means).toEqual(means.toSorted((a, b) => a - b));
    expect(means.at(-1) - means[0]).toBeGreaterThan(0.01);
  });

  test.each([
    ['colonyscanalyser/plates.png', 6],
    ['colonyscanalyser/plate_example.png', 12],
    ...['A.png', 'C.jpg', 'G.png', 'H.png', 'last_original_img.tif'].map((name) => [`stills/${name}`, 1]),
    ...['stills/poly.jpg', 'fluopi_colonies/image_0049.jpg', 'colonyzer_spots/p0000071_1N_Hap_0144.tif'].map((path) => [
      path,
      0,
    ]),
  ])('%s shows %i rims', async (path, rims) => {
    const dishes = findDishes(await (await openFrame(join(folder, path), nodeHost())).load());
    expect([dishes.length, dishes.filter(({ floor }) => floor).length]).toEqual([Math.max(1, rims), rims]);
  });

  test("the glare in G.png makes needles only in the paper's mapping", async () => {
    const needles = [];
    for (const mapping of ['paper', 'growth']) {
      const sequence = await open('stills/G.png', { mapping, crop: [560, 440, 512, 512] });
      const scan = await sequence.scan(0);
      needles.push(Math.max(...sequence.plots.slice(0, 2).map((plot) => tallestNeedle(scan.heights(plot), 3))));
    }
    expect(needles[0]).toBeGreaterThan(0.12);
    expect(needles[1]).toBeLessThan(needles[0] / 2);
  });
});
