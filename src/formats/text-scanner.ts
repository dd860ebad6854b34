import { decodeText } from '../core/text.js';
import { lettersOf } from './bytes.js';
import { formatKernels } from './kernels.js';
import { type Dialect, parseNumber } from './text-dialect.js';
import { enlarged } from './values.js';

const [TAB, LINE_FEED, RETURN, END_OF_FILE, SPACE, QUOTE, HASH, MINUS, ZERO, BACKTICK] = [
  9, 10, 13, 26, 32, 34, 35, 45, 48, 96,
];
const POWERS_OF_TEN = Float64Array.from({ length: 41 }, (_, power) => Number(`1e${power}`));

/** What a field holds when it is not a number. */
export const WORD = Infinity;
export const EMPTY = -Infinity;

const PIECE = 1 << 17;

/** Sums a kernel's results over pieces of text. Each is filled up with spaces, and has the byte before it in place. */
function sumOverPieces(bytes: Uint8Array, offset: number, measure: (address: number) => number): number {
  const kernels = formatKernels();
  return kernels.scope(() => {
    const address = kernels.allocate(PIECE + 1);
    const view = kernels.u8(address, PIECE + 1);
    let sum = 0;
    for (let at = offset; at < bytes.length; at += PIECE) {
      const piece = bytes.subarray(at, at + PIECE);
      view.fill(SPACE, piece.length).set(piece, 1);
      view[0] = bytes[at - 1];
      sum += measure(address + 1);
    }
    return sum;
  });
}

export function isAscii(bytes: Uint8Array): boolean {
  return sumOverPieces(bytes, 0, (address) => Number(formatKernels().call.hasHighBytes(address, PIECE))) === 0;
}

/** No more values than this follow `offset`, which is the start of a line. */
export function mostFields(bytes: Uint8Array, offset: number, { separator }: Dialect): number {
  const mark = separator.charCodeAt(0);
  return sumOverPieces(bytes, offset, (address) => formatKernels().call.countFields(address, PIECE, mark));
}

/** Reads lines of numbers straight from bytes. Blank lines, # comments and Markdown fences are passed over. */
export class TextScanner {
  /** The fields of the current line. */
  fields: Float64Array = new Float64Array(1024);
  count: number = 0;
  /** The current line's number, from 1. */
  line: number;
  private lineStart: number = 0;
  private at: number;
  private readonly separator: number;
  private readonly decimal: number;

  constructor(
    private readonly bytes: Uint8Array,
    start: { readonly offset: number; readonly line: number },
    private readonly dialect: Dialect,
  ) {
    this.at = start.offset;
    this.line = start.line - 1;
    this.separator = dialect.separator === ' ' ? -1 : dialect.separator.charCodeAt(0);
    this.decimal = dialect.decimal === dialect.separator ? -1 : dialect.decimal.charCodeAt(0);
  }

  /** The start of the current line, for messages. */
  get text(): string {
    return decodeText(this.bytes.subarray(this.lineStart, Math.min(this.at, this.lineStart + 1e6))).trim();
  }

  /** Moves to the next line that holds anything; false at the end. */
  next(): boolean {
    const { bytes } = this;
    while (this.at < bytes.length) {
      this.line++;
      this.lineStart = this.at;
      const filled = this.scanLine();
      if (bytes[this.at++] === RETURN && bytes[this.at] === LINE_FEED) this.at++;
      if (filled) return true;
    }
    return false;
  }

  // The bytes end with a line feed, so no loop here runs past them.
  private scanLine(): boolean {
    const { bytes, separator, decimal } = this;
    let { at, fields } = this;
    let count = 0;
    let filled = false;
    for (;;) {
      let byte = bytes[at];
      while (byte === SPACE || (byte === TAB && separator !== TAB) || byte === END_OF_FILE) byte = bytes[++at];
      if (count === 0 && (byte === HASH || byte === BACKTICK) && this.isComment(at))
        while (byte !== LINE_FEED && byte !== RETURN) byte = bytes[++at];
      const ended = byte === LINE_FEED || byte === RETURN;
      if (ended && (separator < 0 || count === 0)) break;
      if (count === fields.length) this.fields = fields = enlarged(fields);
      if (ended || byte === separator) {
        fields[count++] = EMPTY;
        if (ended) break;
        at++;
        continue;
      }
      const start = at;
      const sign = byte === MINUS ? -1 : 1;
      if (sign < 0) byte = bytes[++at];
      let value = 0;
      let places = 0;
      const firstDigit = at;
      for (; byte >= ZERO && byte < ZERO + 10; byte = bytes[++at]) value = value * 10 + (byte - ZERO);
      const digits = at - firstDigit;
      if (byte === decimal) {
        for (byte = bytes[++at]; byte >= ZERO && byte < ZERO + 10; byte = bytes[++at], places++)
          value = value * 10 + (byte - ZERO);
      }
      const closed = separator < 0 ? byte <= SPACE : byte === separator || byte === LINE_FEED || byte === RETURN;
      if (closed && digits > 0 && places < POWERS_OF_TEN.length && digits < 40) {
        fields[count++] = (sign * value) / POWERS_OF_TEN[places];
      } else {
        at = this.endOfField(start);
        fields[count++] = this.parseField(start, at);
      }
      filled ||= fields[count - 1] !== EMPTY;
      if (bytes[at] === separator) at++;
      else if (separator >= 0) break;
    }
    this.at = at;
    this.count = count;
    return filled;
  }

  /** A spreadsheet's errors, such as #REF!, begin as a comment does. */
  private isComment(at: number): boolean {
    return !/^#(N\/A|[A-Z/0]+[!?])/.test(lettersOf(this.bytes, at, 8));
  }

  private endOfField(start: number): number {
    const { bytes, separator } = this;
    let quoted = false;
    for (let at = start; ; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) quoted = !quoted;
      if (byte === LINE_FEED || byte === RETURN) return at;
      if (!quoted && (separator < 0 ? byte === SPACE || byte === TAB : byte === separator)) return at;
    }
  }

  private parseField(start: number, end: number): number {
    if (end - start > 400) return WORD;
    let text = '';
    for (let at = start; at < end; at++) text += String.fromCharCode(this.bytes[at]);
    if (text === '""') return EMPTY;
    const value = text === 'nan' ? Number.NaN : parseNumber(text, this.dialect.decimal);
    return value === undefined ? WORD : Number.isFinite(value) ? value : Number.NaN;
  }
}
