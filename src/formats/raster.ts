import { InputError } from '../core/errors.js';
import type { Grid } from '../core/grid.js';
import type { ByteSource, Codecs } from '../core/host.js';
import type { Warning } from '../core/warnings.js';
import type { Crs } from './crs.js';
import type { GroundOptions } from './ground-options.js';
import type { Numbers, SampleType } from './samples.js';

/** A rectangle of samples, counted from the north-west. */
export interface Region {
  readonly column: number;
  readonly row: number;
  readonly columns: number;
  readonly rows: number;
}

/** Where samples lie: the centre of the first, and the steps east and south, in the units of the coordinate system. */
export interface GeoTransform {
  readonly west: number;
  readonly north: number;
  readonly stepX: number;
  readonly stepY: number;
  /** Absent where the file gives coordinates but not their system. */
  readonly crs?: Crs;
}

/** metres = stored * scale + offset */
export interface HeightRule {
  readonly scale: number;
  readonly offset: number;
  /** Set where those metres count downwards. */
  readonly depths?: boolean;
}

/** An opened elevation file. Its header has been checked, and its samples are read on demand. */
export interface Raster {
  readonly format: string;
  readonly columns: number;
  readonly rows: number;
  readonly sampleType: SampleType;
  /** The value of white, where values are levels of grey and not heights. */
  readonly white?: number;
  /** How the file says that its values become metres. */
  readonly heightRule?: HeightRule;
  /** Set where colours were decoded to metres. */
  readonly encoding?: 'terrain-rgb' | 'terrarium';
  readonly frame?: GeoTransform;
  /** Reading a multiple of this many rows decodes nothing twice. */
  readonly blockRows?: number;
  /** Reduced copies, largest first. */
  readonly overviews?: readonly (() => Promise<Raster>)[];
  /** What was assumed in reading it. */
  readonly notes?: readonly string[];
  readonly credits?: readonly string[];
  /** Values as stored, NaN for nodata. The caller may change them, after which it must not read again. */
  read(region: Region): Promise<Float32Array>;
}

export type ReadOptions = Pick<
  GroundOptions,
  'encoding' | 'channel' | 'decimal' | 'raw' | 'crs' | 'southFirst' | 'overview' | 'member' | 'variable'
> & {
  /** Whether a picture's colours are never codes, and fade to black with its alpha. */
  readonly isMask?: boolean;
};

export interface ReadContext {
  readonly options: ReadOptions;
  readonly codecs: Codecs;
  /** The first that exists of the small files beside this one; `.prj` replaces the extension and `+.hdr` follows it. */
  sidecar(...endings: string[]): Promise<Uint8Array | undefined>;
}

export type RasterReader = (source: ByteSource, context: ReadContext) => Promise<Raster>;

/** The most samples that are held in memory at once. */
export const SAMPLE_LIMIT = 16385 * 16385;

export interface NamedRaster extends Raster {
  readonly name: string;
}

export function checkDimensions(columns: number, rows: number, limit: number = SAMPLE_LIMIT): void {
  if (!(Number.isInteger(columns) && Number.isInteger(rows) && columns > 0 && rows > 0)) {
    throw new InputError(`the header gives an impossible size, ${columns} x ${rows} samples`);
  }
  if (columns * rows > limit) {
    const side = Math.floor(Math.sqrt(limit));
    throw new InputError(
      `the header promises ${columns} x ${rows} samples; the limit for this format is ${side} x ${side}`,
    );
  }
}

export function noting(raster: Raster, ...notes: (string | undefined)[]): Raster {
  return { ...raster, notes: [...(raster.notes ?? []), ...notes.filter((note) => note !== undefined)] };
}

export function wholeOf({ columns, rows }: Pick<Region, 'columns' | 'rows'>): Region {
  return { column: 0, row: 0, columns, rows };
}

/** The samples that two regions share, if any. */
export function overlapOf(a: Region, b: Region): Region | undefined {
  const column = Math.max(a.column, b.column);
  const row = Math.max(a.row, b.row);
  const columns = Math.min(a.column + a.columns, b.column + b.columns) - column;
  const rows = Math.min(a.row + a.rows, b.row + b.rows) - row;
  return columns > 0 && rows > 0 ? { column, row, columns, rows } : undefined;
}

/** The values of a region, with `bands` to a sample. */
type Block = Region & { readonly values: Numbers; readonly bands: number };

/** Copies the samples and the first bands that two blocks share. */
export function copyBlock(source: Block, target: Block): void {
  const { column, row: top, columns, rows } = overlapOf(source, target) as Region;
  for (let row = top; row < top + rows; row++) {
    const from = ((row - source.row) * source.columns + column - source.column) * source.bands;
    const to = ((row - target.row) * target.columns + column - target.column) * target.bands;
    if (source.bands === target.bands)
      target.values.set(source.values.subarray(from, from + columns * source.bands), to);
    else
      for (let band = 0; band < Math.min(source.bands, target.bands); band++)
        for (let i = 0; i < columns; i++)
          target.values[to + i * target.bands + band] = source.values[from + i * source.bands + band];
  }
}

/** A region of `values`, which have `stride` to a sample. Whole rows come as a view. */
export function cutOut<Values extends Float32Array | Uint16Array | Uint8Array>(
  values: Values,
  columns: number,
  region: Region,
  stride: number = 1,
): Values {
  const rowLength = region.columns * stride;
  const first = (region.row * columns + region.column) * stride;
  if (region.columns === columns) return values.subarray(first, first + region.rows * rowLength) as Values;
  const part = new (values.constructor as new (length: number) => Values)(region.rows * rowLength);
  const whole = { ...wholeOf({ columns, rows: Infinity }), values, bands: stride };
  copyBlock(whole, { ...region, values: part, bands: stride });
  return part;
}

export function rasterOfGrid(format: string, { columns, rows, data }: Grid): Raster {
  return { format, columns, rows, sampleType: 'float32', read: async (region) => cutOut(data, columns, region) };
}

export function reverseRows(values: Float32Array, columns: number): Float32Array {
  const reversed = new Float32Array(values.length);
  for (let at = 0; at < values.length; at += columns)
    reversed.set(values.subarray(at, at + columns), values.length - at - columns);
  return reversed;
}

export function upsideDown(raster: Raster): Raster {
  return {
    ...raster,
    read: async (region) =>
      reverseRows(await raster.read({ ...region, row: raster.rows - region.row - region.rows }), region.columns),
  };
}

export function mirrored(raster: Raster): Raster {
  return {
    ...raster,
    async read(region): Promise<Float32Array> {
      const column = raster.columns - region.column - region.columns;
      const values = (await raster.read({ ...region, column })).slice();
      for (let at = 0; at < values.length; at += region.columns) values.subarray(at, at + region.columns).reverse();
      return values;
    },
  };
}

/** A raster's own notes and `notes`, which say how it was read, and then `more`; each with the file's name. */
export function warningsOf(raster: NamedRaster, notes: readonly string[], more: readonly Warning[] = []): Warning[] {
  const assumed = [...(raster.notes ?? []), ...notes].map((message): Warning => ({ code: 'file-assumed', message }));
  return [...assumed, ...more].map(({ code, message }) => ({ code, message: `${raster.name}: ${message}` }));
}
