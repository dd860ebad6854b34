const ADLER_MODULUS: u64 = 65521;
// Short enough that the weighted sums stay within 32 bits.
const ADLER_BLOCK: usize = 4096;

function total(lanes: v128): u64 {
  const low = <u64>(<u32>i32x4.extract_lane(lanes, 0)) + <u64>(<u32>i32x4.extract_lane(lanes, 1));
  return low + <u64>(<u32>i32x4.extract_lane(lanes, 2)) + <u64>(<u32>i32x4.extract_lane(lanes, 3));
}

export function adler32(at: usize, length: usize): i32 {
  const firstWeights = i16x8(16, 15, 14, 13, 12, 11, 10, 9);
  const lastWeights = i16x8(8, 7, 6, 5, 4, 3, 2, 1);
  const end = at + length;
  let a: u64 = 1;
  let b: u64 = 0;
  while (end - at >= 16) {
    const count = min(ADLER_BLOCK, (end - at) & ~15);
    let sums = i32x4.splat(0);
    let earlierSums = sums;
    let weighted = sums;
    for (const stop = at + count; at < stop; at += 16) {
      const first = v128.load8x8_u(at);
      const last = v128.load8x8_u(at, 8);
      earlierSums = i32x4.add(earlierSums, sums);
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_s(i16x8.add(first, last)));
      weighted = i32x4.add(
        weighted,
        i32x4.add(i32x4.dot_i16x8_s(first, firstWeights), i32x4.dot_i16x8_s(last, lastWeights)),
      );
    }
    b = (b + a * <u64>count + 16 * total(earlierSums) + total(weighted)) % ADLER_MODULUS;
    a = (a + total(sums)) % ADLER_MODULUS;
  }
  for (; at < end; at++) {
    a += <u64>load<u8>(at);
    b += a;
  }
  return <i32>(((b % ADLER_MODULUS) << 16) | (a % ADLER_MODULUS));
}

/**
 * Writes each row as a filter byte and its differences, big-endian. The first row is taken from its left neighbours
 * and the others from the row above, so that a strip needs no other.
 */
export function filterRows(
  from: usize,
  to: usize,
  rowBytes: usize,
  rows: i32,
  pixelBytes: usize,
  sampleBytes: i32,
): void {
  const order = v128.xor(
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    i8x16.splat(<i8>(sampleBytes - 1)),
  );
  for (let row = 0; row < rows; row++) {
    store<u8>(to++, row === 0 ? 1 : 2);
    const first = row === 0 ? pixelBytes : 0;
    const earlier = from - (row === 0 ? pixelBytes : rowBytes);
    v128.store(to, i8x16.swizzle(v128.load(from), order));
    for (let i = first; i < rowBytes; i += 16) {
      v128.store(to + i, i8x16.swizzle(i8x16.sub(v128.load(from + i), v128.load(earlier + i)), order));
    }
    from += rowBytes;
    to += rowBytes;
  }
}

// Each step takes one whole pixel in 16-bit lanes, and the next step overwrites what spills past it.
function undoPaeth(from: usize, above: usize, to: usize, rowBytes: usize, pixelBytes: usize): void {
  let left = i16x8.splat(0);
  let corner = left;
  for (let i: usize = 0; i < rowBytes; i += pixelBytes) {
    const up = v128.load8x8_u(above + i);
    const rise = i16x8.sub(up, corner);
    const run = i16x8.sub(left, corner);
    const fromLeft = i16x8.abs(rise);
    const fromUp = i16x8.abs(run);
    const fromCorner = i16x8.abs(i16x8.add(rise, run));
    const other = v128.bitselect(corner, up, i16x8.gt_s(fromUp, fromCorner));
    const guess = v128.bitselect(other, left, i16x8.gt_s(fromLeft, i16x8.min_s(fromUp, fromCorner)));
    left = i8x16.add(guess, v128.load8x8_u(from + i));
    corner = up;
    v128.store64_lane(to + i, i8x16.narrow_i16x8_u(left, left), 0);
  }
}

function undoAverage(from: usize, above: usize, to: usize, rowBytes: usize, pixelBytes: usize): void {
  let left = i16x8.splat(0);
  for (let i: usize = 0; i < rowBytes; i += pixelBytes) {
    left = i8x16.add(i16x8.shr_u(i16x8.add(left, v128.load8x8_u(above + i)), 1), v128.load8x8_u(from + i));
    v128.store64_lane(to + i, i8x16.narrow_i16x8_u(left, left), 0);
  }
}

/** Restores filtered rows into `to`, which follows the row above them. False for an unknown filter. */
export function unfilterRows(from: usize, to: usize, rowBytes: usize, rows: i32, pixelBytes: usize): bool {
  for (let row = 0; row < rows; row++) {
    const filter = load<u8>(from++);
    const above = to - rowBytes;
    if (filter === 0) {
      memory.copy(to, from, rowBytes);
    } else if (filter === 1) {
      let left = i8x16.splat(0);
      for (let i: usize = 0; i < rowBytes; i += pixelBytes) {
        left = i8x16.add(left, v128.load64_zero(from + i));
        v128.store64_lane(to + i, left, 0);
      }
    } else if (filter === 2) {
      for (let i: usize = 0; i < rowBytes; i += 16)
        v128.store(to + i, i8x16.add(v128.load(from + i), v128.load(above + i)));
    } else if (filter === 3) {
      undoAverage(from, above, to, rowBytes, pixelBytes);
    } else if (filter === 4) {
      undoPaeth(from, above, to, rowBytes, pixelBytes);
    } else {
      return false;
    }
    from += rowBytes;
    to += rowBytes;
  }
  return true;
}
