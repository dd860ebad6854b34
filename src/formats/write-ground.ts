import { InputError } from '../core/errors.js';
import type { Grid } from '../core/grid.js';
import type { Codecs } from '../core/host.js';
import { clamp } from '../core/maths.js';
import type { Warning } from '../core/warnings.js';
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

/** What a format makes of ground: its content, and companions by their endings. */
interface Encoded {
  readonly parts: readonly Uint8Array[];
  readonly beside?: Readonly<Record<string, string | undefined>>;
  readonly range?: readonly [number, number];
  readonly warning?: Warning;
}

type Writer = (ground: WritableGround, options: WriteOptions, codecs: Codecs) => Encoded;

/** Each file names its writer, in a tag or in its .aux.xml. */
export const SOFTWARE: string = 'Verdure';
const SOFTWARE_ITEM = `<MDI key="SOFTWARE">${SOFTWARE}</MDI>`;

const WHITE = 65535;
const STRIP_SAMPLES = 1 << 16;

/** NAME.aux.xml, from which GDAL and this reader learn what the format itself cannot say. */
function auxiliaryText({ frame, credits, assumedHeights }: WritableGround, range?: readonly [number, number]): string {
  const crs = frame && (frame.crs ?? LOCAL);
  const place =
    frame && crs
      ? [
          element('SRS', crs.epsg ? `EPSG:${crs.epsg}` : wktOf(crs)),
          element(
            'GeoTransform',
            [frame.west - frame.stepX / 2, frame.stepX, 0, frame.north + frame.stepY / 2, 0, -frame.stepY].join(', '),
          ),
        ]
      : [];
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
function enviText({ columns, rows }: Grid, frame: GeoTransform | undefined, dataType: number): string {
  const fields = {
    samples: columns,
    lines: rows,
    bands: 1,
    'header offset': 0,
    'file type': 'ENVI Standard',
    'data type': dataType,
    interleave: 'bsq',
    'byte order': 0,
  };
  const place = frame && {
    'map info': `{Arbitrary, 1.5, 1.5, ${frame.west}, ${frame.north}, ${frame.stepX}, ${frame.stepY}}`,
    'coordinate system string': `{${wktOf(frame.crs ?? LOCAL)}}`,
  };
  return `ENVI\n${Object.entries({ ...fields, ...place })
    .map(([key, value]) => `${key} = ${value}\n`)
    .join('')}`;
}

function levelsOf(
  { grid: { data }, levelRange }: WritableGround,
  options: WriteOptions,
): { levels: Uint16Array; range: readonly [number, number]; warning?: Warning } {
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
  return {
    levels,
    range: [low, high],
    warning:
      clipped > 0
        ? { code: 'heights-clipped', message: `${clipped} samples lie outside ${low} to ${high} m and were clipped` }
        : undefined,
  };
}

const writeTiff: Writer = ({ grid, frame, credits, assumedHeights }, _, codecs) => {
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
  return { parts: encodeTiffParts(grid, layout, codecs) };
};

const writePng: Writer = (ground, options, codecs) => {
  const { grid, frame } = ground;
  const { levels, range, warning } = levelsOf(ground, options);
  const parts = [encodePng(levels, { columns: grid.columns, rows: grid.rows, channels: 1, depth: 16 }, codecs)];
  const world = frame && worldFileText({ ...frame, cellSize: [frame.stepX, frame.stepY] });
  return { parts, range, warning, beside: { '+.aux.xml': auxiliaryText(ground, range), '.pgw': world } };
};

const writeRaw16: Writer = (ground, options) => {
  const { levels, range, warning } = levelsOf(ground, options);
  return {
    parts: [bytesOf(levels)],
    range,
    warning,
    beside: { '+.aux.xml': auxiliaryText(ground, range), '+.hdr': enviText(ground.grid, ground.frame, 12) },
  };
};

const writeRaw32: Writer = (ground) => ({
  parts: [bytesOf(ground.grid.data)],
  beside: { '+.aux.xml': auxiliaryText(ground), '+.hdr': enviText(ground.grid, ground.frame, 4) },
});

const writeExr: Writer = (ground, { rgb }, codecs) => ({
  parts: [encodeExr(ground.grid, rgb ? 'RGB' : 'Y', codecs)],
  beside: { '+.aux.xml': auxiliaryText(ground) },
});

const writeAsciiGrid: Writer = (ground) => {
  const { grid, frame = { west: 0, north: grid.rows - 1, stepX: 1, stepY: 1 } } = ground;
  return {
    parts: encodeAsciiGrid(grid, frame),
    beside: {
      '+.aux.xml': auxiliaryText({ ...ground, frame }),
      '.prj': frame.crs && frame.crs !== LOCAL ? wktOf(frame.crs) : undefined,
    },
    warning: ground.frame
      ? undefined
      : {
          code: 'file-assumed',
          message: 'the format needs a cell size and the source gives none, so it is 1 m; set --size or --cell-size',
        },
  };
};

const WRITERS: Readonly<Record<string, Writer>> = {
  '.tif': writeTiff,
  '.tiff': writeTiff,
  '.png': writePng,
  '.r16': writeRaw16,
  '.raw': writeRaw16,
  '.bin': writeRaw16,
  '.r32': writeRaw32,
  '.exr': writeExr,
  '.asc': writeAsciiGrid,
};

/** Refuses a name whose extension is not written, and says whether its format holds 16-bit levels. */
export function holdsLevels(path: string): boolean {
  const writer = WRITERS[extensionOf(path)];
  if (!writer) throw new InputError(`${path}: the name must end in one of ${Object.keys(WRITERS).join(', ')}`);
  return writer === writePng || writer === writeRaw16;
}

/** The endings of a format's companions, besides NAME.aux.xml, which any may have. */
const COMPANIONS: ReadonlyMap<Writer, string> = new Map([
  [writePng, '.pgw'],
  [writeRaw16, '+.hdr'],
  [writeRaw32, '+.hdr'],
  [writeAsciiGrid, '.prj'],
]);

/** The companions that readers would take for this file's, whether or not it is written with them. */
export function companionsOf(path: string): string[] {
  const own = COMPANIONS.get(WRITERS[extensionOf(path)]);
  return ['+.aux.xml', ...(own ? [own] : [])].map((ending) => besidePath(path, ending));
}

/** Ground in the format that `path` names, with the companion files that keep its place, scale and credit. */
export function encodeGround(ground: WritableGround, path: string, options: WriteOptions, codecs: Codecs): Written {
  holdsLevels(path);
  const { parts, beside = {}, range, warning } = WRITERS[extensionOf(path)](ground, options, codecs);
  const companions = Object.entries(beside).flatMap(([ending, text]) =>
    text ? [{ path: besidePath(path, ending), parts: [utf8(text)] }] : [],
  );
  return {
    files: [{ path, parts }, ...companions],
    range,
    warnings: warning ? [{ ...warning, message: `${path}: ${warning.message}` }] : [],
  };
}
