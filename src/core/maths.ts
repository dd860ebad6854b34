// Built from +, -, *, / and sqrt alone, which IEEE 754 fixes, so every runtime gives the same bits.

export const TAU: number = 2 * Math.PI;
export const RADIANS_PER_DEGREE: number = Math.PI / 180;

const HALF_PI_HIGH = 1.5707963267341256;
const HALF_PI_LOW = 6.077100506506192e-11;
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
const bits = new DataView(new ArrayBuffer(8));

export function clamp(value: number, low: number, high: number): number {
  return value < low ? low : value > high ? high : value;
}

export function lerp(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** 0 at `from`, 1 at `to`, eased between; `from` may be the larger. */
export function smoothstep(from: number, to: number, value: number): number {
  if (from === to) return value < from ? 0 : 1;
  const t = clamp((value - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

export function hypot(x: number, y: number, z: number = 0): number {
  return Math.sqrt(x * x + y * y + z * z);
}

/** `q` is the square of the angle `r`. */
function sineNearZero(r: number, q: number): number {
  const tail = 1 / 362880 + q * (-1 / 39916800 + q * (1 / 6227020800 - q / 1307674368000));
  return r + r * q * (-1 / 6 + q * (1 / 120 + q * (-1 / 5040 + q * tail)));
}

function cosineNearZero(q: number): number {
  const tail = 1 / 40320 + q * (-1 / 3628800 + q * (1 / 479001600 + q * (-1 / 87178291200 + q / 20922789888000)));
  return 1 + q * (-1 / 2 + q * (1 / 24 + q * (-1 / 720 + q * tail)));
}

function sineInQuadrant(angle: number, shift: number): number {
  const quadrant = Math.round(angle * (2 / Math.PI));
  const r = angle - quadrant * HALF_PI_HIGH - quadrant * HALF_PI_LOW;
  const q = r * r;
  const turn = (quadrant + shift) & 3;
  const value = turn & 1 ? cosineNearZero(q) : sineNearZero(r, q);
  return turn & 2 ? -value : value;
}

export function sin(angle: number): number {
  return sineInQuadrant(angle, 0);
}

export function cos(angle: number): number {
  return sineInQuadrant(angle, 1);
}

const quarterTurns = new Float64Array(4);

/** Writes `sin` and `cos` of an angle at `at` and after it. It does not branch, so it is quicker for angles at random. */
export function sinAndCos(angle: number, into: Float64Array, at: number): void {
  const quadrant = Math.round(angle * (2 / Math.PI));
  const r = angle - quadrant * HALF_PI_HIGH - quadrant * HALF_PI_LOW;
  quarterTurns[0] = sineNearZero(r, r * r);
  quarterTurns[1] = cosineNearZero(r * r);
  quarterTurns[2] = -quarterTurns[0];
  quarterTurns[3] = -quarterTurns[1];
  into[at] = quarterTurns[quadrant & 3];
  into[at + 1] = quarterTurns[(quadrant + 1) & 3];
}

export function tan(angle: number): number {
  return sin(angle) / cos(angle);
}

export function atan(value: number): number {
  if (Math.abs(value) > 1) return (Math.sign(value) * Math.PI) / 2 - atan(1 / value);
  // Halving the angle twice brings it where the series is short.
  const half = value / (1 + Math.sqrt(1 + value * value));
  const quarter = half / (1 + Math.sqrt(1 + half * half));
  let sum = 0;
  for (let n = 21; n > 0; n -= 2) sum = 1 / n - quarter * quarter * sum;
  return 4 * quarter * sum;
}

export function atan2(y: number, x: number): number {
  if (x === 0) return (Math.sign(y) * Math.PI) / 2;
  if (x > 0) return atan(y / x);
  return atan(y / x) + (y < 0 ? -Math.PI : Math.PI);
}

export function asin(value: number): number {
  return atan2(value, Math.sqrt((1 - value) * (1 + value)));
}

export function acos(value: number): number {
  return atan2(Math.sqrt((1 - value) * (1 + value)), value);
}

/** Exactly 2 to a whole power from -1022 to 1023. */
export function powerOfTwo(exponent: number): number {
  bits.setUint32(0, (exponent + 1023) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

export function exp(value: number): number {
  if (value < -708) return 0;
  if (value > 709) return Infinity;
  const twos = Math.round(value * Math.LOG2E);
  const r = value - twos * LN2_HIGH - twos * LN2_LOW;
  const tail = 1 / 40320 + r * (1 / 362880 + r * (1 / 3628800 + r * (1 / 39916800 + r / 479001600)));
  const middle = 1 / 24 + r * (1 / 120 + r * (1 / 720 + r * (1 / 5040 + r * tail)));
  return (1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * middle)))) * powerOfTwo(twos);
}

export function log(value: number): number {
  if (!(value > 0)) return value === 0 ? -Infinity : Number.NaN;
  if (value === Infinity) return value;
  if (value < 1e-300) return log(value * powerOfTwo(200)) - 200 * Math.LN2;
  bits.setFloat64(0, value);
  const high = bits.getUint32(0);
  let twos = (high >>> 20) - 1023;
  bits.setUint32(0, (high & 0xfffff) | 0x3ff00000);
  let mantissa = bits.getFloat64(0);
  if (mantissa > Math.SQRT2) {
    mantissa /= 2;
    twos++;
  }
  const s = (mantissa - 1) / (mantissa + 1);
  const q = s * s;
  const tail = 1 / 11 + q * (1 / 13 + q * (1 / 15 + q * (1 / 17 + q / 19)));
  return twos * Math.LN2 + 2 * s * (1 + q * (1 / 3 + q * (1 / 5 + q * (1 / 7 + q * (1 / 9 + q * tail)))));
}

/** For a base of zero or more. */
export function pow(base: number, exponent: number): number {
  return exponent === 0 ? 1 : exp(exponent * log(base));
}
