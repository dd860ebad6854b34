import { InputError, messageOf } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { readWhole } from './bytes.js';
import type { JpegPixels } from './jpeg-pixels.js';
import { decodeJpeg } from './jpeg-segments.js';
import { rasterOfPicture } from './picture.js';
import { cutOut, type Raster, type ReadContext } from './raster.js';

const LIMITS = { maxResolutionInMP: 68, maxMemoryUsageInMB: 2048 };

/** CMYK and odd subsampling are too rare to need a fast path. */
async function decodeRareJpeg(bytes: Uint8Array): Promise<JpegPixels> {
  const { default: jpeg } = await import('jpeg-js');
  try {
    const { width, height, data } = jpeg.decode(bytes, {
      ...LIMITS,
      useTArray: true,
      formatAsRGBA: false,
      tolerantDecoding: false,
    });
    return { columns: width, rows: height, channels: 3, samples: data };
  } catch (error) {
    throw new InputError(`the JPEG is truncated, damaged or of an unsupported kind (${messageOf(error)})`);
  }
}

export async function decodeAnyJpeg(bytes: Uint8Array): Promise<JpegPixels> {
  return decodeJpeg(bytes) ?? decodeRareJpeg(bytes);
}

export async function readJpeg(source: ByteSource, { options }: ReadContext): Promise<Raster> {
  const { columns, rows, channels, samples } = await decodeAnyJpeg(await readWhole(source));
  return rasterOfPicture(
    'JPEG',
    { columns, rows, channels, white: 255, read: async (region) => cutOut(samples, columns, region, channels) },
    options,
  );
}
