// Local erosion for the pyramid of detail. Each pass reads one sample away and treats the block as one long run,
// so each spoils one more ring of the block's edge, which the caller's margin allows for.
import { add, all, div, get4, least, length, mul, positive, root, set4, square, sub } from '../common/simd';

// Flow divides by the fourth power of the slope; a diagonal's run is the square root of two.
const DIAGONAL_SHARE: f32 = 0.25;

function pull(from: v128, to: v128): v128 {
  return square(square(positive(sub(from, to))));
}

/** Adds `noise`, `gain` cells high on a slope of about 40°: less on gentle ground, more on crags, none without `vigour`. */
export function roughen(
  out: usize,
  heights: usize,
  noise: usize,
  vigour: usize,
  columns: i32,
  count: i32,
  gain: f32,
  spacing: f32,
): void {
  for (let i = columns + 1; i < count - columns - 1; i += 4) {
    const here = get4(heights, i);
    // Differences to either side, unlike a central one, see a crest as steep.
    const across = add(f32x4.abs(sub(get4(heights, i + 1), here)), f32x4.abs(sub(get4(heights, i - 1), here)));
    const down = add(
      f32x4.abs(sub(get4(heights, i + columns), here)),
      f32x4.abs(sub(get4(heights, i - columns), here)),
    );
    const slope = least(mul(length(across, down), all(0.5 / spacing)), all(1.2));
    const size = mul(
      add(mul(slope, add(all(0.5), mul(slope, all(0.8)))), all(0.02)),
      mul(least(mul(get4(vigour, i), all(1.6)), all(1)), all(gain * spacing)),
    );
    set4(out, i, add(get4(heights, i), mul(get4(noise, i), size)));
  }
}

/** Writes the reciprocal of each cell's total pull, and `flow` times it. */
export function weighOutflow(
  shares: usize,
  leaving: usize,
  heights: usize,
  flow: usize,
  columns: i32,
  count: i32,
  tiny: f32,
): void {
  for (let i = columns + 1; i < count - columns - 1; i += 4) {
    const here = get4(heights, i);
    const sides = add(
      add(pull(here, get4(heights, i - 1)), pull(here, get4(heights, i + 1))),
      add(pull(here, get4(heights, i - columns)), pull(here, get4(heights, i + columns))),
    );
    const corners = add(
      add(pull(here, get4(heights, i - columns - 1)), pull(here, get4(heights, i - columns + 1))),
      add(pull(here, get4(heights, i + columns - 1)), pull(here, get4(heights, i + columns + 1))),
    );
    const share = div(all(1), add(add(sides, mul(corners, all(DIAGONAL_SHARE))), all(tiny)));
    set4(shares, i, share);
    set4(leaving, i, mul(get4(flow, i), share));
  }
}

function inflow(heights: usize, leaving: usize, here: v128, other: i32): v128 {
  return mul(pull(get4(heights, other), here), get4(leaving, other));
}

/** Moves all flow on by one cell, keeps the share `kept` of it, and adds one unit of rain. */
export function passFlow(
  flow: usize,
  nextLeaving: usize,
  leaving: usize,
  shares: usize,
  heights: usize,
  columns: i32,
  count: i32,
  kept: f32,
): void {
  for (let i = columns + 1; i < count - columns - 1; i += 4) {
    const here = get4(heights, i);
    const sides = add(
      add(inflow(heights, leaving, here, i - 1), inflow(heights, leaving, here, i + 1)),
      add(inflow(heights, leaving, here, i - columns), inflow(heights, leaving, here, i + columns)),
    );
    const corners = add(
      add(inflow(heights, leaving, here, i - columns - 1), inflow(heights, leaving, here, i - columns + 1)),
      add(inflow(heights, leaving, here, i + columns - 1), inflow(heights, leaving, here, i + columns + 1)),
    );
    const total = add(all(1), mul(add(sides, mul(corners, all(DIAGONAL_SHARE))), all(kept)));
    set4(flow, i, total);
    set4(nextLeaving, i, mul(total, get4(shares, i)));
  }
}

