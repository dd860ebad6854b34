import { InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { placed } from './affine.js';
import { cutShort } from './bytes.js';
import { parseCrs } from './crs.js';
import { type PackedRows, readPackedRows } from './packed-rows.js';
import { baseNameOf, extensionOf } from './paths.js';
import { checkDimensions, type Raster, type ReadContext } from './raster.js';
import { type RawHeader, rawHeaderBeside } from './raw-header.js';
import { bytesPerSample, type SampleType } from './samples.js';
import { markVoids } from './values.js';

interface Layout extends PackedRows {
  readonly rows: number;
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

async function roughnessOf(source: ByteSource, layout: Layout): Promise<Roughness> {
  const { columns } = layout;
  const rows = Math.min(2, layout.rows);
  const bands: Float32Array[] = [];
  for (let band = 0; band < 16; band++) {
    bands.push(
      await readPackedRows(source, layout, {
        column: 0,
        row: Math.floor(((band + 0.5) / 16) * (layout.rows - rows + 1)),
        columns,
        rows,
      }),
    );
  }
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

function layoutsOf(source: ByteSource, given: RawHeader): Layout[] {
  const offset = given.headerBytes ?? 0;
  const types = given.type ? [given.type] : (TYPES_BY_NAME[extensionOf(source.name)] ?? ANY_TYPE);
  const shaped = types.flatMap((type) => {
    const count = (source.length - offset) / bytesPerSample(type);
    const shape = shapeOf(count, source.name, given);
    return shape && (types.length === 1 || shape[0] * shape[1] === count)
      ? [{ type, columns: shape[0], rows: shape[1] }]
      : [];
  });
  if (shaped.length === 0 && given.columns && given.rows) {
    const needed = offset + given.columns * given.rows * bytesPerSample(types[0]);
    if (needed > source.length)
      throw cutShort(`${given.columns} x ${given.rows} samples of ${types[0]}`, needed, source.length);
  }
  if (shaped.length === 0) {
    const shape = given.columns || given.rows ? 'grid of the size given' : 'square';
    throw new InputError(
      `its ${source.length} bytes make no ${shape} of ${types.join(' or ')} samples. It is truncated, or needs its layout given (raw: columns, rows, type)`,
    );
  }
  const orders = given.byteOrder ? [given.byteOrder] : ['little', 'big'];
  return shaped.flatMap(({ type, columns, rows }) =>
    orders.map((order) => ({ offset, columns, rows, sampleType: type, bigEndian: order === 'big' })),
  );
}

/** The first layout, unless another is far smoother. */
async function smoothest(source: ByteSource, layouts: readonly Layout[], given: RawHeader): Promise<Layout> {
  let best: (Roughness & { layout: Layout }) | undefined;
  for (const layout of layouts) {
    let found = { layout, ...(await roughnessOf(source, layout)) };
    if (layout.sampleType === 'uint16' && !given.type) {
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
  const layouts = layoutsOf(source, given);
  const [{ offset, ...shape }] = layouts;
  checkDimensions(shape.columns, shape.rows, Infinity);
  if (!(Number.isInteger(offset) && offset >= 0))
    throw new InputError('the .hdr file beside it gives an impossible header length');
  const layout = layouts.length > 1 ? await smoothest(source, layouts, given) : layouts[0];
  const { columns, rows, sampleType } = layout;
  const notes = [
    ...(layout.bigEndian && !given.byteOrder
      ? ['it is far smoother with its bytes swapped, so it is read as big-endian']
      : []),
    ...(sampleType === 'int16' && !given.type
      ? ['it is far smoother as signed samples, so they are read as metres']
      : []),
    ...(layout.offset + columns * rows * bytesPerSample(sampleType) < source.length
      ? [`it holds more than ${columns} x ${rows} samples; the rest is ignored`]
      : []),
  ];
  const raster: Raster = {
    format: 'RAW',
    columns,
    rows,
    sampleType,
    white: given.mapped ? undefined : WHITE[sampleType],
    notes,
    read: async (region) => markVoids(await readPackedRows(source, layout, region), given.nodata),
  };
  return given.affine ? placed(raster, given.affine, given.crs ? await parseCrs(given.crs) : undefined) : raster;
}
