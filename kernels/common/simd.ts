// Short names for four-lane float arithmetic. None of it is relaxed SIMD, so all machines agree.

export function all(value: f32): v128 {
  return f32x4.splat(value);
}
export function ints(value: i32): v128 {
  return i32x4.splat(value);
}
export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}
export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}
export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}
export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}
export function least(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}
export function most(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}
export function root(a: v128): v128 {
  return f32x4.sqrt(a);
}
export function square(a: v128): v128 {
  return f32x4.mul(a, a);
}
export function positive(a: v128): v128 {
  return f32x4.pmax(a, f32x4.splat(0));
}
export function saturate(a: v128): v128 {
  return least(positive(a), all(1));
}
export function mix(a: v128, b: v128, share: v128): v128 {
  return add(a, mul(sub(b, a), share));
}
export function choose(mask: v128, yes: v128, no: v128): v128 {
  return v128.bitselect(yes, no, mask);
}
export function length(x: v128, y: v128): v128 {
  return root(add(square(x), square(y)));
}

/** 0 at `from`, 1 at `to`, eased between. */
export function ramp(value: v128, from: f32, to: f32): v128 {
  const t = saturate(mul(sub(value, all(from)), all(1 / (to - from))));
  return mul(square(t), sub(all(3), add(t, t)));
}

/** Whole numbers below 2^22, as integers; quicker than the saturating conversion. */
export function toInts(whole: v128): v128 {
  return i32x4.sub(add(whole, all(12582912)), ints(0x4b400000));
}

export function get4(array: usize, index: i32): v128 {
  return v128.load(array + (index << 2));
}
export function set4(array: usize, index: i32, value: v128): void {
  v128.store(array + (index << 2), value);
}
export function getFloat(array: usize, index: i32): f32 {
  return load<f32>(array + (index << 2));
}
export function setFloat(array: usize, index: i32, value: f32): void {
  store<f32>(array + (index << 2), value);
}
export function getInt(array: usize, index: i32): i32 {
  return load<i32>(array + (index << 2));
}
export function setInt(array: usize, index: i32, value: i32): void {
  store<i32>(array + (index << 2), value);
}
export function clampInt(value: i32, low: i32, high: i32): i32 {
  return min(max(value, low), high);
}

/** Four bytes, as integers. */
export function getBytes(array: usize, index: i32): v128 {
  return i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(array + index)));
}
