import { add, all, get4, getFloat, mul, set4, setFloat } from '../common/simd';

/** out = a + b * scale */
export function addScaled(out: usize, a: usize, b: usize, scale: f32, count: i32): void {
  for (let i = 0; i < count; i += 4) set4(out, i, add(get4(a, i), mul(get4(b, i), all(scale))));
}

/** sum += a * b * scale */
export function addProduct(sum: usize, a: usize, b: usize, scale: f32, count: i32): void {
  for (let i = 0; i < count; i += 4) set4(sum, i, add(get4(sum, i), mul(mul(get4(a, i), get4(b, i)), all(scale))));
}

/** Quicker than a typed array's own copy, which in shared memory may go byte by byte. */
export function copy(out: usize, from: usize, bytes: usize): void {
  memory.copy(out, from, bytes);
}

/** Copies a grid into one a sample larger all round, repeating its edges. */
export function pad(out: usize, grid: usize, columns: i32, rows: i32): void {
  for (let row = -1; row <= rows; row++) {
    const from = min(max(row, 0), rows - 1) * columns;
    const to = (row + 1) * (columns + 2);
    memory.copy(out + ((to + 1) << 2), grid + (from << 2), columns << 2);
    setFloat(out, to, getFloat(grid, from));
    setFloat(out, to + columns + 1, getFloat(grid, from + columns - 1));
  }
}

/** 16-bit samples that span `low` to `high`. */
export function quantise(out: usize, values: usize, count: i32, low: f32, high: f32): void {
  const scale = all(65535 / (high - low));
  for (let i = 0; i < count; i += 4) {
    const steps = i32x4.trunc_sat_f32x4_s(f32x4.nearest(mul(add(get4(values, i), all(-low)), scale)));
    v128.store64_lane(out + (i << 1), i16x8.narrow_i32x4_u(steps, steps), 0);
  }
}

export function isAllZero(values: usize, count: i32): bool {
  for (let i = 0; i < count; i++) if (getFloat(values, i) !== 0) return false;
  return true;
}

export function clampAll(values: usize, count: i32, low: f32, high: f32): void {
  for (let i = 0; i < count; i += 4) set4(values, i, f32x4.pmin(f32x4.pmax(get4(values, i), all(low)), all(high)));
}
