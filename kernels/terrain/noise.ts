import { add, all, get4, ints, least, mix, mul, positive, set4, square, sub, toInts } from '../common/simd';

const PRIME_X: i32 = 501125321;
const PRIME_Y: i32 = 1136930381;
const SKEW: f32 = 0.36602540378;
const UNSKEW: f32 = 0.2113248654;
// Gradients are 32-bit integers; these scales bring each basis to about -1..1.
const SIMPLEX_SCALE: f32 = 82 / 2147483648.0;
const PERLIN_SCALE: f32 = 1.75 / 2147483648.0;

// V8 builds a vector constant from three instructions at every turn of a loop, so the busiest ones are read from memory.
const HALF = memory.data<f32>([0.5]);
const ONE = memory.data<f32>([1]);
const SKEWED = memory.data<f32>([SKEW]);
const UNSKEWED = memory.data<f32>([UNSKEW]);
const MIDDLE = memory.data<f32>([UNSKEW - 1]);
const FAR = memory.data<f32>([2 * UNSKEW - 1]);
const ROUNDER = memory.data<f32>([12582912]);
const MIXER = memory.data<i32>([0x27d4eb2d]);
const EAST = memory.data<i32>([PRIME_X]);
const NORTH = memory.data<i32>([PRIME_Y]);
const EITHER = memory.data<i32>([PRIME_X ^ PRIME_Y]);
const BOTH = memory.data<i32>([PRIME_X + PRIME_Y]);

function fixed(address: usize): v128 {
  return v128.load32_splat(address);
}

/** As `toInts`. */
function wholeOf(whole: v128): v128 {
  const rounder = fixed(ROUNDER);
  return i32x4.sub(add(whole, rounder), rounder);
}

/** The offset (x, y) along the gradient that a lattice point's key hashes to. */
function alongGradient(key: v128, x: v128, y: v128): v128 {
  const hash = i32x4.mul(v128.xor(key, i32x4.shr_u(key, 15)), fixed(MIXER));
  return add(mul(f32x4.convert_i32x4_s(hash), x), mul(f32x4.convert_i32x4_s(i32x4.shl(hash, 12)), y));
}

function corner(key: v128, x: v128, y: v128): v128 {
  return mul(square(square(positive(sub(sub(fixed(HALF), square(x)), square(y))))), alongGradient(key, x, y));
}

function simplex(out: usize, xs: usize, ys: usize, count: i32, seed: i32, amplitude: f32): void {
  const scale = all(amplitude * SIMPLEX_SCALE);
  for (let i = 0; i < count; i += 4) {
    const x = get4(xs, i);
    const y = get4(ys, i);
    const skew = mul(add(x, y), fixed(SKEWED));
    const u = add(x, skew);
    const v = add(y, skew);
    const cellU = f32x4.floor(u);
    const cellV = f32x4.floor(v);
    const du = sub(u, cellU);
    const dv = sub(v, cellV);
    const unskew = mul(add(du, dv), fixed(UNSKEWED));
    const x0 = sub(du, unskew);
    const y0 = sub(dv, unskew);
    const key = i32x4.add(
      i32x4.add(i32x4.mul(wholeOf(cellU), fixed(EAST)), i32x4.mul(wholeOf(cellV), fixed(NORTH))),
      ints(seed),
    );
    const east = f32x4.gt(du, dv);
    const middleKey = i32x4.add(key, v128.xor(v128.and(east, fixed(EITHER)), fixed(NORTH)));
    const stepX = v128.and(east, fixed(ONE));
    let sum = corner(key, x0, y0);
    sum = add(sum, corner(middleKey, add(sub(x0, stepX), fixed(UNSKEWED)), add(add(y0, stepX), fixed(MIDDLE))));
    sum = add(sum, corner(i32x4.add(key, fixed(BOTH)), add(x0, fixed(FAR)), add(y0, fixed(FAR))));
    set4(out, i, add(get4(out, i), mul(sum, scale)));
  }
}

function fade(t: v128): v128 {
  return mul(mul(square(t), t), add(mul(t, sub(mul(t, all(6)), all(15))), all(10)));
}

