import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import sharp, { type Sharp } from 'sharp';
import { damagedFile, type InputError, messageOf } from '../core/errors.js';
import type { ByteSource, RgbImage } from '../core/host.js';
import { MAX_PIXELS } from '../culture/pictures/header.js';
import { readWhole } from '../formats/bytes.js';
import { locateFile } from './files.js';

/** Larger pictures of 16 bits are held in 8, so that the largest fits in a gigabyte. */
const MOST_DEEP_PIXELS = 60_000_000;
const MOST_BYTES_HELD = 16_000_000;

// The cache would keep files open, and give the old pixels of a file that has changed.
sharp.cache(false);

/** Levels are taken as they are stored, as the portable decoders do. */
export function openWithSharp(input: string | Uint8Array, failOn: 'warning' | 'error'): Sharp {
  return sharp(input, { failOn, ignoreIcc: true, limitInputPixels: MAX_PIXELS }).autoOrient().removeAlpha();
}

export function pictureFault(error: unknown): InputError {
  return damagedFile(`the picture is truncated or damaged (${messageOf(error).split('\n')[0]})`);
}

let collectGarbage: (() => void) | undefined;

/** Left to itself, V8 frees a scan's pixels only after the next one or two are decoded. */
async function freeEarlierPictures(): Promise<void> {
  if (!collectGarbage) setFlagsFromString('--expose-gc');
  else collectGarbage();
  collectGarbage ??= runInNewContext('gc');
  await nextTurn();
}

export async function decodeWithSharp(source: ByteSource, folder: string): Promise<RgbImage> {
  const input = source.length > MOST_BYTES_HELD ? locateFile(folder, source.name) : await readWhole(source);
  try {
    const { depth, width, height, format } = await openWithSharp(input, 'error').metadata();
    if (width * height > MOST_DEEP_PIXELS / 2) await freeEarlierPictures();
    const deep = depth === 'ushort' && width * height <= MOST_DEEP_PIXELS;
    // libjpeg only warns of broken pixels, whereas libtiff warns of harmless tags.
    const { data, info } = await openWithSharp(input, format === 'jpeg' ? 'warning' : 'error')
      .toColourspace(deep ? 'rgb16' : 'srgb')
      .raw({ depth: deep ? 'ushort' : 'uchar' })
      .toBuffer({ resolveWithObject: true });
    const samples = deep ? new Uint16Array(data.buffer, data.byteOffset, data.length / 2) : data;
    return { columns: info.width, rows: info.height, samples };
  } catch (error) {
    throw pictureFault(error);
  }
}
