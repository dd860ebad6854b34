import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { portableCodecs } from '../../src/core/portable-codecs.js';
import { bytesOf } from '../../src/formats/bytes.js';
import { encodePng } from '../../src/formats/png-writer.js';
import { swapped } from '../../src/formats/samples.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { greatestGap, gridOf, hillHeight, hills, inspect, load, memoryHost, stored } from './support.js';

const grid = hills();
const { columns, rows } = grid;
const greys = Uint8Array.from(grid.data, (height) => height / 7);
const levels = Uint16Array.from(grid.data, (height) => height * 30);
const read = async (name: string, bytes: Uint8Array, options = {}) =>
  (await stored(name, memoryHost({ [name]: bytes }), options)).data;
const image = (samples, channels = 1) => sharp(samples, { raw: { width: columns, height: rows, channels } });
const coloured = (colourOf: (at: number) => number[]) => {
  const samples = Uint8Array.from([...greys.keys()].flatMap(colourOf));
  return encodePng(samples, { columns, rows, channels: (samples.length / greys.length) as 3, depth: 8 }, nodeCodecs);
};

describe('PNG as libpng writes it', () => {
  test.each([
    ['grey', () => image(greys).toColourspace('b-w'), {}, greys],
    ['grey with alpha', () => image(greys).toColourspace('b-w').ensureAlpha(), {}, greys],
    ['RGB', () => image(greys), {}, greys],
    ['RGBA, interlaced', () => image(greys).ensureAlpha(), { progressive: true }, greys],
    ['16-bit grey', () => image(levels).toColourspace('grey16'), {}, levels],
    ['16-bit grey, interlaced', () => image(levels).toColourspace('grey16'), { progressive: true }, levels],
  ])('%s', async (_, make, options, expected) => {
    expect(
      greatestGap(
        await read(
          'a.png',
          await make()
            .png({ adaptiveFiltering: true, ...options })
            .toBuffer(),
        ),
        expected,
      ),
    ).toBe(0);
  });

  test('16-bit RGBA', async () => {
    const samples = Uint16Array.from([...levels].flatMap((level) => [level, level, level, 65535]));
    expect(
      greatestGap(
        await read('a.png', await image(samples, 4).toColourspace('rgb16').png({ adaptiveFiltering: true }).toBuffer()),
        levels,
      ),
    ).toBe(0);
  });

  test.each([4, 16, 256])('a palette of %i gives its greys, not its indices', async (colours) => {
    const png = await image(greys)
      .png({ colours, palette: true, progressive: colours === 16 })
      .toBuffer();
    expect(greatestGap(await read('a.png', png), await sharp(png).extractChannel(0).raw().toBuffer())).toBe(0);
  });
});

