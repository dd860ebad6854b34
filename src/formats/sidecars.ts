import { InputError } from '../core/errors.js';
import { blaming } from '../core/files.js';
import { decodeText, SAVE_AS_TEXT } from '../core/text.js';
import { type Affine, placed } from './affine.js';
import { type Crs, heightUnitOf, parseCrs, WEB_MERCATOR, WGS84 } from './crs.js';
import { heightRuleOf, itemOf } from './gdal-metadata.js';
import { boxOfRaster, frameOfWebTile } from './geodesy.js';
import { type GeoTransform, noting, type Raster, type ReadContext } from './raster.js';
import { markVoids } from './values.js';

const WORLD_FILES: Readonly<Record<string, string[]>> = {
  PNG: ['.pgw', '.pngw'],
  JPEG: ['.jgw', '.jpgw'],
  TIFF: ['.tfw', '.tifw'],
};
// No survey in metres has cells this small and also lies within the range of longitude and latitude.
const GREATEST_DEGREE_STEP = 0.09;

export async function sidecarText({ sidecar }: ReadContext, ...endings: string[]): Promise<string | undefined> {
  const bytes = await sidecar(...endings);
  const text = bytes && decodeText(bytes);
  // To pass it over would lose the place or scale in silence.
  if (text && /^.?\0[^\0]\0[^\0]\0/s.test(text))
    throw new InputError(`the ${endings[0].replace('+', '')} file beside it cannot be read; ${SAVE_AS_TEXT}`);
  return text;
}

function sixNumbers(words: string[], holder: string): Affine {
  const numbers = words.map(Number);
  if (numbers.length < 6 || numbers.slice(0, 6).some(Number.isNaN))
    throw new InputError(`${holder} beside it does not hold six numbers`);
  return numbers as unknown as Affine;
}

export async function affineBeside(format: string, context: ReadContext): Promise<Affine | undefined> {
  const stated = itemOf((await sidecarText(context, '+.aux.xml')) ?? '', 'GeoTransform');
  if (stated) return sixNumbers(stated.split(','), 'the GeoTransform in the .aux.xml file');
  const text = await sidecarText(context, ...(WORLD_FILES[format] ?? []), '.wld');
  if (text === undefined) return undefined;
  const [b, e, c, f, x, y] = sixNumbers(text.trim().replaceAll(',', '.').split(/\s+/), 'the world file');
  return [x - (b + c) / 2, b, c, y - (e + f) / 2, e, f];
}

function webTileFrame(name: string, { columns, rows, encoding }: Raster): GeoTransform | undefined {
  const match = /(?:^|\D)(\d{1,2})[_/\\-](\d+)[_/\\-](\d+)(?:@2x)?\.\w+$/.exec(name);
  if (!match || !encoding || columns !== rows) return undefined;
  const [zoom, x, y] = match.slice(1).map(Number);
  return zoom <= 24 && Math.max(x, y) < 1 << zoom
    ? { ...frameOfWebTile(zoom, x, y, columns), crs: WEB_MERCATOR }
    : undefined;
}

/** Whether coordinates could be longitude and latitude. */
function fitsDegrees(frame: GeoTransform, columns: number, rows: number): boolean {
  const [west, south, east, north] = boxOfRaster(frame, columns, rows);
  return west >= -360 && east <= 361 && south >= -90.01 && north <= 90.01;
}

/** Gives a frame its coordinate system: the one stated, unless that cannot be, or else degrees where they are likely. */
function withSystem(raster: Raster, frame: GeoTransform, crs: Crs | undefined): Raster {
  const fits = fitsDegrees(frame, raster.columns, raster.rows);
  const assuming = (crs: Crs | undefined, note: string): Raster =>
    noting({ ...raster, frame: { ...frame, crs } }, note);
  if (crs?.kind === 'geographic' && !fits)
    return assuming(undefined, 'it claims to be in degrees, but its coordinates cannot be; they are taken as metres');
  if (crs || !fits || Math.max(frame.stepX, frame.stepY) > GREATEST_DEGREE_STEP)
    return { ...raster, frame: { ...frame, crs } };
  return assuming(
    WGS84,
    'it names no coordinate system; its coordinates are taken as degrees (set crs to "local" if they are metres)',
  );
}

/** The text that states a coordinate system, and what a complaint about it should name. */
async function statedSystem(
  frame: GeoTransform,
  auxiliary: string,
  context: ReadContext,
): Promise<[text: string | undefined, holder: string]> {
  if (context.options.crs || frame.crs) return [context.options.crs, 'crs'];
  const text = itemOf(auxiliary, 'SRS');
  if (text) return [text, 'the .aux.xml file beside it'];
  return [(await sidecarText(context, '.prj'))?.trim(), 'the .prj file beside it'];
}

/** Adds what the files beside a raster, its name and the options say about its place and scale. */
export async function withSidecars(opened: Raster, name: string, context: ReadContext): Promise<Raster> {
  const auxiliary = (await sidecarText(context, '+.aux.xml')) ?? '';
  // Where colours encode height, a band's nodata is a level of that band, and no height.
  const nodata = Number((!opened.encoding && itemOf(auxiliary, 'NoDataValue')) || Number.NaN);
  const credit = itemOf(auxiliary, 'Description');
  const described: Raster = {
    ...opened,
    heightRule: opened.heightRule ?? heightRuleOf(auxiliary),
    credits: credit?.startsWith('Credit: ') ? credit.slice(8).split(/\r?\n/) : opened.credits,
    read: async (region) => markVoids(await opened.read(region), nodata),
  };
  const affine = opened.frame ? undefined : await affineBeside(opened.format, context);
  const raster = affine ? placed(described, affine, undefined) : described;
  const frame = raster.frame ?? webTileFrame(name, raster);
  if (!frame) return raster;

  const [stated, holder] = await statedSystem(frame, auxiliary, context);
  if (!stated) return withSystem(noting(raster, stated === '' ? `${holder} is empty` : undefined), frame, frame.crs);
  const unit = raster.white || raster.encoding ? undefined : heightUnitOf(stated);
  const heightRule = opened.heightRule ?? heightRuleOf(auxiliary, unit);
  return withSystem({ ...raster, heightRule }, frame, await blaming(holder, () => parseCrs(stated)));
}
