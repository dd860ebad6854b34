import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { portableCodecs } from '../../src/core/portable-codecs.js';
import { cultureSchema } from '../../src/culture/options.js';
import { listFrames, openFrame } from '../../src/culture/pictures/frames.js';
import { timeIn } from '../../src/culture/pictures/header.js';
import { openSequence } from '../../src/culture/sequence.js';
import { nodeHost } from '../../src/node/host.js';
import { findProgram, scratchFolder, sharedPath, verdure } from '../support/programs.js';
import { coloniesOf, folderHost, pngOf, scanOf } from './support.js';

const folder = scratchFolder();
const picture = scanOf({ size: [64, 48], dishes: [[28, 22, 20]], colonies: coloniesOf(3, 0.2), noise: 0 });
const png = pngOf(picture);
const BY_NAME = { order: 'name', every: 1 } as const;

async function inBothHosts(bytes: Uint8Array) {
  writeFileSync(join(folder, 'a'), bytes);
  const frames = [await openFrame('a', nodeHost(folder)), await openFrame('scans/a', folderHost({ a: bytes }))];
  return Promise.all(frames.map(async (frame) => ({ frame, ...(await frame.load()) })));
}

function greatestGap(a: ArrayLike<number>, b: ArrayLike<number>) {
  return a.length === b.length ? Math.max(...Array.from(a, (level, i) => Math.abs(level - b[i]))) : Infinity;
}

async function listed(files, choice = {}) {
  const skipped: string[] = [];
  const frames = await listFrames('scans', { ...BY_NAME, ...choice }, folderHost(files), (name, cause) =>
    skipped.push(`${name}: ${cause}`),
  );
  return { names: frames.map(({ name }) => name), skipped };
}

describe("Node's decoder and the portable ones", () => {
  test.each([1, 2, 3, 4, 5, 6, 7, 8])('turn EXIF orientation %i upright', async (orientation) => {
    for (const [format, options, tolerance] of [
      ['jpeg', { chromaSubsampling: '4:4:4' }, 3],
      ['png', {}, 0],
      ['tiff', { compression: 'lzw' }, 0],
    ]) {
      const bytes = await sharp(png).withMetadata({ orientation }).toFormat(format, options).toBuffer();
      const upright = await sharp(bytes, { ignoreIcc: true }).autoOrient().raw().toBuffer();
      for (const { frame, columns, samples } of await inBothHosts(bytes)) {
        expect([frame.columns, columns]).toEqual(orientation > 4 ? [48, 48] : [64, 64]);
        expect(greatestGap(samples, upright)).toBeLessThanOrEqual(tolerance);
      }
    }
  });

  test.each([
    ['grey PNG', (image) => image.toColourspace('b-w').png()],
    ['PNG with alpha', (image) => image.ensureAlpha().png()],
    ['palette PNG', (image) => image.png({ palette: true })],
    ['grey TIFF', (image) => image.toColourspace('b-w').tiff({ compression: 'deflate' })],
    ['tiled TIFF', (image) => image.tiff({ compression: 'none', tile: true, tileWidth: 32, tileHeight: 32 })],
    ['GIF', (image) => image.gif()],
  ])('agree on a %s', async (_, save) => {
    const bytes = await save(sharp(png)).toBuffer();
    const expected = await sharp(bytes).removeAlpha().toColourspace('srgb').raw().toBuffer();
    for (const { samples } of await inBothHosts(bytes)) expect(greatestGap(samples, expected)).toBe(0);
  });

  test('keep all 16 bits, in colour and in grey', async () => {
    const samples = Uint16Array.from(picture.samples, (level, i) => 16 * level + (i % 13));
    const deep = pngOf({ ...picture, samples });
    const tiff = await sharp(deep).toColourspace('rgb16').tiff({ compression: 'deflate' }).toBuffer();
    for (const bytes of [deep, tiff])
      for (const read of await inBothHosts(bytes)) expect(greatestGap(read.samples, samples)).toBe(0);
    const levels = samples.slice(0, 64 * 48);
    const grey = await sharp(levels, { raw: { width: 64, height: 48, channels: 1 } })
      .toColourspace('grey16')
      .png()
      .toBuffer();
    for (const read of await inBothHosts(grey))
      expect(
        greatestGap(
          read.samples.filter((_, i) => i % 3 === 1),
          levels,
        ),
      ).toBe(0);
  });
});

