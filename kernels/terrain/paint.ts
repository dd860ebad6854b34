import { add, all, div, get4, getBytes, ints, mul, set4, toInts } from '../common/simd';

export function floatsOfBytes(out: usize, bytes: usize, count: i32): void {
  for (let i = 0; i < count; i += 4) set4(out, i, f32x4.convert_i32x4_s(getBytes(bytes, i)));
}

/** The first place from `from` on, in steps of four and before `to`, where `wanted` says whether all four bytes are `value`. */
export function findRun(bytes: usize, from: i32, to: i32, value: u32, wanted: bool): i32 {
  let i = from;
  while (i < to && (load<u32>(bytes + i) === value * 0x01010101) !== wanted) i += 4;
  return min(i, to);
}

/** Scales `layers` planes of weights to bytes. It rounds their running sums, so that each sample's add up to exactly 255. */
export function storeWeights(out: usize, outPitch: i32, weights: usize, pitch: i32, layers: i32, count: i32): void {
  for (let i = 0; i < count; i += 4) {
    let total = all(0);
    for (let layer = 0; layer < layers; layer++) total = add(total, get4(weights + layer * pitch, i));
    const scale = div(all(255), total);
    let sum = all(0);
    let before = ints(0);
    for (let layer = 0; layer < layers; layer++) {
      sum = add(sum, get4(weights + layer * pitch, i));
      const upTo = toInts(mul(sum, scale));
      const shorts = i16x8.narrow_i32x4_u(i32x4.sub(upTo, before), before);
      v128.store32_lane(out + layer * outPitch + i, i8x16.narrow_i16x8_u(shorts, shorts), 0);
      before = upTo;
    }
  }
}
