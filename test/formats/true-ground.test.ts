// Files that are sound but would give wrong ground if taken at their word, and real ground that only looks like them.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rangeOf } from '../../src/core/grid.js';
import { joinBytes } from '../../src/core/portable-codecs.js';
import { bytesOf } from '../../src/formats/bytes.js';
import { swapped } from '../../src/formats/samples.js';
import { encodeGround } from '../../src/formats/write-ground.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { findProgram, scratchFolder } from '../support/programs.js';
import { DEGREES, gdal, greatestGap, gridOf, hillHeight, hills, load, tiffOf, UTM_32 } from './support.js';

const folder = scratchFolder();
const SIDE = 120;
const US_FOOT = 1200 / 3937;
const ground = (valueAt, layout = {}, options = {}) =>
  load({ 'a.tif': tiffOf(gridOf(SIDE, SIDE, valueAt), layout) }, options);
const fromMiddle = (x, y) => Math.hypot(x - 60, y - 60);
const inTurnedSquare = (degrees) => (x, y) => {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const [across, down] = [(x - 59.5) * cos + (y - 59.5) * sin, (y - 59.5) * cos - (x - 59.5) * sin];
  return Math.max(Math.abs(across), Math.abs(down)) < 60 / (cos + sin);
};
const lowland = (x, y) => 30 + hillHeight(x, y) / 30;

async function expectUnchanged(valueAt, layout = {}, options = {}) {
  const { grid, warnings } = await ground(valueAt, layout, options);
  expect(greatestGap(grid.data, gridOf(SIDE, SIDE, valueAt).data)).toBe(0);
  expect(warnings).toEqual([]);
}

describe('a collar of zeros', () => {
  test.each([
    ['mountains turned by 2°', inTurnedSquare(2), hillHeight],
    ['lowland turned by 8°', inTurnedSquare(8), lowland],
    ['lowland turned by 45°', inTurnedSquare(45), lowland],
    ['deep sea turned by 5°', inTurnedSquare(5), (x, y) => -3000 - hillHeight(x, y)],
    ['lowland padded on two sides', (x, y) => x > 14 && y > 20, lowland],
    [
      'a high basin cut out by its outline',
      (x, y) => fromMiddle(x, y) < 40 + 9 * Math.sin(x / 7),
      (x, y) => 2000 + hillHeight(x, y),
    ],
  ])('round %s is void, and the ground stays', async (_, isInside, heightAt) => {
    const { grid, voids, warnings } = await ground((x, y) => (isInside(x, y) ? heightAt(x, y) : 0));
    expect(greatestGap(voids, gridOf(SIDE, SIDE, (x, y) => Number(!isInside(x, y))).data)).toBe(0);
    const truth = gridOf(SIDE, SIDE, (x, y) => (isInside(x, y) ? heightAt(x, y) : Number.NaN)).data;
    expect(
      greatestGap(
        grid.data.map((value, at) => (voids[at] ? Number.NaN : value)),
        truth,
      ),
    ).toBe(0);
    expect(rangeOf(grid.data)).toEqual(rangeOf(truth));
    expect(warnings[0]).toContain('removeCollar');
  });

  test('goes from the land, while the sea beside it stays', async () => {
    const isInside = inTurnedSquare(6);
    const coast = (x, y) => Math.max(0, Math.min(hillHeight(x, y), 6 * (x - 30 - 5 * Math.sin(y / 9))));
    const { voids } = await ground((x, y) => (isInside(x, y) ? coast(x, y) : 0));
    const wrong = gridOf(SIDE, SIDE, (x, y) =>
      Number(isInside(x, y) ? voids[y * SIDE + x] : x > 45 && !voids[y * SIDE + x]),
    );
    expect(wrong.data.reduce((sum, value) => sum + value)).toBe(0);
  });

  test('leaves no stripes in a bay that breaks one of its edges', async () => {
    const inland = (x, y) => y - 25 * Math.sin((x - 75) / 14) * Number(x > 75) - 4 * Math.sin(x) * Number(x > 80);
    const height = (x, y) =>
      x > 75 ? Math.max(0, Math.min(hillHeight(x, y), 8 * (inland(x, y) - 14))) : hillHeight(x, y);
    const isInside = inTurnedSquare(5);
    const { voids } = await ground((x, y) => (isInside(x, y) ? height(x, y) : 0));
    expect(voids.some(Boolean)).toBe(true);
    // An edge is known to within a sample or two.
    const isWellInside = (x, y) => [-2, 2].every((step) => isInside(x + step, y) && isInside(x, y + step));
    expect(voids.findIndex((flag, at) => flag && isWellInside(at % SIDE, Math.floor(at / SIDE)))).toBe(-1);
  });

  test('that could be the sea round an island is refused, and either key settles it', async () => {
    const island = (x, y) => (fromMiddle(x, y) < 40 ? 300 + lowland(x, y) : 0);
    await expect(ground(island)).rejects.toThrow(/nodata.*removeCollar/);
    await expectUnchanged(island, {}, { removeCollar: false });
    expect(rangeOf((await ground(island, {}, { nodata: 0 })).grid.data)[0]).toBeGreaterThan(300);
  });

  test.each([
    ['a beach', (x, y) => Math.max(0, hillHeight(x, y) - 900)],
    ['a straight, even shore', (x) => Math.max(0, 20 * (x - 40))],
    ['a straight sea cliff of 700 m', (x, y) => (x < 40 ? 0 : 650 + lowland(x, y))],
    ['a slanting sea cliff', (x, y) => (x + y < 110 ? 0 : 200 + lowland(x, y))],
    ['a winding sea cliff', (x, y) => (x < 40 + 12 * Math.sin(y / 11) ? 0 : 400 + lowland(x, y))],
    ['an island with cliffs all round', (x, y) => (fromMiddle(x, y) < 50 ? 100 + lowland(x, y) : 0)],
    ['a volcano in the sea', (x, y) => Math.max(0, 25 * (50 - fromMiddle(x, y)))],
    ['square quays', (x, y) => (x > 20 && y > 20 ? 2 + lowland(x, y) / 50 : 0)],
    ['a painted square', (x, y) => (x > 20 && y > 20 && x < 100 && y < 100 ? 100 : 0)],
    ['a lake at 0 m among mountains', (x, y) => (fromMiddle(x, y) < 30 ? 0 : 1000 + hillHeight(x, y))],
  ])('is not %s', (_, valueAt) => expectUnchanged(valueAt));
});

