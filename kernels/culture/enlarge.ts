import { add, all, clampInt, get4, getFloat, mul, set4, setFloat } from '../common/simd';

/** The weights of a cubic B-spline, which never overshoots. */
function weightsAt(share: f32): v128 {
  const rest: f32 = 1 - share;
  const first = (rest * rest * rest) / 6;
  const last = (share * share * share) / 6;
  const second: f32 = (4 + share * share * (3 * share - 6)) / 6;
  return f32x4(first, second, 1 - first - second - last, last);
}

/** Smooth samples of a grid from (x, y) on. `scratch` holds `height` rows of the result. */
export function enlarge(
  from: usize,
  width: i32,
  height: i32,
  x: f64,
  y: f64,
  step: f64,
  out: usize,
  columns: i32,
  rows: i32,
  scratch: usize,
): void {
  for (let column = 0; column < columns; column++) {
    const place = x + column * step;
    const left = <i32>floor(place);
    const weights = weightsAt(<f32>(place - left));
    for (let row = 0; row < height; row++) {
      const line = from + ((row * width) << 2);
      const sum =
        getFloat(line, clampInt(left - 1, 0, width - 1)) * f32x4.extract_lane(weights, 0) +
        getFloat(line, clampInt(left, 0, width - 1)) * f32x4.extract_lane(weights, 1) +
        getFloat(line, clampInt(left + 1, 0, width - 1)) * f32x4.extract_lane(weights, 2) +
        getFloat(line, clampInt(left + 2, 0, width - 1)) * f32x4.extract_lane(weights, 3);
      setFloat(scratch, row * columns + column, sum);
    }
  }
  for (let row = 0; row < rows; row++) {
    const place = y + row * step;
    const top = <i32>floor(place);
    const weights = weightsAt(<f32>(place - top));
    const a = all(f32x4.extract_lane(weights, 0));
    const b = all(f32x4.extract_lane(weights, 1));
    const c = all(f32x4.extract_lane(weights, 2));
    const d = all(f32x4.extract_lane(weights, 3));
    const first = clampInt(top - 1, 0, height - 1) * columns;
    const second = clampInt(top, 0, height - 1) * columns;
    const third = clampInt(top + 1, 0, height - 1) * columns;
    const fourth = clampInt(top + 2, 0, height - 1) * columns;
    for (let i = 0; i < columns; i += 4) {
      const upper = add(mul(get4(scratch, first + i), a), mul(get4(scratch, second + i), b));
      const lower = add(mul(get4(scratch, third + i), c), mul(get4(scratch, fourth + i), d));
      set4(out, row * columns + i, add(upper, lower));
    }
  }
}

/** A quadratic B-spline, a quarter of a sample from `own` towards `near`. */
function towards(near: v128, own: v128, far: v128): v128 {
  return add(add(mul(near, all(0.28125)), mul(own, all(0.6875))), mul(far, all(0.03125)));
}

/** Four samples for each of a grid's, but for its outermost. `line` holds one row of it. */
export function doubleSize(from: usize, width: i32, out: usize, columns: i32, rows: i32, line: usize): void {
  for (let row = 0; row < rows; row++) {
    const own = ((row >> 1) + 1) * width;
    const step = row & 1 ? width : -width;
    for (let i = 0; i < width; i += 4)
      set4(line, i, towards(get4(from, own + step + i), get4(from, own + i), get4(from, own - step + i)));
    for (let column = 0; column < columns; column += 8) {
      const before = get4(line, column >> 1);
      const middle = get4(line, (column >> 1) + 1);
      const after = get4(line, (column >> 1) + 2);
      const even = towards(before, middle, after);
      const odd = towards(after, middle, before);
      set4(out, row * columns + column, v128.shuffle<f32>(even, odd, 0, 4, 1, 5));
      set4(out, row * columns + column + 4, v128.shuffle<f32>(even, odd, 2, 6, 3, 7));
    }
  }
}
