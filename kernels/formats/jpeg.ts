// The Huffman-coded scans of baseline and progressive JPEG (ITU T.81), and the inverse DCT.

/** A component of a scan, as src/formats/jpeg-segments.ts lays it out. */
@unmanaged
class Component {
  blocksAcross: i32;
  blocksDown: i32;
  dcTable: usize;
  acTable: usize;
  /** Blocks of 64 16-bit coefficients in zigzag order. */
  coefficients: usize;
  rowStep: usize;
  prediction: i32;
  greatestPrediction: i32;
}

// A table gives length * 256 + symbol: first by 10 bits, and where that is 0, by all 16.
const SHORT_BITS = 10;

let data: usize = 0;
let bit: u32 = 0;
let failed = false;
let endOfBandRun = 0;

/** Copies a scan without its stuffing and restart markers. Gives its length, and stores where it ended at `end`. */
export function unstuffJpeg(from: usize, length: usize, to: usize, end: usize): i32 {
  let out = to;
  let at: usize = 0;
  while (at + 1 < length) {
    const bytes = v128.load(from + at);
    const plain = min(<usize>ctz(i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(-1))) | 0x10000), length - at);
    v128.store(out, bytes);
    out += plain;
    at += plain;
    if (plain === 16 || at + 1 >= length) continue;
    const marker = load<u8>(from + at + 1);
    if (marker !== 0 && marker !== 0xff && (marker & 0xf8) !== 0xd0) break;
    if (marker === 0) out++;
    at += marker === 0xff ? 1 : 2;
  }
  store<u32>(end, <u32>at);
  return <i32>(out - to);
}

function peek(): u32 {
  return bswap<u32>(load<u32>(data + (bit >> 3))) << (bit & 7);
}

function take(count: i32): i32 {
  const value = <i32>((peek() >> 1) >> (31 - count));
  bit += count;
  return value;
}

function takeSigned(count: i32): i32 {
  const value = take(count);
  return value + (((2 * value - (1 << count)) >> 31) & (1 - (1 << count)));
}

function takeSymbol(table: usize): i32 {
  const bits = peek();
  let entry = <i32>load<u16>(table + ((bits >> (32 - SHORT_BITS)) << 1));
  if (entry === 0) {
    entry = <i32>load<u16>(table + (2 << SHORT_BITS) + ((bits >> 16) << 1));
    if (entry === 0) failed = true;
  }
  bit += entry >> 8;
  return entry & 255;
}

function decodeBand(block: usize, table: usize, first: i32, last: i32, shift: i32): void {
  if (endOfBandRun > 0) {
    endOfBandRun--;
    return;
  }
  for (let k = first; k <= last; k++) {
    const symbol = inline.always(takeSymbol(table));
    const zeros = symbol >> 4;
    if ((symbol & 15) === 0 && zeros < 15) {
      endOfBandRun = (1 << zeros) - 1 + take(zeros);
      return;
    }
    k += zeros;
    if (k <= last) store<i16>(block + 2 * k, inline.always(takeSigned(symbol & 15)) << shift);
  }
}

/** Adds a bit to each coefficient that is already set, up to the zero after `zeros` others, and gives that place. */
function refineUntil(block: usize, k: i32, last: i32, zeros: i32, step: i32): i32 {
  for (; k <= last; k++) {
    const value = <i32>load<i16>(block + 2 * k);
    if (value === 0 && zeros-- === 0) break;
    if (value !== 0 && take(1)) store<i16>(block + 2 * k, value + (value > 0 ? step : -step));
  }
  return k;
}

function refineBand(block: usize, table: usize, first: i32, last: i32, shift: i32): void {
  let k = first;
  for (; endOfBandRun === 0 && k <= last; k++) {
    const symbol = takeSymbol(table);
    const zeros = symbol >> 4;
    if ((symbol & 15) === 0 && zeros < 15) {
      endOfBandRun = (1 << zeros) + take(zeros);
      break;
    }
    const value = symbol & 15 ? takeSigned(1) << shift : 0;
    k = refineUntil(block, k, last, zeros, 1 << shift);
    if (k <= last) store<i16>(block + 2 * k, value);
  }
  if (endOfBandRun === 0) return;
  refineUntil(block, k, last, 64, 1 << shift);
  endOfBandRun--;
}

