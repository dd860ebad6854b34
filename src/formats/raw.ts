import { InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { placed } from './affine.js';
import { cutShort } from './bytes.js';
import { parseCrs } from './crs.js';
import { type PackedRows, readPackedRows } from './packed-rows.js';
import { baseNameOf, extensionOf } from './paths.js';
import { rasterOfPicture } from './picture.js';
import { checkDimensions, type Raster, type ReadContext, type Region } from './raster.js';
import { type RawHeader, rawHeaderBeside } from './raw-header.js';
import { bytesPerSample, type SampleType } from './samples.js';
import { markVoids } from './values.js';

interface Layout extends PackedRows {
  readonly rows: number;
  /** Samples to a pixel; `columns` counts each of them. */
  readonly channels: number;
}

/** The steps between neighbours in some rows: their sum, and that as a share of those between unrelated samples. */
interface Roughness {
  readonly steps: number;
  readonly share: number;
}

const TYPES_BY_NAME: Readonly<Record<string, SampleType[]>> = {
  '.r8': ['uint8'],
  '.r16': ['uint16'],
  '.r32': ['float32'],
  '.f32': ['float32'],
  '.flt': ['float32'],
};
const ANY_TYPE: SampleType[] = ['uint16', 'float32', 'uint8'];
const WHITE: Partial<Record<SampleType, number>> = { uint8: 255, uint16: 65535 };
/** How much smoother another reading must be to displace the usual one. */
const FAR_SMOOTHER = 3;
/** Noise scores 1 and real ground below 0.2. */
const NOISE = 0.8;
const LEAST_SIDE_OF_NOISE = 64;
const GREATEST_HEIGHT = 1e6;

function shapeOf(count: number, name: string, { columns, rows }: RawHeader): number[] | undefined {
  if (columns && rows) return count >= columns * rows ? [columns, rows] : undefined;
  const named = /(\d+)x(\d+)/i.exec(baseNameOf(name))?.slice(1).map(Number);
  if (!columns && !rows && named && named[0] * named[1] === count) return named;
  const width = columns ?? (rows ? count / rows : Math.sqrt(count));
  return Number.isInteger(width) && Number.isInteger(count / width) && count > 0 ? [width, count / width] : undefined;
}

/** Pairs of rows from all over the file. */
function someRows(source: ByteSource, layout: Layout): Promise<Float32Array[]> {
  const rows = Math.min(2, layout.rows);
  const rowOf = (index: number): number => Math.floor(((index + 0.5) / 16) * (layout.rows - rows + 1));
  const bands = Array.from({ length: 16 }, (_, i) => ({ column: 0, row: rowOf(i), columns: layout.columns, rows }));
  return Promise.all(bands.map((band) => readPackedRows(source, layout, band)));
}

/** Whether pixels are one grey, once or three times, and perhaps an alpha that is opaque or clear. */
async function isInterleaved(source: ByteSource, layout: Layout): Promise<boolean> {
  const { channels } = layout;
  const white = WHITE[layout.sampleType] ?? 0;
  let [shaded, wraps] = [false, 0];
  for (const values of await someRows(source, layout)) {
    for (let at = channels; at < values.length; at += channels) {
      const [grey, alpha] = [values[at], channels === 3 ? white : values[at + channels - 1]];
      if ((alpha !== 0 && alpha !== white) || (channels > 2 && (values[at + 1] !== grey || values[at + 2] !== grey)))
        return false;
      shaded ||= alpha === white && grey > 0 && grey < white;
      // The high byte of small signed heights is like an alpha too, but the low byte wraps round where it changes.
      if (channels === 2 && alpha !== values[at - 1] && at !== layout.columns)
        wraps += Math.abs(grey - values[at - 2]) > white / 2 ? 1 : -1;
    }
  }
  return shaded && wraps <= 0;
}

async function roughnessOf(source: ByteSource, layout: Layout): Promise<Roughness> {
  const [columns, rows] = [layout.columns / layout.channels, Math.min(2, layout.rows)];
  const bands = (await someRows(source, layout)).map((band) => band.filter((_, at) => at % layout.channels === 0));
  let [near, far, odd, count] = [0, 0, 0, 0];
  for (const [index, values] of bands.entries()) {
    const other = bands[(index + 7) % 16];
    for (let i = 0; i + 1 < columns; i++, count++) {
      const value = values[i];
      const steps = Math.abs(values[i + 1] - value) + Math.abs(values[i + (rows - 1) * columns] - value);
      const gap = Math.abs(other[(i * 7919 + 13) % columns] - value);
      // Misread floats are vast or minute; the ends of the range are voids.
      if ((Math.abs(value) > GREATEST_HEIGHT && Math.abs(value) < 1e38) || (value !== 0 && Math.abs(value) < 1e-20))
        odd++;
      else if (steps + gap < 4 * GREATEST_HEIGHT) [near, far] = [near + steps / 2, far + gap];
    }
  }
  return { steps: near, share: odd > count / 20 ? 2 : far > 0 ? near / far : 0 };
}

function typesOf(source: ByteSource, given: RawHeader): SampleType[] {
  return given.type ? [given.type] : (TYPES_BY_NAME[extensionOf(source.name)] ?? ANY_TYPE);
}

/** The layouts with so many channels that fit the file. Bytes may be left over only if nothing is a guess. */
function layoutsOf(source: ByteSource, given: RawHeader, channels: number): Layout[] {
  const offset = given.headerBytes ?? 0;
  const types = typesOf(source, given).filter((type) => channels === 1 || type in WHITE);
  const orders = given.byteOrder ? [given.byteOrder] : ['little', 'big'];
  return types.flatMap((sampleType) => {
    const count = (source.length - offset) / bytesPerSample(sampleType) / channels;
    const [columns, rows] = shapeOf(count, source.name, given) ?? [];
    if (!columns || !(columns * rows === count || (types.length === 1 && channels === (given.channels ?? 1))))
      return [];
    const layout = { offset, columns: columns * channels, rows, channels, sampleType };
    return orders.map((order) => ({ ...layout, bigEndian: order === 'big' }));
  });
}

async function likelyLayouts(source: ByteSource, given: RawHeader): Promise<Layout[]> {
  const interleaved: Layout[] = [];
  for (const layout of given.channels ? [] : [2, 3, 4].flatMap((channels) => layoutsOf(source, given, channels)))
    if (await isInterleaved(source, layout)) interleaved.push(layout);
  const layouts = interleaved.length > 0 ? interleaved : layoutsOf(source, given, given.channels ?? 1);
  if (layouts.length > 0) return layouts;
  const types = typesOf(source, given);
  const needed = (given.headerBytes ?? 0) + (given.columns ?? 0) * (given.rows ?? 0) * bytesPerSample(types[0]);
  if (given.columns && given.rows && needed > source.length)
    throw cutShort(`${given.columns} x ${given.rows} samples of ${types[0]}`, needed, source.length);
  const shape = given.columns || given.rows ? 'grid of the size given' : 'square';
  throw new InputError(
    `its ${source.length} bytes make no ${shape} of ${types.join(' or ')} samples. It is truncated, or needs its layout given (raw: columns, rows, type, channels)`,
  );
}

/** The first layout, unless another is far smoother. */
async function smoothest(source: ByteSource, layouts: readonly Layout[], given: RawHeader): Promise<Layout> {
  let best: (Roughness & { layout: Layout }) | undefined;
  for (const layout of layouts) {
    let found = { layout, ...(await roughnessOf(source, layout)) };
    if (layout.sampleType === 'uint16' && !given.type && layout.channels === 1) {
      // Ground that crosses zero leaps by the whole range when it is read as unsigned.
      const signed: Layout = { ...layout, sampleType: 'int16' };
      const other = { layout: signed, ...(await roughnessOf(source, signed)) };
      if (other.steps * FAR_SMOOTHER < found.steps) found = other;
    }
    if (!best || found.share * FAR_SMOOTHER < best.share || (best.share > NOISE && found.share < NOISE / 2))
      best = found;
  }
  const guessed = !given.columns && !given.type;
  if (best && (best.share <= NOISE || best.layout.columns < LEAST_SIDE_OF_NOISE || !guessed)) return best.layout;
  throw new InputError(
    'read as headerless samples it is only noise, so it is mislabelled or needs its layout given (raw: columns, rows, type)',
  );
}

/** Headerless samples. What the options and the files beside it leave open is settled by which reading is smooth. */
export async function readRaw(source: ByteSource, context: ReadContext): Promise<Raster> {
  const stated = Object.entries(context.options.raw ?? {}).filter(([, value]) => value !== undefined);
  const given: RawHeader = {
    ...(await rawHeaderBeside(extensionOf(source.name), context)),
    ...Object.fromEntries(stated),
  };
  const { headerBytes = 0 } = given;
  if (!(Number.isInteger(headerBytes) && headerBytes >= 0))
    throw new InputError('the .hdr file beside it gives an impossible header length');
  checkDimensions(given.columns || 1, given.rows || 1, Infinity);
  const layouts = await likelyLayouts(source, given);
  const layout = layouts.length > 1 ? await smoothest(source, layouts, given) : layouts[0];
  const { columns, rows, sampleType, channels } = layout;
  const notes: string[] = [];
  if (!given.type && (await context.sidecar('+.hdr', '.hdr')))
    notes.push('the .hdr file beside it gives no layout, so that is guessed');
  if (layout.bigEndian && !given.byteOrder)
    notes.push('it is far smoother with its bytes swapped, so it is read as big-endian');
  if (sampleType === 'int16' && !given.type)
    notes.push('it is far smoother as signed samples, so they are read as metres');
  if (layout.offset + columns * rows * bytesPerSample(sampleType) < source.length)
    notes.push(`it holds more than ${columns} x ${rows} samples; the rest is ignored`);
  if (channels > 1) {
    const read = (part: Region): Promise<Float32Array> =>
      readPackedRows(source, layout, { ...part, column: part.column * channels, columns: part.columns * channels });
    const picture = { columns: columns / channels, rows, channels, white: WHITE[sampleType] ?? 0, read };
    const raster = await rasterOfPicture('RAW picture', picture, context.options);
    if (!given.channels) notes.push(`it is read as a picture of ${channels} channels; set raw.channels to change that`);
    return { ...raster, notes: [...notes, ...(raster.notes ?? [])] };
  }
  const read: Raster['read'] = async (region) => markVoids(await readPackedRows(source, layout, region), given.nodata);
  const white = given.mapped ? undefined : WHITE[sampleType];
  const raster: Raster = { format: 'RAW', columns, rows, sampleType, white, notes, read };
  return given.affine ? placed(raster, given.affine, given.crs ? await parseCrs(given.crs) : undefined) : raster;
}
