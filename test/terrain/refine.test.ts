import { expect, test } from 'vitest';
import { createGrid } from '../../src/core/grid.js';
import { noiseGrid } from '../../src/core/noise.js';
import { windowOver } from '../../src/core/window.js';
import { quilt } from '../../src/terrain/quilt.js';
import { refine } from '../../src/terrain/refine.js';
import { gridOver, inspectWorld, mean, stageContext } from '../support/worlds.js';

test('refinement follows h = wb·hb + wd·Σ wi·hdi', async () => {
  const context = stageContext([6400, 6400], 129);
  const [eastward, northward] = [(x) => 8 * Math.sin(x / 40), (_, y) => 5 * Math.sin(y / 30)];
  const example = (height) => ({
    strength: 1,
    source: { fingerprint: '', sample: (window) => gridOver(window, height).data },
  });
  const layers = {
    raised: createGrid(129, 129, 1000),
    reliefRoom: createGrid(2, 2, 1),
    biomeWeights: { a: createGrid(2, 2, 0.25), b: createGrid(2, 2, 0.75) },
  };
  const examples = new Map([
    ['a', example(eastward)],
    ['b', example(northward)],
  ]);
  const { refined } = await refine.run({ enabled: true, baseWeight: 0.8, exampleWeight: 2, examples }, layers, context);
  const expected = gridOver(context.window, (x, y) => 800 + 2 * (0.25 * eastward(x) + 0.75 * northward(x, y))).data;
  for (let i = 40; i < 90; i++) expect(refined.data[i * 130]).toBeCloseTo(expected[i * 130], 1);
});

test('refinement moves no coast', async () => {
  const sea = async (refine) =>
    (await inspectWorld({ simulation: 257, erosion: { enabled: false }, refine })).layers.eroded.data;
  const [plain, refined] = [await sea({ enabled: false }), await sea({ exampleWeight: 4 })];
  expect(mean(refined.map((height, i) => Math.abs(height - plain[i])))).toBeGreaterThan(3);
  expect(refined.every((height, i) => height > 0 === plain[i] > 0)).toBe(true);
});

test('a small example is extended with no seams, mirror lines or repeats', () => {
  const example = noiseGrid(windowOver([1280, 1280], 129), { seed: 3, wavelength: 200, octaves: 2 });
  const side = 513;
  const data = quilt(example, [1280, 1280], [5120, 5120], 1, windowOver([5120, 5120], side));
  const power = mean(data.map((value) => value * value));
  const steps = (values, columns) => values.map((value, i) => (i % columns ? Math.abs(value - values[i - 1]) : 0));
  expect(Math.sqrt(power / mean(example.data.map((value) => value * value)))).toBeCloseTo(1, 0);
  expect(steps(data, side).reduce((a, b) => Math.max(a, b))).toBeLessThan(
    1.5 * steps(example.data, 129).reduce((a, b) => Math.max(a, b)),
  );

  const likeness = (partner, from, to) => {
    let sum = 0;
    for (let row = 0; row < side; row++)
      for (let column = from; column < to; column++)
        sum += data[row * side + column] * data[row * side + partner(column)];
    return sum / (side * (to - from) * power);
  };
  for (let shift = 30; shift < 300; shift++) expect(likeness((column) => column + shift, 0, 200)).toBeLessThan(0.25);
  for (let axis = 60; axis < 450; axis++)
    expect(likeness((column) => 2 * axis - column, axis - 60, axis - 12)).toBeLessThan(0.35);
});
