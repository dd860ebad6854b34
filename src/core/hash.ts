// Randomness is a pure function of seed, purpose and position, so the order of work never matters.

function scramble(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  x = Math.imul(x ^ (x >>> 15), 0x846ca68b);
  return (x ^ (x >>> 16)) >>> 0;
}

/** An unsigned 32-bit hash of a seed and up to two whole numbers. */
export function hash(seed: number, a: number, b: number = 0): number {
  return scramble(scramble(scramble(seed ^ 0x9e3779b9) + a) + Math.imul(b, 0x85ebca6b));
}

/** The same hash as a number from 0 up to 1. */
export function random(seed: number, a: number, b: number = 0): number {
  return hash(seed, a, b) / 4294967296;
}

/** An unrelated seed for one named purpose. */
export function seedFor(seed: number, purpose: string): number {
  let result = seed;
  for (let i = 0; i < purpose.length; i++) result = hash(result, purpose.charCodeAt(i), i);
  return result;
}
