import { add, all, get4, getFloat, mul, setFloat, sub } from '../common/simd';

// A place is split into a whole sample and a fraction before the corner of the part in memory is taken off, so that it
// has the same bits whichever part holds it. Every place must lie two samples inside that part.

function catmullRom(t: f32): v128 {
  const cubic = add(mul(all(t), f32x4(-0.5, 1.5, -1.5, 0.5)), f32x4(1, -2.5, 2, -0.5));
  return add(mul(all(t), add(mul(all(t), cubic), f32x4(-0.5, 0, 0.5, 0))), f32x4(0, 1, 0, 0));
}

function cubic(source: usize, stride: i32, column: i32, row: i32, east: f32, south: f32): f32 {
  const at = (row - 1) * stride + column - 1;
  const own = getFloat(source, at + stride + 1);
  const down = catmullRom(south);
  let sum = mul(sub(get4(source, at), all(own)), all(f32x4.extract_lane(down, 0)));
  for (let tap = 1; tap < 4; tap++) {
    const weight =
      tap === 1 ? f32x4.extract_lane(down, 1) : tap === 2 ? f32x4.extract_lane(down, 2) : f32x4.extract_lane(down, 3);
    sum = add(sum, mul(sub(get4(source, at + tap * stride), all(own)), all(weight)));
  }
  sum = mul(sum, catmullRom(east));
  const pairs = add(sum, f32x4.shuffle(sum, sum, 2, 3, 0, 1));
  return own + (f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1));
}

/** A run of samples from `column` of `row` on, each taken from `easts` and `souths` samples away. */
export function sampleDisplaced(
  out: usize,
  count: i32,
  source: usize,
  stride: i32,
  column: i32,
  row: i32,
  easts: usize,
  souths: usize,
): void {
  for (let i = 0; i < count; i++) {
    const east = getFloat(easts, i);
    const south = getFloat(souths, i);
    const across = floor<f32>(east);
    const down = floor<f32>(south);
    setFloat(out, i, cubic(source, stride, column + i + <i32>across, row + <i32>down, east - across, south - down));
  }
}

/** Rounding keeps a position that should be whole from missing its sample by a hair. */
function held(position: f64, least: f64, most: f64): f64 {
  return min(max(nearest(position * 65536) / 65536, least), most);
}

/**
 * A run of samples along a line: number n, from `first` on, lies at column x + n * xStep and row y + n * yStep.
 * The part in memory starts at `left` and `top`, and places beyond it take its edge.
 */
export function sampleAlong(
  out: usize,
  count: i32,
  first: i32,
  source: usize,
  left: i32,
  top: i32,
  columns: i32,
  rows: i32,
  x: f64,
  xStep: f64,
  y: f64,
  yStep: f64,
): void {
  for (let i = 0; i < count; i++) {
    const column = held(x + <f64>(first + i) * xStep, left + 1, left + columns - 3);
    const row = held(y + <f64>(first + i) * yStep, top + 1, top + rows - 3);
    const across = floor(column);
    const down = floor(row);
    setFloat(
      out,
      i,
      cubic(source, columns, <i32>across - left, <i32>down - top, <f32>(column - across), <f32>(row - down)),
    );
  }
}
