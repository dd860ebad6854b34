import { damagedFile } from '../core/errors.js';
import type { ByteSource } from '../core/host.js';
import { decodeText } from '../core/text.js';
import { decoding } from './bytes.js';
import { TAG } from './tiff-tags.js';

/** One picture's tags. */
export interface Directory {
  readonly bigEndian: boolean;
  numbers(tag: number): Promise<number[] | undefined>;
  number(tag: number, fallback: number): Promise<number>;
  text(tag: number): Promise<string | undefined>;
}

type Span = { offset: number; length: number };

const MOST_DIRECTORIES = 64;
const MOST_TAG_BYTES = 1 << 26;

/** The directories of a TIFF or BigTIFF, in order. */
export async function readDirectories(source: ByteSource): Promise<Directory[]> {
  const { GeoTIFF, globals } = await import('#decoders/tiff');
  // The library takes a list that it loads later for little-endian, whatever the file is.
  for (const tag of Object.values(TAG)) if (globals.tagDefinitions[tag]) globals.tagDefinitions[tag].eager = true;
  const readSpan = async ({ offset, length }: Span): Promise<ArrayBuffer> => {
    if (length > MOST_TAG_BYTES) throw damagedFile(`the TIFF is damaged: a tag claims ${length} bytes`);
    return new Uint8Array(await source.read(offset, length)).buffer;
  };
  return decoding("the TIFF's directory", async () => {
    const tiff = await GeoTIFF.fromSource({ fetch: (spans: Span[]) => Promise.all(spans.map(readSpan)) } as never);
    const directories = new Map<number, Directory>();
    for (let at = tiff.firstIFDOffset; at !== 0 && !directories.has(at) && directories.size < MOST_DIRECTORIES; ) {
      const tags = await tiff.parser.parseFileDirectoryAt(at);
      const numbers: Directory['numbers'] = async (tag) => {
        const value: unknown = await decoding(`the TIFF's tag ${tag}`, () => tags.loadValue(tag));
        return typeof value === 'number' ? [value] : value ? [...(value as number[])] : undefined;
      };
      directories.set(at, {
        bigEndian: !tiff.littleEndian,
        numbers,
        number: async (tag, fallback) => (await numbers(tag))?.[0] ?? fallback,
        text: (tag) => numbers(tag).then((bytes) => bytes && decodeText(Uint8Array.from(bytes)).split('\0')[0]),
      });
      at = tags.nextIFDByteOffset;
    }
    if (directories.size === 0) throw new Error('it holds no picture');
    return [...directories.values()];
  });
}
