// TIFF's predictors: 2 differences whole samples; 3 splits a row into byte planes, high byte first, and differences those.

function accumulate<Sample>(at: usize, rowBytes: usize, stride: usize): void {
  const step = stride * sizeof<Sample>();
  for (let first: usize = 0; first < step; first += sizeof<Sample>()) {
    let sum = <Sample>0;
    for (let i = first; i < rowBytes; i += step) {
      sum += load<Sample>(at + i);
      store<Sample>(at + i, sum);
    }
  }
}

function accumulateBytes(at: usize, rowBytes: usize): void {
  const zero = i8x16.splat(0);
  let carry = zero;
  let i: usize = 0;
  for (; i + 16 <= rowBytes; i += 16) {
    let sums = v128.load(at + i);
    sums = i8x16.add(sums, i64x2.shl(sums, 8));
    sums = i8x16.add(sums, i64x2.shl(sums, 16));
    sums = i8x16.add(sums, i64x2.shl(sums, 32));
    sums = i8x16.add(sums, i8x16.swizzle(sums, i8x16(-1, -1, -1, -1, -1, -1, -1, -1, 7, 7, 7, 7, 7, 7, 7, 7)));
    sums = i8x16.add(sums, carry);
    v128.store(at + i, sums);
    carry = i8x16.swizzle(sums, i8x16.splat(15));
  }
  for (i = max(i, 1); i < rowBytes; i++) store<u8>(at + i, load<u8>(at + i) + load<u8>(at + i - 1));
}

/** Predictor 2, in place, on little-endian samples with `stride` to a pixel. */
export function undoDifferences(at: usize, rowBytes: usize, rows: i32, sampleBytes: i32, stride: usize): void {
  for (let row = 0; row < rows; row++, at += rowBytes) {
    if (sampleBytes === 1 && stride === 1) accumulateBytes(at, rowBytes);
    else if (sampleBytes === 1) accumulate<u8>(at, rowBytes, stride);
    else if (sampleBytes === 2) accumulate<u16>(at, rowBytes, stride);
    else if (sampleBytes === 4) accumulate<u32>(at, rowBytes, stride);
    else accumulate<u64>(at, rowBytes, stride);
  }
}

function joinFourPlanes(from: usize, to: usize, count: usize): void {
  for (let i: usize = 0; i < count; i += 8) {
    const low = interleave(v128.load64_zero(from + count * 3 + i), v128.load64_zero(from + count * 2 + i));
    const high = interleave(v128.load64_zero(from + count + i), v128.load64_zero(from + i));
    v128.store(to + i * 4, v128.shuffle<u16>(low, high, 0, 8, 1, 9, 2, 10, 3, 11));
    v128.store(to + i * 4, v128.shuffle<u16>(low, high, 4, 12, 5, 13, 6, 14, 7, 15), 16);
  }
}

function interleave(even: v128, odd: v128): v128 {
  return v128.shuffle<u8>(even, odd, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

/** Predictor 3, to little-endian samples. It spoils `from`. */
export function undoFloatPrediction(
  from: usize,
  to: usize,
  rowBytes: usize,
  rows: i32,
  sampleBytes: usize,
  stride: usize,
): void {
  const count = rowBytes / sampleBytes;
  undoDifferences(from, rowBytes, rows, 1, stride);
  for (let row = 0; row < rows; row++, from += rowBytes, to += rowBytes) {
    if (sampleBytes === 4) {
      joinFourPlanes(from, to, count);
      continue;
    }
    for (let plane: usize = 0; plane < sampleBytes; plane++) {
      const first = to + sampleBytes - 1 - plane;
      for (let i: usize = 0; i < count; i++) store<u8>(first + i * sampleBytes, load<u8>(from + plane * count + i));
    }
  }
}

/** Applies predictor 3 to float32 rows. `planes` has room for one row, after a spare byte. */
export function predictFloats(from: usize, to: usize, planes: usize, columns: usize, rows: i32): void {
  const rowBytes = columns * 4;
  store<u8>(planes++, 0);
  for (let row = 0; row < rows; row++, from += rowBytes, to += rowBytes) {
    let i: usize = 0;
    for (; i + 4 <= columns; i += 4) {
      const split = i8x16.swizzle(v128.load(from + i * 4), i8x16(3, 7, 11, 15, 2, 6, 10, 14, 1, 5, 9, 13, 0, 4, 8, 12));
      v128.store32_lane(planes + i, split, 0);
      v128.store32_lane(planes + columns + i, split, 1);
      v128.store32_lane(planes + columns * 2 + i, split, 2);
      v128.store32_lane(planes + columns * 3 + i, split, 3);
    }
    for (; i < columns; i++) {
      for (let plane: usize = 0; plane < 4; plane++)
        store<u8>(planes + plane * columns + i, load<u8>(from + i * 4 + 3 - plane));
    }
    for (i = 0; i < rowBytes; i += 16) v128.store(to + i, i8x16.sub(v128.load(planes + i), v128.load(planes + i - 1)));
  }
}
