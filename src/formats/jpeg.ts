import jpeg from 'jpeg-js';
import { InputError, messageOf } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { readWhole } from './bytes.js';
import { rasterOfPicture } from './picture.js';
import { cutOut, type Raster, type ReadContext } from './raster.js';

const LIMITS = { maxResolutionInMP: 68, maxMemoryUsageInMB: 2048 };

/** `channels` is 1 for grey or 3 for RGB. */
export function decodeJpeg(
  bytes: Uint8Array,
  channels: number,
  storedAsRgb: boolean = false,
): { columns: number; rows: number; samples: Uint8Array } {
  try {
    const colourRule = storedAsRgb ? { colorTransform: false } : {};
    const { width, height, data } = jpeg.decode(bytes, {
      ...LIMITS,
      ...colourRule,
      useTArray: true,
      formatAsRGBA: false,
      tolerantDecoding: false,
    });
    return { columns: width, rows: height, samples: channels === 3 ? data : data.filter((_, at) => at % 3 === 0) };
  } catch (error) {
    throw new InputError(`the JPEG is truncated, damaged or of an unsupported kind (${messageOf(error)})`);
  }
}

export async function readJpeg(source: ByteSource, { options }: ReadContext): Promise<Raster> {
  const { columns, rows, samples } = decodeJpeg(await readWhole(source), 3);
  return rasterOfPicture(
    'JPEG',
    { columns, rows, channels: 3, white: 255, read: async (region) => cutOut(samples, columns, region, 3) },
    options,
  );
}
