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
