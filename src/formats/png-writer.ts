import type { Codecs } from '../core/host.js';
import { joinBytes, portableCodecs } from '../core/portable-codecs.js';
import { utf8, viewOf } from './bytes.js';
import { deflateRuns, ZLIB_HEADER, zlibEnd } from './deflate-runs.js';
import { formatKernels } from './kernels.js';

export interface PngLayout {
  readonly columns: number;
  readonly rows: number;
  readonly channels: 1 | 3 | 4;
  readonly depth: 8 | 16;
  /** The content of a text chunk: a keyword, a zero and the text. */
  readonly text?: Uint8Array;
}

export interface PngStrip {
  /** A complete IDAT chunk. */
  readonly bytes: Uint8Array;
  /** The checksum and length of the strip's filtered rows, from which the tail is made. */
  readonly adler: number;
  readonly length: number;
}

const PNG_SIGNATURE: Uint8Array = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const COLOUR_TYPES = { 1: 0, 3: 2, 4: 6 };
const ADLER_MODULUS = 65521;
const STRIP_BYTES = 1 << 20;

function pngChunk(type: string, content: Uint8Array, codecs: Codecs = portableCodecs): Uint8Array {
  const bytes = new Uint8Array(content.length + 12);
  const view = viewOf(bytes);
  view.setUint32(0, content.length);
  bytes.set(utf8(type), 4);
  bytes.set(content, 8);
  view.setUint32(bytes.length - 4, codecs.crc32(bytes.subarray(4, -4)));
  return bytes;
}

/** What comes before the strips. */
export function pngHead({ columns, rows, channels, depth, text }: PngLayout): Uint8Array {
  const header = new Uint8Array(13);
  viewOf(header).setUint32(0, columns);
  viewOf(header).setUint32(4, rows);
  header.set([depth, COLOUR_TYPES[channels]], 8);
  return joinBytes([
    PNG_SIGNATURE,
    pngChunk('IHDR', header),
    ...(text ? [pngChunk('tEXt', text)] : []),
    pngChunk('IDAT', ZLIB_HEADER),
  ]);
}

/** Any whole number of rows. Strips do not depend on each other, so threads may make them in any order. */
export function encodePngStrip(samples: Uint8Array | Uint16Array, layout: PngLayout, codecs: Codecs): PngStrip {
  const sampleBytes = layout.depth / 8;
  const rowBytes = layout.columns * layout.channels * sampleBytes;
  const rows = samples.byteLength / rowBytes;
  if (!Number.isInteger(rows) || samples.BYTES_PER_ELEMENT !== sampleBytes) {
    throw new Error(`A PNG strip takes whole rows of ${layout.depth}-bit samples`);
  }
  const length = rows * (rowBytes + 1);
  const kernels = formatKernels();
  return kernels.scope(() => {
    const filtered = kernels.allocate(length);
    kernels.call.filterRows(kernels.put(samples), filtered, rowBytes, rows, layout.channels * sampleBytes, sampleBytes);
    const adler = kernels.call.adler32(filtered, length) >>> 0;
    const packed = deflateRuns(filtered, length, 'piece', codecs);
    return { bytes: pngChunk('IDAT', packed, codecs), adler, length };
  });
}

/** The Adler-32 of strips laid end to end, from their own. */
function joinAdler(strips: readonly Pick<PngStrip, 'adler' | 'length'>[]): number {
  let a = 1;
  let b = 0;
  for (const { adler, length } of strips) {
    b = (b + (adler >>> 16) + (length % ADLER_MODULUS) * (a + ADLER_MODULUS - 1)) % ADLER_MODULUS;
    a = (a + (adler & 0xffff) + ADLER_MODULUS - 1) % ADLER_MODULUS;
  }
  return b * 65536 + a;
}

/** What comes after the strips, given in the order of the file. */
export function pngTail(strips: readonly Pick<PngStrip, 'adler' | 'length'>[]): Uint8Array {
  return joinBytes([pngChunk('IDAT', zlibEnd(joinAdler(strips))), pngChunk('IEND', new Uint8Array(0))]);
}

export function encodePng(samples: Uint8Array | Uint16Array, layout: PngLayout, codecs: Codecs): Uint8Array {
  const rowLength = layout.columns * layout.channels;
  const step = Math.ceil(STRIP_BYTES / rowLength) * rowLength;
  const strips: PngStrip[] = [];
  for (let at = 0; at < samples.length; at += step)
    strips.push(encodePngStrip(samples.subarray(at, at + step), layout, codecs));
  return joinBytes([pngHead(layout), ...strips.map((strip) => strip.bytes), pngTail(strips)]);
}

/** A world file (.pgw). `west` and `north` are the centre of the first sample. */
export function worldFileText(place: { west: number; north: number; cellSize: readonly [number, number] }): string {
  return `${[place.cellSize[0], 0, 0, -place.cellSize[1], place.west, place.north].join('\n')}\n`;
}

export const GREY = { channels: 1, depth: 8 } as const;

export const COLOUR = { channels: 3, depth: 8 } as const;
