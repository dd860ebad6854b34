// A grey JPEG needs only its brightness decoded, which this does many times faster than a full decoder in JavaScript.
import { InputError } from '../core/errors.js';
import { cos } from '../core/maths.js';
import { cutShort, lettersOf, viewOf } from './bytes.js';
import { formatKernels } from './kernels.js';
import { checkDimensions } from './raster.js';

export interface JpegPixels {
  readonly columns: number;
  readonly rows: number;
  readonly samples: Uint8Array;
}

interface JpegFrame {
  readonly columns: number;
  readonly rows: number;
  readonly components: readonly { id: number; across: number; down: number; quantiser: number }[];
  /** Coding units across and down. */
  readonly units: readonly number[];
  /** The address of the brightness's coefficients. */
  readonly coefficients: number;
}

/** What the segments so far have set. */
interface State {
  frame?: JpegFrame;
  restartInterval: number;
  /** The greatest departure of a block's mean colour from grey, in levels. */
  tint: number;
  scans: number;
  readonly quantisers: Float32Array[];
  /** Addresses, by class and number. */
  readonly tables: Map<number, number>;
}

const [HUFFMAN, END, SCAN, QUANTISERS, RESTARTS, ADOBE] = [0xc4, 0xd9, 0xda, 0xdb, 0xdd, 0xee];
const SHORT_ENTRIES = 1 << 10;
const COMPONENT_WORDS = 9;
const GREATEST_TINT = 3;
const MOST_SCANS = 64;
const COSINES = Float32Array.from(
  { length: 64 },
  (_, at) => (at < 8 ? Math.SQRT1_2 : cos(((2 * (at % 8) + 1) * (at >> 3) * Math.PI) / 16)) / 2,
);
const diagonalOf = (at: number): number => (at >> 3) + (at & 7);
const ZIGZAG = Uint8Array.from({ length: 64 }, (_, at) => at).sort(
  (a, b) => diagonalOf(a) - diagonalOf(b) || (diagonalOf(a) % 2 ? a - b : b - a),
);

function damaged(part: string): InputError {
  return new InputError(`the JPEG is truncated or damaged in ${part}`);
}

function readQuantisers(segment: Uint8Array, { quantisers }: State): void {
  for (let at = 0; at < segment.length; at += segment[at] > 15 ? 129 : 65) {
    const stepAt = (k: number): number =>
      segment[at] > 15 ? segment[at + 1 + 2 * k] * 256 + segment[at + 2 + 2 * k] : segment[at + 1 + k];
    quantisers[segment[at] & 3] = Float32Array.from({ length: 64 }, (_, k) => stepAt(k) || 1);
  }
}

function readHuffmanTables(segment: Uint8Array, { tables }: State): void {
  const kernels = formatKernels();
  for (let at = 0; at + 17 <= segment.length; ) {
    const key = segment[at] & 0x13;
    const address = tables.get(key) ?? kernels.allocate(2 * (SHORT_ENTRIES + 65536));
    tables.set(key, address);
    const table = kernels.u16(address, SHORT_ENTRIES + 65536).fill(0);
    const counts = segment.subarray(at, at + 17);
    at += 17;
    for (let length = 1, code = 0; length <= 16; length++) {
      for (const symbol of segment.subarray(at, at + counts[length])) {
        const next = code + (1 << (16 - length));
        if (next > 65536) throw damaged('a Huffman table');
        if (length <= 10) table.fill(length * 256 + symbol, code >> 6, next >> 6);
        else table.fill(length * 256 + symbol, SHORT_ENTRIES + code, SHORT_ENTRIES + next);
        code = next;
      }
      at += counts[length];
    }
  }
}

/** Undefined for a kind of picture that is left to the full decoder. */
function readFrame(segment: Uint8Array, fileBytes: number): JpegFrame | undefined {
  if (segment.length < 9 || segment.length < 6 + 3 * segment[5]) throw damaged('its header');
  const [rows, columns] = [viewOf(segment).getUint16(1), viewOf(segment).getUint16(3)];
  checkDimensions(columns, rows);
  // Each block of 64 pixels takes at least a bit.
  if (columns * rows > fileBytes * 512)
    throw new InputError(`the header promises ${columns} x ${rows} pixels, which ${fileBytes} bytes cannot hold`);
  if (segment[0] !== 8) throw new InputError(`JPEG of ${segment[0]} bits is not supported`);
  const components = Array.from({ length: segment[5] }, (_, index) => {
    const [id, factors, quantiser] = segment.subarray(6 + 3 * index);
    return { id, across: factors >> 4, down: factors & 15, quantiser: quantiser & 3 };
  });
  if (components.some(({ across, down }) => Math.min(across, down) < 1 || Math.max(across, down) > 4))
    throw damaged('its header');
  const [luma] = components;
  const usual = components.every(({ across, down }) => across <= luma.across && down <= luma.down);
  if (
    !usual ||
    (components.length !== 1 && components.length !== 3) ||
    lettersOf(Uint8Array.from(components, ({ id }) => id)) === 'RGB'
  )
    return undefined;
  const units = [Math.ceil(columns / 8 / luma.across), Math.ceil(rows / 8 / luma.down)];
  return {
    columns,
    rows,
    components,
    units,
    coefficients: formatKernels().floats(units[0] * luma.across * units[1] * luma.down * 32, 0),
  };
}