describe('real ground beside voids stays:', () => {
  const holed = (valueAt) => (x, y) => (fromMiddle(x, y) < 20 ? Number.NaN : valueAt(x, y));

  test.each([
    ['a cliff that runs into one', (x, y) => hillHeight(x, y) + (x > 62 ? 900 : 0)],
    ['a trench round one', (x, y) => -10_900 + 90 * fromMiddle(x, y)],
  ])('%s', async (_, valueAt) => {
    const { grid, voids } = await ground(holed(valueAt));
    expect(
      greatestGap(
        grid.data.map((value, at) => (voids[at] ? Number.NaN : value)),
        gridOf(SIDE, SIDE, holed(valueAt)).data,
      ),
    ).toBe(0);
  });

  test('and so does a trench that passes through -9999 m', () =>
    expectUnchanged((x, y) => Math.round(-10_500 + 9 * fromMiddle(x, y) + hillHeight(x, y) / 20)));
});

describe.skipIf(!findProgram('gdalwarp'))('as GDAL leaves it,', () => {
  const made = (grid, command, layout = {}) => {
    writeFileSync(join(folder, 'in.tif'), tiffOf(grid, layout));
    gdal(folder, `${command} -q ${command.startsWith('gdalwarp') ? '-overwrite ' : ''}in.tif out.tif`);
    return { 'a.tif': readFileSync(join(folder, 'out.tif')) };
  };
  const expectWithin = (grid, [low, high], margin) => {
    const [least, greatest] = rangeOf(grid.data);
    expect(least).toBeGreaterThan(low - margin);
    expect(greatest).toBeLessThan(high + margin);
  };

  test.each(['EPSG:32632', 'EPSG:3035', 'EPSG:3413'])('lowland reprojected to %s has no pit round it', async (crs) => {
    const grid = gridOf(SIDE, SIDE, lowland);
    const place = { west: 5, north: 62, cellSize: [0.02, 0.01], geoKeys: DEGREES };
    expectWithin((await load(made(grid, `gdalwarp -t_srs ${crs} -r bilinear`, place))).grid, rangeOf(grid.data), 0.1);
  });

  test('a collar that was resampled again leaves no ramp', async () => {
    const grid = gridOf(SIDE, SIDE, (x, y) => (inTurnedSquare(7)(x, y) ? 300 + lowland(x, y) : 0));
    expectWithin((await load(made(grid, 'gdalwarp -r bilinear -tr 27 27'))).grid, [340, 390], 12);
  });

  test.each([
    [-9999, '-r bilinear -tr 23 23'],
    [-9999, '-r cubic -tr 37 37'],
    [-9999, '-r lanczos -tr 11 11'],
    [-32768, '-r bilinear -tr 7 7 -ot Int16'],
    [-32768, '-r average -tr 70 70'],
    [-9999, '-r bilinear -tr 23 23 -dstnodata -9999'],
    [65535, '-r bilinear -tr 23 23 -ot UInt16'],
  ])('a fringe blended with %i by %s is filled with the voids', async (mark, flags) => {
    const smooth = (x, y) => 500 + 300 * Math.sin(x / 19) * Math.cos(y / 23);
    const holed = gridOf(SIDE, SIDE, (x, y) =>
      fromMiddle(x, y) < 15 || x + y < 25 || (x === 90 && y === 30) ? mark : smooth(x, y),
    );
    const { grid, warnings, repairs } = await load(made(holed, `gdalwarp ${flags}`));
    expectWithin(grid, [200, 800], 30);
    expect(repairs.voids / grid.data.length).toBeLessThan(0.16);
    expect(warnings[0]).toContain('blended');
  });

  test.each([
    '-ot UInt16 -scale 300 1700 0 65535',
    '-ot UInt16 -scale 300 1700 0 65535 -a_srs EPSG:32632+5703',
    '-ot Int16 -scale 300 1700 0 32767',
    '-scale 300 1700 0 65535',
  ])('heights stretched by %s are levels of grey', async (flags) => {
    const grid = gridOf(SIDE, SIDE, (x, y) => 1000 + 700 * Math.cos((x * Math.PI) / 60) * Math.cos((y * Math.PI) / 60));
    const files = made(grid, `gdal_translate ${flags}`);
    const plain = await load(files);
    expect(rangeOf(plain.grid.data)).toEqual([0, 1000]);
    expect(plain).toMatchObject({
      size: [3570, 3570],
      surveyed: false,
      warnings: [expect.stringContaining('black to white')],
    });
    expect(greatestGap((await load(files, { heightRange: [300, 1700] })).grid.data, grid.data)).toBeLessThan(0.03);
  });

  test('Binary Terrain holds metres, though its coordinates are feet', async () => {
    const { 'a.tif': file } = made(hills(), 'gdal_translate -of BT', { geoKeys: { 1024: 1, 3072: 2229 } });
    expect((await load({ 'a.bt': file })).grid).toEqual(hills());
  });

  test('16-bit metres stay, and values beyond any mountain need their scale', async () => {
    const everest = gridOf(SIDE, SIDE, (x, y) => Math.round(8849 - 1.22 * fromMiddle(x, y) ** 2));
    expect((await load(made(everest, 'gdal_translate -ot UInt16'))).grid).toEqual(everest);
    const decimetres = made(hills(), 'gdal_translate -ot UInt16 -scale 0 1 0 10');
    await expect(load(decimetres)).rejects.toThrow('heightScale');
    expect(greatestGap((await load(decimetres, { heightScale: 0.1 })).grid.data, hills().data)).toBeLessThan(0.06);
  });
});

