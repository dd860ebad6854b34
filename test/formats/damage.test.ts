import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { random } from '../../src/core/hash.js';
import { joinBytes, portableCodecs } from '../../src/core/portable-codecs.js';
import { encodeAsciiGrid } from '../../src/formats/asc-writer.js';
import { bytesOf, utf8, viewOf } from '../../src/formats/bytes.js';
import { encodeExr } from '../../src/formats/exr-writer.js';
import { loadGround } from '../../src/formats/ground.js';
import { encodePng, pngHead } from '../../src/formats/png-writer.js';
import { encodeGround } from '../../src/formats/write-ground.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { findProgram, scratchFolder } from '../support/programs.js';
import { gdal, greatestGap, hills, load, memoryHost, tiffOf } from './support.js';

const grid = hills(40, 40);
const layout = { ...grid, channels: 1, depth: 16 } as const;
const levels = Uint16Array.from(grid.data, (height) => height * 30);
const greys = () =>
  sharp(
    Uint8Array.from(levels, (level) => level >> 8),
    { raw: { width: 40, height: 40, channels: 1 } },
  );
const exr = (name: string) => new Uint8Array(readFileSync(new URL(`exr/${name}.exr`, import.meta.url)));
const tiff = tiffOf(grid);
const asc = joinBytes(encodeAsciiGrid(grid, { west: 500, north: 900, stepX: 10, stepY: 10 }));
const FILES: Record<string, Uint8Array> = {
  'deflate.tif': tiff,
  'plain.tif': tiffOf(grid, { compression: 'none' }),
  'a.png': encodePng(levels, layout, nodeCodecs),
  'palette.png': await greys().png({ colours: 16, progressive: true }).toBuffer(),
  'a.jpg': await greys().jpeg().toBuffer(),
  'progressive.jpg': await greys().jpeg({ progressive: true }).toBuffer(),
  'a.exr': encodeExr(grid, 'RGB', nodeCodecs),
  ...Object.fromEntries(
    ['piz-mixed', 'rle-float', 'zip-tiles', 'pxr24-mixed', 'dwaa'].map((name) => [`${name}.exr`, exr(name)]),
  ),
  'a.asc': asc,
  'a.xyz': utf8([...grid.data].map((z, at) => `${(at % 40) * 10} ${-Math.floor(at / 40) * 10} ${z}\n`).join('')),
  'a.r16': bytesOf(levels),
  'a.zip': zipSync({ 'a.asc': asc, 'notes.txt': utf8('notes') }),
  'a.tif.gz': gzipSync(tiff),
};
if (findProgram('gdal_translate')) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'in.tif'), tiff);
  const kinds = {
    'lzw.tif':
      '-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -co BIGTIFF=YES -co ENDIANNESS=BIG -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16',
    'packbits.tif': '-ot Byte -scale -co COMPRESS=PACKBITS',
    'zstd.tif': '-co COMPRESS=ZSTD',
    'lerc.tif': '-co COMPRESS=LERC -co MAX_Z_ERROR=0.1',
    'jpeg.tif': '-ot Byte -scale -co COMPRESS=JPEG',
    'a.bt': '-of BT',
    'a.ter': '-of Terragen -co MINUSERPIXELVALUE=300 -co MAXUSERPIXELVALUE=1700',
  };
  for (const [name, flags] of Object.entries(kinds)) {
    gdal(folder, `gdal_translate -q ${flags} in.tif ${name}`);
    FILES[name] = readFileSync(join(folder, name));
  }
}

/** Most edits fall near either end, where headers are. */
const edits = fc.array(
  fc.tuple(
    fc.constantFrom('start', 'start', 'end', 'anywhere'),
    fc.nat(),
    fc.oneof(fc.constantFrom(0, 1, 127, 128, 255), fc.nat(255)),
  ),
  { minLength: 1, maxLength: 5 },
);

function damaged(bytes: Uint8Array, changes) {
  const copy = new Uint8Array(bytes);
  for (const [where, place, value] of changes) {
    const at = place % (where === 'anywhere' ? copy.length : Math.min(400, copy.length));
    copy[where === 'end' ? copy.length - 1 - at : at] = value;
  }
  return copy;
}

/** Mends a PNG's checksums, so that damage reaches the decoder behind them. */
function withChecksums(png: Uint8Array) {
  const view = viewOf(png);
  for (let at = 8; at + 12 <= png.length && at + 12 + view.getUint32(at) <= png.length; at += 12 + view.getUint32(at)) {
    const end = at + 8 + view.getUint32(at);
    view.setUint32(end, nodeCodecs.crc32(png.subarray(at + 4, end)));
  }
  return png;
}

async function expectSoundOrRefused(files, name: string) {
  const outcome = await load(files).catch((error) => error);
  if (outcome instanceof InputError) expect(outcome.message).toContain(name);
  else if (outcome instanceof Error) throw outcome;
  else expect(outcome.grid.data.every(Number.isFinite) && (outcome.size ?? []).every(Number.isFinite)).toBe(true);
}

const numRuns = Number(process.env.VERDURE_FUZZ_RUNS ?? 150);

