import { expect, test } from 'vitest';
import { createGrid } from '../../src/core/grid.js';
import { blur, resize, samplePoints, windowOf } from '../../src/core/resample.js';
import { windowOver } from '../../src/core/window.js';
import { gridOver, mean } from '../support/worlds.js';

const size = [640, 320];
const coarse = windowOver(size, 33);
const bowl = (x, y) => (x * x) / 300 + (x * y) / 500 - y;

test('cubic interpolation is exact for a quadratic, with north in row 0', () => {
  const window = { spacing: 3, west: 20, north: 90, columns: 150, rows: 70 };
  const { data } = windowOf(gridOver(coarse, bowl), size, window);
  for (const [i, value] of data.entries())
    expect(value).toBeCloseTo(bowl((20 + (i % 150)) * 3, (90 - Math.floor(i / 150)) * 3), 2);
  expect(samplePoints(gridOver(coarse, bowl), Float32Array.of(7.3), Float32Array.of(5.6))[0]).toBeCloseTo(
    bowl(146, 208),
    3,
  );
});

test('whole positions and level ground come back bit for bit', () => {
  const grid = gridOver(coarse, bowl);
  expect(windowOf(grid, size, coarse).data).toEqual(grid.data);
  const level = createGrid(33, 17, 412.37);
  for (const result of [
    resize(level, { columns: 100, rows: 41 }),
    resize(level, { columns: 9, rows: 5 }),
    blur(level, 6),
  ]) {
    expect(new Set(result.data)).toEqual(new Set([Math.fround(412.37)]));
  }
});

test('shrinking averages instead of aliasing', () => {
  const stripes = gridOver(windowOver(size, 129), (x) => (x / 5) % 2);
  const small = resize(stripes, coarse).data;
  expect(small[8 * 33 + 16]).toBeCloseTo(0.5, 2);
  expect(mean(small)).toBeCloseTo(0.5, 1);
});
