import { InputError, messageOf } from '../core/errors.js';
import type { Codecs } from '../core/host.js';
import { joinBytes } from '../core/portable-codecs.js';
import { bytesOf, GREATEST_DEFLATE_RATIO, inflateBlock } from './bytes.js';
import { formatKernels } from './kernels.js';
import type { Directory } from './tiff-directory.js';
import { PHOTOMETRIC, TAG } from './tiff-tags.js';

/** Unpacks a block to at most `capacity` bytes. */
export type Unpack = (packed: Uint8Array, capacity: number) => Uint8Array | Promise<Uint8Array>;

export interface Compression {
  /** The most that it can shrink data by. */
  readonly ratio: number;
  /** Whether it gives finished samples, to which no predictor or byte order applies. */
  readonly finished?: boolean;
  /** Whether they are float32, whatever type the file names. */
  readonly floats?: boolean;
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
  const { ZSTDDecoder } = await import('zstddec');
  const decoder = new ZSTDDecoder();
  await decoder.init();
  return blamingData('Zstandard', (packed, capacity) => decoder.decode(packed, capacity));
}

async function prepareLerc(directory: Directory, codecs: Codecs): Promise<Unpack> {
  const { decodeLerc } = await import('./lerc.js');
  const wrapping = (await directory.numbers(TAG.lercParameters))?.[1] ?? 0;
  const unwrap =
    wrapping === 0 ? undefined : await compressionOf(wrapping === 1 ? 8 : 50000).prepare(directory, codecs);
  return blamingData('LERC', async (packed, capacity) =>
    bytesOf(await decodeLerc(unwrap ? await unwrap(packed, 2 * capacity + 4096) : packed, capacity / 4)),
  );
}

async function prepareJpeg(directory: Directory): Promise<Unpack> {
  const { decodeJpeg } = await import('./jpeg-segments.js');
  const tables = await directory.numbers(TAG.jpegTables);
  const storedAsRgb = (await directory.number(TAG.photometric, PHOTOMETRIC.grey)) !== PHOTOMETRIC.ycbcr;
  return (packed) => {
    const whole = tables ? joinBytes([bytesOf(tables).subarray(0, -2), packed.subarray(2)]) : packed;
    const pixels = decodeJpeg(whole, storedAsRgb);
    if (!pixels) throw new InputError('JPEG inside a TIFF must have one band or three; save it with Deflate');
    return pixels.samples;
  };
}

function blamingData(name: string, unpack: Unpack): Unpack {
  return async (packed, capacity) => {
    try {
      return await unpack(packed, capacity);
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
  32773: { ratio: 64, prepare: async () => unpackRuns },
  32946: DEFLATE,
  34887: { ratio: Infinity, finished: true, floats: true, prepare: prepareLerc },
  50000: { ratio: 65536, prepare: prepareZstd },
};

export function compressionOf(code: number): Compression {
  if (code in COMPRESSIONS) return COMPRESSIONS[code];
  const name = UNSUPPORTED[code] ?? `number ${code}`;
  throw new InputError(
    `its compression (${name}) is not supported; save it with Deflate, LZW, Zstandard, LERC or none`,
  );
}
