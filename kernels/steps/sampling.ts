import { add, all, get4, getInt, ints, least, most, mul, set4, setFloat, setInt, sub, toInts } from '../common/simd';

// A place is split into a whole sample and a fraction before the corner of the part in memory is taken off, so that it
// has the same bits whichever part holds it. Every place must lie two samples inside that part.

/** Room for four indices, and for three runs of four weights. */
const SCRATCH = memory.data(64, 16);

/** Catmull-Rom weights of the first, third and fourth sample. Sums are of differences from the second, so level ground is exact. */
function firstWeight(t: v128): v128 {
  return mul(t, sub(mul(t, sub(all(1), mul(t, all(0.5)))), all(0.5)));
}
function thirdWeight(t: v128): v128 {
  return mul(t, add(all(0.5), mul(t, sub(all(2), mul(t, all(1.5))))));
}
function fourthWeight(t: v128): v128 {
  return mul(mul(mul(t, t), all(0.5)), sub(t, all(1)));
}

function weighed(a: v128, b: v128, c: v128, d: v128, first: v128, third: v128, fourth: v128): v128 {
  return add(b, add(add(mul(sub(a, b), first), mul(sub(c, b), third)), mul(sub(d, b), fourth)));
}

/** The four columns round the place of one lane, each interpolated down. */
function columnsOf(source: usize, stride: i32, lane: i32): v128 {
  const at = getInt(SCRATCH, lane);
  const weights = SCRATCH + (lane << 2);
  return weighed(
    get4(source, at),
    get4(source, at + stride),
    get4(source, at + 2 * stride),
    get4(source, at + 3 * stride),
    v128.load32_splat(weights, 16),
    v128.load32_splat(weights, 32),
    v128.load32_splat(weights, 48),
  );
}

/** Four places, the north-west taps of which have the indices in SCRATCH. */
function cubic(source: usize, stride: i32, east: v128, south: v128): v128 {
  set4(SCRATCH, 4, firstWeight(south));
  set4(SCRATCH, 8, thirdWeight(south));
  set4(SCRATCH, 12, fourthWeight(south));
  const p = inline.always(columnsOf(source, stride, 0));
  const q = inline.always(columnsOf(source, stride, 1));
  const r = inline.always(columnsOf(source, stride, 2));
  const s = inline.always(columnsOf(source, stride, 3));
  const leftOfPq = f32x4.shuffle(p, q, 0, 4, 1, 5);
  const rightOfPq = f32x4.shuffle(p, q, 2, 6, 3, 7);
  const leftOfRs = f32x4.shuffle(r, s, 0, 4, 1, 5);
  const rightOfRs = f32x4.shuffle(r, s, 2, 6, 3, 7);
  return weighed(
    f32x4.shuffle(leftOfPq, leftOfRs, 0, 1, 4, 5),
    f32x4.shuffle(leftOfPq, leftOfRs, 2, 3, 6, 7),
    f32x4.shuffle(rightOfPq, rightOfRs, 0, 1, 4, 5),
    f32x4.shuffle(rightOfPq, rightOfRs, 2, 3, 6, 7),
    firstWeight(east),
    thirdWeight(east),
    fourthWeight(east),
  );
}

/** All ones in the lanes from `i` on that come before `count`. */
function lanesBefore(i: i32, count: i32): v128 {
  return i32x4.lt_s(i32x4.add(ints(i), i32x4(0, 1, 2, 3)), ints(count));
}

/** Writes the least and the greatest of a run at `out`. */
export function rangeOfRun(out: usize, values: usize, count: i32): void {
  let low = v128.load32_splat(values);
  let high = low;
  for (let i = 0; i < count; i += 4) {
    const own = v128.bitselect(get4(values, i), low, lanesBefore(i, count));
    low = least(low, own);
    high = most(high, own);
  }
  low = least(low, f32x4.shuffle(low, low, 2, 3, 0, 1));
  high = most(high, f32x4.shuffle(high, high, 2, 3, 0, 1));
  setFloat(out, 0, min(f32x4.extract_lane(low, 0), f32x4.extract_lane(low, 1)));
  setFloat(out, 1, max(f32x4.extract_lane(high, 0), f32x4.extract_lane(high, 1)));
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
  for (let i = 0; i < count; i += 4) {
    const east = get4(easts, i);
    const south = get4(souths, i);
    const across = f32x4.floor(east);
    const down = f32x4.floor(south);
    const own = i32x4.add(ints((row - 1) * stride + column - 1 + i), i32x4(0, 1, 2, 3));
    const at = i32x4.add(own, i32x4.add(toInts(across), i32x4.mul(toInts(down), ints(stride))));
    set4(SCRATCH, 0, v128.and(at, lanesBefore(i, count)));
    set4(out, i, inline.always(cubic(source, stride, sub(east, across), sub(south, down))));
  }
}

const FRACTIONS = memory.data(32, 16);

/** Rounding keeps a position that should be whole from missing its sample by a hair. */
function held(position: f64, low: f64, high: f64): f64 {
  return min(max(nearest(position * 65536) / 65536, low), high);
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
  for (let i = 0; i < count; i += 4) {
    for (let lane = 0; lane < 4; lane++) {
      const column = held(x + <f64>(first + i + lane) * xStep, left + 1, left + columns - 3);
      const row = held(y + <f64>(first + i + lane) * yStep, top + 1, top + rows - 3);
      setInt(SCRATCH, lane, (<i32>floor(row) - top - 1) * columns + <i32>floor(column) - left - 1);
      setFloat(FRACTIONS, lane, <f32>(column - floor(column)));
      setFloat(FRACTIONS, 4 + lane, <f32>(row - floor(row)));
    }
    set4(out, i, cubic(source, columns, get4(FRACTIONS, 0), get4(FRACTIONS, 4)));
  }
}
