import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { loadGround } from '../../src/formats/ground.js';
import { cutOut } from '../../src/formats/raster.js';
import { findProgram, scratchFolder } from '../support/programs.js';
import {
  diskHost,
  gdal,
  greatestGap,
  gridOf,
  hillHeight,
  hills,
  load,
  memoryHost,
  readByGdal,
  stored,
  tiffOf,
} from './support.js';

const folder = scratchFolder();
const grid = hills();
const TILES = '-co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=16';
const BIG_ENDIAN = '-co ENDIANNESS=BIG';

describe.skipIf(!findProgram('gdal_translate'))('GeoTIFF as GDAL writes it', () => {
  beforeAll(() => {
    writeFileSync(join(folder, 'hills.tif'), tiffOf(grid));
    writeFileSync(
      join(folder, 'holed.tif'),
      tiffOf(
        gridOf(83, 61, (x, y) => (x < 40 && y < 35 ? Number.NaN : hillHeight(x, y))),
        { nodata: Number.NaN },
      ),
    );
  });
  let count = 0;
  const made = (flags: string, from = 'hills.tif') => {
    const name = `made-${count++}.tif`;
    gdal(folder, `gdal_translate -q ${flags} ${from} ${name}`);
    return name;
  };

  test.each([
    '-ot Byte -scale -co COMPRESS=LZW -co PREDICTOR=2',
    '-ot Byte -scale 300 1700 0 15 -co NBITS=4',
    '-ot UInt16 -co NBITS=12',
    `-ot UInt16 -co COMPRESS=PACKBITS ${BIG_ENDIAN}`,
    `-ot Int16 -scale 0 1 -1000 -999 -co COMPRESS=DEFLATE -co PREDICTOR=2 ${BIG_ENDIAN} ${TILES}`,
    '-ot UInt32 -co COMPRESS=ZSTD -co PREDICTOR=2',
    `-ot Int32 -co COMPRESS=LZW -co PREDICTOR=2 -co BIGTIFF=YES ${BIG_ENDIAN}`,
    '-ot Int64 -co COMPRESS=LZW',
    '-co NBITS=16 -co COMPRESS=DEFLATE -co PREDICTOR=3',
    `-co COMPRESS=LZW -co PREDICTOR=3 ${TILES}`,
    '-co COMPRESS=LZW -co BLOCKYSIZE=61',
    `-co COMPRESS=ZSTD -co PREDICTOR=3 -co BIGTIFF=YES ${TILES}`,
    `-co COMPRESS=LERC ${TILES}`,
    '-ot Int16 -co COMPRESS=LERC_DEFLATE',
    '-co COMPRESS=LERC_ZSTD -co MAX_Z_ERROR=0.5',
    `-ot Float64 ${BIG_ENDIAN} ${TILES}`,
    '-ot Float64 -co COMPRESS=DEFLATE -co PREDICTOR=3',
    '-ot Float64 -co COMPRESS=DEFLATE -co PREDICTOR=2',
    '-b 1 -b 1 -scale_2 0 1 0 2 -co COMPRESS=LZW -co PREDICTOR=3 -co INTERLEAVE=PIXEL',
    `-ot Int16 -b 1 -b 1 -scale_2 0 1 0 2 -co INTERLEAVE=BAND ${TILES}`,
    `-ot Byte -scale -b 1 -b 1 -b 1 -co INTERLEAVE=BAND -co COMPRESS=LZW ${TILES}`,
    '-of COG -co BLOCKSIZE=64',
    '-ot UInt32 -co NBITS=24',
  ])('%s', async (flags) => {
    const name = made(flags);
    const expected = readByGdal(folder, name);
    const { data, frame } = await stored(join(folder, name));
    expect(greatestGap(data, expected)).toBeLessThan(flags.includes('MAX_Z') ? 1e-3 : 1e-9);
    expect(frame).toMatchObject({ west: 600_015, north: 5_200_015, stepX: 30, stepY: 30, crs: { epsg: 32632 } });
    const part = await loadGround(
      { path: join(folder, name), window: [30, 13, 40, 37], heightScale: 1, smoothTerraces: false },
      diskHost,
    );
    expect(greatestGap(part.grid.data, cutOut(data, 83, { column: 30, row: 13, columns: 40, rows: 37 }))).toBe(0);
  });

  test.each(['', '-b 1 -b 1 -b 1 -co PHOTOMETRIC=YCBCR', '-b 1 -b 1 -b 1'])('JPEG inside a TIFF %s', async (flags) => {
    const name = made(`-ot Byte -scale -co COMPRESS=JPEG ${TILES} ${flags}`.trim());
    expect(greatestGap((await stored(join(folder, name))).data, readByGdal(folder, name))).toBeLessThanOrEqual(2);
  });

  test.each([
    `-co SPARSE_OK=YES ${TILES}`,
    '-co COMPRESS=LERC',
    '-a_nodata none -mask mask,1 --config GDAL_TIFF_INTERNAL_MASK YES',
  ])('voids by %s', async (flags) => {
    const { data } = await stored(join(folder, made(flags, 'holed.tif')));
    expect(greatestGap(data, (await stored(join(folder, 'holed.tif'))).data)).toBe(0);
  });

  test.each([
    '-co MAX_Z_ERROR=0.01',
    '-co MAX_Z_ERROR=200',
    '-ot Float64 -co MAX_Z_ERROR=0.01',
    '-ot Int32 -scale 1000 1001 0 90',
    '-ot UInt32 -scale 0 1 0 60',
    '-ot Int16 -scale 1000 1001 0 1',
    '-ot UInt16 -scale 1000 1001 0 60000',
    '-ot Byte -scale',
    '-ot Byte -scale -co MAX_Z_ERROR=2',
    '-ot Int16 -b 1 -b 1 -scale_2 0 1 0 2',
  ])('LERC on hills, terraces and voids, %s', async (flags) => {
    const stepped = (x, y) => (x < 60 ? hillHeight(x, y) : y < 20 ? 0 : 900.5 + 211 * ((x * y) % 3));
    const mixed = gridOf(183, 61, (x, y) => ((x - 50) ** 2 + (y - 30) ** 2 < 300 ? Number.NaN : stepped(x, y)));
    writeFileSync(join(folder, 'mixed.tif'), tiffOf(mixed));
    const name = made(`-co COMPRESS=LERC -co BLOCKYSIZE=27 ${flags}`, 'mixed.tif');
    expect(greatestGap((await stored(join(folder, name))).data, readByGdal(folder, name))).toBe(0);
  });

  test('one wrong byte in LERC data is refused', async () => {
    const bytes = readFileSync(join(folder, made('-co COMPRESS=LERC -co MAX_Z_ERROR=0.01')));
    bytes[bytes.indexOf('Lerc2 ') + 300] ^= 4;
    await expect(load({ 'a.tif': bytes })).rejects.toThrow('damaged');
  });

  test.each(['-ot Byte -scale 0 9000', '-ot Float32'])('LZW through many full tables, %s', async (flags) => {
    const name = made(`${flags} -outsize 700 500 -r cubic -co COMPRESS=LZW -co BLOCKYSIZE=500`);
    expect(greatestGap((await stored(join(folder, name))).data, readByGdal(folder, name))).toBe(0);
  });

  test('a long list of strips in a big-endian file', async () => {
    const name = made(`-outsize 8 2000 -co BLOCKYSIZE=1 ${BIG_ENDIAN}`);
    expect((await stored(join(folder, name))).data).toEqual(readByGdal(folder, name));
  });

  test('overviews are passed over unless one is asked for', async () => {
    const name = made(TILES);
    gdal(folder, `gdaladdo -q ${name} 2 4`);
    expect((await stored(join(folder, name))).data).toEqual(grid.data);
    const reduced = await stored(join(folder, name), diskHost, { overview: 2 });
    expect(reduced.data).toEqual(readByGdal(folder, name, '-oo OVERVIEW_LEVEL=1'));
    expect(reduced.frame.stepX * reduced.columns).toBeCloseTo(83 * 30);
    await expect(stored(join(folder, name), diskHost, { overview: 3 })).rejects.toThrow('the file has 2');
  });

  test('a scale, an offset and a vertical unit give metres', async () => {
    const scaled = await loadGround(
      { path: join(folder, made('-ot UInt16 -scale 100 101 0 8 -a_scale 0.125 -a_offset 100')) },
      diskHost,
    );
    expect(scaled.grid.data).toEqual(grid.data);
    const feet = await loadGround(
      { path: join(folder, made('-a_srs EPSG:2227+6360 -a_ullr 6000000 2001830 6002490 2000000')) },
      diskHost,
    );
    expect(feet.grid.data[0]).toBeCloseTo(grid.data[0] * 0.3048006, 3);
    expect(feet.size[0]).toBeCloseTo(82 * 30 * 0.3048006, 2);
  });

  test('samples as points, a southern first row and a world file all give the same place', async () => {
    const place = { west: 600_015, north: 5_200_015 };
    expect((await stored(join(folder, made('-mo AREA_OR_POINT=Point')))).frame).toMatchObject(place);
    const plain = await stored(join(folder, made('-ot UInt16 -co PROFILE=BASELINE -co TFW=YES')));
    expect(plain).toMatchObject({ frame: place, sampleType: 'uint16' });
    expect(plain.white).toBeUndefined();
    const flipped = await stored(join(folder, made('-a_ullr 600000 5198200 602490 5200030')));
    expect(flipped.frame).toMatchObject(place);
    expect(flipped.data[0]).toBe(hillHeight(0, 60));
  });

  test('a crop reads only the tiles under it', async () => {
    const bytes = readFileSync(join(folder, made('-outsize 2048 2048 -co TILED=YES')));
    const host = memoryHost({ 'big.tif': bytes });
    let read = 0;
    const open = async (path: string) => {
      const source = await host.files.open(path);
      const counted = (offset: number, length: number) => {
        read += length;
        return source.read(offset, length);
      };
      return { ...source, read: counted };
    };
    await loadGround({ path: 'big.tif', window: [700, 700, 200, 200] }, { ...host, files: { ...host.files, open } });
    expect(read).toBeLessThan(4 * 256 * 256 * 4 + 20_000);
  });
});
