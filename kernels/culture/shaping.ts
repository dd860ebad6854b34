// Filters treat a grid as one long line, with a stride of 1 across it and of a row down it. What wraps around the
// sides, or is left unfiltered at the ends, stays within a margin that the caller cuts off.
import {
  add,
  all,
  div,
  get4,
  getFloat,
  least,
  length,
  most,
  mul,
  ramp,
  root,
  saturate,
  set4,
  square,
  sub,
  toInts,
} from '../common/simd';

function copyEnds(from: usize, out: usize, count: i32, reach: i32): void {
  memory.copy(out, from, reach << 2);
  memory.copy(out + ((count - reach) << 2), from + ((count - reach) << 2), reach << 2);
}

/** The least or greatest of each value and its two neighbours at `stride`, to which `rise` is added. */
export function spread(from: usize, out: usize, count: i32, stride: i32, greatest: bool, rise: f32): void {
  const lift = all(rise);
  if (greatest) {
    for (let i = stride; i < count - stride; i += 4)
      set4(out, i, most(get4(from, i), most(get4(from, i - stride), get4(from, i + stride))));
  } else {
    for (let i = stride; i < count - stride; i += 4)
      set4(out, i, least(get4(from, i), add(least(get4(from, i - stride), get4(from, i + stride)), lift)));
  }
  copyEnds(from, out, count, stride);
}

/** `weights` run from the middle outwards. */
export function blurAlong(from: usize, out: usize, count: i32, stride: i32, weights: usize, radius: i32): void {
  const reach = radius * stride;
  const middle = all(getFloat(weights, 0));
  for (let i = reach; i < count - reach; i += 8) {
    let first = mul(get4(from, i), middle);
    let second = mul(get4(from, i + 4), middle);
    for (let tap = 1, away = stride; tap <= radius; tap++, away += stride) {
      const weight = v128.load32_splat(weights + (tap << 2));
      first = add(first, mul(add(get4(from, i - away), get4(from, i + away)), weight));
      second = add(second, mul(add(get4(from, i + 4 - away), get4(from, i + 4 + away)), weight));
    }
    set4(out, i, first);
    set4(out, i + 4, second);
  }
  copyEnds(from, out, count, reach);
}

export function capAbove(values: usize, caps: usize, count: i32, allowance: f32): void {
  for (let i = 0; i < count; i += 4) set4(values, i, least(get4(values, i), add(get4(caps, i), all(allowance))));
}

function sweep(values: usize, columns: i32, first: i32, rows: i32, back: i32, slope: f32): void {
  const straight = all(slope);
  const diagonal = all(slope * Mathf.sqrt(2));
  const knight = all(slope * Mathf.sqrt(5));
  for (let row = 0, start = first; row < rows; row++, start -= back) {
    for (let i = start + 2; i + 6 <= start + columns; i += 4) {
      const near = i + back;
      const far = near + back;
      const leaps = least(
        least(get4(values, near - 2), get4(values, near + 2)),
        least(get4(values, far - 1), get4(values, far + 1)),
      );
      const corners = add(least(get4(values, near - 1), get4(values, near + 1)), diagonal);
      const reached = least(add(get4(values, near), straight), least(corners, add(leaps, knight)));
      set4(values, i, least(get4(values, i), reached));
    }
  }
}

/** Lowers values until none rises faster than `slope` a sample, given that this holds along the rows. */
export function limitSlopes(values: usize, columns: i32, rows: i32, slope: f32): void {
  sweep(values, columns, 2 * columns, rows - 2, -columns, slope);
  sweep(values, columns, (rows - 3) * columns, rows - 2, columns, slope);
}

/** Contrast to a height below 1, which fades out over `fade` inside a circle. Gives whether any is above zero. */
export function compress(
  values: usize,
  columns: i32,
  rows: i32,
  scale: f32,
  x: f32,
  y: f32,
  radius: f32,
  fade: f32,
): bool {
  const knee = all(0.45 * scale * scale);
  let any = all(0);
  for (let row = 0; row < rows; row++) {
    const south = all(<f32>row - y);
    const farthest = max<f32>(abs(x), abs(<f32>columns - x));
    const isClear = Mathf.sqrt(farthest * farthest + (<f32>row - y) * (<f32>row - y)) < radius - fade - 1;
    for (let column = 0; column < columns; column += 4) {
      const at = row * columns + column;
      const old = get4(values, at);
      const east = add(f32x4(0, 1, 2, 3), all(<f32>column - x));
      const inside = isClear ? all(1) : ramp(sub(all(radius), length(east, south)), 0, fade);
      const own = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(columns - column));
      const height = mul(div(old, root(add(square(old), knee))), inside);
      set4(values, at, v128.bitselect(height, old, own));
      any = v128.or(any, v128.and(height, own));
    }
  }
  return v128.any_true(any);
}

/** Cuts the margin off `from`, and mixes it into `out`. */
export function finishHeights(
  from: usize,
  margin: i32,
  out: usize,
  columns: i32,
  rows: i32,
  own: f32,
  other: f32,
): void {
  for (let row = 0; row < rows; row++) {
    const start = (row + margin) * (columns + 2 * margin) + margin;
    for (let column = 0; column < columns; column += 4) {
      const old = get4(out, row * columns + column);
      const height = saturate(add(mul(get4(from, start + column), all(own)), mul(old, all(other))));
      const inRow = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(columns - column));
      set4(out, row * columns + column, v128.bitselect(height, old, inRow));
    }
  }
}

/** Values from 0 to 1 as 16-bit levels. */
export function toLevels(from: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i += 4) {
    const levels = toInts(mul(saturate(get4(from, i)), all(65535)));
    v128.store64_lane(out + (i << 1), i16x8.narrow_i32x4_u(levels, levels), 0);
  }
}
