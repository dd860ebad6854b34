import type { ByteSource } from '../core/host.js';
import { type Affine, placed } from './affine.js';
import { crsOfGeoKeys, unitOfCode } from './crs.js';
import { heightRuleOf } from './gdal-metadata.js';
import { rasterOfPicture } from './picture.js';
import type { Raster, ReadContext, Region } from './raster.js';
import { type Directory, readDirectories } from './tiff-directory.js';
import { openImage, type TiffImage } from './tiff-image.js';
import { GEO_KEY, type GeoKeys, TAG } from './tiff-tags.js';
import { markVoids } from './values.js';

const REDUCED = 1;
const MASK = 4;
const PIXEL_IS_POINT = 2;
const PALETTE = 3;
// NAVD88 and NGVD29 heights in feet, which GeoTIFF 1.1 may give with no key for the unit.
const VERTICAL_UNITS: Readonly<Record<number, number>> = { 5702: 9003, 6360: 9003, 8228: 9002 };

async function geoKeysOf(directory: Directory): Promise<GeoKeys> {
  const entries = (await directory.numbers(TAG.geoKeys)) ?? [];
  const numbers = await directory.numbers(TAG.geoNumbers);
  const text = await directory.text(TAG.geoText);
  const keys: Record<number, GeoKeys[number]> = {};
  for (let at = 4; at + 4 <= Math.min(entries.length, 1024); at += 4) {
    const [key, place, count, value] = entries.slice(at, at + 4);
    if (place === 0 && key > 0) keys[key] = value;
    if (place === TAG.geoNumbers && numbers) keys[key] = [...numbers.subarray(value, value + Math.min(count, 16))];
    if (place === TAG.geoText && text) keys[key] = text.slice(value, value + count).replace(/\|$/, '');
  }
  return keys;
}

async function affineOf(directory: Directory, keys: GeoKeys): Promise<Affine | undefined> {
  const matrix = await directory.numbers(TAG.transformation);
  const scale = await directory.numbers(TAG.pixelScale);
  const [column = 0, row = 0, , x = 0, y = 0] = (await directory.numbers(TAG.tiePoints)) ?? [];
  let affine: Affine;
  if (scale?.[0] && scale[1]) affine = [x - column * scale[0], scale[0], 0, y + row * scale[1], 0, -scale[1]];
  else if (matrix?.length === 16) affine = [matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]];
  else return undefined;
  const [a, b, c, d, e, f] = affine;
  return keys[GEO_KEY.rasterType] === PIXEL_IS_POINT ? [a - (b + c) / 2, b, c, d - (e + f) / 2, e, f] : affine;
}

function masked(raster: Raster, opacity: (region: Region) => Promise<Float32Array>, bands: number): Raster {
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

async function paletteOf(image: TiffImage, directory: Directory, { options }: ReadContext): Promise<Raster> {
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

async function valuesOf(
  image: TiffImage,
  directory: Directory,
  nodata: number | undefined,
  mapped: boolean,
  context: ReadContext,
): Promise<Raster> {
  const { columns, rows, bands, sampleType } = image;
  const photometric = await directory.number(TAG.photometric, 1);
  const alpha = (await directory.number(TAG.extraSamples, 0)) > 0;
  const levels = sampleType === 'uint8' || sampleType === 'uint16';
  const colour = bands >= 3 && (photometric === 2 || photometric === 6 || sampleType === 'uint8');
  if (photometric === PALETTE && !mapped) return paletteOf(image, directory, context);
  if (levels && (colour || !mapped)) {
    const channels = Math.min(bands, (colour ? 3 : 1) + (alpha ? 1 : 0));
    const read = async (region: Region): Promise<Float32Array> =>
      markVoids(await image.read(region, channels, 0), colour ? undefined : nodata);
    return rasterOfPicture('TIFF', { columns, rows, channels, white: (1 << image.bits) - 1, read }, context.options);
  }
  const notes = bands > (alpha ? 2 : 1) && !colour ? [`it has ${bands} bands; the first is read`] : [];
  const raster: Raster = {
    format: 'TIFF',
    columns,
    rows,
    sampleType,
    notes,
    read: async (region) => markVoids(await image.read(region, 1, nodata ?? 0), nodata),
  };
  return alpha && bands === 2 ? masked(raster, (region) => image.read(region, 2, 0), 2) : raster;
}

export async function readTiff(source: ByteSource, context: ReadContext): Promise<Raster> {
  const pictures = await Promise.all(
    (await readDirectories(source)).map(async (directory) => ({
      directory,
      role: await directory.number(TAG.subfileType, 0),
      columns: await directory.number(TAG.columns, 0),
    })),
  );
  const main = pictures.find(({ role }) => (role & (REDUCED | MASK)) === 0) ?? pictures[0];
  const keys = await geoKeysOf(main.directory);
  const affine = await affineOf(main.directory, keys);
  const crs = affine && (await crsOfGeoKeys(keys));
  const nodataText = (await main.directory.text(TAG.gdalNodata))?.trim();
  const nodata = nodataText ? Number(nodataText.replace(',', '.').replace(/inf$/i, 'Infinity')) : undefined;
  const verticalUnit = unitOfCode(keys[GEO_KEY.verticalUnit] ?? VERTICAL_UNITS[Number(keys[GEO_KEY.verticalCrs])]);
  const heightRule = heightRuleOf((await main.directory.text(TAG.gdalMetadata)) ?? '', verticalUnit);
  const credit = await main.directory.text(TAG.copyright);
  const mapped = affine !== undefined || (await context.sidecar('.tfw', '.tifw', '.wld')) !== undefined;
  const full = await openImage(source, main.directory, context.codecs);

  const open = async ({ directory }: (typeof pictures)[number]): Promise<Raster> => {
    const image = directory === main.directory ? full : await openImage(source, directory, context.codecs);
    let raster = await valuesOf(image, directory, nodata, mapped, context);
    const maskPicture = pictures.find(({ role, columns }) => role & MASK && columns === image.columns);
    const mask = maskPicture && (await openImage(source, maskPicture.directory, context.codecs));
    if (mask?.rows === image.rows) raster = masked(raster, (region) => mask.read(region, 1, 0), 1);
    raster = {
      ...raster,
      format: affine ? 'GeoTIFF' : 'TIFF',
      heightRule,
      blockRows: image.blockRows,
      credits: credit ? credit.split('\n') : [],
    };
    if (!affine) return raster;
    const [a, b, c, d, e, f] = affine;
    const [wider, taller] = [full.columns / image.columns, full.rows / image.rows];
    return placed(raster, [a, b * wider, c * taller, d, e * wider, f * taller], crs);
  };
  const reduced = pictures.filter((picture) => picture !== main && (picture.role & (REDUCED | MASK)) === REDUCED);
  return {
    ...(await open(main)),
    overviews: reduced.sort((a, b) => b.columns - a.columns).map((picture) => () => open(picture)),
  };
}
