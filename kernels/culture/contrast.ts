import { add, all, clampInt, div, mix, most, mul, positive, root, saturate, square, sub } from '../common/simd';

function evens(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 2, 4, 6);
}
function odds(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 1, 3, 5, 7);
}

/** The sum of the first three lanes of each of four vectors. */
function sums(a: v128, b: v128, c: v128, d: v128): v128 {
  const first = evens(a, b);
  const second = evens(c, d);
  return add(add(evens(first, second), odds(first, second)), evens(odds(a, b), odds(c, d)));
}

function between(line: usize, table: usize): v128 {
  const at = line + load<i32>(table);
  return mix(v128.load(at), v128.load(at, 16), v128.load32_splat(table, 4));
}

function squaredExcess(colour: usize, medium: v128, paler: v128, darker: v128): v128 {
  const difference = sub(v128.load(colour), medium);
  return square(most(mul(difference, paler), mul(difference, darker)));
}

/**
 * How far each colour stands out from the backdrop, in the directions whose weight is 1, as it would under even light.
 * The backdrop's spare lane holds blemishes, which a colony must outdo. Sample (0, 0) lies at (x, y) in the backdrop.
 * `scratch` holds width + 1 colours and 2 * columns + 8 numbers.
 */
export function contrastOf(
  colours: usize,
  columns: i32,
  rows: i32,
  backdrop: usize,
  width: i32,
  height: i32,
  x: f64,
  y: f64,
  step: f64,
  paler: f32,
  darker: f32,
  light: f32,
  lightOffset: f32,
  threshold: f32,
  scratch: usize,
  out: usize,
): void {
  const table = scratch + ((width + 1) << 4);
  for (let column = 0; column < columns + 4; column++) {
    const across = min<f64>(max<f64>(x + min(column, columns - 1) * step, 0), width - 1);
    store<i32>(table + (column << 3), (<i32>across) << 4);
    store<f32>(table + (column << 3), <f32>(across - floor(across)), 4);
  }
  const firstCell = load<i32>(table);
  const lastCell = load<i32>(table + (columns << 3)) + 16;
  const up = all(paler);
  const down = all(-darker);
  for (let row = 0; row < rows; row++) {
    const place = y + row * step;
    const top = <i32>floor(place);
    const upper = backdrop + ((clampInt(top, 0, height - 1) * width) << 4);
    const lower = backdrop + ((clampInt(top + 1, 0, height - 1) * width) << 4);
    const share = all(<f32>(place - top));
    for (let cell = firstCell; cell <= lastCell; cell += 16) {
      const at = min(cell, (width - 1) << 4);
      v128.store(scratch + cell, mix(v128.load(upper + at), v128.load(lower + at), share));
    }
    for (let column = 0; column < columns; column += 4) {
      const entry = table + (column << 3);
      const at = colours + ((row * columns + column) << 4);
      const a = between(scratch, entry);
      const b = between(scratch, entry + 8);
      const c = between(scratch, entry + 16);
      const d = between(scratch, entry + 24);
      const squares = sums(
        squaredExcess(at, a, up, down),
        squaredExcess(at + 16, b, up, down),
        squaredExcess(at + 32, c, up, down),
        squaredExcess(at + 48, d, up, down),
      );
      const local = add(mul(sums(a, b, c, d), all(1.0 / 3)), all(lightOffset));
      const contrast = div(mul(root(mul(squares, all(1.0 / 3))), all(light)), local);
      const blemish = odds(odds(a, b), odds(c, d));
      const gate = saturate(div(sub(contrast, mul(blemish, all(1.3))), add(blemish, all(1e-6))));
      v128.store(out + ((row * columns + column) << 2), positive(sub(mul(contrast, gate), all(threshold))));
    }
  }
}
