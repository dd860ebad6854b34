// Gullies with V-shaped walls. Grids that are read at a cell's neighbours come padded.
import {
  add,
  all,
  div,
  get4,
  getFloat,
  getInt,
  least,
  most,
  mul,
  positive,
  root,
  set4,
  setFloat,
  square,
  sub,
} from '../common/simd';

/**
 * One implicit step of dz/dt = -K S, from the outlets upwards. K, in cells of retreat, is `rates` times a share that starts at
 * `headArea` and has half its square at `fullArea` more. An outlet sinks as if its `drops` went on beyond the map. Overwrites `area`.
 */
export function cutBeds(
  heights: usize,
  receivers: usize,
  order: usize,
  area: usize,
  rates: usize,
  drops: usize,
  headArea: f32,
  fullArea: f32,
  columns: i32,
  count: i32,
): void {
  for (let i = 0; i < count; i += 4) {
    const drained = positive(sub(get4(area, i), all(headArea)));
    set4(area, i, mul(get4(rates, i), root(div(drained, add(drained, all(fullArea))))));
  }
  for (let i = count - 1; i >= 0; i--) {
    const cell = getInt(order, i);
    const retreat = getFloat(area, cell);
    if (retreat === 0) continue;
    const receiver = getInt(receivers, cell);
    const here = getFloat(heights, cell);
    const away = abs(receiver - cell);
    const run: f32 = away === 1 || away === columns ? 1 : <f32>Math.SQRT2;
    const drop = away ? max<f32>(0, here - getFloat(heights, receiver)) / (run + retreat) : getFloat(drops, cell);
    setFloat(heights, cell, here - retreat * drop);
  }
}

function lower(heights: usize, at: i32, away: i32): v128 {
  return least(get4(heights, at - away), get4(heights, at + away));
}

function squaredDrop(heights: usize, at: i32, one: i32, other: i32): v128 {
  const here = get4(heights, at);
  return add(
    square(positive(sub(here, lower(heights, at, one)))),
    square(positive(sub(here, lower(heights, at, other)))),
  );
}

/** Each cell's gradient over its lower neighbours, times `scale`. Unlike a central difference, it sees a crest as steep. */
export function downSlopes(out: usize, heights: usize, columns: i32, rows: i32, scale: f32): void {
  const stride = columns + 2;
  for (let row = 0; row < rows; row++) {
    for (let x = 0; x < columns; x += 4) {
      const at = (row + 1) * stride + x + 1;
      const oblique = mul(squaredDrop(heights, at, stride + 1, stride - 1), all(0.5));
      set4(out, row * columns + x, mul(root(most(squaredDrop(heights, at, 1, stride), oblique)), all(scale)));
    }
  }
}

/** The height at which a cell's gradient over its lower neighbours on two axes is `rise` (Rouy and Tourin 1992). */
function standing(heights: usize, at: i32, one: i32, other: i32, rise: v128): v128 {
  const a = lower(heights, at, one);
  const b = lower(heights, at, other);
  const gap = least(f32x4.abs(sub(a, b)), rise);
  return add(least(a, b), mul(add(gap, root(sub(mul(square(rise), all(2)), square(gap)))), all(0.5)));
}

/** Lets whatever stands steeper than `rises` fall back by one cell. Both axes and both diagonals count, so no direction is favoured. */
export function cutWalls(out: usize, heights: usize, rises: usize, columns: i32, rows: i32): void {
  const stride = columns + 2;
  for (let row = 0; row < rows; row++) {
    for (let x = 0; x < columns; x += 4) {
      const at = (row + 1) * stride + x + 1;
      const rise = get4(rises, at);
      const oblique = standing(heights, at, stride + 1, stride - 1, mul(rise, all(<f32>Math.SQRT2)));
      set4(out, row * columns + x, least(get4(heights, at), least(standing(heights, at, 1, stride, rise), oblique)));
    }
  }
}
