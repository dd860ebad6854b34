import { InputError, messageOf } from '../core/errors.js';
import type { Codecs } from '../core/host.js';
import { joinBytes } from '../core/portable-codecs.js';
import { bytesOf, GREATEST_DEFLATE_RATIO, inflateBlock, viewOf } from './bytes.js';
import { formatKernels } from './kernels.js';
import type { Directory } from './tiff-directory.js';
import { TAG } from './tiff-tags.js';

/** Unpacks a block to at most `capacity` bytes. */
export type Unpack = (packed: Uint8Array, capacity: number) => Uint8Array;

export interface Compression {
  /** The most that it can shrink data by. */
  readonly ratio: number;
  /** Whether it gives finished samples, to which no predictor or byte order applies. */
  readonly finished?: boolean;
  prepare(directory: Directory, codecs: Codecs): Promise<Unpack>;
}

const UNSUPPORTED: Readonly<Record<number, string>> = {
  2: 'CCITT',
  3: 'CCITT',
  4: 'CCITT',
  6: 'old-style JPEG',
  34712: 'JPEG 2000',
  34925: 'LZMA',
  50001: 'WebP',
  50002: 'JPEG XL',
  52546: 'JPEG XL',
};

function unpackLzw(packed: Uint8Array, capacity: number): Uint8Array {
  const kernels = formatKernels();
  return kernels.scope(() => {
    const target = kernels.allocate(capacity);
    const length = kernels.call.decodeLzw(
      kernels.put(packed),
      packed.length,
      target,
      capacity,
      kernels.allocate(4096 * 8 + 256),
    );
    if (length < 0) throw new InputError('the LZW data is damaged');
    return kernels.u8(target, length).slice();
  });
}

function unpackBits(packed: Uint8Array, capacity: number): Uint8Array {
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
  const { ZSTDDecoder } = await import('zstddec');
  const decoder = new ZSTDDecoder();
  await decoder.init();
  return blamingData('Zstandard', (packed, capacity) => decoder.decode(packed, capacity));
}

async function prepareLerc(directory: Directory, codecs: Codecs): Promise<Unpack> {
  const { default: Lerc } = await import('lerc');
  const wrapping = (await directory.numbers(TAG.lercParameters))?.[1] ?? 0;
  const unwrap =
    wrapping === 0 ? undefined : await compressionOf(wrapping === 1 ? 8 : 50000).prepare(directory, codecs);
  return blamingData('LERC', (packed, capacity) => {
    const blob = unwrap ? unwrap(packed, 2 * capacity + 4096) : packed;
    const [rows, columns] = [0, 4].map((at) => viewOf(blob).getUint32((blob[6] >= 3 ? 14 : 10) + at, true));
    if (rows * columns > capacity) throw new Error(`a block claims ${columns} x ${rows} samples`);
    const { pixels, mask } = Lerc.decode(new Uint8Array(blob).buffer, { returnPixelInterleavedDims: true });
    const [values] = pixels;
    if (mask?.length === values.length) for (let i = 0; i < mask.length; i++) if (!mask[i]) values[i] = Number.NaN;
    return bytesOf(values);
  });
}

async function prepareJpeg(directory: Directory): Promise<Unpack> {
  const [{ colourJpegDecoder }, { decodeGreyJpeg }] = await Promise.all([
    import('./jpeg.js'),
    import('./jpeg-luma.js'),
  ]);
  const tables = await directory.numbers(TAG.jpegTables);
  const decodeColour = (await directory.number(TAG.samplesPerPixel, 1)) > 1 ? await colourJpegDecoder() : undefined;
  const storedAsRgb = (await directory.number(TAG.photometric, 1)) === 2;
  return (packed) => {
    const whole = tables ? joinBytes([bytesOf(tables).subarray(0, -2), packed.subarray(2)]) : packed;
    return (decodeColour?.(whole, storedAsRgb) ?? decodeGreyJpeg(whole))?.samples ?? new Uint8Array(0);
  };
}

function blamingData(name: string, unpack: Unpack): Unpack {
  return (packed, capacity) => {
    try {
      return unpack(packed, capacity);
    } catch (error) {
      throw new InputError(`the ${name} data is damaged (${messageOf(error)})`);
    }
  };
}

const DEFLATE: Compression = {
  ratio: GREATEST_DEFLATE_RATIO,
  prepare: async (_, codecs) => (packed, capacity) => inflateBlock(packed, 0, capacity, codecs),
};
const COMPRESSIONS: Readonly<Record<number, Compression>> = {
  1: { ratio: 1, prepare: async () => (packed) => packed },
  5: { ratio: 4096, prepare: async () => unpackLzw },
  7: { ratio: 4096, finished: true, prepare: prepareJpeg },
  8: DEFLATE,
  32773: { ratio: 64, prepare: async () => unpackBits },
  32946: DEFLATE,
  34887: { ratio: Infinity, finished: true, prepare: prepareLerc },
  50000: { ratio: 65536, prepare: prepareZstd },
};

export function compressionOf(code: number): Compression {
  if (code in COMPRESSIONS) return COMPRESSIONS[code];
  const name = UNSUPPORTED[code] ?? `number ${code}`;
  throw new InputError(
    `its compression (${name}) is not supported; save it with Deflate, LZW, Zstandard, LERC or none`,
  );
}