describe.each(Object.keys(FILES))('%s', (name) => {
  const bytes = FILES[name];

  test('reads the same with the browser’s codecs', async () => {
    const portable = await loadGround({ path: name }, memoryHost({ [name]: bytes }, portableCodecs));
    expect(portable).toEqual(await loadGround({ path: name }, memoryHost({ [name]: bytes })));
    if (/\.(bt|ter)$/.test(name)) expect(greatestGap(portable.grid.data, grid.data)).toBeLessThan(0.1);
  });

  test('is refused when cut short', async () => {
    for (const share of [0, 0.001, 0.02, 0.31, 0.57, 0.93]) {
      const refusal = await load({
        [name]: bytes.subarray(0, Math.floor(bytes.length * share) | Math.sign(share)),
      }).catch((error) => error);
      expect(refusal, `${share}`).toBeInstanceOf(InputError);
      if (share > 0.1) expect(refusal.message).toMatch(new RegExp(`^${name}.*truncated`));
    }
  });

  test('gives sound ground or a refusal when damaged', async () => {
    const check = (changes) =>
      expectSoundOrRefused(
        { [name]: name.endsWith('.png') ? withChecksums(damaged(bytes, changes)) : damaged(bytes, changes) },
        name,
      );
    await fc.assert(fc.asyncProperty(edits, check), { seed: 10, numRuns });
  });
});

test.each(['a.r16', 'a.png', 'a.asc'])('damage to the files beside %s is survived', async (name) => {
  const { files } = encodeGround(await load({ 'a.tif': tiff }), name, {}, nodeCodecs);
  const [main, ...companions] = files.map(({ path, parts }) => [path, joinBytes(parts)]);
  const check = ([path, bytes], changes) =>
    expectSoundOrRefused(Object.fromEntries([main, [path, damaged(bytes, changes)]]), name);
  await fc.assert(fc.asyncProperty(fc.constantFrom(...companions), edits, check), { seed: 11, numRuns });
});

describe('false promises and labels', () => {
  const patched = (bytes: Uint8Array, at: number, value: number) => {
    const copy = new Uint8Array(bytes);
    viewOf(copy).setUint32(at < 0 ? copy.length + at : at, value, true);
    return copy;
  };
  const zeros = new Uint8Array(1 << 20);
  const zip = zipSync({ 'a.r16': zeros });
  const sizeField = zip.length - 22 - 46 - 'a.r16'.length + 24;
  const noise = Uint8Array.from({ length: 2 * 128 * 128 }, (_, at) => 256 * random(5, at));

  test.each([
    ['wide.tif', patched(tiff, 18, 1_000_000), 'the header promises 1000000 x 40'],
    ['tall.tif', patched(tiff, 30, 1_000_000), 'the header promises 40 x 1000000'],
    [
      'vast.png',
      joinBytes([pngHead({ ...layout, columns: 16_000, rows: 16_000 }), FILES['a.png'].subarray(47)]),
      'the header promises 16000 x 16000',
    ],
    [
      'cut.asc',
      `ncols 100\nnrows 100\nxllcorner 0\nyllcorner 0\ncellsize 1\n${'1 2 3\n'.repeat(3333)}`,
      'holds 9999 at most',
    ],
    ['vast.asc', 'ncols 100000\nnrows 100000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n', 'holds 3 at most'],
    ['bomb.zip', patched(zip, sizeField, 2e9), 'limit of 512 MB'],
    ['liar.zip', patched(zip, sizeField, 2 * 100 * 100), 'more than the 20000 bytes that it declares'],
    ['bomb.r16.gz', patched(gzipSync(zeros, { level: 0 }), -4, 1e9), 'limit of 512 MB'],
    ['nested.zip', zipSync({ 'inner.zip': zip }), 'archives within archives'],
    ['N45E006.hgt', zeros, 'is no SRTM tile'],
    ['page.tif', '<!DOCTYPE html><title>404</title>', 'a web page'],
    ['pointer.tif', 'version https://git-lfs.github.com/spec/v1\n', 'git lfs pull'],
    ['words.png', 'some words\n', 'not a PNG file: it holds text'],
    ['words.r16', 'eight by eight\n '.repeat(8), 'holds text'],
    ['noise.raw', noise, 'only noise'],
    ['noise.asc', noise, 'does not hold text'],
    ['noise.zip', noise, 'not a zip'],
    ['noise.dat', noise, 'format is not known'],
    ['empty.tif', '', 'is empty'],
  ])('%s', async (name, content, message) => {
    await expect(load({ [name]: content })).rejects.toThrow(new RegExp(`^${name}.*${message}`));
  });

  test('an absurd scale is refused', async () => {
    await expect(load({ 'a.tif': tiff, 'a.tif.aux.xml': '<Scale>1e38</Scale>' })).rejects.toThrow('impossible heights');
  });

  test('a file with the wrong name is read by its content, with a warning', async () => {
    expect(await load({ 'a.png': tiff })).toMatchObject({ grid, warnings: [expect.stringContaining('it is a TIFF')] });
    expect((await load({ download: asc })).grid).toEqual(grid);
  });
});