describe('JPEG', () => {
  test.each([
    ['grey', 'b-w', {}],
    ['colour', 'srgb', {}],
    ['full chroma', 'srgb', { chromaSubsampling: '4:4:4', quality: 100, optimiseCoding: false }],
    ['progressive', 'srgb', { progressive: true }],
  ])('%s is within a level or two of libjpeg', async (_, space, options) => {
    const jpeg = await image(greys).toColourspace(space).jpeg(options).toBuffer();
    expect(
      greatestGap(await read('a.jpg', jpeg), await sharp(jpeg).extractChannel(0).raw().toBuffer()),
    ).toBeLessThanOrEqual(2);
  });

  test.each([
    ['subsampled', {}],
    ['full', { chromaSubsampling: '4:4:4', quality: 100 }],
    ['progressive', { progressive: true }],
  ])('each channel of %s colour is within three levels of libjpeg', async (_, options) => {
    const png = coloured((at) => [greys[at], (at * 7) % 256, 255 - greys[at]]);
    const jpeg = await sharp(png).jpeg(options).toBuffer();
    for (const channel of ['red', 'green', 'blue'] as const) {
      const { data } = await stored('a.jpg', memoryHost({ 'a.jpg': jpeg }), { channel });
      expect(greatestGap(data, await sharp(jpeg).extractChannel(channel).raw().toBuffer())).toBeLessThanOrEqual(3);
    }
  });

  const inserted = (jpeg, at, stray) => Buffer.concat([jpeg.subarray(0, at), Buffer.from(stray), jpeg.subarray(at)]);

  test.each([false, true])('stray bytes before any marker change nothing (progressive: %s)', async (progressive) => {
    const jpeg = await image(greys).jpeg({ progressive }).toBuffer();
    const clean = await read('a.jpg', jpeg);
    const markers = [...jpeg.keys()].filter((at) => at > 2 && jpeg[at] === 0xff && jpeg[at + 1] >= 0xc0);
    expect(markers.length).toBeGreaterThan(5);
    for (const at of markers)
      for (const stray of [[0, 0], Array(40).fill(0), [...Buffer.from('left by a scanner')]])
        expect(greatestGap(await read('a.jpg', inserted(jpeg, at, stray)), clean), `${at}`).toBeLessThanOrEqual(2);
  });

  test('stray bytes after the pixels give a warning, since damage looks the same', async () => {
    const jpeg = await image(greys).jpeg().toBuffer();
    const { warnings } = await inspect({ 'a.jpg': inserted(jpeg, jpeg.length - 2, Array(40).fill(0)) });
    expect(warnings).toMatchObject([{ message: expect.stringContaining('irregular JPEG') }]);
  });

  test('CMYK is read with no GDAL', async () => {
    const ramp = greys.map((_, at) => 3 * (at % grid.columns));
    const jpeg = await image(ramp).toColourspace('cmyk').jpeg().toBuffer();
    const { data, format } = await stored('a.jpg', memoryHost({ 'a.jpg': jpeg }, portableCodecs));
    expect(format).toBe('JPEG');
    expect(data[80] - data[2]).toBeGreaterThan(180);
  });
});

describe('colours', () => {
  const digits = (value: number) => [value >> 16, (value >> 8) & 255, value & 255];

  test.each([
    ['terrarium', (height: number) => (height + 32768) * 256, 0],
    ['terrain-rgb', (height: number) => Math.round((height + 10000) * 10), 0.051],
  ])('%s is recognised, above and below the sea', async (encoding, encode, tolerance) => {
    for (const shift of [0, -1000, 3000]) {
      const heights = grid.data.map((height) => height + shift);
      const png = coloured((at) => digits(encode(heights[at])));
      expect(greatestGap(await read('a.png', png), heights)).toBeLessThanOrEqual(tolerance);
      expect((await inspect({ 'a.png': png })).encoding).toBe(encoding);
    }
  });

  test('the published test vectors', async () => {
    expect(
      (
        await read(
          'a.png',
          coloured(() => [137, 219, 68]),
          { encoding: 'terrarium' },
        )
      )[0],
    ).toBe(2523.265625);
    expect(
      (
        await read(
          'a.png',
          coloured(() => [1, 134, 160]),
          { encoding: 'terrain-rgb' },
        )
      )[0],
    ).toBe(0);
    await expect(
      read('a.png', await image(greys).toColourspace('b-w').png().toBuffer(), { encoding: 'terrarium' }),
    ).rejects.toThrow('is grey');
  });

  test.each([
    ['red alone', (at: number) => [greys[at], 0, 0]],
    ['green alone', (at: number) => [0, greys[at], 0]],
    ['green on a constant red', (at: number) => [30, greys[at], 0]],
    ['alpha alone', (at: number) => [255, 255, 255, greys[at]]],
    ['grey with an unused alpha', (at: number) => [greys[at], greys[at], greys[at], 0]],
  ])('%s holds the height', async (_, colourOf) => {
    expect(greatestGap(await read('a.png', coloured(colourOf)), greys)).toBe(0);
  });

  test('other colours give a warning, and a channel can be chosen', async () => {
    const png = coloured((at) => [greys[at] / 2 + 40, greys[at], 255 - greys[at]]);
    expect((await load({ 'a.png': png })).warnings.join()).toContain('in colour');
    expect(greatestGap(await read('a.png', png, { channel: 'green' }), greys)).toBe(0);
  });

  test('transparent pixels are voids', async () => {
    expect(
      (await load({ 'a.png': coloured((at) => [greys[at], greys[at], greys[at], at < 50 ? 0 : 255]) })).repairs.voids,
    ).toBe(50);
  });
});

