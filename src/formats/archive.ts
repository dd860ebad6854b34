import { Gunzip, Inflate } from 'fflate';
import { damagedFile, InputError, messageOf } from '../core/errors.js';
import type { ByteSource, Codecs } from '../core/host.js';
import { decodeText } from '../core/text.js';
import { decoding, GREATEST_DEFLATE_RATIO, readExactly, readWhole, viewOf } from './bytes.js';

/** The most that one archive may unpack to. */
const UNPACK_LIMIT = 512 << 20;
/** How much of a file is looked at to tell its format. */
export const HEAD_BYTES = 4096;
const PEEK_STEP = 1024;
const STORED = 0;
const DEFLATED = 8;

function pastLimit(): InputError {
  return new InputError(
    `the archive unpacks to more than the limit of ${UNPACK_LIMIT >> 20} MB; unpack it yourself if that is meant`,
  );
}

function damaged(cause: string): InputError {
  return damagedFile(`the archive is truncated or damaged (${cause})`);
}

function peek(packed: Uint8Array, framing: 'raw' | 'gzip'): Uint8Array {
  const head = new Uint8Array(HEAD_BYTES);
  let length = 0;
  const stream = new (framing === 'gzip' ? Gunzip : Inflate)((part) => {
    if (length < HEAD_BYTES) head.set(part.subarray(0, HEAD_BYTES - length), length);
    length += part.length;
  });
  try {
    for (let at = 0; at < packed.length && length < HEAD_BYTES; at += PEEK_STEP)
      stream.push(packed.subarray(at, at + PEEK_STEP), at + PEEK_STEP >= packed.length);
  } catch (error) {
    throw damaged(messageOf(error));
  }
  return head.subarray(0, length);
}

function inflate(packed: Uint8Array, framing: 'raw' | 'gzip', limit: number, codecs: Codecs): Uint8Array {
  try {
    return codecs.inflate(packed, framing, limit);
  } catch (error) {
    if (!(error instanceof RangeError)) throw damaged(messageOf(error));
    throw damaged(`it unpacks to more than the ${limit} bytes that it declares; the limit is ${UNPACK_LIMIT >> 20} MB`);
  }
}

/** A packed file that is inflated only when more than its head is read, so that tiles outside a crop cost little. */
function lazySource(
  name: string,
  length: number,
  head: () => Promise<Uint8Array>,
  whole: () => Promise<Uint8Array>,
): ByteSource {
  let content: Uint8Array | undefined;
  return {
    name,
    length,
    async read(offset: number, count: number): Promise<Uint8Array> {
      if (!content && offset + count <= HEAD_BYTES && length > HEAD_BYTES)
        return (await head()).subarray(offset, offset + count);
      content ??= await whole();
      if (content.length !== length)
        throw damaged(`it unpacks to ${content.length} bytes, not the ${length} that it declares`);
      return content.subarray(offset, offset + count);
    },
    async close(): Promise<void> {
      content = undefined;
    },
  };
}

/** The one file in a gzip archive. */
export async function openGzip(source: ByteSource, codecs: Codecs): Promise<ByteSource> {
  const length = viewOf(await readExactly(source, Math.max(14, source.length - 4), 4, 'its end')).getUint32(0, true);
  // The last four bytes of a truncated archive are any number at all, and most such numbers are past the limit.
  if (length > source.length * GREATEST_DEFLATE_RATIO) throw damaged('its end is missing');
  if (length > UNPACK_LIMIT) throw new InputError(`${pastLimit().message} (or it is truncated)`);
  const head = async (): Promise<Uint8Array> => peek(await source.read(0, 1 << 17), 'gzip');
  return lazySource(source.name.replace(/\.gz$/i, ''), length, head, async () =>
    inflate(await readWhole(source), 'gzip', length, codecs),
  );
}

/** The files in a zip archive, each named by the archive's path and its own. */
export async function openZip(source: ByteSource, codecs: Codecs): Promise<ByteSource[]> {
  const { ZipReader } = await import('#decoders/zip');
  const reader = { size: source.length, readUint8Array: (at: number, count: number) => source.read(at, count) };
  // Nothing is unpacked to disk, so no name is unsafe.
  const options = { decodeText, strictness: 'tolerant', filenameValidation: 'tolerant' } as const;
  const entries = await decoding('the archive', () => new ZipReader(reader as never).getEntries(options));
  if (entries.reduce((total, entry) => total + entry.uncompressedSize, 0) > UNPACK_LIMIT) throw pastLimit();
  const files = entries.filter(({ filename }) => !filename.endsWith('/') && !filename.startsWith('__MACOSX/'));
  // The library cannot give only the head of a file, and inflates more slowly than the host.
  return files.map(({ filename, offset, encrypted, compressionMethod: method, ...entry }) => {
    const packed = async (most: number): Promise<Uint8Array> => {
      if (encrypted) throw new InputError('it is encrypted; unpack it first');
      if (method !== STORED && method !== DEFLATED)
        throw new InputError(`its zip compression (method ${method}) is not supported; unpack it first`);
      const local = viewOf(await readExactly(source, offset, 30, 'its entry'));
      const start = offset + 30 + local.getUint16(26, true) + local.getUint16(28, true);
      return readExactly(source, start, Math.min(most, entry.compressedSize), 'its content');
    };
    const head = async (): Promise<Uint8Array> =>
      method === STORED ? packed(HEAD_BYTES) : peek(await packed(1 << 16), 'raw');
    const whole = async (): Promise<Uint8Array> => {
      const stored = await packed(Infinity);
      const content = method === STORED ? stored : inflate(stored, 'raw', entry.uncompressedSize, codecs);
      if (codecs.crc32(content) !== entry.crc32) throw damaged('a checksum is wrong');
      return content;
    };
    return lazySource(`${source.name}/${filename}`, entry.uncompressedSize, head, whole);
  });
}