function perlin(out: usize, xs: usize, ys: usize, count: i32, seed: i32, amplitude: f32): void {
  const scale = all(amplitude * PERLIN_SCALE);
  for (let i = 0; i < count; i += 4) {
    // Its cells are shrunk to give features the size of simplex ones.
    const u = mul(get4(xs, i), all(1.5));
    const v = mul(get4(ys, i), all(1.5));
    const cellU = f32x4.floor(u);
    const cellV = f32x4.floor(v);
    const x0 = sub(u, cellU);
    const y0 = sub(v, cellV);
    const x1 = sub(x0, all(1));
    const y1 = sub(y0, all(1));
    const key = i32x4.add(
      i32x4.add(i32x4.mul(toInts(cellU), ints(PRIME_X)), i32x4.mul(toInts(cellV), ints(PRIME_Y))),
      ints(seed),
    );
    const upperKey = i32x4.add(key, ints(PRIME_Y));
    const across = fade(x0);
    const lower = mix(alongGradient(key, x0, y0), alongGradient(i32x4.add(key, ints(PRIME_X)), x1, y0), across);
    const upper = mix(
      alongGradient(upperKey, x0, y1),
      alongGradient(i32x4.add(upperKey, ints(PRIME_X)), x1, y1),
      across,
    );
    set4(out, i, add(get4(out, i), mul(mix(lower, upper, fade(y0)), scale)));
  }
}

/** Adds an octave's absolute value, as crests (style 1) or as billows (style 2). Crests strengthen the next octave. */
function fold(out: usize, octave: usize, weights: usize, count: i32, style: i32, amplitude: f32): void {
  for (let i = 0; i < count; i += 4) {
    const size = f32x4.abs(get4(octave, i));
    let value = sub(mul(size, all(2)), all(0.6));
    if (style === 1) {
      const crest = mul(square(positive(sub(all(1), size))), get4(weights, i));
      set4(weights, i, least(mul(crest, all(1.6)), all(1)));
      value = sub(mul(crest, all(1.6)), all(0.8));
    }
    set4(out, i, add(get4(out, i), mul(value, all(amplitude))));
  }
}

/** Turns each octave against the last, so that their lattices never line up. */
function nextOctave(xs: usize, ys: usize, count: i32, lacunarity: f32): void {
  const cosine = all(lacunarity * 0.8);
  const sine = all(lacunarity * 0.6);
  for (let i = 0; i < count; i += 4) {
    const x = get4(xs, i);
    const y = get4(ys, i);
    set4(xs, i, add(sub(mul(x, cosine), mul(y, sine)), all(0.37)));
    set4(ys, i, add(add(mul(x, sine), mul(y, cosine)), all(0.71)));
  }
}

/** Sums octaves at the points (xs, ys), which it overwrites. `scratch` holds two runs of `count` + 4 floats. */
export function fractalNoise(
  out: usize,
  xs: usize,
  ys: usize,
  scratch: usize,
  count: i32,
  seed: i32,
  isPerlin: bool,
  style: i32,
  octaves: i32,
  lacunarity: f32,
  gain: f32,
  firstAmplitude: f32,
): void {
  const weights = scratch + ((count + 4) << 2);
  const target = style ? scratch : out;
  memory.fill(out, 0, count << 2);
  if (style) for (let i = 0; i < count; i += 4) set4(weights, i, all(1));
  let amplitude = firstAmplitude;
  for (let octave = 0; octave < octaves; octave++) {
    if (octave) nextOctave(xs, ys, count, lacunarity);
    if (style) memory.fill(scratch, 0, count << 2);
    const octaveSeed = seed + octave * 0x632be5ab;
    if (isPerlin) perlin(target, xs, ys, count, octaveSeed, style ? 1 : amplitude);
    else simplex(target, xs, ys, count, octaveSeed, style ? 1 : amplitude);
    if (style) fold(out, scratch, weights, count, style, amplitude);
    amplitude *= gain;
  }
}

/** out[i] = (first + i) * step + offset */
export function linearRun(out: usize, count: i32, first: i32, step: f32, offset: f32): void {
  for (let i = 0; i < count; i += 4) {
    const index = f32x4.convert_i32x4_s(i32x4.add(ints(first + i), i32x4(0, 1, 2, 3)));
    set4(out, i, add(mul(index, all(step)), all(offset)));
  }
}

/** The start of the first block of 16 floats, from `from` on, that is all zeros or, if not `isZero`, that is not. Else `to`. */
export function findBlock(values: usize, from: i32, to: i32, isZero: bool): i32 {
  let i = from;
  for (; i < to; i += 16) {
    const bits = v128.or(
      v128.or(get4(values, i), get4(values, i + 4)),
      v128.or(get4(values, i + 8), get4(values, i + 12)),
    );
    if (v128.any_true(bits) !== isZero) break;
  }
  return min(i, to);
}

/** Sets values to 0 where `wanted` has no bits set. */
export function keepWanted(values: usize, wanted: usize, count: i32): void {
  for (let i = 0; i < count; i += 4) set4(values, i, v128.and(get4(values, i), i32x4.ne(get4(wanted, i), ints(0))));
}