describe('EXR as the reference library writes it', () => {
  const file = (name: string) => readFileSync(new URL(`exr/${name}.exr`, import.meta.url));
  const pattern = (x: number, y: number) => (x < 9 ? 100 : ((x * x + 3 * y * y + 5 * x * y) >> 6) * 4 - 200);

  test.each(['none-half', 'rle-float', 'zips-upwards', 'zip-tiles', 'pxr24-mixed', 'piz-float', 'piz-mixed', 'parts'])(
    '%s',
    async (name) => {
      expect(await read('a.exr', file(name))).toEqual(
        gridOf(name.startsWith('piz') ? 315 : 45, 37, (x, y) => pattern(x % 45, y)).data,
      );
    },
  );

  test('PIZ with many different values', async () => {
    expect(greatestGap(await read('a.exr', file('piz-wide')), gridOf(600, 32, (x, y) => y * 600 + x).data)).toBe(0);
  });

  test.each(['dwaa', 'dwab-tiles', 'b44-tiles'])(
    '%s, which is lossy, is as the reference library reads it',
    async (name) => {
      // A half float of this size steps by 0.5.
      expect(
        greatestGap(await read('a.exr', file(name)), await read('a.exr', file(`${name}-read`))),
      ).toBeLessThanOrEqual(1);
    },
  );
});

describe('RAW', () => {
  const square = hills(129, 129).data;
  const unsigned = Uint16Array.from(square, (height) => height * 30);
  const signed = Int16Array.from(square, (height) => height - 900);
  const floats = hills(128, 128).data;

  test.each([
    ['a.r16', unsigned],
    ['a.raw', unsigned],
    ['a.raw', Uint16Array.from(square)],
    ['a.bin', signed],
    ['a.r32', square],
    ['a.raw', floats],
    ['a.r32', floats.map((height) => height / 2000)],
    ['a.raw', Uint8Array.from(floats, (height) => height / 7)],
  ])('%s is read in either byte order (%#)', async (name, samples) => {
    const size = samples.BYTES_PER_ELEMENT;
    expect(greatestGap(await read(name, bytesOf(samples)), samples)).toBe(0);
    const reversed = swapped(bytesOf(samples), size);
    expect(greatestGap(await read(name, reversed), samples)).toBe(0);
    if (size > 1) expect((await load({ [name]: reversed })).warnings.join()).toContain('bytes swapped');
  });

  test('an oblong needs its size: in the options, the name, or a file beside it', async () => {
    const bytes = bytesOf(levels);
    await expect(load({ 'a.r16': bytes })).rejects.toThrow('make no square');
    const shape = { width: columns, height: rows, max: Math.max(...levels) };
    expect(await inspect({ 'a.r16': bytes }, { raw: { columns } })).toMatchObject(shape);
    expect(await inspect({ 'a_83x61.r16': bytes })).toMatchObject(shape);
    expect(await inspect({ 'a.raw': bytes, 'a.json': '{"width": 83, "height": 61, "bbp": 16}' })).toMatchObject(shape);
    const esri = 'NCOLS 83\r\nNROWS 61\r\nXLLCORNER 5000\r\nYLLCORNER 0\r\nCELLSIZE 10\r\nBYTEORDER MSBFIRST';
    expect(await load({ 'a.flt': swapped(bytesOf(grid.data), 4), 'a.hdr': esri })).toMatchObject({
      grid,
      size: [820, 600],
    });
  });

  test('Unity’s files begin in the south', async () => {
    expect((await read('a.r32', bytesOf(square), { southFirst: true }))[0]).toBe(hillHeight(0, 128));
  });
});