describe('a folder', () => {
  test('goes in natural order, every nth if asked, and passes over strays', async () => {
    const names = ['image1.png', 'Image2.PNG', 'image2_b.png', 'image009.png', 'image10.png'];
    const strays = {
      'notes.txt': png,
      '._image1.png': png,
      'Thumbs.db': png,
      'preview.gif': png,
      'image3.png.part': png,
    };
    const files = { ...Object.fromEntries(names.map((name) => [name, png])), ...strays };
    expect(await listed(files)).toEqual({ names, skipped: [] });
    expect((await listed(files, { every: 2 })).names).toEqual([names[0], names[2], names[4]]);
  });

  test("goes by the camera's times, or else by the files'", async () => {
    const taken = (time) =>
      sharp(png)
        .withExif({ IFD0: { DateTime: '2031:06:01 00:00:00' }, IFD2: { DateTimeOriginal: `2031:05:17 ${time}` } })
        .jpeg()
        .toBuffer();
    const shot = { 'a.jpg': await taken('10:00:00'), 'b.jpg': await taken('08:00:00'), 'c 2031-05-17 09.00.png': png };
    expect((await listed(shot, { order: 'time' })).names).toEqual(['b.jpg', 'c 2031-05-17 09.00.png', 'a.jpg']);
    const saved = Object.fromEntries(
      [3, 1, 2].map((lastModified, index) => [`${index}.png`, Object.assign(new Blob([png]), { lastModified })]),
    );
    expect((await listed(saved, { order: 'time' })).names).toEqual(['1.png', '2.png', '0.png']);
    expect(['IMG_20310517_093000', 'img_0049', 'p0000071_1N_Hap_0144'].map(timeIn)).toEqual([
      Date.UTC(2031, 4, 17, 9, 30),
      undefined,
      undefined,
    ]);
  });

  test('names the frames that are half written, damaged or of another size, and uses the rest', async () => {
    const flipped = png.map((byte, at) => (at === png.length - 100 ? byte ^ 1 : byte));
    const files = {
      '0.png': pngOf(scanOf({ size: [40, 40] })),
      '1.png': png.slice(0, 400),
      '2.png': png,
      '3.png': new Uint8Array(0),
      '4.png': png,
      '5.png': flipped,
    };
    const warnings: string[] = [];
    const { frames } = await openSequence('scans', cultureSchema.parse({}), folderHost(files), {
      warn: (text) => warnings.push(text),
    });
    expect(frames.map(({ name }) => name)).toEqual(['2.png', '4.png']);
    expect(warnings.sort()).toEqual(
      [/0.png: it has 40 x 40/, /1.png: .*truncated/, /3.png: .*empty/, /5.png: .*damaged/].map((cause) =>
        expect.stringMatching(cause),
      ),
    );
  });

  test('with no picture is refused', () => expect(listed({ 'notes.txt': png })).rejects.toThrow('holds no sound'));
});

test('an animated GIF gives its frames, each drawn over the last, in any order', async () => {
  const pictures = [0.05, 0.15, 0.25].map((radius) =>
    pngOf(scanOf({ size: [64, 48], dishes: [[28, 22, 20]], colonies: [[0, 0, radius]], noise: 0 })),
  );
  const gif = await sharp(pictures, { join: { animated: true } })
    .gif()
    .toBuffer();
  const frames = await listFrames('scans', BY_NAME, folderHost({ 'a.gif': gif }), () => undefined);
  for (const page of [2, 0, 1]) {
    expect(
      greatestGap((await frames[page].load()).samples, await sharp(gif, { page }).removeAlpha().raw().toBuffer()),
    ).toBe(0);
  }
});

test('a picture beyond the limit is refused by its header', async () => {
  const vast = png.slice();
  new DataView(vast.buffer).setUint32(16, 4_000_000);
  await expect(openFrame('scans/a', folderHost({ a: vast }))).rejects.toThrow('150 million');
});

test.each(['jpeg', 'png', 'tiff', 'gif'])('a damaged %s gives a picture or a refusal', async (format) => {
  const bytes = await sharp(png).withMetadata({ orientation: 6 }).toFormat(format, { compression: 'lzw' }).toBuffer();
  const edits = fc.array(fc.tuple(fc.oneof(fc.nat(60), fc.nat(bytes.length - 1)), fc.nat(255)), {
    minLength: 1,
    maxLength: 4,
  });
  const survives = async (changes, length) => {
    const damaged = Uint8Array.from(bytes.subarray(0, length));
    for (const [at, byte] of changes) damaged[at] = byte;
    const read = await openFrame('scans/a', folderHost({ a: damaged }))
      .then((frame) => frame.load())
      .catch((error) => error);
    if (read instanceof Error) expect(read).toBeInstanceOf(InputError);
    else expect(read.samples.length).toBe(3 * read.columns * read.rows);
  };
  await fc.assert(fc.asyncProperty(edits, fc.nat(3 * bytes.length), survives), { seed: 1, numRuns: 60 });
});

describe('HEIC', () => {
  test('is named where it cannot be read, alone or in a folder', async () => {
    const host = { ...folderHost({ 'IMG_1.HEIC': Buffer.from('\0\0\0\x1cftypheic\0\0\0\0') }), codecs: portableCodecs };
    for (const path of ['scans', 'scans/IMG_1.HEIC'])
      await expect(listFrames(path, BY_NAME, host, () => {})).rejects.toThrow(/IMG_1.HEIC: it is a HEIC.*as JPEG/);
  });

  const photograph = sharedPath('cases/dish-heic/IMG_0001.HEIC');
  test.skipIf(!photograph || !findProgram('gdalinfo'))('is read through GDAL', () => {
    const dishes = JSON.parse(verdure(['culture', 'dishes', photograph, '--json'], folder).stdout);
    expect(dishes).toMatchObject([
      { x: expect.closeTo(300, -1), y: expect.closeTo(280, -1), radius: expect.closeTo(242, -1) },
    ]);
  });
});
