import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { bytesOf } from '../../src/formats/bytes.js';
import { loadGround } from '../../src/formats/ground.js';
import { encodePng } from '../../src/formats/png-writer.js';
import { swapped } from '../../src/formats/samples.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { findProgram, scratchFolder } from '../support/programs.js';
import { DEGREES, diskHost, gdal, greatestGap, gridOf, hillHeight, hills, load, tiffOf } from './support.js';

const folder = scratchFolder();
const RADIUS = 6378137;
// The length of a degree of longitude and of latitude on WGS 84, from the standard tables.
const DEGREE_LENGTHS = { 0: [111_320, 110_574], 47: [76_056, 111_171], 60: [55_800, 111_412] };

function expectSize(size: readonly number[], expected: number[], tolerance = 0.001) {
  for (const axis of [0, 1]) expect(Math.abs(size[axis] / expected[axis] - 1)).toBeLessThan(tolerance);
}

describe.each([0, 47, 60])('true size at latitude %i', (latitude) => {
  const [east, north] = DEGREE_LENGTHS[latitude];

  test('from degrees', async () => {
    const file = tiffOf(hills(101, 101), {
      west: 8,
      north: latitude + 0.05,
      cellSize: [0.001, 0.001],
      geoKeys: DEGREES,
    });
    const { size, place, surveyed } = await load({ 'a.tif': file });
    expectSize(size, [east / 10, north / 10]);
    expect(place).toMatchObject({ latitude, longitude: 8.05, crs: 'EPSG:4326' });
    expect(surveyed).toBe(true);
  });

  test.each([3857, 3395])('from Mercator, EPSG:%i', async (epsg) => {
    const step = (RADIUS * Math.PI) / 180 / 1000;
    const y = RADIUS * Math.asinh(Math.tan((latitude * Math.PI) / 180));
    const { size } = await load({
      'a.tif': tiffOf(hills(101, 101), {
        west: 0,
        north: y + 50 * step,
        cellSize: [step, step],
        geoKeys: { 1024: 1, 3072: epsg },
      }),
    });
    expectSize(size, [east / 10, east / 10], 0.008);
  });
});

describe.skipIf(!findProgram('gdalwarp'))('projected files, against GDAL', () => {
  test.each([
    ['EPSG:25832', 11, 47],
    ['EPSG:32759', 170.5, -43.5],
    ['EPSG:27700', -4, 57],
    ['EPSG:2056', 7.7, 46],
    ['EPSG:2154', 6.5, 45],
    ['EPSG:2193', 170.5, -43.5],
    ['EPSG:3035', 11, 47],
    ['EPSG:5070', -112, 36],
    ['EPSG:3413', -45, 60],
    ['EPSG:3031', 70, -70],
    ['+proj=stere +lat_0=-90 +lat_ts=-65 +lon_0=40 +datum=WGS84', 70, -70],
    ['+proj=merc +lat_ts=40 +datum=WGS84', 11, 47],
    ['EPSG:2227', -122, 37.5],
    ['EPSG:2992', -121.7, 45.4],
    ['EPSG:4258', 11, 47],
    ['+proj=laea +lat_0=47 +lon_0=10 +datum=WGS84', 11, 47],
    ['+proj=tmerc +lon_0=-111 +x_0=200000 +k=0.9999 +datum=NAD83 +units=us-ft', -112, 36],
    ['+proj=lcc +lat_1=33 +lat_2=45 +lat_0=39 +lon_0=-110 +x_0=400000 +y_0=100000 +datum=NAD83 +units=ft', -112, 36],
    ['+proj=eqc +lat_ts=30 +R=6371000', 11, 60],
  ])('%s', async (crs, longitude, latitude) => {
    writeFileSync(
      join(folder, 'degrees.tif'),
      tiffOf(hills(101, 101), {
        west: longitude - 0.05,
        north: latitude + 0.05,
        cellSize: [0.001, 0.001],
        geoKeys: DEGREES,
      }),
    );
    gdal(folder, 'gdalwarp -q -overwrite -dstnodata -9999 degrees.tif warped.tif -t_srs', crs);
    gdal(folder, 'gdal_translate -q -of AAIGrid warped.tif warped.asc');
    const {
      wgs84Extent,
      size: [columns],
    } = JSON.parse(gdal(folder, 'gdalinfo -json warped.tif'));
    const [northWest, southWest, southEast, northEast] = wgs84Extent.coordinates[0];
    const [dx, dy] = [0, 1].map((axis) => (northEast[axis] + southEast[axis] - northWest[axis] - southWest[axis]) / 2);
    const width = Math.hypot(dx * Math.cos((latitude * Math.PI) / 180) * 111_450, dy * 111_150) * (1 - 1 / columns);
    for (const name of ['warped.tif', 'warped.asc']) {
      const { place, size } = await loadGround({ path: join(folder, name) }, diskHost);
      expect(Math.hypot(place.latitude - latitude, place.longitude - longitude), name).toBeLessThan(0.004);
      expect(Math.abs(size[0] / width - 1), name).toBeLessThan(0.01);
    }
  });
});

