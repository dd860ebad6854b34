import { expect, it } from 'vitest';
import { createGrid } from '../../src/core/grid.js';
import { Crops } from '../../src/learn/dcgan/crops.js';
import { Draws } from '../../src/learn/draws.js';
import { compareImages, distinctPairs } from '../../src/learn/evaluation/diversity.js';
import { walkableShare } from '../../src/learn/evaluation/evaluate.js';
import { nearestCropGaps, SEARCH_LEVELS } from '../../src/learn/evaluation/nearest-crop.js';
import { bandPowers } from '../../src/learn/evaluation/spectrum.js';
import { rankSum, summarise } from '../../src/learn/evaluation/statistics.js';
import { ridges } from './support.js';

const map = (heightAt) => ({
  columns: 64,
  rows: 64,
  data: new Float32Array(4096).map((_, i) => heightAt(i % 64, i >> 6)),
});

it('draws each pair once, and never a map with itself', () => {
  const pairs = distinctPairs(20, 190, new Draws(1, 'pairs'));
  expect(new Set(pairs.map(String)).size).toBe(190);
  expect(pairs.every(([a, b]) => a < b && b < 20)).toBe(true);
});

it('scores equal, level and opposite images as the formulas say', () => {
  const [board, opposite] = [0, 1].map((shift) => map((x, y) => 255 * ((x + y + shift) % 2)));
  const { mse, ssim } = compareImages(
    [board, opposite, createGrid(64, 64, 100), createGrid(64, 64, 50)],
    [
      [0, 0],
      [0, 1],
      [2, 3],
    ],
  );
  expect(mse).toEqual([0, 255 * 255, 2500]);
  expect(ssim[0]).toBeCloseTo(1, 5);
  expect(ssim[1]).toBeCloseTo((58.5225 - 2 * 127.5 ** 2) / (58.5225 + 2 * 127.5 ** 2), 4);
  expect(ssim[2]).toBeCloseTo((10_000 + 6.5025) / (12_500 + 6.5025), 4);
});

it('ranks sums, with ties sharing their ranks', () => {
  // A rank sum of 15 against an expected 27.5, with a variance of 25 * 11 / 12.
  const apart = rankSum([1, 2, 3, 4, 5], [6, 7, 8, 9, 10]);
  expect(apart.z).toBeCloseTo(-2.6112, 4);
  expect(apart.p).toBeCloseTo(0.009023, 5);
  expect(rankSum([1, 2, 2], [2, 3, 4]).z).toBeCloseTo(-3.5 / Math.sqrt(0.75 * 6.2), 6);
  expect(rankSum([1, 1], [1, 1]).p).toBeCloseTo(1, 6);
  expect(summarise([4, 1, 3, 2])).toEqual({ mean: 2.5, median: 2.5, deviation: Math.sqrt(5 / 3) });
});

it.each([
  [12, 0, 3],
  [0, 12, 3],
  [4, -4, 2],
  [15, 15, 4],
])("puts a wave's variance in its band: %i, %i", (u, v, band) => {
  const powers = bandPowers(map((x, y) => 500 + 10 * Math.sin((2 * Math.PI * (u * x + v * y)) / 64)));
  expect(powers[band]).toBeCloseTo(50, 1);
  expect(powers.reduce((a, b) => a + b)).toBeCloseTo(50, 1);
});

it('counts ground as walkable up to the slope given', () => {
  const ramp = map((x, y) => (90 * Math.tan(Math.PI / 6) * (x + y)) / Math.SQRT2);
  expect([walkableShare(ramp, 90, 29.9), walkableShare(ramp, 90, 30.1)]).toEqual([0, 1]);
});

it('finds copies of training ground at any angle, and not ground that was kept apart', () => {
  const crops = new Crops([ridges()], 90, undefined, SEARCH_LEVELS);
  const draws = new Draws(1, 'copies');
  const gaps = nearestCropGaps(
    [...crops.draw('training', 7, draws), ...crops.draw('validation', 7, draws)],
    crops.maskedGrids.training,
    draws,
  );
  expect(summarise(gaps.slice(0, 7)).median * 5).toBeLessThan(Math.min(...gaps.slice(7)));
});
