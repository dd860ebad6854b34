import { InputError } from '../core/errors.js';
import type { Codecs } from '../core/host.js';
import { clamp } from '../core/maths.js';
import { type Warn, type Warning, warningInto } from '../core/warnings.js';
import { encodeAsciiGrid } from './asc-writer.js';
import { bytesOf, utf8 } from './bytes.js';
import { LOCAL } from './crs.js';
import { geoKeysOf, wktOf } from './crs-writer.js';
import { encodeExr } from './exr-writer.js';
import { element } from './gdal-metadata.js';
import type { Ground } from './load-ground.js';
import { besidePath, extensionOf } from './paths.js';
import { encodePng, worldFileText } from './png-writer.js';
import type { GeoTransform } from './raster.js';
import { encodeTiffParts } from './tiff-writer.js';
import { totalsOf } from './values.js';

export type WritableGround = Pick<Ground, 'grid' | 'frame' | 'credits'> &
  Partial<Pick<Ground, 'levelRange' | 'assumedHeights'>>;

export interface WriteOptions {
  /** The heights of 0 and 65535 in a 16-bit file; by default those of the source picture, or the lowest and highest. */
  readonly range?: readonly [number, number];
  /** Three equal EXR channels in place of one. */
  readonly rgb?: boolean;
}

export interface Written {
  /** The file itself, then its companions. */
  readonly files: { readonly path: string; readonly parts: readonly Uint8Array[] }[];
  readonly range?: readonly [number, number];
  readonly warnings: Warning[];
}

/** How one format is written. Each has NAME.aux.xml beside it too, but for TIFF, which holds all that itself. */
interface Writer {
  /** Whether it holds 16-bit levels, which `encode` is then given as its `samples`. */
  readonly hasLevels?: boolean;
  /** The ending of a further file beside it, and that file's text if there is anything to say. */
  readonly companion?: readonly [string, (ground: WritableGround) => string | undefined];
  encode(ground: WritableGround, samples: Samples, codecs: Codecs, options: WriteOptions): Uint8Array[];
}

type Samples = Uint16Array | Float32Array;

/** Each file names its writer, in a tag or in its .aux.xml. */
export const SOFTWARE: string = 'Verdure';
const SOFTWARE_ITEM = `<MDI key="SOFTWARE">${SOFTWARE}</MDI>`;

const WHITE = 65535;
const STRIP_SAMPLES = 1 << 16;

function placeElements({ west, north, stepX, stepY, crs = LOCAL }: GeoTransform): string[] {
  const affine = [west - stepX / 2, stepX, 0, north + stepY / 2, 0, -stepY];
  return [element('SRS', crs.epsg ? `EPSG:${crs.epsg}` : wktOf(crs)), element('GeoTransform', affine.join(', '))];
}

/** NAME.aux.xml, from which GDAL and this reader learn what the format itself cannot say. */
function auxiliaryText({ frame, credits, assumedHeights }: WritableGround, range?: readonly [number, number]): string {
  const place = frame ? placeElements(frame) : [];
  const scale = range ? [element('Offset', range[0]), element('Scale', (range[1] - range[0]) / WHITE)] : [];
  const band = [
    ...(credits.length > 0 ? [element('Description', `Credit: ${credits.join('\n')}`)] : []),
    ...(assumedHeights ? [] : [element('UnitType', 'm'), ...scale]),
  ];
  const lines = [
    ...place,
    `<Metadata>${SOFTWARE_ITEM}</Metadata>`,
    '<PAMRasterBand band="1">',
    ...band.map((line) => `  ${line}`),
    '</PAMRasterBand>',
  ];
  return `<PAMDataset>\n${lines.map((line) => `  ${line}\n`).join('')}</PAMDataset>\n`;
}

/** ENVI's header, by which GDAL opens a headerless file. */
function enviText({ grid: { columns, rows }, frame }: WritableGround, dataType: number): string {
  const layout = `samples = ${columns}\nlines = ${rows}\nbands = 1\nheader offset = 0\nfile type = ENVI Standard\n`;
  const text = `ENVI\n${layout}data type = ${dataType}\ninterleave = bsq\nbyte order = 0\n`;
  if (!frame) return text;
  const map = `{Arbitrary, 1.5, 1.5, ${frame.west}, ${frame.north}, ${frame.stepX}, ${frame.stepY}}`;
  return `${text}map info = ${map}\ncoordinate system string = {${wktOf(frame.crs ?? LOCAL)}}\n`;
}

