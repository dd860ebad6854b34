import { describe, expect, test } from 'vitest';
import { createGrid, mapGrid, quantile, rangeOf } from '../../src/core/grid.js';
import { blur } from '../../src/core/resample.js';
import { Pointwise } from '../../src/formula/pointwise.js';
import { PLAIN_CHARACTER } from '../../src/terrain/character.js';
import { erodeSchema } from '../../src/terrain/erosion-schema.js';
import { slopes } from '../../src/terrain/slopes/slopes.js';
import { drain, openOutlets } from '../../src/water/drainage.js';
import { gridOver, inspectWorld, mean, sameBytes, stageContext } from '../support/worlds.js';

const context = stageContext([2048, 2048], 257);
const SIDE = 257;
const even = (value) => createGrid(2, 2, value);
const ridge = (slope) => gridOver(context.window, (x) => 20 + slope * (1024 - Math.abs(x - 1024)));

function shaped(eroded, layers = {}, parameters = {}) {
  const given = {
    ...{ eroded, scree: mapGrid(eroded, () => 0), duneSand: even(0), shield: null, datum: 0 },
    ...{ temperature: even(12), precipitation: even(1000), bedrock: { seed: 3, scale: 360, contrast: 1 } },
    ...{ biomeWeights: { plain: even(1) }, characters: new Map([['plain', PLAIN_CHARACTER]]) },
  };
  return slopes.run(erodeSchema.parse(parameters), { ...given, ...layers }, context);
}

/** Across the rows or down the columns: how far each sample stands above its neighbours. */
function bends({ data }, step, columns: number[]) {
  return Array.from({ length: 200 }, (_, row) => columns.map((column) => (row + 28) * SIDE + column))
    .flat()
    .map((i) => 2 * data[i] - data[i - step] - data[i + step]);
}

function correlation(...both: Float32Array[]) {
  const [a, b] = both.map((values) => {
    const middle = mean(values);
    return values.map((value) => value - middle);
  });
  const product = (first, second) => mean(first.map((value, i) => value * second[i]));
  return product(a, b) / Math.sqrt(product(a, a) * product(b, b));
}

test('formulas by lines read grids of any size, numbers and places', () => {
  const formulas = new Pointwise(['sum', 'twice'], '// x is east.\nsum = whole + coarse * factor + x\ntwice = 2 * sum');
  const whole = gridOver(context.window, (_, y) => y);
  const { sum, twice } = formulas.over(context.window, { whole, coarse: even(3), factor: 2 });
  expect(sum.data).toEqual(gridOver(context.window, (x, y) => x + y + 6).data);
  expect(twice.data).toEqual(sum.data.map((value) => 2 * value));
});

describe('a ridge', () => {
  const [gentle, steep] = [0.3, 1].map((slope) => ({ start: ridge(slope), ...shaped(ridge(slope)) }));

  test('under soil is rounded and has no rock, and a steep one is bare and broken', () => {
    expect(mean(bends(gentle.eroded, 1, [128]))).toBeLessThan(0.5 * mean(bends(gentle.start, 1, [128])));
    expect(mean(gentle.bareRock.data)).toBeLessThan(0.01);
    expect(mean(steep.bareRock.data)).toBeGreaterThan(0.5);
    const alongCrest = ({ eroded }) => mean(bends(eroded, SIDE, [128]).map(Math.abs));
    expect(alongCrest(steep)).toBeGreaterThan(4 * alongCrest(gentle));
  });

  test('has ravines that are sharper than the spurs between them, and deeper lower down', () => {
    const flank = Float32Array.from(bends(gentle.eroded, SIDE, [60, 70, 80, 180, 190, 200]));
    expect(-quantile(flank, 0.02)).toBeGreaterThan(1.2 * quantile(flank, 0.98));
    const reliefAt = (column) => {
      const [low, high] = rangeOf(
        Array.from({ length: 200 }, (_, row) => gentle.eroded.data[(row + 28) * SIDE + column]),
      );
      return high - low;
    };
    expect(reliefAt(70)).toBeGreaterThan(1.5 * reliefAt(124));
  });

  test('keeps its summit and its large form, and holds no new lake', () => {
    for (const { start, eroded } of [gentle, steep]) {
      const [, high] = rangeOf(start.data);
      expect(rangeOf(eroded.data)[1]).toBeCloseTo(high, 2);
      expect(correlation(start.data, eroded.data)).toBeGreaterThan(0.98);
      const { filled } = drain(eroded, openOutlets(eroded), 1);
      expect(mean(filled.map((level, i) => Number(level - eroded.data[i] > 1)))).toBeLessThan(0.001);
    }
  });

  test('is left alone under a shield, under dunes, and with no strength', () => {
    for (const { eroded } of [
      shaped(steep.start, { shield: even(1) }),
      shaped(steep.start, { duneSand: even(1) }),
      shaped(steep.start, {}, { strength: 0 }),
    ])
      expect(sameBytes(eroded.data, steep.start.data)).toBe(true);
  });
});

