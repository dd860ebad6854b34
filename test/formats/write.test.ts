import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import sharp from 'sharp';
import { EXRLoader } from 'three/examples/jsm/loaders/EXRLoader.js';
import { describe, expect, test } from 'vitest';
import { random } from '../../src/core/hash.js';
import { joinBytes, portableCodecs } from '../../src/core/portable-codecs.js';
import { encodeAsciiGrid } from '../../src/formats/asc-writer.js';
import { deflateRuns } from '../../src/formats/deflate-runs.js';
import { encodeExr } from '../../src/formats/exr-writer.js';
import { loadGround } from '../../src/formats/ground.js';
import { formatKernels } from '../../src/formats/kernels.js';
import { encodePng, encodePngStrip, pngHead, pngTail } from '../../src/formats/png-writer.js';
import { reverseRows } from '../../src/formats/raster.js';
import { tiffHead, tiffHeadLength } from '../../src/formats/tiff-writer.js';
import { encodeGround } from '../../src/formats/write-ground.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { convertGround } from '../../src/tasks/convert.js';
import { findProgram, scratchFolder } from '../support/programs.js';
import {
  DEGREES,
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
const hasGdal = findProgram('gdal_translate');
const grid = hills();
const SOURCES = {
  utm: {},
  degrees: { west: 8, north: 47, cellSize: [0.002, 0.001], geoKeys: DEGREES },
  feet: { west: 6e6, north: 2e6, geoKeys: { 1024: 1, 3072: 2227 } },
  local: { west: 0, north: 3, cellSize: [0.05, 0.05], geoKeys: undefined },
};
const FORMATS = { tif: 0, asc: 0, exr: 0, r32: 0, png: 0.011, r16: 0.011 };

async function written(ground, name: string, options = {}) {
  const { files } = encodeGround(ground, name, options, nodeCodecs);
  return Object.fromEntries(files.map(({ path, parts }) => [path, joinBytes(parts)]));
}

describe.each(Object.keys(SOURCES))('ground in %s', (source) => {
  const original = () =>
    load(
      { 'a.tif': tiffOf(grid, { ...SOURCES[source], credit: 'Survey <A> & Søn\nSecond' }) },
      { removeSpikes: false, heightUnit: 'metres' },
    );

  test.each(Object.entries(FORMATS))('reads back from .%s', async (extension, tolerance) => {
    const ground = await original();
    const back = await load(await written(ground, `out.${extension}`), { removeSpikes: false });
    expect(greatestGap(back.grid.data, grid.data)).toBeLessThanOrEqual(tolerance);
    expect(back.size).toEqual(ground.size.map((side) => expect.closeTo(side, 3)));
    expect(back.place?.latitude).toBe(ground.place?.latitude);
    expect(back.credits).toEqual(['Survey <A> & Søn', 'Second']);
    expect(back.warnings).toEqual([]);
  });

  test.skipIf(!hasGdal).each(['tif', 'asc', 'r32', 'png', 'r16'])('reads back from .%s in GDAL', async (extension) => {
    const ground = await original();
    const name = `${source}.${extension}`;
    for (const [path, bytes] of Object.entries(await written(ground, name))) writeFileSync(join(folder, path), bytes);
    expect(greatestGap(readByGdal(folder, name, '-unscale'), grid.data)).toBeLessThanOrEqual(FORMATS[extension]);
    const { geoTransform, wgs84Extent } = JSON.parse(gdal(folder, `gdalinfo -json ${name}`));
    const { west, north, stepX, stepY } = ground.frame;
    expect(geoTransform).toEqual(
      [west - stepX / 2, stepX, 0, north + stepY / 2, 0, -stepY].map((value) => expect.closeTo(value, 6)),
    );
    if (!ground.place) return;
    const [northWest, , southEast] = wgs84Extent.coordinates[0];
    expect([0, 1].map((axis) => (northWest[axis] + southEast[axis]) / 2)).toEqual([
      expect.closeTo(ground.place.longitude, 2),
      expect.closeTo(ground.place.latitude, 2),
    ]);
  });
});

test('a picture keeps its levels, and gains no scale', async () => {
  const levels = Uint16Array.from(grid.data, (height) => height * 20);
  const ground = await load({ 'a.png': encodePng(levels, { ...grid, channels: 1, depth: 16 }, nodeCodecs) });
  const files = await written(ground, 'b.r16');
  expect(new Uint16Array(files['b.r16'].buffer)).toEqual(levels);
  expect(await load(files)).toMatchObject({ assumedHeights: true, size: undefined });
  expect((await load(await written(ground, 'b.tif'))).size).toBeUndefined();
});

test.each(['tif', 'asc', 'exr', 'r32'])('voids can be kept in .%s', async (extension) => {
  const holed = gridOf(20, 20, (x, y) => (x === y ? Number.NaN : hillHeight(x, y)));
  writeFileSync(join(folder, 'holed.tif'), tiffOf(holed));
  const path = join(folder, `kept.${extension}`);
  await convertGround({ path: join(folder, 'holed.tif') }, path, { keepVoids: true });
  expect(greatestGap((await stored(path)).data, holed.data)).toBe(0);
  expect((await loadGround({ path }, diskHost)).repairs.voids).toBe(20);
});

test('Esri ASCII keeps every bit of any float32', async () => {
  const floats = fc.float({ noNaN: true, min: Math.fround(-1e30), max: Math.fround(1e30) });
  const heights = fc.integer({ min: -1e8, max: 1e8 }).map((value) => value / 9973);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(floats, heights), { minLength: 12, maxLength: 12 }), async (values) => {
      const data = Float32Array.from(values);
      const text = joinBytes(
        encodeAsciiGrid({ columns: 4, rows: 3, data }, { west: 500, north: 500, stepX: 1, stepY: 1 }),
      );
      expect(greatestGap((await stored('a.asc', memoryHost({ 'a.asc': text }))).data, data)).toBe(0);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each(['Y', 'RGB'] as const)('three.js reads the %s EXR', (channels) => {
  const { data } = new EXRLoader().setDataType(1015).parse(encodeExr(grid, channels, nodeCodecs).buffer);
  const stride = data.length / grid.data.length;
  expect(
    reverseRows(
      data.filter((_, at) => at % stride === 0),
      grid.columns,
    ),
  ).toEqual(grid.data);
});

test('PNG strips of any height join into a picture that libpng reads', async () => {
  const layouts = fc.record({
    columns: fc.integer({ min: 1, max: 300 }),
    rows: fc.integer({ min: 1, max: 60 }),
    channels: fc.constantFrom(1, 3, 4),
    depth: fc.constantFrom(8, 16),
  });
  await fc.assert(
    fc.asyncProperty(
      layouts,
      fc.integer({ min: 1, max: 40 }),
      fc.constantFrom(nodeCodecs, portableCodecs),
      async (layout, stripRows, codecs) => {
        const wide = layout.depth === 16;
        const step = stripRows * layout.columns * layout.channels;
        const samples = (wide ? Uint16Array : Uint8Array).from(
          { length: layout.columns * layout.rows * layout.channels },
          (_, at) => (at % 700 < 300 ? 7 : 65536 * random(2, at)),
        );
        const strips = Array.from({ length: Math.ceil(samples.length / step) }, (_, index) =>
          encodePngStrip(samples.subarray(index * step, (index + 1) * step), layout, codecs),
        );
        const png = joinBytes([pngHead(layout), ...strips.map((strip) => strip.bytes), pngTail(strips)]);
        const space = layout.channels === 1 ? (wide ? 'grey16' : 'b-w') : wide ? 'rgb16' : 'srgb';
        const decoded = await sharp(png)
          .toColourspace(space)
          .raw({ depth: wide ? 'ushort' : 'uchar' })
          .toBuffer();
        expect(decoded.equals(Buffer.from(samples.buffer))).toBe(true);
        // zlib, unlike most picture readers, insists on the checksum.
        const chunks = [
          pngHead(layout).subarray(33),
          ...strips.map((strip) => strip.bytes),
          pngTail(strips).subarray(0, -12),
        ];
        expect(inflateSync(joinBytes(chunks.map((chunk) => chunk.subarray(8, -4)))).length).toBe(
          samples.byteLength + layout.rows,
        );
      },
    ),
    { seed: 2, numRuns: 60 },
  );
});

test('zlib inflates whatever the deflate kernel writes', () => {
  const shapes = {
    noise: (at: number) => 256 * random(3, at),
    flat: () => 255,
    runs: (at: number) => (Number.isInteger(Math.sqrt(at)) ? 1 : 0),
    // Halving frequencies would give codes longer than deflate allows.
    skewed: (at: number) => Math.clz32(1 + random(4, at) * 2 ** 31),
  };
  fc.assert(
    fc.property(fc.constantFrom(...Object.values(shapes)), fc.integer({ min: 4096, max: 600_000 }), (shape, length) => {
      const bytes = Uint8Array.from({ length }, (_, at) => shape(at));
      const kernels = formatKernels();
      const packed = kernels.scope(() => deflateRuns(kernels.put(bytes), length, 'zlib', nodeCodecs).slice());
      expect(inflateSync(packed).equals(bytes)).toBe(true);
      expect(packed.length).toBeLessThan(
        nodeCodecs.deflate(bytes, { effort: 'runs', framing: 'zlib' }).length * 1.25 + length / 400 + 200,
      );
    }),
    { seed: 3, numRuns: 40 },
  );
});

test.skipIf(!hasGdal)('past 4 GB the head is a BigTIFF that GDAL reads', () => {
  const layout = {
    columns: 40_000,
    rows: 40_000,
    rowsPerStrip: 1000,
    compression: 'none',
    west: 0,
    north: 79_998,
    cellSize: [2, 2],
  } as const;
  const head = tiffHead(layout, new Array(40).fill(160_000_000));
  expect(head.length).toBe(tiffHeadLength(layout));
  expect(head[2]).toBe(43);
  writeFileSync(join(folder, 'vast.tif'), head);
  expect(JSON.parse(gdal(folder, 'gdalinfo -json vast.tif'))).toMatchObject({
    size: [40_000, 40_000],
    geoTransform: [-1, 2, 0, 79_999, 0, -2],
  });
});
