// Habits of the programs that save heightmaps, each in the smallest file that shows it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { zipSync } from 'fflate';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { loadRecipe } from '../../src/build/load-recipe.js';
import { joinBytes, portableCodecs } from '../../src/core/portable-codecs.js';
import { decodeText, parseJson } from '../../src/core/text.js';
import { bytesOf, utf8, viewOf } from '../../src/formats/bytes.js';
import { parseExrHeader } from '../../src/formats/exr-header.js';
import { encodeExr } from '../../src/formats/exr-writer.js';
import { encodePng } from '../../src/formats/png-writer.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { scratchFolder } from '../support/programs.js';
import { gridOf, hills, inspect, load, tiffOf } from './support.js';

const scratch = scratchFolder();
const AS_STORED = { heightScale: 1, removeSpikes: false, smoothTerraces: false };

async function heights(folder, options: object = AS_STORED) {
  return [...(await load(folder, options)).grid.data];
}

/** An uncompressed TIFF of 2 x 2 pixels, with further tags by their numbers. */
function smallTiff(samples: Uint8Array | Uint16Array | Uint32Array | Float32Array, tags = {}) {
  const layout = { 256: 2, 257: 2, 258: 8 * samples.BYTES_PER_ELEMENT, 273: 8, 279: samples.byteLength };
  const kind = { 277: samples.length / 4, 339: samples instanceof Float32Array ? 3 : 1 };
  const entries = Object.entries({ ...layout, ...kind, ...tags });
  return joinBytes([
    utf8('II*\0'),
    bytesOf(Uint32Array.of(8 + samples.byteLength)),
    bytesOf(samples),
    bytesOf(Uint16Array.from([entries.length, ...entries.flatMap(([tag, value]) => [+tag, 3, 1, 0, value, 0]), 0, 0])),
  ]);
}

describe('a TIFF', () => {
  const levels = Uint16Array.of(1, 2, 3, 4);

  test('of 32-bit levels runs from black to white', async () => {
    const file = smallTiff(Uint32Array.of(0, 2 ** 30, 2 ** 31, 2 ** 32 - 1));
    expect(await heights({ 'a.tif': file }, { heightRange: [0, 800] })).toEqual([0, 200, 400, 800]);
  });

  test('whose zero is white is high where it is white', async () => {
    expect(await heights({ 'a.tif': smallTiff(levels, { 262: 0 }) })).toEqual([65534, 65533, 65532, 65531]);
  });

  test.each([1, 2, 3, 4])('of orientation %i lies as libvips shows it', async (orientation) => {
    const file = smallTiff(Uint8Array.of(1, 2, 3, 4), { 262: 1, 274: orientation });
    expect(await heights({ 'a.tif': file })).toEqual([...(await sharp(file).rotate().greyscale().raw().toBuffer())]);
  });

  test('of floats in colour gives the channel asked for', async () => {
    const file = smallTiff(
      Float32Array.from({ length: 12 }, (_, at) => at),
      { 262: 2 },
    );
    expect(await heights({ 'a.tif': file }, { ...AS_STORED, channel: 'green' })).toEqual([1, 4, 7, 10]);
    await expect(load({ 'a.tif': file }, { channel: 'alpha' })).rejects.toThrow('no alpha channel');
  });

  test('in CMYK is refused, since ink is the opposite of height', async () => {
    await expect(load({ 'a.tif': smallTiff(new Uint8Array(16), { 262: 5 }) })).rejects.toThrow('CMYK');
  });

  test('that an .aux.xml places holds metres', async () => {
    const beside = '<GeoTransform>500, 30, 0, 900, 0, -30</GeoTransform>';
    expect(await heights({ 'a.tif': smallTiff(levels), 'a.tif.aux.xml': beside }, {})).toEqual([1, 2, 3, 4]);
  });
});

describe('a PNG', () => {
  const colours = (...samples: number[]) =>
    encodePng(Uint8Array.from(samples), { columns: 2, rows: 2, channels: 3, depth: 8 }, nodeCodecs);

  test('has voids in the colour that it calls clear', async () => {
    const png = colours(9, 9, 9, 255, 0, 255, 11, 11, 11, 13, 13, 13);
    const chunk = joinBytes([Uint8Array.of(0, 0, 0, 6), utf8('tRNS'), Uint8Array.of(0, 255, 0, 0, 0, 255, 0, 0, 0, 0)]);
    viewOf(chunk).setUint32(14, portableCodecs.crc32(chunk.subarray(4, 14)));
    const keyed = joinBytes([png.subarray(0, 33), chunk, png.subarray(33)]);
    expect(await inspect({ 'a.png': keyed })).toMatchObject({ nodataCount: 1, mean: 11, warnings: [] });
  });

  test("of Terrarium keeps its sea, whatever its bands' nodata", async () => {
    const png = colours(128, 0, 0, 128, 0, 0, 128, 5, 0, 128, 7, 0);
    const folder = { 'a.png': png, 'a.png.aux.xml': '<NoDataValue>0</NoDataValue>' };
    expect(await inspect(folder, { encoding: 'terrarium' })).toMatchObject({ nodataCount: 0, min: 0, max: 7 });
  });
});

test('flat sea in PXR24 packs tighter than deflate alone can', async () => {
  const zipped = encodeExr(
    gridOf(4096, 16, () => 0),
    'Y',
    nodeCodecs,
  );
  const head = zipped.slice(0, parseExrHeader(zipped).end + 8);
  head[Buffer.from(head).lastIndexOf('compression\0') + 16] = 5;
  const block = deflateSync(new Uint8Array(4096 * 16 * 3));
  const file = joinBytes([head, bytesOf(Int32Array.of(0, block.length)), block]);
  expect(await inspect({ 'a.exr': file })).toMatchObject({ width: 4096, min: 0, max: 0 });
});

