import { InputError } from '../core/errors.js';
import { decodeText } from '../core/text.js';
import { type Affine, placed } from './affine.js';
import { parseCrs, WEB_MERCATOR, WGS84 } from './crs.js';
import { heightRuleOf, itemOf } from './gdal-metadata.js';
import { boundsOf } from './geodesy.js';
import type { Frame, Raster, ReadContext } from './raster.js';
import { markVoids } from './values.js';
import { frameOfWebTile } from './web-tiles.js';

const WORLD_FILES: Readonly<Record<string, string[]>> = {
  PNG: ['.pgw', '.pngw'],
  JPEG: ['.jgw', '.jpgw'],
  TIFF: ['.tfw', '.tifw'],
};
// No survey in metres has cells this small and also lies within the range of longitude and latitude.
const GREATEST_DEGREE_STEP = 0.09;

export async function sidecarText({ sidecar }: ReadContext, ...endings: string[]): Promise<string | undefined> {
  const bytes = await sidecar(...endings);
  return bytes && decodeText(bytes);
}

function sixNumbers(words: string[], holder: string): Affine {
  const numbers = words.map(Number);
  if (numbers.length < 6 || numbers.slice(0, 6).some(Number.isNaN))
    throw new InputError(`${holder} beside it does not hold six numbers`);
  return numbers as unknown as Affine;
}

async function affineBeside(format: string, auxiliary: string, context: ReadContext): Promise<Affine | undefined> {
  const stated = itemOf(auxiliary, 'GeoTransform');
  if (stated) return sixNumbers(stated.split(','), 'the GeoTransform in the .aux.xml file');
  const text = await sidecarText(context, ...(WORLD_FILES[format] ?? []), '.wld');
  if (text === undefined) return undefined;
  const [b, e, c, f, x, y] = sixNumbers(text.trim().replaceAll(',', '.').split(/\s+/), 'the world file');
  return [x - (b + c) / 2, b, c, y - (e + f) / 2, e, f];
}

function webTileFrame(name: string, { columns, rows, encoding }: Raster): Frame | undefined {
  const match = /(?:^|\D)(\d{1,2})[_/\\-](\d+)[_/\\-](\d+)(?:@2x)?\.\w+$/.exec(name);
  if (!match || !encoding || columns !== rows) return undefined;
  const [zoom, x, y] = match.slice(1).map(Number);
  return zoom <= 24 && Math.max(x, y) < 1 << zoom
    ? { ...frameOfWebTile(zoom, x, y, columns), crs: WEB_MERCATOR }
    : undefined;
}

/** Whether coordinates could be longitude and latitude. */
function fitsDegrees(frame: Frame, columns: number, rows: number): boolean {
  const [west, south, east, north] = boundsOf(frame, columns, rows);
  return west >= -360 && east <= 361 && south >= -90.01 && north <= 90.01;
}

/** Adds what the files beside a raster, its name and the options say about its place and scale. */
export async function withSidecars(opened: Raster, name: string, context: ReadContext): Promise<Raster> {
  const auxiliary = (await sidecarText(context, '+.aux.xml')) ?? '';
  const nodata = Number(itemOf(auxiliary, 'NoDataValue') || Number.NaN);
  const credit = itemOf(auxiliary, 'Description');
  const described: Raster = {
    ...opened,
    heightRule: opened.heightRule ?? heightRuleOf(auxiliary),
    credits: credit?.startsWith('Credit: ') ? credit.slice(8).split('\n') : opened.credits,
    read: async (region) => markVoids(await opened.read(region), nodata),
  };
  const affine = opened.frame ? undefined : await affineBeside(opened.format, auxiliary, context);
  const raster = affine ? placed(described, affine, undefined) : described;
  const frame = raster.frame ?? webTileFrame(name, raster);
  if (!frame) return raster;

  const stated =
    context.options.crs ??
    (frame.crs ? undefined : itemOf(auxiliary, 'SRS') || (await sidecarText(context, '.prj'))?.trim());
  const crs = stated ? await parseCrs(stated) : frame.crs;
  const fits = fitsDegrees(frame, raster.columns, raster.rows);
  if (crs?.kind === 'geographic' && !fits) {
    const note = 'it claims to be in degrees, but its coordinates cannot be; they are taken as metres';
    return { ...raster, frame: { ...frame, crs: undefined }, notes: [...(raster.notes ?? []), note] };
  }
  if (crs || !fits || Math.max(frame.stepX, frame.stepY) > GREATEST_DEGREE_STEP)
    return { ...raster, frame: { ...frame, crs } };
  const note =
    'it names no coordinate system; its coordinates are taken as degrees (set crs to "local" if they are metres)';
  return { ...raster, frame: { ...frame, crs: WGS84 }, notes: [...(raster.notes ?? []), note] };
}
