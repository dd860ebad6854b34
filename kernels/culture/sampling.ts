// Colours are four floats a pixel: red, green, blue and a spare.
import { add, all, clampInt, mix, mul, saturate, setFloat, toInts } from '../common/simd';

function pixelAt(row: usize, pixel: i32, wide: bool): v128 {
  return wide
    ? v128.load16x4_u(row + pixel * 6)
    : i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(row + pixel * 3)));
}

/** Sets or adds to each of `count` colours the weighted sum of `taps` pixels, spread over its `span` pixels of a row. */
export function gatherRow(
  row: usize,
  wide: bool,
  count: i32,
  span: i32,
  taps: i32,
  weight: f32,
  out: usize,
  adding: bool,
): void {
  const weights = all(weight);
  if (span === 1) {
    for (let i = 0; i < count; i++)
      v128.store(out + (i << 4), mul(f32x4.convert_i32x4_s(pixelAt(row, i, wide)), weights));
    return;
  }
  const stride = (span << 8) / taps;
  for (let i = 0; i < count; i++, out += 16) {
    let sum = i32x4.splat(0);
    for (let tap = 0, at = stride >> 1; tap < taps; tap++, at += stride)
      sum = i32x4.add(sum, pixelAt(row, i * span + (at >> 8), wide));
    const colour = mul(f32x4.convert_i32x4_s(sum), weights);
    v128.store(out, adding ? add(colour, v128.load(out)) : colour);
  }
}

/** Bilinear samples from (x, y) on; each column moves by (east, south), and each row at right angles to that. */
export function warpColours(
  from: usize,
  width: i32,
  height: i32,
  x: f64,
  y: f64,
  east: f64,
  south: f64,
  out: usize,
  columns: i32,
  rows: i32,
): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, out += 16) {
      const across = x + column * east - row * south;
      const down = y + column * south + row * east;
      const left = <i32>floor(across);
      const top = <i32>floor(down);
      const upper = from + ((clampInt(top, 0, height - 1) * width) << 4);
      const lower = from + ((clampInt(top + 1, 0, height - 1) * width) << 4);
      const first = clampInt(left, 0, width - 1) << 4;
      const second = clampInt(left + 1, 0, width - 1) << 4;
      const share = all(<f32>(across - left));
      const above = mix(v128.load(upper + first), v128.load(upper + second), share);
      const below = mix(v128.load(lower + first), v128.load(lower + second), share);
      v128.store(out, mix(above, below, all(<f32>(down - top))));
    }
  }
}

/** Three bytes a pixel. */
export function packColours(from: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) {
    const levels = toInts(mul(saturate(v128.load(from + (i << 4))), all(255)));
    const halves = i16x8.narrow_i32x4_u(levels, levels);
    v128.store32_lane(out + i * 3, i8x16.narrow_i16x8_u(halves, halves), 0);
  }
}

/** Luminance as Rec. 601 weighs it, rounded to 256 levels. */
export function greyLevels(from: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++, from += 16) {
    const grey: f32 = load<f32>(from) * 0.299 + load<f32>(from, 4) * 0.587 + load<f32>(from, 8) * 0.114;
    setFloat(out, i, nearest<f32>(grey * 255) / 255);
  }
}
