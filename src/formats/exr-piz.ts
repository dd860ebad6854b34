// OpenEXR's PIZ: 16-bit words are renumbered densely, put through a Haar wavelet and Huffman-coded.
import { InputError } from '../core/errors.js';
import { bytesOf, viewOf } from './bytes.js';
import type { ExrChannel } from './exr-header.js';

const LONGEST_CODE = 58;
const TABLE_BITS = 14;
const SHORT_ZERO_RUN = 59;
const LONG_ZERO_RUN = 63;
const HUFFMAN_HEADER = 20;

function damaged(): InputError {
  return new InputError('the PIZ data is damaged');
}

/** Up to 24 bits, high bit first; zeros past the end. */
function bitsAt(bytes: Uint8Array, bit: number, count: number): number {
  const at = bit >>> 3;
  const word = (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
  return (word << (bit & 7)) >>> (32 - count);
}

function readCodeLengths(bytes: Uint8Array, least: number, greatest: number): { lengths: Uint8Array; end: number } {
  const lengths = new Uint8Array(greatest + 1);
  let bit = HUFFMAN_HEADER * 8;
  for (let symbol = least; symbol <= greatest; ) {
    const length = bitsAt(bytes, bit, 6);
    bit += 6;
    if (length < SHORT_ZERO_RUN) {
      lengths[symbol++] = length;
    } else if (length < LONG_ZERO_RUN) {
      symbol += length - SHORT_ZERO_RUN + 2;
    } else {
      symbol += bitsAt(bytes, bit, 8) + LONG_ZERO_RUN - SHORT_ZERO_RUN + 2;
      bit += 8;
    }
  }
  return { lengths, end: Math.ceil(bit / 8) * 8 };
}

/** Canonical codes, the longest being numbered first. Short ones are looked up as symbol * 64 + length. */
function codeBook(lengths: Uint8Array): { table: Int32Array; firstCodes: number[]; symbols: number[][] } {
  const symbols = Array.from({ length: LONGEST_CODE + 1 }, (): number[] => []);
  for (let symbol = 0; symbol < lengths.length; symbol++)
    if (lengths[symbol] > 0) symbols[lengths[symbol]].push(symbol);
  const firstCodes = symbols.map(() => 0);
  const table = new Int32Array(1 << TABLE_BITS);
  for (let length = LONGEST_CODE, code = 0; length > 0; length--) {
    firstCodes[length] = code;
    const spread = TABLE_BITS - length;
    if (spread >= 0) {
      if (code + symbols[length].length > 1 << length) throw damaged();
      for (const [index, symbol] of symbols[length].entries())
        table.fill(symbol * 64 + length, (code + index) << spread, (code + index + 1) << spread);
    }
    code = Math.floor((code + symbols[length].length) / 2);
  }
  return { table, firstCodes, symbols };
}

function decodeHuffman(bytes: Uint8Array, count: number): Uint16Array {
  if (bytes.length < HUFFMAN_HEADER) throw damaged();
  const [least, repeatSymbol, bitCount] = [0, 4, 12].map((at) => viewOf(bytes).getUint32(at, true));
  if (repeatSymbol > 65536) throw damaged();
  const { lengths, end: start } = readCodeLengths(bytes, least, repeatSymbol);
  const end = start + bitCount;
  if (end > bytes.length * 8) throw damaged();
  const { table, firstCodes, symbols } = codeBook(lengths);
  const words = new Uint16Array(count);
  let filled = 0;
  for (let bit = start; bit < end && filled < count; ) {
    let code = bitsAt(bytes, bit, TABLE_BITS);
    let symbol = table[code] >> 6;
    let length = table[code] & 63;
    if (length === 0) {
      length = TABLE_BITS;
      do {
        code = code * 2 + bitsAt(bytes, bit + length++, 1);
        if (length > LONGEST_CODE) throw damaged();
      } while (!(code >= firstCodes[length] && code - firstCodes[length] < symbols[length].length));
      symbol = symbols[length][code - firstCodes[length]];
    }
    bit += length;
    if (symbol !== repeatSymbol) {
      words[filled++] = symbol;
      continue;
    }
    const run = bitsAt(bytes, bit, 8);
    words.fill(words[filled - 1], filled, filled + run);
    filled += run;
    bit += 8;
  }
  if (filled !== count) throw damaged();
  return words;
}

/** Turns a mean and a difference back into two values, in 14-bit or in wrapping 16-bit arithmetic. */
function unpair(words: Uint16Array, first: number, second: number, narrow: boolean): void {
  if (narrow) {
    const difference = (words[second] << 16) >> 16;
    const value = words[first] + (difference & 1) + (difference >> 1);
    words[first] = value;
    words[second] = value - difference;
  } else {
    const difference = words[second];
    const value = words[first] - (difference >> 1);
    words[first] = value + difference - 32768;
    words[second] = value;
  }
}

function undoWavelet(words: Uint16Array, columns: number, rows: number, stride: number, narrow: boolean): void {
  for (let half = (1 << (31 - Math.clz32(Math.min(columns, rows)))) >> 1; half >= 1; half >>= 1) {
    const east = half * stride;
    const south = east * columns;
    for (let y = 0; y + half <= rows; y += 2 * half) {
      const hasSouth = y + 2 * half <= rows;
      for (let x = 0, at = y * columns * stride; x + half <= columns; x += 2 * half, at += 2 * east) {
        const hasEast = x + 2 * half <= columns;
        if (hasSouth) unpair(words, at, at + south, narrow);
        if (hasSouth && hasEast) unpair(words, at + east, at + east + south, narrow);
        if (hasEast) unpair(words, at, at + east, narrow);
        if (hasSouth && hasEast) unpair(words, at + south, at + east + south, narrow);
      }
    }
  }
}

/** One channel of a block, row by row. */
export function unpackPiz(
  packed: Uint8Array,
  columns: number,
  rows: number,
  channels: readonly ExrChannel[],
  wanted: number,
): Uint8Array {
  const view = viewOf(packed);
  if (packed.length < 8) throw damaged();
  const [firstByte, lastByte] = [view.getUint16(0, true), view.getUint16(2, true)];
  const start = 8 + Math.max(0, lastByte - firstByte + 1);
  if (lastByte >= 8192 || start > packed.length) throw damaged();
  const values = new Uint16Array(65536);
  let greatest = 0;
  for (let value = Math.max(1, firstByte * 8); value < (lastByte + 1) * 8; value++) {
    if (packed[4 + (value >> 3) - firstByte] & (1 << (value & 7))) values[++greatest] = value;
  }
  const wordsIn = (some: readonly ExrChannel[]): number =>
    some.reduce((sum, { bytes }) => sum + (columns * rows * bytes) / 2, 0);
  const all = decodeHuffman(packed.subarray(start, start + view.getUint32(start - 4, true)), wordsIn(channels));
  const words = all.subarray(wordsIn(channels.slice(0, wanted)), wordsIn(channels.slice(0, wanted + 1)));
  const stride = channels[wanted].bytes / 2;
  for (let part = 0; part < stride; part++)
    undoWavelet(words.subarray(part), columns, rows, stride, greatest < 1 << 14);
  for (let i = 0; i < words.length; i++) words[i] = values[words[i]];
  return bytesOf(words);
}
