import { InputError } from '../core/errors.js';
import type { Codecs } from '../core/host.js';
import { bytesOf, inflateBlock, tooLittleData } from './bytes.js';
import type { ExrChannel } from './exr-header.js';
import { unpackPiz } from './exr-piz.js';

/** A block of a picture, and the one channel that is wanted from it. */
export interface ExrBlock {
  readonly columns: number;
  readonly rows: number;
  readonly channels: readonly ExrChannel[];
  readonly wanted: number;
}

interface Compression {
  /** Rows in a block of a picture without tiles. */
  readonly rows: number;
  /** Gives the wanted channel's little-endian samples. */
  unpack(packed: Uint8Array, block: ExrBlock, codecs: Codecs): Uint8Array;
}

const UNSUPPORTED = ['B44', 'B44A', 'DWAA', 'DWAB', 'HTJ2K'];

function sumOf(
  channels: readonly ExrChannel[],
  bytesIn: (channel: ExrChannel) => number = ({ bytes }) => bytes,
): number {
  return channels.reduce((sum, channel) => sum + bytesIn(channel), 0);
}

export function plainLength({ columns, rows, channels }: ExrBlock): number {
  return columns * rows * sumOf(channels);
}

/** From rows that hold each channel in turn. */
export function pickChannel(bytes: Uint8Array, { columns, rows, channels, wanted }: ExrBlock): Uint8Array {
  if (channels.length === 1) return bytes;
  const length = columns * channels[wanted].bytes;
  const picked = new Uint8Array(rows * length);
  for (
    let row = 0, at = columns * sumOf(channels.slice(0, wanted));
    row < rows;
    row++, at += columns * sumOf(channels)
  ) {
    picked.set(bytes.subarray(at, at + length), row * length);
  }
  return picked;
}

/** ZIP and RLE store the even bytes and then the odd ones, each as its difference from the one before. */
function unshuffle(stored: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(stored.length);
  let value = 128;
  let from = 0;
  for (const first of [0, 1]) {
    for (let to = first; to < bytes.length; to += 2) {
      value = (value + stored[from++] - 128) & 255;
      bytes[to] = value;
    }
  }
  return bytes;
}

function unpackRuns(packed: Uint8Array, block: ExrBlock): Uint8Array {
  const bytes = new Uint8Array(plainLength(block));
  let length = 0;
  for (let at = 0; at < packed.length && length < bytes.length; ) {
    const code = packed[at++];
    const end = length + (code < 128 ? code + 1 : 256 - code);
    if (code < 128) bytes.fill(packed[at++], length, end);
    else for (; length < end; length++) bytes[length] = packed[at++];
    length = end;
  }
  if (length !== bytes.length) throw tooLittleData(bytes.length, length);
  return pickChannel(unshuffle(bytes), block);
}

function unpackZip(packed: Uint8Array, block: ExrBlock, codecs: Codecs): Uint8Array {
  return pickChannel(unshuffle(inflateBlock(packed, plainLength(block), plainLength(block), codecs)), block);
}

/** Each row's differences, as planes of bytes; floats keep only their upper three. */
function unpackPxr24(packed: Uint8Array, { columns, rows, channels, wanted }: ExrBlock, codecs: Codecs): Uint8Array {
  const planesOf = ({ type, bytes }: ExrChannel): number => (type === 'float32' ? 3 : bytes);
  const rowBytes = columns * sumOf(channels, planesOf);
  const stored = inflateBlock(packed, rows * rowBytes, rows * rowBytes, codecs);
  const planes = planesOf(channels[wanted]);
  const samples = new (planes === 2 ? Uint16Array : Uint32Array)(columns * rows);
  for (let row = 0; row < rows; row++) {
    const first = row * rowBytes + columns * sumOf(channels.slice(0, wanted), planesOf);
    for (let column = 0, value = 0; column < columns; column++) {
      let difference = 0;
      for (let plane = 0; plane < planes; plane++)
        difference = (difference << 8) | stored[first + plane * columns + column];
      value = (value + (planes === 3 ? difference << 8 : difference)) | 0;
      samples[row * columns + column] = value;
    }
  }
  return bytesOf(samples);
}

function unpackNothing(packed: Uint8Array, block: ExrBlock): never {
  throw tooLittleData(plainLength(block), packed.length);
}

const COMPRESSIONS: readonly Compression[] = [
  { rows: 1, unpack: unpackNothing },
  { rows: 1, unpack: unpackRuns },
  { rows: 1, unpack: unpackZip },
  { rows: 16, unpack: unpackZip },
  {
    rows: 32,
    unpack: (packed, { columns, rows, channels, wanted }) => unpackPiz(packed, columns, rows, channels, wanted),
  },
  { rows: 16, unpack: unpackPxr24 },
];

export function exrCompressionOf(code: number): Compression {
  if (code < COMPRESSIONS.length) return COMPRESSIONS[code];
  const name = UNSUPPORTED[code - COMPRESSIONS.length] ?? `number ${code}`;
  throw new InputError(`its compression (${name}) is not supported; save it with ZIP, PIZ, RLE, PXR24 or none`);
}
