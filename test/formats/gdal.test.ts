import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { zipSync } from 'fflate';
import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { portableCodecs } from '../../src/core/portable-codecs.js';
import { loadGround } from '../../src/formats/ground.js';
import { cutOut } from '../../src/formats/raster.js';
import { runGdal } from '../../src/node/gdal/run.js';
import { findProgram, scratchFolder } from '../support/programs.js';
import {
  DEGREES,
  diskHost,
  gdal,
  greatestGap,
  gridOf,
  hillHeight,
  load,
  memoryHost,
  readByGdal,
  stored,
  tiffOf,
} from './support.js';

const folder = scratchFolder();
const at = (name: string) => join(folder, name);
const grid = gridOf(121, 121, (x, y) => Math.round(hillHeight(x, y)) - 900);
const PLACE = { west: 8, north: 47, cellSize: [1 / 120, 1 / 120], geoKeys: DEGREES };
const tiff = tiffOf(grid, PLACE);
const read = (name: string, options = {}) => loadGround({ path: at(name), ...options }, diskHost);
const vrtOf = (source: string) =>
  `<VRTDataset rasterXSize="121" rasterYSize="121"><VRTRasterBand dataType="Float32" band="1"><SimpleSource>
   <SourceFilename relativeToVRT="1">${source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>`;
afterEach(() => vi.unstubAllEnvs());

test('without GDAL, the message says what to do', async () => {
  const files = { 'a.nc': 'CDF\x01\0\0\0\0' };
  await expect(loadGround({ path: 'a.nc' }, memoryHost(files, portableCodecs))).rejects.toThrow(
    /^a.nc: it is NetCDF.*verdure convert/,
  );
  vi.stubEnv('PATH', folder);
  await expect(load(files)).rejects.toThrow(/^a.nc: it is NetCDF.*needs GDAL. Install that with: .* install .*gdal/);
});