/** Lowers each cell by a share of its drop that grows with its flow, and lets hollows silt up. */
export function cutGullies(
  out: usize,
  heights: usize,
  flow: usize,
  vigour: usize,
  columns: i32,
  count: i32,
  wear: f32,
  cut: f32,
  creep: f32,
): void {
  for (let i = columns + 1; i < count - columns - 1; i += 4) {
    const here = get4(heights, i);
    const west = get4(heights, i - 1);
    const east = get4(heights, i + 1);
    const north = get4(heights, i - columns);
    const south = get4(heights, i + columns);
    const northWest = get4(heights, i - columns - 1);
    const southEast = get4(heights, i + columns + 1);
    const northEast = get4(heights, i - columns + 1);
    const southWest = get4(heights, i + columns - 1);
    const axial = length(positive(sub(here, least(west, east))), positive(sub(here, least(north, south))));
    const oblique = mul(
      length(positive(sub(here, least(northWest, southEast))), positive(sub(here, least(northEast, southWest)))),
      all(<f32>Math.SQRT1_2),
    );
    const drop = mul(add(axial, oblique), all(0.52));
    const strength = get4(vigour, i);
    const share = least(
      add(mul(least(strength, all(1)), all(wear)), mul(mul(strength, all(cut)), root(get4(flow, i)))),
      all(0.9),
    );
    const sides = sub(add(add(west, east), add(north, south)), mul(here, all(4)));
    const corners = sub(add(add(northWest, southEast), add(northEast, southWest)), mul(here, all(4)));
    // Only hollows fill, so gullies get round beds while spurs stay sharp.
    const settle = mul(positive(add(sides, mul(corners, all(0.25)))), all((creep * 2) / 3));
    set4(out, i, add(sub(here, mul(drop, share)), settle));
  }
}

/** A five-tap mean along one axis, with taps `step` floats apart. */
export function smoothRun(out: usize, values: usize, step: i32, count: i32): void {
  for (let i = 2 * step; i < count - 2 * step; i += 4) {
    const near = add(add(get4(values, i - step), get4(values, i + step)), get4(values, i));
    set4(out, i, mul(add(near, add(get4(values, i - 2 * step), get4(values, i + 2 * step))), all(0.2)));
  }
}

/** Adds `change` less its `broad` part, fading out where `vigour` is below a quarter. Without vigour, no flow is kept. */
export function keepFine(heights: usize, flow: usize, change: usize, broad: usize, vigour: usize, count: i32): void {
  for (let i = 0; i < count; i += 4) {
    const strength = get4(vigour, i);
    const isActive = f32x4.ne(strength, all(0));
    const fine = mul(sub(get4(change, i), get4(broad, i)), least(mul(strength, all(4)), all(1)));
    set4(heights, i, sub(get4(heights, i), v128.and(f32x4.neg(fine), isActive)));
    set4(flow, i, v128.and(get4(flow, i), isActive));
  }
}

/** Steps the ground into ledges `thickness` apart, by `amounts` from 0 to 1. `dips` shifts the beds. */
export function terrace(heights: usize, dips: usize, amounts: usize, count: i32, thickness: f32, gain: f32): void {
  for (let i = 0; i < count; i += 4) {
    const height = get4(heights, i);
    const bed = mul(add(height, get4(dips, i)), all(1 / thickness));
    // A second, unrelated period makes the beds uneven.
    const phase = add(bed, mul(wave(mul(bed, all(0.381))), all(0.8)));
    set4(heights, i, add(height, mul(wave(phase), mul(get4(amounts, i), all(thickness * gain)))));
  }
}

/** A smooth wave of period 1 whose slope runs from -1 to 1. */
function wave(phase: v128): v128 {
  const t = sub(phase, f32x4.nearest(phase));
  return mul(t, sub(all(1), mul(f32x4.abs(t), all(2))));
}
