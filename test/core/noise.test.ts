import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rangeOf } from '../../src/core/grid.js';
import { noiseGrid, smoothNoiseGrid } from '../../src/core/noise.js';
import { withKernels } from '../../src/core/terrain-kernels.js';
import { mean } from '../support/worlds.js';

/** The kernel's simplex noise, written plainly. */
function simplex(x, y, seed) {
  const [skew, unskew] = [(Math.sqrt(3) - 1) / 2, (3 - Math.sqrt(3)) / 6];
  const [u, v] = [x + (x + y) * skew, y + (x + y) * skew];
  const [i, j] = [Math.floor(u), Math.floor(v)];
  let sum = 0;
  for (const [di, dj] of [[0, 0], u - i > v - j ? [1, 0] : [0, 1], [1, 1]]) {
    const dx = x - (i + di - (i + j + di + dj) * unskew);
    const dy = y - (j + dj - (i + j + di + dj) * unskew);
    const key = (Math.imul(i + di, 501125321) + Math.imul(j + dj, 1136930381) + seed) | 0;
    const hash = Math.imul(key ^ (key >>> 15), 0x27d4eb2d);
    sum += Math.max(0, 0.5 - dx * dx - dy * dy) ** 4 * (hash * dx + (hash << 12) * dy);
  }
  return (82 * sum) / 2 ** 31;
}

const window = { spacing: 10, west: -20, north: 200, columns: 301, rows: 257 };

test('the simplex kernel agrees with its plain twin', () => {
  const coordinate = fc.integer({ min: -30_000, max: 30_000 }).map((value) => Math.fround(value / 997));
  const agrees = (x, y, seed) => {
    const value = withKernels((kernels) => {
      const [out, xs, ys] = [0, x, y].map((fill) => kernels.floats(4, fill));
      kernels.call.fractalNoise(out, xs, ys, kernels.floats(16), 4, seed, false, 0, 1, 2, 0.5, 1);
      return kernels.f32(out, 1)[0];
    });
    expect(value).toBeCloseTo(simplex(x, y, seed), 3);
  };
  fc.assert(fc.property(coordinate, coordinate, fc.integer(), agrees), { seed: 1, numRuns: 300 });
});

test.each(['simplex', 'perlin'].flatMap((basis) => ['fbm', 'ridged', 'billow'].map((style) => [basis, style])))(
  '%s %s noise is bounded, continuous, and the same in any window',
  (basis, style) => {
    const noise = { seed: 5, wavelength: 900, octaves: 3, warp: 0.05, stretch: 1.5, basis, style };
    const { data } = noiseGrid(window, noise);
    const [least, most] = rangeOf(data);
    expect(most - least).toBeGreaterThan(1);
    expect(Math.max(most, -least)).toBeLessThan(2.2);
    expect(data.every((value, i) => i % 301 === 0 || Math.abs(value - data[i - 1]) < 0.5)).toBe(true);
    const part = noiseGrid({ ...window, west: 3, north: 190, columns: 7, rows: 1 }, noise);
    expect([...part.data]).toEqual([...data.subarray(10 * 301 + 23, 10 * 301 + 30)]);
  },
);

test('noise worked out coarsely is close to the exact one', () => {
  const noise = { seed: 2, wavelength: 1200, octaves: 3 };
  const exact = noiseGrid(window, noise).data;
  expect(mean(smoothNoiseGrid(window, noise).data.map((value, i) => Math.abs(value - exact[i])))).toBeLessThan(0.02);
});