describe('the unit and direction of heights', () => {
  const FEET = { 1024: 1, 3072: 2229 };
  const first = async (geoKeys, value = 100, options = {}) => {
    const { grid, warnings } = await ground((x) => value * (1 + x / 100), { geoKeys }, options);
    return [grid.data[0], warnings.join()];
  };

  test.each([
    ['feet follow the plan', FEET, 100 * US_FOOT, 'taken as feet'],
    ['a vertical system in metres is heeded', { ...FEET, 4096: 5703 }, 100, '^$'],
    ['a vertical unit outranks its system', { ...FEET, 4096: 5703, 4099: 9003 }, 100 * US_FOOT, '^$'],
    ['depths become heights', { ...UTM_32, 4096: 5715 }, -100, 'depths'],
    ['depths in feet do too', { ...FEET, 4096: 6358 }, -100 * US_FOOT, 'depths'],
  ])('%s', async (_, geoKeys, metres, note) => {
    expect(await first(geoKeys)).toEqual([expect.closeTo(metres, 4), expect.stringMatching(note)]);
  });

  test('the keys overrule the file, and depths that are negative are heights already', async () => {
    const depths = { ...UTM_32, 4096: 5866 };
    expect(await first(FEET, 100, { heightUnit: 'metres' })).toEqual([100, '']);
    expect(await first(depths, 100, { heightScale: 1 })).toEqual([100, '']);
    expect((await first(depths, 100, { heightUnit: 'feet' }))[0]).toBeCloseTo(-30.48, 4);
    expect((await first(depths, 100, { heightRange: [-50, -5] }))[0]).toBeCloseTo(-5, 4);
    expect(await first(depths, -100)).toEqual([-100, expect.stringContaining('taken as heights')]);
  });

  test.each([
    'VERT_CS["MSL depth",VERT_DATUM["MSL",2005],UNIT["metre",1],AXIS["Depth",DOWN]]',
    'VERTCS["MSL_Depth",VDATUM["MSL"],PARAMETER["Direction",-1.0],UNIT["Meter",1.0]]',
  ])('a .prj file may say that they are depths: %s', async (vertical) => {
    const grid = 'ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 5000000\ncellsize 30\n10 11\n12 13\n';
    const files = { 'a.asc': grid, 'a.prj': `PROJCS["WGS_1984_UTM_Zone_10N",UNIT["Meter",1.0]],${vertical}` };
    expect([...(await load(files)).grid.data]).toEqual([-10, -11, -12, -13]);
  });

  test.each(['b.tif', 'b.asc', 'b.r32', 'b.exr'])(
    '%s, converted from depths in feet, is not turned again',
    async (name) => {
      const before = await ground(hillHeight, { geoKeys: { ...FEET, 4096: 6358 } });
      const { files } = encodeGround(before, name, {}, nodeCodecs);
      const after = await load(Object.fromEntries(files.map(({ path, parts }) => [path, joinBytes(parts)])), {
        path: name,
      });
      expect(greatestGap(after.grid.data, before.grid.data)).toBeLessThan(0.01);
    },
  );
});

