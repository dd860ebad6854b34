// What a TIFF's samples mean: heights, levels of grey, colours or places in a palette.
import { InputError } from '../core/errors.js';
import { powerOfTwo } from '../core/maths.js';
import { CHANNELS } from './choices.js';
import { rasterOfPicture } from './picture.js';
import type { Raster, ReadOptions, Region } from './raster.js';
import type { Directory } from './tiff-directory.js';
import type { TiffImage } from './tiff-image.js';
import { PHOTOMETRIC, TAG } from './tiff-tags.js';
import { markVoids, rescale } from './values.js';

/** What the file says of all its pictures. */
export interface TiffTraits {
  readonly nodata?: number;
  /** Whether it has coordinates, so that whole numbers are heights and not levels. */
  readonly mapped: boolean;
}

const OTHER_COLOURS: Readonly<Record<number, string>> = { 5: 'CMYK', 8: 'Lab', 9: 'Lab', 10: 'Lab' };

/** Makes voids where the last of the `bands` that `opacity` gives is zero. */
export function masked(raster: Raster, opacity: (region: Region) => Promise<Float32Array>, bands: number): Raster {
  return {
    ...raster,
    async read(region: Region): Promise<Float32Array> {
      const values = await raster.read(region);
      const mask = await opacity(region);
      for (let i = 0; i < values.length; i++) if (mask[(i + 1) * bands - 1] === 0) values[i] = Number.NaN;
      return values;
    },
  };
}

async function paletteOf(image: TiffImage, directory: Directory, options: ReadOptions): Promise<Raster> {
  const colours = (await directory.numbers(TAG.colourMap)) ?? [];
  const read = async (region: Region): Promise<Uint8Array> => {
    const indices = await image.read(region, 1, 0);
    const samples = new Uint8Array(indices.length * 3);
    for (let i = 0; i < samples.length; i++)
      samples[i] = colours[(i % 3) * (colours.length / 3) + indices[(i / 3) | 0]] >> 8;
    return samples;
  };
  return rasterOfPicture('TIFF', { ...image, channels: 3, white: 255, read }, options);
}

function inverted(raster: Raster, white: number): Raster {
  return { ...raster, read: async (region) => rescale(await raster.read(region), -1, white) };
}

function bandAskedFor({ bands }: TiffImage, alpha: boolean, { channel }: ReadOptions): number {
  if (channel !== 'alpha') return channel && bands >= 3 ? CHANNELS.indexOf(channel) : 0;
  if (!alpha) throw new InputError('the picture has no alpha channel');
  return bands < 4 ? bands - 1 : 3;
}

async function readBand(image: TiffImage, region: Region, band: number, absent: number): Promise<Float32Array> {
  const values = await image.read(region, band + 1, absent);
  if (band === 0) return values;
  return new Float32Array(region.columns * region.rows).map((_, i) => values[i * (band + 1) + band]);
}

export async function valuesOf(
  image: TiffImage,
  directory: Directory,
  { nodata, mapped }: TiffTraits,
  options: ReadOptions,
): Promise<Raster> {
  const { columns, rows, bands, sampleType } = image;
  const photometric = await directory.number(TAG.photometric, PHOTOMETRIC.grey);
  if (photometric in OTHER_COLOURS)
    throw new InputError(`its colours are ${OTHER_COLOURS[photometric]}; save it as grey or RGB`);
  if (photometric === PHOTOMETRIC.palette && !mapped) return paletteOf(image, directory, options);
  const alpha = (await directory.number(TAG.extraSamples, 0)) > 0;
  const colour =
    bands >= 3 && (photometric === PHOTOMETRIC.rgb || photometric === PHOTOMETRIC.ycbcr || sampleType === 'uint8');
  if (/^uint(8|16|32)$/.test(sampleType) && (colour || !mapped)) {
    const channels = Math.min(bands, (colour ? 3 : 1) + (alpha ? 1 : 0));
    const white = powerOfTwo(image.bits) - 1;
    const read = async (region: Region): Promise<Float32Array> =>
      markVoids(await image.read(region, channels, 0), colour ? undefined : nodata);
    const picture = await rasterOfPicture('TIFF', { columns, rows, channels, white, read }, options);
    return photometric === PHOTOMETRIC.whiteIsZero ? inverted(picture, white) : picture;
  }
  const band = bandAskedFor(image, alpha, options);
  const unclear = bands > (alpha ? 2 : 1) && !colour && !options.channel;
  const raster: Raster = {
    format: 'TIFF',
    columns,
    rows,
    sampleType,
    notes: unclear ? [`it has ${bands} bands; the first is read`] : [],
    read: async (region) => markVoids(await readBand(image, region, band, nodata ?? 0), nodata),
  };
  return alpha && bands === 2 && band === 0 ? masked(raster, (region) => image.read(region, 2, 0), 2) : raster;
}
