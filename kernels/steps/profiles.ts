// Steps that map each height to another.
import {
  add,
  all,
  choose,
  div,
  get4,
  ints,
  least,
  mix,
  mul,
  root,
  saturate,
  set4,
  square,
  sub,
  toInts,
} from '../common/simd';

/** The share of its own slope that a tread keeps, so that water runs off it and no coast moves. */
const TREAD_SLOPE: f32 = 0.04;
/** At the most uneven, a tread moves by this share of a step, and a riser's width changes by this share. */
const UNEVEN_LEVEL: f32 = 0.42;
const UNEVEN_RISER: f32 = 0.6;
/** The share of a sharp riser's height that is the slope at its foot. The rest is cliff. */
const TALUS: f32 = 0.4;

function hashOf(bed: v128, seed: i32): v128 {
  let bits = i32x4.mul(i32x4.add(toInts(bed), ints(seed)), ints(0x7feb352d));
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 15)), ints(0x846ca68b));
  return v128.xor(bits, i32x4.shr_u(bits, 16));
}

/** From -1 to 1, out of ten bits of a hash. */
function spread(bits: v128, part: i32): v128 {
  return mul(f32x4.convert_i32x4_s(i32x4.shr_s(i32x4.shl(bits, 10 * part), 22)), all(1.0 / 512));
}

/** In steps. The tread at the sea's level stays there. */
function treadOf(bed: v128, seed: i32, uneven: f32): v128 {
  const shift = mul(spread(hashOf(bed, seed), 0), all(uneven * UNEVEN_LEVEL));
  return add(bed, v128.and(shift, f32x4.ne(bed, all(0))));
}

/**
 * Terraces a run of heights, whose datum at number n, from `first` on, is `datum + n * dip`. Each riser wanders by
 * its own mix of two noises, at `firsts` and `seconds`. It may skip heights where `wanted` is 0.
 * Any of these addresses, and `weights`, may be 0 for none.
 */
export function terraceRun(
  heights: usize,
  count: i32,
  first: i32,
  datum: f32,
  dip: f32,
  step: f32,
  riser: f32,
  sharpness: f32,
  uneven: f32,
  seed: i32,
  firsts: usize,
  seconds: usize,
  swing: f32,
  weights: usize,
  wanted: usize,
): void {
  const one = all(1);
  for (let i = 0; i < count; i += 4) {
    if (wanted && !v128.any_true(get4(wanted, i))) continue;
    const own = get4(heights, i);
    const zero = add(all(datum), mul(f32x4.convert_i32x4_s(i32x4.add(ints(first + i), i32x4(0, 1, 2, 3))), all(dip)));
    const level = div(sub(own, zero), all(step));
    const near = f32x4.nearest(level);
    const tread = treadOf(near, seed, uneven);
    const isBelow = f32x4.lt(level, tread);
    const other = treadOf(add(near, choose(isBelow, all(-1), one)), seed, uneven);
    const low = choose(isBelow, other, tread);
    const rise = f32x4.abs(sub(other, tread));
    const bits = hashOf(sub(near, v128.and(isBelow, one)), seed);
    const width = least(one, mul(all(riser), add(one, mul(spread(bits, 1), all(uneven * UNEVEN_RISER)))));
    let middle = all(0.5);
    if (firsts) {
      const share = spread(bits, 2);
      const noise = add(mul(get4(firsts, i), share), mul(get4(seconds, i), root(sub(one, square(share)))));
      const away = mul(noise, all(swing));
      middle = add(middle, div(mul(middle, away), root(add(one, square(away)))));
    }
    const t = saturate(div(sub(div(sub(level, low), rise), mul(sub(one, width), middle)), width));
    const squared = square(t);
    const cliff = mix(square(square(squared)), mul(squared, sub(all(2), t)), all(TALUS));
    const profile = mix(mul(squared, sub(all(3), add(t, t))), cliff, all(sharpness));
    const stepped = add(zero, mul(all(step), add(low, mul(rise, profile))));
    set4(heights, i, mix(own, stepped, mul(all(1 - TREAD_SLOPE), weights ? get4(weights, i) : one)));
  }
}

/** Values per piece of a curve: the height that it counts from, and the four terms of its cubic. */
const PIECE = 5;

function term(pieces: usize, at: i32): v128 {
  return v128.load32_splat(pieces + (at << 2));
}

function onPiece(heights: v128, pieces: usize, at: i32): v128 {
  const t = sub(heights, term(pieces, at));
  const upper = add(term(pieces, at + 3), mul(t, term(pieces, at + 4)));
  return add(term(pieces, at + 1), mul(t, add(term(pieces, at + 2), mul(t, upper))));
}

/** Each piece but the first starts at the height that it counts from. */
export function curveRun(heights: usize, count: i32, pieces: usize, values: i32): void {
  let at = 0;
  for (let i = 0; i < count; i += 4) {
    const own = get4(heights, i);
    // Neighbours mostly lie on one piece.
    while (at > 0 && v128.any_true(f32x4.lt(own, term(pieces, at)))) at -= PIECE;
    while (at + PIECE < values && i32x4.all_true(f32x4.ge(own, term(pieces, at + PIECE)))) at += PIECE;
    let result = onPiece(own, pieces, at);
    for (let next = at + PIECE; next < values; next += PIECE) {
      const isOn = f32x4.ge(own, term(pieces, next));
      if (!v128.any_true(isOn)) break;
      result = choose(isOn, onPiece(own, pieces, next), result);
    }
    set4(heights, i, result);
  }
}
