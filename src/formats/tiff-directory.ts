import { InputError } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { decodeText } from '../core/text.js';
import { readExactly, viewOf } from './bytes.js';
import { bytesPerSample, type Numbers, numbersOf, type SampleType } from './samples.js';

/** One picture's tags. Values are fetched when asked for, as the lists of a vast file are long. */
export interface Directory {
  readonly bigEndian: boolean;
  numbers(tag: number): Promise<Numbers | undefined>;
  number(tag: number, fallback: number): Promise<number>;
  text(tag: number): Promise<string | undefined>;
}

const FIELD_TYPES: Readonly<Record<number, SampleType>> = {
  1: 'uint8',
  2: 'uint8',
  3: 'uint16',
  4: 'uint32',
  6: 'int8',
  7: 'uint8',
  8: 'int16',
  9: 'int32',
  11: 'float32',
  12: 'float64',
  16: 'uint64',
  17: 'int64',
};
const MOST_DIRECTORIES = 64;
const MOST_TAGS = 4096;
const MOST_TAG_BYTES = 1 << 27;

/** The directories of a TIFF or BigTIFF, in order. */
export async function readDirectories(source: ByteSource): Promise<Directory[]> {
  const start = await readExactly(source, 0, 16, 'its header');
  const little = start[0] === 0x49;
  const big = viewOf(start).getUint16(2, little) === 43;
  const word = big ? 8 : 4;
  const entryBytes = 4 + 2 * word;
  const countBytes = big ? 8 : 2;
  const unsigned = (view: DataView, at: number, bytes: number = word): number =>
    bytes === 8
      ? Number(view.getBigUint64(at, little))
      : bytes === 4
        ? view.getUint32(at, little)
        : view.getUint16(at, little);

  const directoryOf = (entries: Uint8Array, count: number): Directory => {
    const view = viewOf(entries);
    const places = new Map(
      Array.from({ length: count }, (_, index) => [view.getUint16(index * entryBytes, little), index * entryBytes]),
    );
    const numbers = async (tag: number): Promise<Numbers | undefined> => {
      const at = places.get(tag);
      if (at === undefined) return undefined;
      const type = FIELD_TYPES[view.getUint16(at + 2, little)];
      if (!type) throw new InputError(`the TIFF is damaged: tag ${tag} has the wrong type`);
      const length = unsigned(view, at + 4) * bytesPerSample(type);
      if (length > MOST_TAG_BYTES) throw new InputError(`the TIFF is damaged: tag ${tag} claims ${length} bytes`);
      const value = at + 4 + word;
      const bytes =
        length <= word
          ? entries.subarray(value, value + length)
          : await readExactly(source, unsigned(view, value), length, `tag ${tag}`);
      return numbersOf(bytes, type, !little);
    };
    return {
      bigEndian: !little,
      numbers,
      number: async (tag, fallback) => (await numbers(tag))?.[0] ?? fallback,
      async text(tag: number): Promise<string | undefined> {
        const bytes = await numbers(tag);
        if (!(bytes instanceof Uint8Array)) return undefined;
        return decodeText(bytes.subarray(0, bytes.includes(0) ? bytes.indexOf(0) : undefined));
      },
    };
  };

  const directories = new Map<number, Directory>();
  let offset = unsigned(viewOf(start), word);
  while (offset !== 0 && !directories.has(offset) && directories.size < MOST_DIRECTORIES) {
    const count = unsigned(viewOf(await readExactly(source, offset, countBytes, 'its directory')), 0, countBytes);
    if (count > MOST_TAGS) throw new InputError(`the TIFF is damaged: a directory claims ${count} tags`);
    const entries = await readExactly(source, offset + countBytes, count * entryBytes + word, 'its directory');
    directories.set(offset, directoryOf(entries, count));
    offset = unsigned(viewOf(entries), count * entryBytes);
  }
  if (directories.size === 0)
    throw new InputError('the TIFF holds no picture; it may not have been written to the end');
  return [...directories.values()];
}