describe('crops and tiles', () => {
  const part = (left: number, top: number, columns: number, rows: number) =>
    gridOf(columns, rows, (x, y) => hillHeight(left + x, top + y));
  const tile = (left: number, top: number, columns: number, rows: number) =>
    tiffOf(part(left, top, columns, rows), { west: 600_015 + 30 * left, north: 5_200_015 - 30 * top });
  const srtm = (left: number) => swapped(bytesOf(Int16Array.from(part(left, 0, 1201, 1201).data)), 2);

  test('a folder joins into one source, and its notes and previews are left out', async () => {
    const files = {
      'f/a.tif': tile(0, 0, 40, 30),
      'f/b.tif': tile(40, 0, 43, 30),
      'f/c.tif': tile(0, 25, 83, 36),
      'f/readme.txt': 'Hello',
      'f/preview.jpg': 'x',
      'f/a_num.tif': tile(0, 0, 40, 30),
    };
    const { grid, size, warnings } = await load(files, { path: 'f' });
    expect(grid).toEqual(hills());
    expect(size).toEqual([82 * 30, 60 * 30]);
    expect(warnings).toEqual([]);
    const zipped = await load({ 'f.zip': zipSync({ 'a.tif': files['f/a.tif'], 'deep/b.tif': files['f/b.tif'] }) });
    expect(zipped.grid).toEqual(part(0, 0, 83, 30));
  });

  test('a gap between tiles is filled and counted', async () => {
    const { repairs } = await load({ a: tile(0, 0, 20, 20), b: tile(20, 20, 20, 20) }, { path: ['a', 'b'] });
    expect(repairs.voids).toBe(800);
  });

  test('a coarser tile is resampled to the finer', async () => {
    const plane = (west: number, cell: number, side: number) =>
      tiffOf(
        gridOf(side, side, (x, y) => (west + x * cell + 2 * y * cell) / 10),
        { west, north: 0, cellSize: [cell, cell] },
      );
    const { grid, warnings } = await load({ a: plane(0, 10, 21), b: plane(200, 20, 11) }, { path: ['a', 'b'] });
    expect(greatestGap(grid.data, gridOf(41, 21, (x, y) => x + 2 * y).data)).toBeLessThan(1e-4);
    expect(warnings.join()).toContain('1 of its 2 tiles');
  });

  test('two layers of the same ground are refused', async () => {
    await expect(
      load({ 'f/dem.tif': tile(0, 0, 9, 9), 'f/slope.tif': tile(0, 0, 9, 9) }, { path: 'f' }),
    ).rejects.toThrow('cover the same ground');
  });

  test('tiles in different systems are refused', async () => {
    const other = tiffOf(hills(), { geoKeys: { 1024: 1, 3072: 32633 } });
    await expect(load({ a: tile(0, 0, 9, 9), b: other }, { path: ['a', 'b'] })).rejects.toThrow(
      'EPSG:32632 and EPSG:32633',
    );
  });

  test('SRTM tiles share an edge, even across the antimeridian', async () => {
    const files = { 'S17E179.hgt.gz': gzipSync(srtm(0), { level: 1 }), 's17w180.hgt': srtm(1200) };
    const { grid, place } = await load(files, {
      path: Object.keys(files),
      crop: { west: 179.9, south: -16.1, east: -179.8, north: -16 },
    });
    expect(greatestGap(grid.data, part(1080, 0, 361, 121).data.map(Math.trunc))).toBe(0);
    expect(place).toMatchObject({ latitude: -16.05, longitude: -179.95 });
  });

  test.each([
    [0, false],
    [1, false],
    [1, true],
  ])('pictures named x0_y0 join, sharing %i edges, y from the south: %s', async (shared, fromSouth) => {
    const picture = (x: number, y: number) =>
      encodePng(
        Uint16Array.from(part(x * (17 - shared), y * (17 - shared), 17, 17).data),
        { columns: 17, rows: 17, channels: 1, depth: 16 },
        nodeCodecs,
      );
    const files = Object.fromEntries(
      [
        [0, 0],
        [1, 0],
        [0, 1],
        [1, 1],
      ].map(([x, y]) => [`f/h_x${x}_y${fromSouth ? 1 - y : y}.png`, picture(x, y)]),
    );
    const { grid } = await load(files, { path: 'f', heightScale: 1 });
    expect(grid.data).toEqual(part(0, 0, 34 - shared, 34 - shared).data.map(Math.trunc));
  });

  test('a projected file is cropped by its own coordinates or by degrees', async () => {
    const files = { 'a.tif': tile(0, 0, 83, 61) };
    const own = await load(files, { crop: { west: 600_300, south: 5_199_100, east: 601_500, north: 5_199_730 } });
    expect(own.grid).toEqual(part(10, 10, 40, 21));
    const { latitude, longitude } = own.place;
    const near = await load(files, {
      crop: { west: longitude - 0.004, south: latitude - 0.002, east: longitude + 0.004, north: latitude + 0.002 },
    });
    expectSize(near.size, [609, 445], 0.1);
    expect(near.place.latitude).toBeCloseTo(latitude, 3);
    await expect(load(files, { crop: { west: 1, south: 2, east: 3, north: 4 } })).rejects.toThrow(
      'runs from 600015 to 602475',
    );
  });

  test('a size in the recipe replaces the file’s own, and keeps its shape', async () => {
    expect((await load({ 'a.tif': tile(0, 0, 41, 21) }, { size: 8000 })).size).toEqual([8000, 4000]);
    expect((await load({ 'a.tif': tile(0, 0, 41, 21) }, { cellSize: [2, 3] })).size).toEqual([80, 60]);
  });
});
