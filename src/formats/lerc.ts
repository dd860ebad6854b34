// LERC, Esri's packing of rasters to within a stated error. The usual blocks of heights go through a kernel, which is
// several times faster than the library that reads the rest.
import { lettersOf, viewOf } from './bytes.js';
import { formatKernels } from './kernels.js';

interface Header {
  readonly version: number;
  readonly rows: number;
  readonly columns: number;
  /** Values to a pixel. */
  readonly depth: number;
  readonly validPixels: number;
  readonly blockSide: number;
  readonly length: number;
  readonly type: number;
  /** Where the greatest error, the least value and the greatest are, as doubles. */
  readonly limitsAt: number;
}

const TYPE_BYTES = [1, 1, 2, 2, 4, 4, 4, 8];
const CHECKED_FROM = 14;
const GREATEST_BLOCK_SIDE = 32;

function headerOf(blob: Uint8Array): Header {
  if (lettersOf(blob, 0, 6) !== 'Lerc2 ') throw new Error('a block is not LERC 2');
  const view = viewOf(blob);
  const version = view.getInt32(6, true);
  let at = version >= 3 ? 10 : 6;
  const next = (): number => {
    at += 4;
    return view.getUint32(at, true);
  };
  const [rows, columns, depth] = [next(), next(), version >= 4 ? next() : 1];
  const [validPixels, blockSide, length, type] = [next(), next(), next(), next()];
  return { version, rows, columns, depth, validPixels, blockSide, length, type, limitsAt: at + 4 };
}

/** Runs of one byte, and stretches of plain ones. */
function unpackMask(packed: Uint8Array, pixels: number): Uint8Array {
  const mask = new Uint8Array(Math.ceil(pixels / 8));
  const view = viewOf(packed);
  for (let at = 0, filled = 0; filled < mask.length; ) {
    const count = view.getInt16(at, true);
    if (count === -32768) throw new Error('a mask ends early');
    if (count > 0) mask.set(packed.subarray(at + 2, at + 2 + count), filled);
    else mask.fill(packed[at + 2], filled, filled - count);
    filled += Math.abs(count);
    at += 2 + Math.max(1, count);
  }
  return mask;
}

/** Undefined where the blob is of another kind: flat, empty, stored plainly, Huffman-coded or in colour. */
function decodeBlocks(blob: Uint8Array, address: number, header: Header): Float32Array | undefined {
  const { version, rows, columns, depth, validPixels, blockSide, length, type, limitsAt } = header;
  if (version < 3 || version > 4 || depth !== 1 || validPixels === 0) return undefined;
  if (!(type < TYPE_BYTES.length && blockSide > 0 && blockSide <= GREATEST_BLOCK_SIDE))
    throw new Error('a header is impossible');
  const view = viewOf(blob);
  const [error, least, greatest] = [0, 8, 16].map((at) => view.getFloat64(limitsAt + at, true));
  const maskAt = limitsAt + 28;
  const maskEnd = maskAt + view.getUint32(maskAt - 4, true);
  const flagsAt = maskEnd + (version === 4 ? 2 * TYPE_BYTES[type] : 0);
  const start = flagsAt + (type < 2 && error === 0.5 ? 2 : 1);
  if (least === greatest || start > length || blob.subarray(flagsAt, start).some(Boolean)) return undefined;
  const kernels = formatKernels();
  const pixels = columns * rows;
  const mask = validPixels < pixels ? kernels.put(unpackMask(blob.subarray(maskAt, maskEnd), pixels)) : 0;
  const [scratch, to] = [kernels.floats(256 + blockSide * blockSide), kernels.floats(pixels)];
  const { decodeLercBlocks } = kernels.call;
  if (
    !decodeLercBlocks(
      address + start,
      length - start,
      mask,
      columns,
      rows,
      blockSide,
      type,
      2 * error,
      greatest,
      scratch,
      to,
    )
  )
    throw new Error('a block is impossible or ends early');
  return kernels.f32(to, pixels).slice();
}

async function decodeByLibrary(blob: Uint8Array, { depth }: Header): Promise<Float32Array> {
  const { default: Lerc } = await import('lerc');
  const { pixels, mask } = Lerc.decode(new Uint8Array(blob).buffer, { returnPixelInterleavedDims: true });
  const values = new Float32Array(pixels[0]);
  if (mask) for (let i = 0; i < values.length; i++) if (!mask[Math.floor(i / depth)]) values[i] = Number.NaN;
  return values;
}

/** At most `capacity` values, with NaN where the blob has none. */
export async function decodeLerc(blob: Uint8Array, capacity: number): Promise<Float32Array> {
  const header = headerOf(blob);
  const { version, rows, columns, depth, length } = header;
  if (rows * columns * depth > capacity) throw new Error(`a block claims ${columns} x ${rows} samples`);
  if (length > blob.length || length < header.limitsAt) throw new Error('a block ends early');
  const kernels = formatKernels();
  const values = kernels.scope(() => {
    const address = kernels.put(blob);
    const sums = kernels.call.lercChecksum(address + CHECKED_FROM, length - CHECKED_FROM);
    const [first, second] = [10, 12].map((at) => viewOf(blob).getUint16(at, true) % 65535);
    if (version >= 3 && sums !== ((second << 16) | first)) throw new Error('a checksum is wrong');
    return decodeBlocks(blob, address, header);
  });
  return values ?? decodeByLibrary(blob, header);
}
