// Baseline and progressive JPEG through kernels, which are many times faster than a decoder in JavaScript.
import { InputError } from '../core/errors.js';
import { cutShort, lettersOf, viewOf } from './bytes.js';
import { type JpegPixels, joinPlanes, type Plane, transform } from './jpeg-pixels.js';
import { formatKernels } from './kernels.js';
import { checkDimensions } from './raster.js';

interface JpegFrame {
  readonly columns: number;
  readonly rows: number;
  readonly planes: readonly Plane[];
  /** Coding units across and down. */
  readonly units: readonly number[];
}

/** What the segments so far have set. */
interface State {
  frame?: JpegFrame;
  restartInterval: number;
  /** The greatest departure of a block's mean colour from grey, in levels. */
  tint: number;
  scans: number;
  storedAsRgb?: boolean;
  readonly quantisers: Float32Array[];
  /** Addresses, by class and number. */
  readonly tables: Map<number, number>;
}

const [HUFFMAN, END, SCAN, QUANTISERS, RESTARTS, ADOBE] = [0xc4, 0xd9, 0xda, 0xdb, 0xdd, 0xee];
const SHORT_ENTRIES = 1 << 10;
const COMPONENT_WORDS = 8;
const GREATEST_TINT = 3;
const MOST_SCANS = 64;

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

/** Undefined for a kind of picture that is not read here. */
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
  // A lone component has a block to each coding unit, whatever it says.
  if (components.length === 1) Object.assign(components[0], { across: 1, down: 1 });
  const wide = Math.max(...components.map(({ across }) => across));
  const tall = Math.max(...components.map(({ down }) => down));
  if (![1, 3].includes(components.length) || components.some(({ across, down }) => wide % across || tall % down))
    return undefined;
  const units = [Math.ceil(columns / 8 / wide), Math.ceil(rows / 8 / tall)];
  const planes = components.map((component) => {
    const blocksAcross = units[0] * component.across;
    const levels = formatKernels().floats(blocksAcross * (units[1] * component.down * 32 + 16), 0);
    const spread = [wide / component.across, tall / component.down];
    return { ...component, spread, blocksAcross, levels, coefficients: levels + blocksAcross * 64 };
  });
  return { columns, rows, planes, units };
}

/** Decodes the scan that `rest` begins with, and gives its length. */
function readScan(segment: Uint8Array, rest: Uint8Array, state: State): number {
  const { frame, tables } = state;
  const count = segment[0];
  const [first, last, shifts] = segment.subarray(1 + 2 * count);
  if (!frame || !(count > 0 && count <= 3 && first <= last && last < 64 && shifts >= 0) || ++state.scans > MOST_SCANS)
    throw damaged('the header of a scan');
  const kernels = formatKernels();
  return kernels.scope(() => {
    const data = kernels.allocate(rest.length + 1024);
    const spare = kernels.allocate(128);
    const length = kernels.call.unstuffJpeg(kernels.put(rest), rest.length, data, spare);
    const [end] = kernels.i32(spare, 1);
    const members = Array.from({ length: count }, (_, index) =>
      frame.planes.find(({ id }) => id === segment[1 + 2 * index]),
    );
    const records = members.flatMap((member, index) => {
      const choice = segment[2 + 2 * index];
      const [dc, ac] = [
        first > 0 || shifts > 15 ? spare : tables.get((choice >> 4) & 3),
        last === 0 ? spare : tables.get(0x10 | (choice & 3)),
      ];
      if (!member || !dc || !ac) throw damaged('the header of a scan');
      const blocks = count > 1 ? [member.across, member.down] : [1, 1];
      return [...blocks, dc, ac, member.coefficients, member.blocksAcross * 128, 0, 0];
    });
    const [wide, tall] = (members[0] as Plane).spread;
    const units = count > 1 ? frame.units : [Math.ceil(frame.columns / wide / 8), Math.ceil(frame.rows / tall / 8)];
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
      if (member && member !== frame.planes[0])
        state.tint = Math.max(state.tint, (greatest * (state.quantisers[member.quantiser]?.[0] ?? 1)) / 8);
    }
    return end;
  });
}

function pixelsOf({ frame, quantisers, scans, tint, storedAsRgb }: State, keepColour: boolean): JpegPixels {
  if (!frame || scans === 0 || frame.planes.some(({ quantiser }) => !quantisers[quantiser]))
    throw damaged('its header');
  const isRgb = storedAsRgb ?? lettersOf(Uint8Array.from(frame.planes, ({ id }) => id)) === 'RGB';
  const planes = keepColour || isRgb || tint > GREATEST_TINT ? frame.planes : frame.planes.slice(0, 1);
  for (const plane of planes) transform(plane, frame.rows, quantisers[plane.quantiser]);
  return joinPlanes(planes, frame.columns, frame.rows, isRgb);
}

/**
 * Grey or RGB; undefined for CMYK and other rare kinds. A grey picture saved in colour comes as grey, except from a
 * container that says by `storedAsRgb` how its colours are held.
 */
export function decodeJpeg(bytes: Uint8Array, storedAsRgb?: boolean): JpegPixels | undefined {
  const state: State = { restartInterval: 0, tint: 0, scans: 0, quantisers: [], tables: new Map(), storedAsRgb };
  return formatKernels().scope(() => {
    for (let at = 2; ; ) {
      while (at < bytes.length && (bytes[at] !== 0xff || bytes[at + 1] === 0xff)) at++;
      const marker = bytes[at + 1];
      if (marker === END) return pixelsOf(state, storedAsRgb !== undefined);
      const end = at + 4 > bytes.length ? at + 4 : at + 2 + Math.max(2, viewOf(bytes).getUint16(at + 2));
      if (end > bytes.length) throw cutShort('its next segment', end, bytes.length);
      const segment = bytes.subarray(at + 4, end);
      at = end;
      if (marker === QUANTISERS) readQuantisers(segment, state);
      else if (marker === HUFFMAN) readHuffmanTables(segment, state);
      else if (marker === RESTARTS) state.restartInterval = (segment[0] << 8) | segment[1];
      else if (marker === ADOBE && lettersOf(segment, 0, 5) === 'Adobe') state.storedAsRgb ??= segment[11] === 0;
      else if (marker === SCAN) at += readScan(segment, bytes.subarray(at), state);
      else if (marker > 0xc2 && marker <= 0xcf)
        throw new InputError('lossless and arithmetic-coded JPEG are not supported');
      else if (marker >= 0xc0 && marker <= 0xc2) {
        if (state.frame) throw damaged('its header');
        state.frame = readFrame(segment, bytes.length);
        if (!state.frame) return undefined;
      }
    }
  });
}
