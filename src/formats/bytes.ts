import { damagedFile, InputError, messageOf } from '../core/errors.js';
import type { ByteSource, Codecs } from '../core/host.js';

export function viewOf(bytes: ArrayBufferView): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function bytesOf(values: ArrayBufferView): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}

/** Bytes as characters, one each, for signatures and other short fields. */
export function lettersOf(bytes: Uint8Array, from: number = 0, count: number = bytes.length): string {
  let text = '';
  for (const byte of bytes.subarray(from, from + count)) text += String.fromCharCode(byte);
  return text;
}

export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export function cutShort(part: string, needed: number, length: number): InputError {
  return damagedFile(`the file is truncated: ${part} would need ${needed} bytes, but it holds ${length}`);
}

/** Thrown by a reader for a sound file that it leaves to GDAL. */
export class NeedsGdal extends InputError {
  constructor(
    readonly kind: string,
    advice: string = 'convert it to GeoTIFF, as "verdure convert" does',
  ) {
    super(`it is ${kind}, which cannot be read here; ${advice}`, { code: 'needs-gdal' });
  }
}

/** Runs a library's decoder, which may throw anything at all for a bad file. */
export async function decoding<Result>(what: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw damagedFile(`${what} is truncated or damaged${error instanceof Error ? ` (${error.message})` : ''}`);
  }
}

/** Reads a span that the file's own header promises; `part` names it if the file ends too soon. */
export async function readExactly(
  source: ByteSource,
  offset: number,
  length: number,
  part: string,
): Promise<Uint8Array> {
  if (!(offset >= 0 && length >= 0)) throw damagedFile(`the file is damaged: ${part} has no valid place in it`);
  if (offset + length > source.length) throw cutShort(part, offset + length, source.length);
  const bytes = await source.read(offset, length);
  if (bytes.length < length) throw cutShort(part, offset + length, offset + bytes.length);
  return bytes;
}

export const WHOLE_FILE_LIMIT = 0x7fffffff;

export function readWhole(source: ByteSource): Promise<Uint8Array> {
  if (source.length > WHOLE_FILE_LIMIT)
    throw new InputError('files of this format may hold at most 2 GB; save it as GeoTIFF');
  return readExactly(source, 0, source.length, 'its content');
}

export function memorySource(name: string, bytes: Uint8Array): ByteSource {
  return {
    name,
    length: bytes.length,
    read: async (offset, length) => bytes.subarray(offset, offset + length),
    close: async () => undefined,
  };
}

/** The most that deflate can shrink data by; a header that promises more is refused before any memory is taken. */
export const GREATEST_DEFLATE_RATIO = 1032;

/** Inflates a zlib stream of `least` to `most` bytes. */
export function inflateBlock(bytes: Uint8Array, least: number, most: number, codecs: Codecs): Uint8Array {
  let inflated: Uint8Array;
  try {
    inflated = codecs.inflate(bytes, 'zlib', most);
  } catch (error) {
    const cause = error instanceof RangeError ? 'it unpacks to more than the header says' : messageOf(error);
    throw damagedFile(`the compressed data is damaged or truncated (${cause})`);
  }
  if (inflated.length < least) throw tooLittleData(least, inflated.length);
  return inflated;
}

export function tooLittleData(promised: number, found: number): InputError {
  return new InputError(`the header promises ${promised} bytes of samples, but the data holds only ${found}`);
}