function levelsOf(ground: WritableGround, options: WriteOptions, warn: Warn): [Uint16Array, [number, number]] {
  const [{ data }, { levelRange }] = [ground.grid, ground];
  const { min, max } = totalsOf(data);
  const [low, top] = options.range ?? levelRange ?? [min, max];
  const high = top === low ? low + 1 : top;
  const levels = new Uint16Array(data.length);
  let clipped = 0;
  for (let i = 0; i < data.length; i++) {
    const level = Math.round(((data[i] - low) * WHITE) / (high - low));
    if (level < 0 || level > WHITE) clipped++;
    levels[i] = clamp(level, 0, WHITE);
  }
  if (clipped > 0) warn(`${clipped} samples lie outside ${low} to ${high} m and were clipped`, 'heights-clipped');
  return [levels, [low, high]];
}

function encodeGeoTiff({ grid, frame, credits, assumedHeights }: WritableGround, codecs: Codecs): Uint8Array[] {
  const { columns, rows } = grid;
  const layout = {
    columns,
    rows,
    rowsPerStrip: Math.ceil(STRIP_SAMPLES / columns),
    compression: 'deflate',
    west: frame?.west ?? 0,
    north: frame?.north ?? 0,
    cellSize: [frame?.stepX ?? 1, frame?.stepY ?? 1],
    unplaced: !frame,
    nodata: grid.data.includes(Number.NaN) ? Number.NaN : undefined,
    geoKeys: geoKeysOf(frame?.crs),
    credit: credits.join('\n'),
    software: SOFTWARE,
    inMetres: !assumedHeights,
  } as const;
  return encodeTiffParts(grid, layout, codecs);
}

const TIFF: Writer = { encode: (ground, _, codecs) => encodeGeoTiff(ground, codecs) };
const PNG: Writer = {
  hasLevels: true,
  companion: ['.pgw', ({ frame }) => frame && worldFileText({ ...frame, cellSize: [frame.stepX, frame.stepY] })],
  encode: ({ grid }, levels, codecs) => [encodePng(levels as Uint16Array, { ...grid, channels: 1, depth: 16 }, codecs)],
};
const RAW_32: Writer = { companion: ['+.hdr', (ground) => enviText(ground, 4)], encode: (_, all) => [bytesOf(all)] };
const RAW_16: Writer = { ...RAW_32, hasLevels: true, companion: ['+.hdr', (ground) => enviText(ground, 12)] };
const EXR: Writer = { encode: ({ grid }, _, codecs, { rgb }) => [encodeExr(grid, rgb ? 'RGB' : 'Y', codecs)] };
const ASCII: Writer = {
  companion: ['.prj', ({ frame }) => (frame?.crs && frame.crs !== LOCAL ? wktOf(frame.crs) : undefined)],
  encode: ({ grid, frame }) => encodeAsciiGrid(grid, frame as GeoTransform),
};

const WRITERS: Readonly<Record<string, Writer>> = {
  '.tif': TIFF,
  '.tiff': TIFF,
  '.png': PNG,
  '.r16': RAW_16,
  '.raw': RAW_16,
  '.bin': RAW_16,
  '.r32': RAW_32,
  '.exr': EXR,
  '.asc': ASCII,
};

/** Refuses a name whose extension is not written, and says whether its format holds 16-bit levels. */
export function holdsLevels(path: string): boolean {
  const writer = WRITERS[extensionOf(path)];
  if (!writer) throw new InputError(`${path}: the name must end in one of ${Object.keys(WRITERS).join(', ')}`);
  return writer.hasLevels === true;
}

/** The companions that readers would take for this file's, whether or not it is written with them. */
export function companionsOf(path: string): string[] {
  const own = WRITERS[extensionOf(path)]?.companion;
  return ['+.aux.xml', ...(own ? [own[0]] : [])].map((ending) => besidePath(path, ending));
}

/** Ground in the format that `path` names, with the companion files that keep its place, scale and credit. */
export function encodeGround(given: WritableGround, path: string, options: WriteOptions, codecs: Codecs): Written {
  const warnings: Warning[] = [];
  const warn: Warn = (message, code) => warningInto(warnings)(`${path}: ${message}`, code);
  const [samples, range] = holdsLevels(path) ? levelsOf(given, options, warn) : [given.grid.data];
  const writer = WRITERS[extensionOf(path)];
  let ground = given;
  if (writer === ASCII && !given.frame) {
    warn(
      'the format needs a cell size and the source gives none, so it is 1 m; set --size or --cell-size',
      'file-assumed',
    );
    ground = { ...given, frame: { west: 0, north: given.grid.rows - 1, stepX: 1, stepY: 1 } };
  }
  const texts = [writer !== TIFF && auxiliaryText(ground, range), writer.companion?.[1](ground)];
  const companions = companionsOf(path).flatMap((own, i) => (texts[i] ? { path: own, parts: [utf8(texts[i])] } : []));
  return { files: [{ path, parts: writer.encode(ground, samples, codecs, options) }, ...companions], range, warnings };
}
