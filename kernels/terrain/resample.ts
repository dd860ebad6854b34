import {
  add,
  all,
  choose,
  clampInt,
  get4,
  getFloat,
  getInt,
  mix,
  mul,
  set4,
  setFloat,
  setInt,
  sub,
} from '../common/simd';

// A table of taps gives each output four source indices and four weights.
// Sums are of differences from the second tap, so that level ground and whole positions come out exact,
// and level ground stays level up to its edge instead of ringing.

function blend(a: v128, b: v128, c: v128, d: v128, wa: v128, wc: v128, wd: v128): v128 {
  const value = add(b, add(add(mul(sub(a, b), wa), mul(sub(c, b), wc)), mul(sub(d, b), wd)));
  return choose(v128.and(f32x4.eq(b, c), v128.or(f32x4.eq(a, b), f32x4.eq(c, d))), b, value);
}

function gather(row: usize, indices: usize): v128 {
  let lanes = v128.load32_zero(row + (getInt(indices, 0) << 2));
  lanes = v128.load32_lane(row + (getInt(indices, 1) << 2), lanes, 1);
  lanes = v128.load32_lane(row + (getInt(indices, 2) << 2), lanes, 2);
  return v128.load32_lane(row + (getInt(indices, 3) << 2), lanes, 3);
}

/**
 * Fills a planar table, four runs of `pitch` indices and the same of weights, for outputs that lie at
 * (start + i) * step + offset in a source of `length` samples. Indices count from `first` and stop at `last`.
 */
export function tabulateTaps(
  indices: usize,
  weights: usize,
  pitch: i32,
  start: f64,
  step: f64,
  offset: f64,
  length: i32,
  first: i32,
  last: i32,
  isLinear: bool,
): void {
  for (let i = 0; i < pitch; i++) {
    // Rounding keeps a position that should be whole from missing its sample by a hair.
    const position = min(max(nearest((start + <f64>i) * step * 1048576) / 1048576 + offset, 0), <f64>(length - 1));
    const whole = <i32>position;
    const t = position - <f64>whole;
    for (let tap = 0; tap < 4; tap++) setInt(indices, tap * pitch + i, clampInt(whole + tap - 1, first, last) - first);
    setFloat(weights, i, <f32>(t * (t * (1 - t / 2) - 0.5)));
    setFloat(weights, 2 * pitch + i, <f32>(isLinear ? t : t * (0.5 + t * (2 - 1.5 * t))));
    setFloat(weights, 3 * pitch + i, <f32>((t * t * (t - 1)) / 2));
  }
}

export function interpolateAcross(
  out: usize,
  columns: i32,
  line: usize,
  indices: usize,
  weights: usize,
  pitch: i32,
  isLinear: bool,
): void {
  for (let x = 0; x < columns; x += 4) {
    const at = indices + (x << 2);
    const b = gather(line, at + (pitch << 2));
    const c = gather(line, at + (pitch << 3));
    const wc = get4(weights, 2 * pitch + x);
    if (isLinear) set4(out, x, mix(b, c, wc));
    else
      set4(
        out,
        x,
        blend(
          gather(line, at),
          b,
          c,
          gather(line, at + pitch * 12),
          get4(weights, x),
          wc,
          get4(weights, 3 * pitch + x),
        ),
      );
  }
}

export function interpolateDown(
  out: usize,
  columns: i32,
  rows: i32,
  source: usize,
  indices: usize,
  weights: usize,
  pitch: i32,
  isLinear: bool,
): void {
  for (let row = 0; row < rows; row++) {
    const a = getInt(indices, row) * columns;
    const b = getInt(indices, pitch + row) * columns;
    const c = getInt(indices, 2 * pitch + row) * columns;
    const d = getInt(indices, 3 * pitch + row) * columns;
    const wa = all(getFloat(weights, row));
    const wc = all(getFloat(weights, 2 * pitch + row));
    const wd = all(getFloat(weights, 3 * pitch + row));
    if (isLinear) {
      for (let x = 0; x < columns; x += 4)
        set4(out, row * columns + x, mix(get4(source, b + x), get4(source, c + x), wc));
      continue;
    }
    for (let x = 0; x < columns; x += 4) {
      set4(
        out,
        row * columns + x,
        blend(get4(source, a + x), get4(source, b + x), get4(source, c + x), get4(source, d + x), wa, wc, wd),
      );
    }
  }
}

/** Weighs `taps` rows from `firsts[row]` into each output row from `top` up to `bottom`, and writes the result transposed. */
export function filterAndTranspose(
  out: usize,
  outRows: i32,
  top: i32,
  bottom: i32,
  source: usize,
  columns: i32,
  rows: i32,
  firsts: usize,
  weights: usize,
  taps: i32,
  line: usize,
): void {
  for (let row = top; row < bottom; row++) {
    const first = getInt(firsts, row);
    const centre = clampInt(first + (taps >> 1), 0, rows - 1) * columns;
    memory.fill(line, 0, (columns + 4) << 2);
    for (let tap = 0; tap < taps; tap++) {
      const from = clampInt(first + tap, 0, rows - 1) * columns;
      const weight = all(getFloat(weights, row * taps + tap));
      for (let x = 0; x < columns; x += 4) {
        set4(line, x, add(get4(line, x), mul(sub(get4(source, from + x), get4(source, centre + x)), weight)));
      }
    }
    for (let x = 0; x < columns; x++)
      setFloat(out, x * outRows + row, getFloat(source, centre + x) + getFloat(line, x));
  }
}

function catmullRom(t: f32): v128 {
  const cubic = add(mul(all(t), f32x4(-0.5, 1.5, -1.5, 0.5)), f32x4(1, -2.5, 2, -0.5));
  return add(mul(all(t), add(mul(all(t), cubic), f32x4(-0.5, 0, 0.5, 0))), f32x4(0, 1, 0, 0));
}

/** Cubic samples at any columns `xs` and rows `ys` of a grid, given padded. */
export function sampleAt(out: usize, padded: usize, columns: i32, rows: i32, xs: usize, ys: usize, count: i32): void {
  const stride = columns + 2;
  for (let i = 0; i < count; i++) {
    const x = min<f32>(max<f32>(getFloat(xs, i), 0), <f32>(columns - 1));
    const y = min<f32>(max<f32>(getFloat(ys, i), 0), <f32>(rows - 1));
    const left = min(<i32>x, columns - 2);
    const top = min(<i32>y, rows - 2);
    const at = top * stride + left;
    const centre = getFloat(padded, at + stride + 1);
    const down = catmullRom(y - <f32>top);
    let sum = mul(sub(get4(padded, at), all(centre)), all(f32x4.extract_lane(down, 0)));
    sum = add(sum, mul(sub(get4(padded, at + stride), all(centre)), all(f32x4.extract_lane(down, 1))));
    sum = add(sum, mul(sub(get4(padded, at + 2 * stride), all(centre)), all(f32x4.extract_lane(down, 2))));
    sum = add(sum, mul(sub(get4(padded, at + 3 * stride), all(centre)), all(f32x4.extract_lane(down, 3))));
    sum = mul(sum, catmullRom(x - <f32>left));
    const pairs = add(sum, f32x4.shuffle(sum, sum, 2, 3, 0, 1));
    setFloat(out, i, centre + (f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1)));
  }
}
