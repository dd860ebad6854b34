import type { Grid } from '../core/grid.js';
import type { Codecs } from '../core/host.js';
import { joinBytes } from '../core/portable-codecs.js';
import { bytesOf, utf8, viewOf } from './bytes.js';
import { deflateRuns } from './deflate-runs.js';
import { formatKernels } from './kernels.js';
import { GEO_KEY, type GeoKeys, TAG, USER_DEFINED } from './tiff-tags.js';

/** A float32 GeoTIFF in strips. */
export interface TiffLayout {
  readonly columns: number;
  readonly rows: number;
  readonly rowsPerStrip: number;
  readonly compression: 'none' | 'deflate';
  /** The centre of the first sample. */
  readonly west: number;
  readonly north: number;
  readonly cellSize: readonly [number, number];
  /** Leaves place and scale out of the file, for ground that has neither. */
  readonly unplaced?: boolean;
  readonly nodata?: number;
  /** The coordinate system; without one, coordinates are local metres. */
  readonly geoKeys?: GeoKeys;
  readonly credit?: string;
  readonly software?: string;
  /** Marks the values as metres. */
  readonly inMetres?: boolean;
}

const TYPES = {
  text: { code: 2, of: Uint8Array },
  short: { code: 3, of: Uint16Array },
  long: { code: 4, of: Uint32Array },
  double: { code: 12, of: Float64Array },
  long8: { code: 16, of: BigUint64Array },
};
const LOCAL_METRES: GeoKeys = {
  [GEO_KEY.modelType]: USER_DEFINED,
  [GEO_KEY.citation]: 'Local metres',
  [GEO_KEY.linearUnit]: 9001,
};
const METRE_UNIT = '<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">m</Item></GDALMetadata>';
// Below 4 GB by more than deflate can add to data that does not shrink.
const CLASSIC_LIMIT = 4.2e9;

interface Field {
  readonly tag: number;
  readonly type: number;
  readonly count: number;
  readonly bytes: Uint8Array;
}

function field(tag: number, type: keyof typeof TYPES, values: ArrayLike<number>): Field {
  const array = type === 'long8' ? BigUint64Array.from(values, BigInt) : new TYPES[type].of(values);
  return { tag, type: TYPES[type].code, count: values.length, bytes: bytesOf(array) };
}

function textField(tag: number, text: string): Field {
  return field(tag, 'text', utf8(`${text}\0`));
}

function geoFields(keys: GeoKeys): Field[] {
  const entries = Object.entries({ ...keys, [GEO_KEY.rasterType]: 1 } as GeoKeys);
  const directory = [1, 1, 0, entries.length];
  const numbers: number[] = [];
  let text = '';
  for (const [key, value] of entries) {
    if (typeof value === 'number') {
      directory.push(Number(key), 0, 1, value);
    } else if (typeof value === 'string') {
      directory.push(Number(key), TAG.geoText, utf8(value).length + 1, utf8(text).length);
      text += `${value}|`;
    } else {
      directory.push(Number(key), TAG.geoNumbers, value.length, numbers.length);
      numbers.push(...value);
    }
  }
  return [
    field(TAG.geoKeys, 'short', directory),
    ...(numbers.length > 0 ? [field(TAG.geoNumbers, 'double', numbers)] : []),
    ...(text ? [textField(TAG.geoText, text)] : []),
  ];
}

function placeFields({ west, north, cellSize, unplaced, geoKeys = LOCAL_METRES }: TiffLayout): Field[] {
  if (unplaced) return [];
  const corner = [0, 0, 0, west - cellSize[0] / 2, north + cellSize[1] / 2, 0];
  return [
    field(TAG.pixelScale, 'double', [...cellSize, 0]),
    field(TAG.tiePoints, 'double', corner),
    ...geoFields(geoKeys),
  ];
}

function isBig({ columns, rows }: TiffLayout): boolean {
  return columns * rows * 4 > CLASSIC_LIMIT;
}

