// A headerless file may be described beside it: by ENVI's or Esri's .hdr, or by Unreal's .json.
import { InputError } from '../core/errors.js';
import type { Affine } from './affine.js';
import type { ReadContext, ReadOptions } from './raster.js';
import { isSampleType, type SampleType } from './samples.js';
import { sidecarText } from './sidecars.js';

export interface RawHeader extends Omit<NonNullable<ReadOptions['raw']>, 'type'> {
  readonly type?: SampleType;
  readonly nodata?: number;
  readonly affine?: Affine;
  /** Set where a GIS placed it, so that whole numbers are metres and not levels. */
  readonly mapped?: boolean;
  /** An EPSG code or WKT. */
  readonly crs?: string;
}

const ENVI_TYPES: Readonly<Record<number, SampleType>> = {
  1: 'uint8',
  2: 'int16',
  3: 'int32',
  4: 'float32',
  5: 'float64',
  12: 'uint16',
  13: 'uint32',
};

function optional(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Number(text.replace(',', '.'));
}

function checkOneBand(bands: string | undefined): void {
  if (bands && Number(bands) !== 1)
    throw new InputError(`the .hdr file beside it gives ${bands} bands, and only one is supported`);
}

function enviHeader(text: string): RawHeader {
  const lines = [...text.matchAll(/^([\w ]{1,40})=[ \t]*(?:\{([^{}]*)\}|(.*))/gm)];
  const fields = new Map(lines.map(([, key, braced, bare]) => [key.trim().toLowerCase(), (braced ?? bare).trim()]));
  checkOneBand(fields.get('bands'));
  const type = ENVI_TYPES[Number(fields.get('data type'))];
  if (!type) throw new InputError('the .hdr file beside it gives no supported data type');
  const map = fields.get('map info')?.split(',');
  const [column, row, x, y, stepX, stepY] = map?.slice(1).map(Number) ?? [];
  return {
    columns: optional(fields.get('samples')),
    rows: optional(fields.get('lines')),
    headerBytes: optional(fields.get('header offset')),
    type,
    byteOrder: fields.get('byte order') === '1' ? 'big' : 'little',
    nodata: optional(fields.get('data ignore value')),
    affine: map && [x - (column - 1) * stepX, stepX, 0, y + (row - 1) * stepY, 0, -stepY],
    mapped: map && !/^arbitrary/i.test(map[0]),
    crs: fields.get('coordinate system string'),
  };
}

function esriHeader(text: string, floats: boolean): RawHeader | undefined {
  const fields = new Map(
    [...text.toLowerCase().matchAll(/^[ \t]*(\w{1,40})[ \t]+(\S+)/gm)].map((match) => [match[1], match[2]]),
  );
  const number = (...keys: string[]): number | undefined => optional(keys.map((key) => fields.get(key)).find(Boolean));
  const [columns, rows] = [number('ncols'), number('nrows')];
  if (!columns || !rows) return undefined;
  checkOneBand(fields.get('nbands'));
  const bits = number('nbits') ?? (floats ? 32 : 16);
  const pixelType = fields.get('pixeltype') ?? (floats ? 'float' : bits === 8 ? 'unsigned' : 'signed');
  const type = `${pixelType.startsWith('float') ? 'float' : pixelType.startsWith('signed') ? 'int' : 'uint'}${bits}`;
  if (!isSampleType(type))
    throw new InputError(`the .hdr file beside it gives samples of ${bits} bits, which are not supported`);
  const [stepX, stepY] = [number('xdim', 'cellsize'), number('ydim', 'cellsize')];
  let affine: Affine | undefined;
  if (stepX && stepY) {
    const west = number('xllcorner') ?? (number('ulxmap', 'xllcenter') ?? 0) - stepX / 2;
    const south =
      number('yllcorner') ?? (number('yllcenter') ?? (number('ulymap') ?? 0) - (rows - 1) * stepY) - stepY / 2;
    affine = [west, stepX, 0, south + rows * stepY, 0, -stepY];
  }
  const byteOrder = fields.get('byteorder')?.startsWith('m') ? 'big' : 'little';
  const [headerBytes, nodata] = [number('skipbytes'), number('nodata', 'nodata_value')];
  return { columns, rows, type, byteOrder, headerBytes, nodata, affine, mapped: affine !== undefined };
}

function unrealHeader(text: string): RawHeader | undefined {
  const [columns, rows, bits] = ['width', 'height', 'b[bp]p'].map((key) =>
    optional(new RegExp(`"${key}"\\s*:\\s*(\\d+)`).exec(text)?.[1]),
  );
  return columns && rows && bits
    ? { columns, rows, type: bits === 8 ? 'uint8' : bits === 32 ? 'float32' : 'uint16' }
    : undefined;
}

export async function rawHeaderBeside(extension: string, context: ReadContext): Promise<RawHeader | undefined> {
  const header = await sidecarText(context, '+.hdr', '.hdr');
  if (header?.startsWith('ENVI')) return enviHeader(header);
  return (
    (header && esriHeader(header, extension === '.flt')) || unrealHeader((await sidecarText(context, '.json')) ?? '')
  );
}
