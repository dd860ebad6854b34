// The decoders that come with geotiff unpack without limit, and lose LERC's voids and JPEG's colours, so their
// libraries are called directly.
import type { Codecs } from '../core/host.js';
import { joinBytes } from '../core/portable-codecs.js';
import { bytesOf, GREATEST_DEFLATE_RATIO, inflateBlock, NeedsGdal } from './bytes.js';
import { formatKernels } from './kernels.js';
import type { Directory } from './tiff-directory.js';
import { TAG } from './tiff-tags.js';

/** Unpacks a block to at most `capacity` bytes. */
type Unpack = (packed: Uint8Array, capacity: number) => Uint8Array | Promise<Uint8Array>;

interface Compression {
  /** The most that it can shrink data by. */
  readonly ratio: number;
  /** The type of the samples that it gives, if they are finished and no predictor or byte order applies. */
  readonly gives?: 'uint8' | 'float32';
  prepare(directory: Directory, codecs: Codecs): Promise<Unpack>;
}

/** The LZW of geotiff takes 25 times as long as GDAL's, and that of lzw-tiff-decoder loops for ever on damaged data. */
function unpackLzw(packed: Uint8Array, capacity: number): Uint8Array {
  const kernels = formatKernels();
  return kernels.scope(() => {
    const [from, to, table] = [kernels.put(packed), kernels.allocate(capacity), kernels.allocate(4096 * 8 + 256)];
    const length = kernels.call.decodeLzw(from, packed.length, to, capacity, table);
    if (length < 0) throw new Error('an LZW code is impossible');
    return kernels.u8(to, length).slice();
  });
}

/** The PackBits of geotiff takes eight bytes of memory for each that it unpacks. */
function unpackRuns(packed: Uint8Array, capacity: number): Uint8Array {
  const bytes = new Uint8Array(capacity);
  let length = 0;
  for (let at = 0; at < packed.length && length < capacity; ) {
    const code = packed[at++];
    if (code === 128) continue;
    const end = Math.min(capacity, length + (code < 128 ? code + 1 : 257 - code));
    if (code > 128) bytes.fill(packed[at++], length, end);
    else for (; length < end; length++) bytes[length] = packed[at++];
    length = end;
  }
  return bytes.subarray(0, length);
}

async function prepareZstd(): Promise<Unpack> {
  const decoder = new (await import('zstddec')).ZSTDDecoder();
  await decoder.init();
  return (packed, capacity) => decoder.decode(packed, capacity);
}

async function prepareLerc(directory: Directory, codecs: Codecs): Promise<Unpack> {
  const { startLerc, getBlobInfo, decode } = await import('#decoders/lerc');
  await startLerc();
  const wrapping = (await directory.numbers(TAG.lercParameters))?.[1];
  const unwrap = await (wrapping ? (wrapping === 1 ? DEFLATE : ZSTD) : NONE).prepare(directory, codecs);
  return async (packed, capacity) => {
    const blob = await unwrap(packed, 2 * capacity + 4096);
    const { width, height, depthCount } = getBlobInfo(blob);
    if (4 * width * height * depthCount > capacity) throw new Error(`a block claims ${width} x ${height} samples`);
    const { pixels, mask } = decode(blob, { returnInterleaved: true });
    const values = new Float32Array(pixels[0]);
    if (mask) for (let i = 0; i < values.length; i++) if (!mask[Math.floor(i / depthCount)]) values[i] = Number.NaN;
    return bytesOf(values);
  };
}

async function prepareJpeg(directory: Directory): Promise<Unpack> {
  if (![1, 3].includes(await directory.number(TAG.samplesPerPixel, 1)))
    throw new NeedsGdal('a TIFF of JPEG with alpha');
  const decode = await (await import('./jpeg.js')).jpegDecoder();
  const tables = Uint8Array.from((await directory.numbers(TAG.jpegTables)) ?? []).subarray(0, -2);
  return async (packed) =>
    bytesOf((await decode(tables.length > 0 ? joinBytes([tables, packed.subarray(2)]) : packed)).samples);
}

const NONE: Compression = { ratio: 1, prepare: async () => (packed) => packed };
const ZSTD: Compression = { ratio: 65536, prepare: prepareZstd };
const DEFLATE: Compression = {
  ratio: GREATEST_DEFLATE_RATIO,
  prepare: async (_, codecs) => (packed, capacity) => inflateBlock(packed, 0, capacity, codecs),
};
const COMPRESSIONS: Readonly<Record<number, Compression>> = {
  1: NONE,
  5: { ratio: 4096, prepare: async () => unpackLzw },
  7: { ratio: 4096, gives: 'uint8', prepare: prepareJpeg },
  8: DEFLATE,
  32773: { ratio: 64, prepare: async () => unpackRuns },
  32946: DEFLATE,
  34887: { ratio: Infinity, gives: 'float32', prepare: prepareLerc },
  50000: ZSTD,
};

export function compressionOf(code: number): Compression {
  if (code in COMPRESSIONS) return COMPRESSIONS[code];
  throw new NeedsGdal(`a TIFF with a rare compression (number ${code})`);
}