test.each([
  [3031, 0, 1 / 0.972769],
  [3031, 9000, 1 / 0.972769],
  [3031, 13_000, 1 / 0.972769],
  [3413, 0, 1 / 0.969858],
])('cells of EPSG:%i, %i m from the pole, have its scale there', async (code, distance, scale) => {
  const { size } = await ground(hillHeight, {
    west: distance - 59.5 * 30,
    north: 59.5 * 30,
    geoKeys: { 1024: 1, 3072: code },
  });
  expect(size).toEqual([0, 1].map(() => expect.closeTo(119 * 30 * scale, 0)));
});

describe('interleaved RAW channels', () => {
  const heights = [...hills(64, 64).data];
  const kinds = { 8: [Uint8Array, 255], 16: [Uint16Array, 65535] };
  const AS_STORED = { heightScale: 1, smoothTerraces: false };

  test.each([8, 16].flatMap((bits) => ['ga', 'ggg', 'ggga'].map((pixel) => [bits, pixel])))(
    '%i bits, %s',
    async (bits, pixel) => {
      const [Samples, white] = kinds[bits];
      const greys = Samples.from(heights, (height) => (height / 1800) * white);
      const bytes = bytesOf(
        Samples.from([...greys].flatMap((grey) => [...pixel].map((letter) => (letter === 'g' ? grey : white)))),
      );
      for (const file of [bytes, swapped(bytes, bits / 8)]) {
        const { grid, warnings } = await load({ 'a.raw': file }, AS_STORED);
        expect(greatestGap(grid.data, greys)).toBe(0);
        expect(warnings.join()).toContain(`${pixel.length} channels`);
      }
    },
  );

  test('clear pixels are voids, and colour is read if its channels are given', async () => {
    const clear = Uint8Array.from(heights.flatMap((height, at) => [height / 20, at % 64 < 5 ? 0 : 255]));
    expect((await load({ 'a.raw': clear })).repairs.voids).toBe(5 * 64);
    const colour = { 'a.raw': Uint8Array.from(heights.flatMap((height) => [9, height / 8, 255 - height / 8])) };
    await expect(load(colour)).rejects.toThrow('channels');
    const { grid } = await load(colour, { ...AS_STORED, raw: { channels: 3 }, channel: 'green' });
    expect(
      greatestGap(
        grid.data,
        Uint8Array.from(heights, (height) => height / 8),
      ),
    ).toBe(0);
  });

  test.each([
    ['small signed heights', Int16Array.from(heights, (height) => height / 8 - 120)],
    ['low levels', Uint16Array.from(heights, (height) => height / 8)],
    ['8 bits widened to 16', Uint16Array.from(heights, (height) => Math.floor(height / 8) * 257)],
    ['a white plateau', Uint16Array.from(heights, (height) => Math.min(65535, height * 120))],
  ])('are not seen in %s', async (_, samples) => {
    expect(
      greatestGap(
        (await load({ 'a.raw': bytesOf(samples) }, { ...AS_STORED, removeSpikes: false })).grid.data,
        samples,
      ),
    ).toBe(0);
  });
});