/** Decodes the scan that `rest` begins with, and gives its length. Of colour, only the mean of each block is noted. */
function readScan(segment: Uint8Array, rest: Uint8Array, state: State): number {
  const { frame, tables } = state;
  const count = segment[0];
  const [first, last, shifts] = segment.subarray(1 + 2 * count);
  if (!frame || !(count > 0 && count <= 3 && first <= last && last < 64 && shifts >= 0) || ++state.scans > MOST_SCANS)
    throw damaged('the header of a scan');
  const [luma] = frame.components;
  const kernels = formatKernels();
  return kernels.scope(() => {
    const data = kernels.allocate(rest.length + 1024);
    const spare = kernels.allocate(128);
    const length = kernels.call.unstuffJpeg(kernels.put(rest), rest.length, data, spare);
    const [end] = kernels.i32(spare, 1);
    const members = Array.from({ length: count }, (_, index) =>
      frame.components.find(({ id }) => id === segment[1 + 2 * index]),
    );
    if (first > 0 && !members.includes(luma)) return end;
    const records = members.flatMap((member, index) => {
      const choice = segment[2 + 2 * index];
      const [dc, ac] = [
        first > 0 || shifts > 15 ? spare : tables.get((choice >> 4) & 3),
        last === 0 ? spare : tables.get(0x10 | (choice & 3)),
      ];
      if (!member || !dc || !ac) throw damaged('the header of a scan');
      const store = member === luma ? [frame.coefficients, 128, frame.units[0] * luma.across * 128] : [spare, 0, 0];
      return [...(count > 1 ? [member.across, member.down] : [1, 1]), dc, ac, ...store, 0, 0];
    });
    const { across = 1, down = 1 } = members[0] ?? {};
    const units =
      count > 1
        ? frame.units
        : [Math.ceil((frame.columns * across) / luma.across / 8), Math.ceil((frame.rows * down) / luma.down / 8)];
    const address = kernels.put(Int32Array.from(records));
    if (
      !kernels.call.decodeJpegScan(
        data,
        length,
        address,
        count,
        units[0],
        units[1],
        state.restartInterval,
        first,
        last,
        shifts > 15,
        shifts & 15,
      )
    )
      throw damaged('its pixels');
    for (const [index, member] of members.entries()) {
      const greatest = kernels.i32(address, records.length)[(index + 1) * COMPONENT_WORDS - 1];
      if (member && member !== luma)
        state.tint = Math.max(state.tint, (greatest * (state.quantisers[member.quantiser]?.[0] ?? 1)) / 8);
    }
    return end;
  });
}

function pixelsOf({ frame, quantisers, scans }: State): JpegPixels {
  const steps = frame && quantisers[frame.components[0].quantiser];
  if (!steps || scans === 0) throw damaged('its header');
  const { columns, rows, coefficients } = frame;
  const across = frame.units[0] * frame.components[0].across;
  const kernels = formatKernels();
  const [stepsAt, places, cosines] = [steps, ZIGZAG, COSINES].map((table) => kernels.put(table));
  const [spare, band] = [kernels.floats(64), kernels.allocate(across * 64)];
  const samples = new Uint8Array(columns * rows);
  for (let row = 0; row < rows; row++) {
    if (row % 8 === 0)
      kernels.call.inverseDct(coefficients + row * across * 16, across, stepsAt, places, cosines, spare, band);
    samples.set(kernels.u8(band + (row % 8) * across * 8, columns), row * columns);
  }
  return { columns, rows, samples };
}

/** The levels of a grey JPEG, baseline or progressive; undefined if it is in colour. */
export function decodeGreyJpeg(bytes: Uint8Array): JpegPixels | undefined {
  const state: State = { restartInterval: 0, tint: 0, scans: 0, quantisers: [], tables: new Map() };
  return formatKernels().scope(() => {
    let storedAsRgb = false;
    for (let at = 2; state.tint <= GREATEST_TINT; ) {
      while (at < bytes.length && (bytes[at] !== 0xff || bytes[at + 1] === 0xff)) at++;
      const marker = bytes[at + 1];
      if (marker === END) return storedAsRgb && state.frame?.components.length !== 1 ? undefined : pixelsOf(state);
      const end = at + 4 > bytes.length ? at + 4 : at + 2 + Math.max(2, viewOf(bytes).getUint16(at + 2));
      if (end > bytes.length) throw cutShort('its next segment', end, bytes.length);
      const segment = bytes.subarray(at + 4, end);
      at = end;
      if (marker === QUANTISERS) readQuantisers(segment, state);
      else if (marker === HUFFMAN) readHuffmanTables(segment, state);
      else if (marker === RESTARTS) state.restartInterval = (segment[0] << 8) | segment[1];
      else if (marker === ADOBE) storedAsRgb = segment[11] === 0;
      else if (marker === SCAN) at += readScan(segment, bytes.subarray(at), state);
      else if (marker > 0xc2 && marker <= 0xcf)
        throw new InputError('lossless and arithmetic-coded JPEG are not supported');
      else if (marker >= 0xc0 && marker <= 0xc2) {
        if (state.frame) throw damaged('its header');
        state.frame = readFrame(segment, bytes.length);
        if (!state.frame) return undefined;
      }
    }
    return undefined;
  });
}
