import type { ByteSource } from '../core/host.js';
import { type Affine, placed } from './affine.js';
import { crsOfGeoKeys, heightUnitOfGeoKeys } from './crs.js';
import { heightRuleOf } from './gdal-metadata.js';
import { mirrored, noting, type Raster, type ReadContext, upsideDown } from './raster.js';
import { affineBeside } from './sidecars.js';
import { type Directory, readDirectories } from './tiff-directory.js';
import { openImage, type TiffImage } from './tiff-image.js';
import { GEO_KEY, type GeoKeys, TAG } from './tiff-tags.js';
import { masked, valuesOf } from './tiff-values.js';

const REDUCED = 1;
const MASK = 4;
const PIXEL_IS_POINT = 2;

async function geoKeysOf(directory: Directory): Promise<GeoKeys> {
  const entries = (await directory.numbers(TAG.geoKeys)) ?? [];
  const numbers = await directory.numbers(TAG.geoNumbers);
  const text = await directory.text(TAG.geoText);
  const keys: Record<number, GeoKeys[number]> = {};
  for (let at = 4; at + 4 <= Math.min(entries.length, 1024); at += 4) {
    const [key, place, count, value] = entries.slice(at, at + 4);
    if (place === 0 && key > 0) keys[key] = value;
    if (place === TAG.geoNumbers && numbers) keys[key] = numbers.slice(value, value + Math.min(count, 16));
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

/** A picture as an editor shows it. Its first sample may lie in any corner: 1 is top left, and so on clockwise. */
function upright(raster: Raster, orientation: number): Raster {
  if (orientation >= 5 && orientation <= 8)
    return noting(raster, 'it is marked as lying on its side, but is read as stored');
  const topFirst = orientation === 3 || orientation === 4 ? upsideDown(raster) : raster;
  return orientation === 2 || orientation === 3 ? mirrored(topFirst) : topFirst;
}

/** `replaced` may give other samples for the picture of each directory. */
export async function readTiff(
  source: ByteSource,
  context: ReadContext,
  replaced: (image: TiffImage, index: number) => TiffImage = (image) => image,
): Promise<Raster> {
  const pictures = await Promise.all(
    (await readDirectories(source)).map(async (directory, index) => ({
      directory,
      open: async () => replaced(await openImage(source, directory, context.codecs), index),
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
  const heightRule = heightRuleOf((await main.directory.text(TAG.gdalMetadata)) ?? '', heightUnitOfGeoKeys(keys));
  const credit = await main.directory.text(TAG.copyright);
  const mapped = affine !== undefined || (await affineBeside('TIFF', context)) !== undefined;
  const full = await main.open();

  const open = async (picture: (typeof pictures)[number]): Promise<Raster> => {
    const image = picture === main ? full : await picture.open();
    let raster = await valuesOf(image, picture.directory, { nodata, mapped }, context.options);
    const mask = await pictures.find(({ role, columns }) => role & MASK && columns === picture.columns)?.open();
    if (mask?.rows === image.rows) raster = masked(raster, (region) => mask.read(region, 1, 0), 1);
    raster = {
      ...raster,
      format: affine ? 'GeoTIFF' : 'TIFF',
      heightRule,
      blockRows: image.blockRows,
      credits: credit ? credit.split('\n') : [],
    };
    if (!affine) return mapped ? raster : upright(raster, await main.directory.number(TAG.orientation, 1));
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