describe.skipIf(!findProgram('gdal_translate'))('through GDAL', () => {
  beforeAll(() => writeFileSync(at('in.tif'), tiff));

  test.each([
    ['classic.nc', '-ot Int16'],
    ['packed.nc', '-co FORMAT=NC4 -co COMPRESS=DEFLATE'],
    ['a.img', '-of HFA'],
    ['a.vrt', '-of VRT'],
    ['a.dt0', '-of DTED -ot Int16'],
    ['a.grd', '-of GSAG'],
    ['a.gpkg', '-of GPKG'],
    ['lzma.tif', '-co COMPRESS=LZMA'],
  ])('%s has its heights and its place', async (name, flags) => {
    gdal(folder, `gdal_translate -q ${flags} in.tif ${name}`);
    const ground = await read(name, { window: [30, 13, 40, 37] });
    expect(greatestGap(ground.grid.data, cutOut(grid.data, 121, { column: 30, row: 13, columns: 40, rows: 37 }))).toBe(
      0,
    );
    expect(ground.place).toMatchObject({
      longitude: expect.closeTo(8 + 49.5 / 120, 4),
      latitude: expect.closeTo(47 - 31 / 120, 4),
    });
  });

  test.each(['classic.nc', 'packed.nc', 'a.img', 'a.dt0', 'lzma.tif'])('%s is refused when cut short', async (name) => {
    const bytes = readFileSync(at(name));
    await expect(load({ [name]: bytes.subarray(0, bytes.length >> 1) })).rejects.toThrow(
      new RegExp(`^${name}: .*truncated`),
    );
  });

  test('a USGS DEM, whatever its name', async () => {
    writeFileSync(at('utm.tif'), tiffOf(grid));
    gdal(folder, 'gdal_translate -q -of USGSDEM utm.tif quad.dem');
    const { data } = await stored('download', memoryHost({ download: readFileSync(at('quad.dem')) }));
    expect(
      greatestGap(
        data,
        readByGdal(folder, 'quad.dem').map((value) => (value === -32767 ? Number.NaN : value)),
      ),
    ).toBe(0);
  });

  test('a scale, a mask and overviews carry over', async () => {
    writeFileSync(
      at('holed.tif'),
      tiffOf(
        gridOf(121, 121, (x, y) => (x < 9 ? Number.NaN : grid.data[y * 121 + x])),
        { nodata: Number.NaN },
      ),
    );
    const flags =
      '-a_scale 0.5 -a_nodata none -mask mask,1 --config GDAL_TIFF_INTERNAL_MASK YES -ot Int16 -co COMPRESS=LZMA';
    gdal(folder, `gdal_translate -q ${flags} holed.tif masked.tif`);
    gdal(folder, 'gdaladdo -q masked.tif 2');
    const { grid: found, repairs } = await read('masked.tif');
    expect([repairs.voids, found.data[50]]).toEqual([9 * 121, grid.data[50] / 2]);
    expect((await read('masked.tif', { overview: 1 })).grid.columns).toBe(61);
  });

  test('Terrarium in WebP', async () => {
    const colours = Uint8Array.from([...grid.data].flatMap((height) => [(height + 32768) >> 8, height & 255, 0]));
    const picture = (samples, channels) => sharp(samples, { raw: { width: 121, height: 121, channels } });
    expect((await load({ 'a.webp': await picture(colours, 3).webp({ lossless: true }).toBuffer() })).grid).toEqual(
      grid,
    );
  });

  test('of several grids, that of heights is read, or the one named; depths are turned', async () => {
    const band = (number, name, more = '') =>
      `<VRTRasterBand dataType="Float32" band="${number}"><Metadata><MDI key="NETCDF_VARNAME">${name}</MDI>${more}</Metadata>
       <ComplexSource><SourceFilename>in.tif</SourceFilename><ScaleOffset>${1000 * number}</ScaleOffset><ScaleRatio>1</ScaleRatio></ComplexSource></VRTRasterBand>`;
    const write = (name, ...bands) => {
      writeFileSync(
        at('bands.vrt'),
        `<VRTDataset rasterXSize="121" rasterYSize="121"><SRS>EPSG:4326</SRS><GeoTransform>8, 0.01, 0, 47, 0, -0.01</GeoTransform>${bands.join('')}</VRTDataset>`,
      );
      gdal(folder, `gdal_translate -q bands.vrt ${name}`);
    };
    write('two.nc', band(1, 'Band'), band(2, 'quality'));
    expect((await read('two.nc')).grid.data[0]).toBe(grid.data[0] + 1000);
    write('odd.nc', band(1, 'bed', '<MDI key="positive">down</MDI>'), band(2, 'surface'));
    await expect(read('odd.nc')).rejects.toThrow('it holds the grids bed1, surface2. Set variable');
    expect((await read('odd.nc', { variable: 'bed1' })).grid.data[0]).toBe(-grid.data[0] - 1000);
  });

  test('a zip may hold NetCDF, or a VRT with its tiles', async () => {
    const zip = zipSync({
      'gebco_2024.nc': readFileSync(at('packed.nc')),
      'gebco_2024_tid.nc': readFileSync(at('classic.nc')),
    });
    expect((await load({ 'a.zip': zip })).grid).toEqual(grid);
    const tiles = zipSync({ 'd/a.vrt': readFileSync(at('a.vrt')), 'd/in.tif': tiff });
    expect((await load({ 'a.zip': tiles }, { member: 'a.vrt' })).grid).toEqual(grid);
  });

  test('odd names are plain text, a missing tile is named, and nothing is left beside the files', async () => {
    mkdirSync(at('odd'));
    writeFileSync(at('odd/-a & $(b) é.tif'), tiff);
    writeFileSync(at('odd/inner.vrt'), vrtOf('-a &amp; $(b) é.tif'));
    writeFileSync(at('odd/outer.vrt'), vrtOf('inner.vrt'));
    expect((await read('odd/outer.vrt')).grid).toEqual(grid);
    expect(readdirSync(at('odd'))).toHaveLength(3);
    await expect(load({ 'a.vrt': vrtOf('gone.tif') })).rejects.toThrow('gone.tif: there is no such file');
    await expect(load({ 'a.vrt': vrtOf('a.vrt') })).rejects.toThrow('only 4 deep');
  });

  describe('a file cannot reach a server', async () => {
    let connections = 0;
    const server = createServer((_, response) => response.writeHead(404).end()).on('connection', () => connections++);
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    afterAll(() => server.close());
    const base = `http://127.0.0.1:${server.address().port}`;
    const service = `<GDAL_WMS><Service name="TMS"><ServerUrl>${base}/\${z}/\${x}/\${y}.png</ServerUrl></Service><DataWindow>
      <UpperLeftX>0</UpperLeftX><UpperLeftY>1</UpperLeftY><LowerRightX>1</LowerRightX><LowerRightY>0</LowerRightY>
      <TileLevel>0</TileLevel><SizeX>121</SizeX><SizeY>121</SizeY></DataWindow></GDAL_WMS>`;
    const SOURCES = [
      `/vsicurl/${base}/a.tif`,
      `/vsicurl_streaming/${base}/a.tif`,
      `/vsizip//vsicurl/${base}/a.zip/a.tif`,
      `/vsicurl?proxy=${base}&amp;url=${base}/a.tif`,
      `${base}/a.tif`,
      `NETCDF:"${base}/a.nc":z`,
      'service.xml',
    ];

    test.each(SOURCES.map((source) => [source.replaceAll(base, 'SERVER'), source]))('by %s', async (_, source) => {
      writeFileSync(at('service.xml'), service);
      writeFileSync(at('remote.vrt'), vrtOf(source));
      const args = ['-q', '-of', 'MEM', at('remote.vrt'), 'none'];
      vi.stubEnv('no_proxy', '*');
      // Left to itself, GDAL does go there.
      connections = 0;
      await promisify(execFile)('gdal_translate', args).catch(() => undefined);
      expect(connections).toBeGreaterThan(0);
      connections = 0;
      await expect(read('remote.vrt')).rejects.toThrow(/only files on this computer|beyond the installed GDAL/);
      // Nor does it where a name is not looked at first, as in a file that GDAL finds beside another.
      await runGdal('gdal_translate', args, 'a VRT').catch(() => undefined);
      expect(connections).toBe(0);
    });
  });
});
