import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as maths from '../../src/core/maths.js';

const between = (min, max) => fc.double({ min, max, noNaN: true });
function close(actual, expected) {
  expect(Math.abs(actual - expected)).toBeLessThan(1e-13 * Math.max(1, Math.abs(expected)));
}

test.each([
  ['sin', -1e4, 1e4],
  ['cos', -1e4, 1e4],
  ['tan', -1.5, 1.5],
  ['atan', -1e6, 1e6],
  ['asin', -1, 1],
  ['acos', -1, 1],
  ['exp', -700, 700],
  ['log', 1e-310, 1e300],
])('%s agrees with the built-in one', (name, min, max) => {
  const ours = { ...maths }[name];
  for (let i = 0; i <= 997; i++) close(ours(min + ((max - min) * i) / 997), Math[name](min + ((max - min) * i) / 997));
  fc.assert(
    fc.property(between(min, max), (x) => close(ours(x), Math[name](x))),
    { seed: 1 },
  );
});

test('atan2 and pow agree with the built-in ones', () => {
  for (const y of [-3, -0.1, 0, 0.4, 7])
    for (const x of [-2, -0.3, 0, 0.2, 9]) close(maths.atan2(y, x), Math.atan2(y, x));
  for (const base of [0, 0.01, 1, 2.5, 900])
    for (const power of [0, 0.35, 2]) close(maths.pow(base, power), base ** power);
});

test('sinAndCos has the bits of sin and cos', () => {
  const both = new Float64Array(3);
  const agrees = fc.property(between(-1e4, 1e4), (angle) => {
    maths.sinAndCos(angle, both, 1);
    expect([...both]).toEqual([0, maths.sin(angle), maths.cos(angle)]);
  });
  fc.assert(agrees, { numRuns: 500, seed: 1, examples: [[0], [-0], [Math.PI]] });
});
