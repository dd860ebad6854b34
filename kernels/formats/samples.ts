/** Reverses the bytes of each sample of 2, 4 or 8 bytes. */
export function swapBytes(at: usize, length: usize, sampleBytes: i32): void {
  const order = v128.xor(
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    i8x16.splat(<i8>(sampleBytes - 1)),
  );
  for (let i: usize = 0; i < length; i += 16) v128.store(at + i, i8x16.swizzle(v128.load(at + i), order));
}

/** 16-bit whole numbers to floats. */
export function widen(from: usize, to: usize, count: usize, signed: bool): void {
  for (const end = from + count * 2; from < end; from += 8, to += 16) {
    v128.store(to, f32x4.convert_i32x4_s(signed ? v128.load16x4_s(from) : v128.load16x4_u(from)));
  }
}

// The kernels below take floats that are padded with NaN to a whole vector.

/** Turns `mark`, and whatever is larger in size than `limit`, into NaN. Says whether there was any. */
export function markVoids(at: usize, count: usize, mark: f32, limit: f32): bool {
  let found = i32x4.splat(0);
  for (const end = at + count * 4; at < end; at += 16) {
    const values = v128.load(at);
    const voids = v128.or(f32x4.eq(values, f32x4.splat(mark)), f32x4.gt(f32x4.abs(values), f32x4.splat(limit)));
    v128.store(at, v128.bitselect(i32x4.splat(0x7fc00000), values, voids));
    found = v128.or(found, voids);
  }
  return v128.any_true(found);
}

function upperHalf(values: v128): v128 {
  return v128.shuffle<f32>(values, values, 2, 3, 2, 3);
}

/** value * scale + offset, worked out in double precision. */
export function rescale(at: usize, count: usize, scale: f64, offset: f64): void {
  for (const end = at + count * 4; at < end; at += 8) {
    const values = f64x2.add(
      f64x2.mul(f64x2.promote_low_f32x4(v128.load64_zero(at)), f64x2.splat(scale)),
      f64x2.splat(offset),
    );
    v128.store64_lane(at, f32x4.demote_f64x2_zero(values), 0);
  }
}

/** Writes, for each of four lanes, the least, the greatest, the count (all float32) and the sum (float64), NaN aside. */
export function tally(at: usize, count: usize, to: usize): void {
  let least = f32x4.splat(Infinity);
  let greatest = f32x4.splat(-Infinity);
  let counts = i32x4.splat(0);
  let lowerSums = f64x2.splat(0);
  let upperSums = lowerSums;
  for (const end = at + count * 4; at < end; at += 16) {
    const values = v128.load(at);
    const valid = f32x4.eq(values, values);
    const kept = v128.and(values, valid);
    least = f32x4.pmin(least, values);
    greatest = f32x4.pmax(greatest, values);
    counts = i32x4.sub(counts, valid);
    lowerSums = f64x2.add(lowerSums, f64x2.promote_low_f32x4(kept));
    upperSums = f64x2.add(upperSums, f64x2.promote_low_f32x4(upperHalf(kept)));
  }
  v128.store(to, least);
  v128.store(to, greatest, 16);
  v128.store(to, f32x4.convert_i32x4_s(counts), 32);
  v128.store(to, lowerSums, 48);
  v128.store(to, upperSums, 64);
}

/** The first index from `first` whose value is within `least` of neither neighbour, or `count` and beyond if none. */
export function nextLeap(at: usize, first: i32, count: i32, least: f32): i32 {
  for (; first < count; first += 4) {
    const place = at + <usize>first * 4;
    const values = v128.load(place);
    const nearLeft = f32x4.le(f32x4.abs(f32x4.sub(values, v128.load(place - 4))), f32x4.splat(least));
    const nearRight = f32x4.le(f32x4.abs(f32x4.sub(values, v128.load(place + 4))), f32x4.splat(least));
    const leaps = i32x4.bitmask(v128.andnot(f32x4.eq(values, values), v128.or(nearLeft, nearRight)));
    if (leaps) return first + ctz(leaps);
  }
  return count;
}

function weighChannel(pixels: v128, places: v128, channel: i32, weight: i32): v128 {
  return i32x4.mul(i8x16.swizzle(pixels, i32x4.add(places, i32x4.splat(channel))), i32x4.splat(weight));
}

/** The weighted sum of each pixel's first three bytes / divisor + offset, worked out in double precision. */
export function weighColours(
  from: usize,
  to: usize,
  count: usize,
  channels: i32,
  red: i32,
  green: i32,
  blue: i32,
  divisor: f64,
  offset: f64,
): void {
  // A place beyond the vector gives zero, which widens the bytes.
  const places = v128.or(i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(channels)), i32x4.splat(-256));
  for (const end = to + count * 4; to < end; to += 16, from += 4 * channels) {
    const pixels = v128.load(from);
    let sums = i32x4.add(weighChannel(pixels, places, 0, red), weighChannel(pixels, places, 1, green));
    sums = i32x4.add(sums, weighChannel(pixels, places, 2, blue));
    for (let half: usize = 0; half < 16; half += 8, sums = upperHalf(sums)) {
      const values = f64x2.div(f64x2.convert_low_i32x4_s(sums), f64x2.splat(divisor));
      v128.store64_lane(to + half, f32x4.demote_f64x2_zero(f64x2.add(values, f64x2.splat(offset))), 0);
    }
  }
}
