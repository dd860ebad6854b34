// The small square blocks of LERC 2, versions 3 and 4, with one value to a pixel.
// Its types are numbered: 0 int8, 1 uint8, 2 int16, 3 uint16, 4 int32, 5 uint32, 6 float32, 7 float64.

const RAW = 0;
const PACKED = 1;
const ZERO = 2;

let at: usize = 0;
let end: usize = 0;

/** Fletcher's sums over big-endian words, each modulo 65535, the second in the upper half. */
export function lercChecksum(from: usize, length: usize): i32 {
  let first: u64 = 0;
  let second: u64 = 0;
  store<u8>(from + length, 0);
  for (const last = from + length; from < last; ) {
    for (const stop = min(last, from + 65536); from < stop; from += 2) {
      first += ((<u64>load<u8>(from)) << 8) | <u64>load<u8>(from, 1);
      second += first;
    }
    first %= 65535;
    second %= 65535;
  }
  return <i32>((second << 16) | first);
}

function takeValue(type: i32): f64 {
  const from = at;
  at += type === 7 ? 8 : 1 << min(type >> 1, 2);
  if (type < 2) return type === 0 ? <f64>load<i8>(from) : <f64>load<u8>(from);
  if (type < 4) return type === 2 ? <f64>load<i16>(from) : <f64>load<u16>(from);
  if (type < 6) return type === 4 ? <f64>load<i32>(from) : <f64>load<u32>(from);
  return type === 6 ? <f64>load<f32>(from) : load<f64>(from);
}

/** A block's offset is stored in a smaller type where it fits one. */
function smallerType(type: i32, steps: i32): i32 {
  if (steps === 0 || type < 2) return type;
  if (type === 6) return steps === 1 ? 2 : 1;
  if (type === 7) return 8 - 2 * steps;
  return max(0, type - steps * (1 + (type & 1)));
}

/** Unpacks `count` whole numbers, low bit first; false if they overrun the data. */
function takeLevels(to: usize, count: usize, bits: usize): bool {
  const from = at;
  at += (count * bits + 7) >> 3;
  if (at > end) return false;
  const mask = ((<u64>1) << bits) - 1;
  for (let bit: usize = 0, last = to + 4 * count; to < last; to += 4, bit += bits)
    store<u32>(to, <u32>((load<u64>(from + (bit >> 3)) >> (bit & 7)) & mask));
  return true;
}

/** A block's levels, stored plainly or as places in a table. */
function takePacked(to: usize, count: usize, table: usize): bool {
  const flags = <i32>load<u8>(at++);
  const bits = <usize>(flags & 31);
  if (takeValue(flags >> 6 === 0 ? 5 : flags >> 6 === 1 ? 3 : 1) !== <f64>count) return false;
  if ((flags & 32) === 0) return takeLevels(to, count, bits);
  const entries = <i32>load<u8>(at++) - 1;
  store<u32>(table, 0);
  if (entries < 1 || !takeLevels(table + 4, entries, bits) || !takeLevels(to, count, 32 - clz(entries))) return false;
  for (const last = to + 4 * count; to < last; to += 4) store<u32>(to, load<u32>(table + 4 * load<u32>(to)));
  return true;
}

/** Leaves `count` floats at `to`. */
function takeBlock(to: usize, count: usize, column: usize, type: i32, step: f64, greatest: f64, table: usize): bool {
  const flags = <i32>load<u8>(at++);
  const mode = flags & 3;
  if (((flags >> 2) & 15) !== <i32>((column >> 3) & 15)) return false;
  if (mode === RAW) {
    for (let i: usize = 0; i < count && at <= end; i++) store<f32>(to + 4 * i, <f32>takeValue(type));
    return at <= end;
  }
  const offset = mode === ZERO ? 0 : takeValue(smallerType(type, flags >> 6));
  if (mode !== PACKED) {
    for (let i: usize = 0; i < count; i++) store<f32>(to + 4 * i, <f32>offset);
    return at <= end;
  }
  if (!takePacked(to, count, table)) return false;
  for (const last = to + 4 * count; to < last; to += 8) {
    const rise = f64x2.mul(f64x2.convert_low_i32x4_s(v128.load64_zero(to)), f64x2.splat(step));
    const values = f64x2.pmin(f64x2.add(f64x2.splat(offset), rise), f64x2.splat(greatest));
    v128.store64_lane(to, f32x4.demote_f64x2_zero(values), 0);
  }
  return true;
}

function isValid(mask: usize, pixel: usize): bool {
  return mask === 0 || (load<u8>(mask + (pixel >> 3)) & (128 >> (<i32>pixel & 7))) !== 0;
}

/**
 * Decodes to floats, with NaN where `mask` (a bit to a pixel, or 0 for none) is clear; false if the data is damaged.
 * `scratch` needs 1 KB and room for a block of floats.
 */
export function decodeLercBlocks(
  from: usize,
  length: usize,
  mask: usize,
  columns: usize,
  rows: usize,
  side: usize,
  type: i32,
  step: f64,
  greatest: f64,
  scratch: usize,
  to: usize,
): bool {
  at = from;
  end = from + length;
  for (let top: usize = 0; top < rows; top += side) {
    for (let left: usize = 0; left < columns; left += side) {
      const width = min(side, columns - left);
      const height = min(side, rows - top);
      const first = top * columns + left;
      const last = first + height * columns;
      let count: usize = mask ? 0 : width * height;
      for (let row = first; mask && row < last; row += columns)
        for (let pixel = row; pixel < row + width; pixel++) count += <usize>isValid(mask, pixel);
      let next = scratch + 1024;
      if (!takeBlock(next, count, left, type, step, greatest, scratch)) return false;
      const whole = count === width * height && (width & 3) === 0;
      for (let row = first; row < last; row += columns) {
        let pixel = row;
        for (; whole && pixel < row + width; pixel += 4, next += 16) v128.store(to + 4 * pixel, v128.load(next));
        for (; pixel < row + width; pixel++) {
          const valid = isValid(mask, pixel);
          store<f32>(to + 4 * pixel, valid ? load<f32>(next) : NaN);
          if (valid) next += 4;
        }
      }
    }
  }
  return true;
}