test.each([
  ['a.bil', 'NCOLS 2\nNROWS 2\nNBITS 16\nPIXELTYPE UNSIGNEDINT\nULXMAP 500\nULYMAP 900\nXDIM 30\nYDIM 30\n'],
  ['a.dat', 'ENVI\nsamples = 2\nlines = 2\ndata type = 12\nmap info = {UTM, 1, 1, 500, 900, 30, 30, 32, North}\n'],
])('%s, unsigned and on a map, holds metres', async (name, header) => {
  const folder = { [name]: bytesOf(Uint16Array.of(700, 701, 702, 703)), 'a.hdr': header };
  expect(await heights(folder, {})).toEqual([700, 701, 702, 703]);
});

describe('a .prj file', () => {
  const grid = 'ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 5000000\ncellsize 30\n100 100\n100 100\n';
  const flat = 'PROJCS["WGS_1984_UTM_Zone_10N",UNIT["Meter",1.0]]';

  test.each([
    [flat, 100],
    [`${flat},VERTCS["NAVD88",VDATUM["NAVD88"],UNIT["Foot",0.3048]]`, 30.48],
    [`COMPD_CS["both",${flat},VERT_CS["NAVD88",UNIT["metre",1]]]`, 100],
    ['Projection UTM\nZone 10\nZunits FEET\nUnits METERS\n', 30.48],
  ])('%s makes 100 into %d m', async (text, metres) => {
    const { grid: ground, size } = await load({ 'a.asc': grid, 'a.prj': text });
    expect([ground.data[0], size]).toEqual([expect.closeTo(metres, 3), [30, 30]]);
  });

  test('is named when it is at fault', async () => {
    await expect(load({ 'a.asc': grid, 'a.prj': 'my project' })).rejects.toThrow('a.asc: the .prj file beside it: ');
  });
});

test('tiles may be numbered with y first, as Gaea does', async () => {
  const tile = (first: number) => smallTiff(Uint16Array.from([0, 1, 2, 3], (level) => first + level));
  const folder = { 't/h_y0_x0.tif': tile(10), 't/h_y0_x1.tif': tile(20) };
  expect(await heights(folder, { ...AS_STORED, path: 't' })).toEqual([10, 11, 20, 21, 12, 13, 22, 23]);
});

test.each([
  ['a.psd', '8BPS\0\x01', 'a Photoshop document'],
  ['a.las', 'LASF\0\0', 'a point cloud'],
  ['a.xlsx', zipSync({ 'xl/workbook.xml': utf8('<a/>'), 'xl/styles.xml': utf8('<a/>') }), 'save it as CSV'],
])('%s is refused for what it is', (name, content, cause) => expect(load({ [name]: content })).rejects.toThrow(cause));

test('an option that means nothing for a file is not passed over in silence', async () => {
  const { warnings } = await load({ 'a.tif': tiffOf(hills(), { unplaced: true }) }, { crs: 'EPSG:4326', raw: {} });
  expect(warnings).toEqual([
    'a.tif: raw is ignored, as it has a header of its own',
    'a.tif: crs is ignored, as it has no coordinates',
  ]);
});

test.each([
  ['a.flt', new Uint8Array(16), 'ground'],
  ['a.dat', new Uint8Array(16), 'ground'],
  ['a.tsv', 'x\ty\tz\n', 'ground'],
  ['a.yaml.txt', 'seed: 3\n', 'recipe'],
  ['wide.txt', Buffer.from('\ufeffseed: 3 # 山\n', 'utf16le'), 'recipe'],
])('a build takes %s for what it is', async (name, content, kind) => {
  const path = join(scratch, name);
  writeFileSync(path, content);
  expect((await loadRecipe(path)).kind).toBe(kind);
});

test.each([
  ['// my world\n{\n  "seed": 7\n}\n', 'A comment begins with #'],
  ['```yaml\nseed: 7\n```\n', 'Remove the lines that begin with ```'],
])('a recipe pasted as %j is told what to change', (text, hint) => expect(() => parseRecipe(text)).toThrow(hint));

test('a copyright in Latin-1 keeps its accents', async () => {
  const tiff = Buffer.from(tiffOf(hills(), { credit: '? Institut g?ographique' }));
  tiff.write('© Institut géographique', tiff.indexOf('? Institut'), 'latin1');
  expect((await load({ 'a.tif': tiff })).credits).toEqual(['© Institut géographique']);
});

test('UTF-16 with no byte-order mark is refused, with how to save it', async () => {
  const asc = 'ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n';
  for (const wide of [(text) => Buffer.from(text, 'utf16le'), (text) => Buffer.from(text, 'utf16le').swap16()]) {
    for (const files of [
      { 'a.asc': wide(asc) },
      { grid: wide(asc) },
      { 'a.asc': asc, 'a.prj': wide('EPSG:32632') },
      { 'a.asc': asc, 'a.asc.aux.xml': wide('<Scale>2</Scale>') },
    ])
      await expect(load(files)).rejects.toThrow('save it as UTF-8');
    expect(() => parseJson(decodeText(wide('{}')))).toThrow('save it as UTF-8');
  }
});

test.each([
  [{ 'a.bil': new Uint8Array(32), 'a.hdr': '' }, '.hdr file beside it gives no layout'],
  [{ 'a.tif': tiffOf(hills(), { geoKeys: {} }), 'a.prj': '\r\n' }, '.prj file beside it is empty'],
])('an empty file beside the ground gives a warning (%#)', async (files, warning) => {
  expect((await inspect(files)).warnings.map(({ message }) => message)).toContainEqual(
    expect.stringContaining(warning),
  );
});
