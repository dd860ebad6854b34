import { InputError, messageOf } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { readWhole } from './bytes.js';
import { decodeGreyJpeg, type JpegPixels } from './jpeg-luma.js';
import { rasterOfPicture } from './picture.js';
import { cutOut, type Raster, type ReadContext } from './raster.js';

const LIMITS = { maxResolutionInMP: 68, maxMemoryUsageInMB: 2048 };

/** A decoder of any JPEG to RGB. `storedAsRgb` is for a file that does not say so itself. */
export async function colourJpegDecoder(): Promise<(bytes: Uint8Array, storedAsRgb?: boolean) => JpegPixels> {
  const { default: jpeg } = await import('jpeg-js');
  return (bytes, storedAsRgb) => {
    try {
      const colourRule = storedAsRgb ? { colorTransform: false } : {};
      const { width, height, data } = jpeg.decode(bytes, {
        ...LIMITS,
        ...colourRule,
        useTArray: true,
        formatAsRGBA: false,
        tolerantDecoding: false,
      });
      return { columns: width, rows: height, samples: data };
    } catch (error) {
      throw new InputError(`the JPEG is truncated, damaged or of an unsupported kind (${messageOf(error)})`);
    }
  };
}

export async function readJpeg(source: ByteSource, { options }: ReadContext): Promise<Raster> {
  const bytes = await readWhole(source);
  const grey = decodeGreyJpeg(bytes);
  const { columns, rows, samples } = grey ?? (await colourJpegDecoder())(bytes);
  const channels = grey ? 1 : 3;
  return rasterOfPicture(
    'JPEG',
    { columns, rows, channels, white: 255, read: async (region) => cutOut(samples, columns, region, channels) },
    options,
  );
}