function fieldsOf(layout: TiffLayout, offsets: readonly number[], byteCounts: readonly number[]): Field[] {
  const { nodata, credit, software } = layout;
  const packed = layout.compression === 'deflate';
  const offsetType = isBig(layout) ? 'long8' : 'long';
  return [
    field(TAG.columns, 'long', [layout.columns]),
    field(TAG.rows, 'long', [layout.rows]),
    field(TAG.bitsPerSample, 'short', [32]),
    field(TAG.compression, 'short', [packed ? 8 : 1]),
    field(TAG.photometric, 'short', [1]),
    field(TAG.stripOffsets, offsetType, offsets),
    field(TAG.samplesPerPixel, 'short', [1]),
    field(TAG.rowsPerStrip, 'long', [Math.min(layout.rowsPerStrip, layout.rows)]),
    field(TAG.stripByteCounts, offsetType, byteCounts),
    field(TAG.planarConfiguration, 'short', [1]),
    ...(software ? [textField(TAG.software, software)] : []),
    ...(packed ? [field(TAG.predictor, 'short', [3])] : []),
    field(TAG.sampleFormat, 'short', [3]),
    ...(credit ? [textField(TAG.copyright, credit)] : []),
    ...placeFields(layout),
    ...(layout.inMetres ? [textField(TAG.gdalMetadata, METRE_UNIT)] : []),
    ...(nodata === undefined ? [] : [textField(TAG.gdalNodata, String(nodata).toLowerCase())]),
  ];
}

function encodeHead(fields: readonly Field[], big: boolean): Uint8Array {
  const word = big ? 8 : 4;
  const entryBytes = 4 + 2 * word;
  const firstEntry = big ? 24 : 10;
  const padded = (length: number): number => Math.ceil(length / 8) * 8;
  let spill = padded(firstEntry + fields.length * entryBytes + word);
  const head = new Uint8Array(
    fields.reduce((sum, { bytes }) => sum + (bytes.length > word ? padded(bytes.length) : 0), spill),
  );
  const view = viewOf(head);
  head.set(big ? [0x49, 0x49, 43, 0, 8, 0, 0, 0, 16] : [0x49, 0x49, 42, 0, 8]);
  view.setUint16(2 * word, fields.length, true);
  for (const [index, { tag, type, count, bytes }] of fields.entries()) {
    const at = firstEntry + index * entryBytes;
    view.setUint16(at, tag, true);
    view.setUint16(at + 2, type, true);
    view.setUint32(at + 4, count, true);
    if (bytes.length <= word) {
      head.set(bytes, at + 4 + word);
    } else {
      view.setUint32(at + 4 + word, spill, true);
      head.set(bytes, spill);
      spill += padded(bytes.length);
    }
  }
  return head;
}

/** Where the first strip begins. */
export function tiffHeadLength(layout: TiffLayout): number {
  const blank = new Array<number>(Math.ceil(layout.rows / layout.rowsPerStrip)).fill(0);
  return encodeHead(fieldsOf(layout, blank, blank), isBig(layout)).length;
}

/** The header and directory, for strips that follow it in order. BigTIFF when the samples near 4 GB. */
export function tiffHead(layout: TiffLayout, stripByteCounts: readonly number[]): Uint8Array {
  const strips = Math.ceil(layout.rows / layout.rowsPerStrip);
  if (stripByteCounts.length !== strips)
    throw new Error(`The TIFF has ${strips} strips, not ${stripByteCounts.length}`);
  let end = tiffHeadLength(layout);
  const offsets = stripByteCounts.map((count) => {
    end += count;
    return end - count;
  });
  return encodeHead(fieldsOf(layout, offsets, stripByteCounts), isBig(layout));
}

/** One strip: `rowsPerStrip` rows, or fewer for the last. Uncompressed, the result is a view of `samples`. */
export function encodeTiffStrip(samples: Float32Array, layout: TiffLayout, codecs: Codecs): Uint8Array {
  if (layout.compression === 'none') return bytesOf(samples);
  const kernels = formatKernels();
  return kernels.scope(() => {
    const predicted = kernels.floats(samples.length);
    const planes = kernels.floats(layout.columns + 1);
    const rows = samples.length / layout.columns;
    kernels.call.predictFloats(kernels.put(samples), predicted, planes, layout.columns, rows);
    return new Uint8Array(deflateRuns(predicted, samples.byteLength, 'zlib', codecs));
  });
}

/** The head and then each strip. */
export function encodeTiffParts({ data }: Grid, layout: TiffLayout, codecs: Codecs): Uint8Array[] {
  const step = layout.rowsPerStrip * layout.columns;
  const strips: Uint8Array[] = [];
  for (let at = 0; at < data.length; at += step)
    strips.push(encodeTiffStrip(data.subarray(at, at + step), layout, codecs));
  const byteCounts = strips.map((strip) => strip.length);
  return [tiffHead(layout, byteCounts), ...strips];
}

export function encodeTiff(grid: Grid, layout: TiffLayout, codecs: Codecs): Uint8Array {
  return joinBytes(encodeTiffParts(grid, layout, codecs));
}
