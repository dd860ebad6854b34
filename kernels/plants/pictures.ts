import {
  add,
  all,
  div,
  get4,
  getBytes,
  getFloat,
  ints,
  mix,
  mul,
  root,
  set4,
  setFloat,
  square,
  sub,
  toInts,
} from '../common/simd';

const LATTICE_SIDE = 128;

function eased(part: f32): f32 {
  return part * part * (3 - 2 * part);
}

/** One row of a noise's cells, eased across `width` texels. `lattice` holds the numbers at their corners. */
export function noiseLine(
  line: usize,
  width: i32,
  lattice: usize,
  across: i32,
  row: i32,
  layer: i32,
  weight: f32,
): void {
  const corners = lattice + ((((row + 91 * layer) & (LATTICE_SIDE - 1)) * LATTICE_SIDE) << 2);
  for (let x = 0; x < width; x++) {
    const place = ((f32(x) + 0.5) / f32(width)) * f32(across);
    const column = i32(place);
    const west = getFloat(corners, (column + 37 * layer) & (LATTICE_SIDE - 1));
    const east = getFloat(corners, ((column + 1 < across ? column + 1 : 0) + 37 * layer) & (LATTICE_SIDE - 1));
    setFloat(line, x, weight * (west + (east - west) * eased(place - f32(column))));
  }
}

/** Adds the noise that lies `part` of the way between two of its lines. */
export function addNoiseRow(values: usize, width: i32, low: usize, high: usize, part: f32): void {
  const share = all(eased(part));
  let x = 0;
  for (; x + 4 <= width; x += 4) set4(values, x, add(get4(values, x), mix(get4(low, x), get4(high, x), share)));
  for (; x < width; x++)
    setFloat(values, x, getFloat(values, x) + getFloat(low, x) + (getFloat(high, x) - getFloat(low, x)) * eased(part));
}

function normalByte(value: v128): v128 {
  return v128.and(toInts(f32x4.floor(add(all(130), value))), ints(0xfc));
}

/** A row of a normal map, from heights that tile both ways. `padded` is scratch for a row and two texels. */
export function raiseRow(
  normals: usize,
  heights: usize,
  width: i32,
  height: i32,
  y: i32,
  steepness: f32,
  padded: usize,
): void {
  const row = y * width;
  const above = ((y - 1) & (height - 1)) * width;
  const below = ((y + 1) & (height - 1)) * width;
  memory.copy(padded + 4, heights + (row << 2), width << 2);
  setFloat(padded, 0, getFloat(heights, row + width - 1));
  setFloat(padded, width + 1, getFloat(heights, row));
  const half = all(steepness / 2);
  for (let x = 0; x < width; x += 4) {
    const right = mul(half, sub(get4(padded, x), get4(padded, x + 2)));
    const up = mul(half, sub(get4(heights, below + x), get4(heights, above + x)));
    const unit = div(all(125), root(add(add(square(right), square(up)), all(1))));
    const redAndGreen = v128.or(normalByte(mul(right, unit)), i32x4.shl(normalByte(mul(up, unit)), 8));
    set4(normals, row + x, v128.or(redAndGreen, v128.or(i32x4.shl(normalByte(unit), 16), ints(0xff000000))));
  }
}

/** Colours `count` texels from `first` on. `blends` has a colour for each ink and mask, as 0xRRGGBB. */
export function lightRow(
  pixels: usize,
  ink: usize,
  mask: usize,
  light: usize,
  alpha: usize,
  blends: usize,
  first: i32,
  count: i32,
): void {
  for (let at = first; at < first + count; at++) {
    const blend = getBytes(blends, ((i32(load<u8>(ink + at)) << 8) | load<u8>(mask + at)) << 2);
    const lit = i32x4.shr_u(i32x4.mul(blend, ints(load<u8>(light + at))), 7);
    const words = i16x8.narrow_i32x4_s(lit, lit);
    v128.store32_lane(pixels + (at << 2), i8x16.swizzle(i8x16.narrow_i16x8_u(words, words), ints(0x03000102)), 0);
    store<u8>(pixels + (at << 2), load<u8>(alpha + at), 3);
  }
}