test('waves cut cliffs into headlands, and leave the bays and the line of the coast', () => {
  const radius = (x, y) => Math.hypot(x - 1024, y - 1024) / (1 + 0.3 * Math.cos(4 * Math.atan2(y - 1024, x - 1024)));
  const start = gridOver(context.window, (x, y) => 0.2 * (650 - radius(x, y)));
  const { eroded, bareRock } = shaped(start);
  const shore = (isWithin) =>
    [...start.data.keys()].filter(
      (i) =>
        start.data[i] > 1 &&
        start.data[i] < 4 &&
        isWithin(Math.hypot((i % SIDE) - 128, Math.floor(i / SIDE) - 128) * 8),
    );
  const [headlands, bays] = [shore((away) => away > 780), shore((away) => away < 480)];
  expect(mean(headlands.map((i) => bareRock.data[i]))).toBeGreaterThan(0.6);
  expect(mean(bays.map((i) => bareRock.data[i]))).toBeLessThan(0.1);
  expect(mean(headlands.map((i) => eroded.data[i] / start.data[i]))).toBeLessThan(0.5);
  expect(mean(start.data.map((height, i) => Number(height > 0 === eroded.data[i] > 0)))).toBeGreaterThan(0.99);
});

test('bare rock has no soil, is painted as rock, and is far rougher than soil at a quarter of a metre', async () => {
  const { terrain, world } = await inspectWorld({ seed: 3, size: 3000, simulation: 513, scatter: { enabled: false } });
  const { outcrop, soilDepth } = terrain.cover;
  const slopeAt = (i) =>
    Math.abs(terrain.relief.heights.data[i + 1] - terrain.relief.heights.data[i - 1]) / (2 * terrain.relief.spacing);
  const wide = blur(outcrop, 2).data;
  const places = (holds) =>
    [...wide.keys()]
      .filter((i) => holds(wide[i]) && slopeAt(i) > 0.5)
      .filter((_, k, all) => k % Math.ceil(all.length / 8) === 0);
  const looks = (cells) =>
    cells.map((i) => {
      const { heights, layers } = world.window({
        x: (i % 513) * terrain.relief.spacing,
        y: 3000 - Math.floor(i / 513) * terrain.relief.spacing,
        width: 4,
        height: 0,
        spacing: 0.25,
      });
      return {
        rough: mean([...heights.slice(1, 15)].map((own, k) => Math.abs(2 * own - heights[k] - heights[k + 2]))),
        rock: mean(layers.rock),
        soil: soilDepth.data[i],
      };
    });
  const [rock, soil] = [looks(places((share) => share > 0.95)), looks(places((share) => share < 0.001))];
  const of = (list, key) => mean(list.map((look) => look[key]));
  expect(of(rock, 'soil')).toBeLessThan(0.1 * of(soil, 'soil'));
  expect(of(rock, 'rock')).toBeGreaterThan(128);
  expect(of(soil, 'rock')).toBeLessThan(60);
  expect(of(rock, 'rough')).toBeGreaterThan(3 * of(soil, 'rough'));
});
