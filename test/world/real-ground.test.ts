import { join } from 'node:path';
import { fromFile } from 'geotiff';
import { describe, expect, test } from 'vitest';
import { rangeOf } from '../../src/core/grid.js';
import { riversGeoJson } from '../../src/export/rivers-geojson.js';
import { defaultBiomeNames } from '../../src/world/recipe/biome-types.js';
import { sharedPath } from '../support/programs.js';
import { nearRivers, waterFaults } from '../support/water-rules.js';
import { inspectWorld, mean } from '../support/worlds.js';

const models = sharedPath('data/dem');
const samplesOf = async (name) => (await (await (await fromFile(join(models, name))).getImage()).readRasters())[0];

describe.skipIf(!models)('real elevation models', () => {
  test('a projected one keeps its size and its own heights, but for the beds of rivers', async () => {
    const { world, whole, terrain, plan } = await inspectWorld(join(models, 'alps/tyrol_west.tif'));
    const [window, file] = [whole(), await samplesOf('alps/tyrol_west.tif')];
    expect([window.columns, window.rows]).toEqual([1920, 2400]);
    expect(window.spacing).toBeCloseTo(30, 1);
    const rivers = JSON.parse(riversGeoJson(terrain.waters.rivers, world.size));
    const [kept, inBeds] = [
      window.heights.map((height, i) => Number(Math.abs(height - file[i]) < 0.01)),
      nearRivers(window, rivers),
    ];
    expect(mean(kept.filter((_, i) => !inBeds[i]))).toBeGreaterThan(0.999);
    expect(mean(inBeds)).toBeLessThan(0.1);
    expect(plan.recipe.climate.latitude).toBeCloseTo(47.3, 0);
    expect(waterFaults(window, rivers)).toEqual({});
  });

  test('one in degrees gets its true size, its voids filled, and its own lakes', async () => {
    const { world, whole, terrain } = await inspectWorld(join(models, 'alps/N45E006.tif'));
    expect(world.size[0] / 78_158).toBeCloseTo(1, 2);
    expect(world.size[1] / 111_142).toBeCloseTo(1, 2);
    const [window, file] = [whole(), (await samplesOf('alps/N45E006.tif')).filter((height) => height > -1000)];
    for (const [end, height] of rangeOf(window.heights).entries())
      expect(Math.abs(height - rangeOf(file)[end])).toBeLessThan(25);
    // Lake Annecy lies at 6.17° E, 45.86° N, 447 m up.
    expect(Math.abs(world.at(0.172 * world.size[0], 0.858 * world.size[1]).water - 447)).toBeLessThan(6);
    expect(terrain.waters.shores.levels.length).toBeLessThan(40);
    expect(waterFaults(window, JSON.parse(riversGeoJson(terrain.waters.rivers, world.size)))).toEqual({});
  });

  test('the Dead Sea is a lake, and its rift is not flooded', async () => {
    const { world } = await inspectWorld(join(models, 'canyon/N31E035.tif'), ['simulation=513']);
    expect(world.at(0.48 * world.size[0], 0.55 * world.size[1]).water).toBeLessThan(-380);
    expect(world.at(0.45 * world.size[0], 0.87 * world.size[1]).water).toBeNull();
  });

  test("they serve as every biome's example", async () => {
    const files = [
      'glacial/norway.tif',
      'dunes/sahara.tif',
      'karst/yangshuo.tif',
      'hills/appalachians.tif',
      'alps/rofental.tif',
    ];
    const types = Object.fromEntries(
      defaultBiomeNames().map((name, i) => [
        name,
        { relief: { type: 'file', path: join(models, files[i % files.length]) } },
      ]),
    );
    const recipe = {
      size: 70_000,
      simulation: 257,
      erosion: { enabled: false },
      climate: { temperature: { north: -3, south: 30 } },
    };
    const [plain, real] = [
      await inspectWorld({ ...recipe, refine: { enabled: false } }),
      await inspectWorld({ ...recipe, biomes: { types } }),
    ].map(({ layers }) => layers.eroded.data);
    expect(mean(real.map((height, i) => Math.abs(height - plain[i])))).toBeGreaterThan(5);
    expect(real.every((height, i) => height > 0 === plain[i] > 0)).toBe(true);
  });
});