function decodeBlock(component: Component, block: usize, first: i32, last: i32, refining: bool, shift: i32): void {
  if (first === 0 && refining) {
    store<i16>(block, <i32>load<i16>(block) | (take(1) << shift));
  } else if (first === 0) {
    component.prediction += takeSigned(takeSymbol(component.dcTable) & 15);
    component.greatestPrediction = max(component.greatestPrediction, abs(component.prediction << shift));
    store<i16>(block, component.prediction << shift);
  }
  if (last === 0) return;
  if (refining) refineBand(block, component.acTable, max(first, 1), last, shift);
  else decodeBand(block, component.acTable, max(first, 1), last, shift);
}

/** Decodes `across` by `down` coding units; false if the data is damaged or ends early. It needs 1 KB of room after it. */
export function decodeJpegScan(
  from: usize,
  length: u32,
  components: usize,
  count: i32,
  across: i32,
  down: i32,
  restartInterval: i32,
  first: i32,
  last: i32,
  refining: bool,
  shift: i32,
): bool {
  data = from;
  bit = 0;
  failed = false;
  for (let unit = 0; unit < across * down; unit++) {
    const restart = unit === 0 || (restartInterval > 0 && unit % restartInterval === 0);
    if (restart) {
      bit = (bit + 7) & ~7;
      endOfBandRun = 0;
    }
    for (let index = 0; index < count; index++) {
      const component = changetype<Component>(components + index * offsetof<Component>());
      if (restart) component.prediction = 0;
      for (let y = 0; y < component.blocksDown; y++) {
        for (let x = 0; x < component.blocksAcross; x++) {
          const row = <usize>((unit / across) * component.blocksDown + y);
          const column = <usize>((unit % across) * component.blocksAcross + x);
          decodeBlock(
            component,
            component.coefficients + row * component.rowStep + column * 128,
            first,
            last,
            refining,
            shift,
          );
          if (failed || bit > length * 8) return false;
        }
      }
    }
  }
  return true;
}

/**
 * Turns a row of blocks into eight rows of bytes. `steps` and `places` give each zigzag position's quantiser and its
 * place in the block; `cosines` is the 8 x 8 basis by frequency, and `rows` is room for 64 floats.
 */
export function inverseDct(
  block: usize,
  count: usize,
  steps: usize,
  places: usize,
  cosines: usize,
  rows: usize,
  to: usize,
): void {
  for (let index: usize = 0; index < count; index++, block += 128) {
    for (let at: usize = 0; at < 256; at += 16) v128.store(rows + at, f32x4.splat(0));
    for (let group: usize = 0; group < 64; group += 8) {
      let set = i16x8.bitmask(i16x8.ne(v128.load(block + group * 2), i16x8.splat(0)));
      for (; set; set &= set - 1) {
        const k = group + <usize>ctz(set);
        const place = <usize>load<u8>(places + k);
        const value = f32x4.splat(<f32>load<i16>(block + k * 2) * load<f32>(steps + k * 4));
        const row = rows + (place >> 3) * 32;
        const wave = cosines + (place & 7) * 32;
        v128.store(row, f32x4.add(v128.load(row), f32x4.mul(value, v128.load(wave))));
        v128.store(row, f32x4.add(v128.load(row, 16), f32x4.mul(value, v128.load(wave, 16))), 16);
      }
    }
    for (let y: usize = 0; y < 8; y++) {
      let left = f32x4.splat(128.5);
      let right = left;
      for (let at: usize = 0; at < 256; at += 32) {
        const weight = v128.load32_splat(cosines + at + y * 4);
        left = f32x4.add(left, f32x4.mul(weight, v128.load(rows + at)));
        right = f32x4.add(right, f32x4.mul(weight, v128.load(rows + at, 16)));
      }
      const levels = i16x8.narrow_i32x4_s(i32x4.trunc_sat_f32x4_s(left), i32x4.trunc_sat_f32x4_s(right));
      v128.store64_lane(to + (y * count + index) * 8, i8x16.narrow_i16x8_u(levels, levels), 0);
    }
  }
}
