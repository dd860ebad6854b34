import { expect, test } from 'vitest';
import { mapGrid, rangeOf } from '../../src/core/grid.js';
import { noiseGrid } from '../../src/core/noise.js';
import { slopeOf } from '../../src/core/resample.js';
import { windowOver } from '../../src/core/window.js';
import { raiseDunes } from '../../src/landform/dunes.js';
import { exposeStrata } from '../../src/landform/geology.js';
import { creep, slide } from '../../src/landform/hillslope.js';
import { incise } from '../../src/landform/incision.js';
import { layDownSediment } from '../../src/landform/sediment.js';
import { widenValleys } from '../../src/landform/valleys.js';
import { drain, NO_JITTER, openOutlets } from '../../src/water/drainage.js';
import { gridOver, mean } from '../support/worlds.js';

const window = windowOver([6400, 6400], 65);
const everywhere = (value, { columns, rows } = window) => new Float32Array(columns * rows).fill(value);
const uniform = (value, over = window) => ({ ...over, data: everywhere(value, over) });
const outlets = openOutlets(window);
const bumps = mapGrid(noiseGrid(window, { seed: 1, wavelength: 1500, octaves: 4 }), (value, i) =>
  outlets[i] ? 0 : 20 + 10 * value,
);
const law = {
  spacing: 100,
  steps: 200,
  uplift: everywhere(20),
  steepness: everywhere(0.04),
  hillside: everywhere(1e9),
  gullying: everywhere(0),
  alluvial: 0,
  rain: everywhere(0.01),
  outlets,
  creep: everywhere(0),
  jitter: NO_JITTER,
};
const steady = incise(bumps, law);
const catchment = (heights) => ({ heights, drainage: drain(heights, outlets, 0.01), spacing: 100, scale: 1000 });

test('at steady state, slope is steepness over the root of the drained area', () => {
  const { receivers, flow } = catchment(steady).drainage;
  expect(rangeOf(flow)[1]).toBeGreaterThan(2);
  for (const [cell, receiver] of receivers.entries()) {
    if (outlets[cell]) continue;
    const run = [1, 65].includes(Math.abs(receiver - cell)) ? 100 : 100 * Math.SQRT2;
    expect(((steady.data[cell] - steady.data[receiver]) / run) * Math.sqrt(flow[cell])).toBeCloseTo(0.04, 4);
  }
});

test('creep spreads a Gaussian as the diffusion equation does', () => {
  const gaussian = (variance) => (x, y) =>
    (16 / variance) * Math.exp(-((x - 3200) ** 2 + (y - 3200) ** 2) / (2e4 * variance));
  const expected = gridOver(window, gaussian(16 + 2 * 0.15 * 60)).data;
  const spread = creep(gridOver(window, gaussian(16)), everywhere(0.15), 60).data;
  expect(rangeOf(spread.map((value, i) => Math.abs(value - expected[i])))[1]).toBeLessThan(0.001);
});

test('scree keeps its mass and comes to rest at its angle', () => {
  const tower = gridOver(window, (x, y) => (Math.hypot(x - 300, y - 3200) < 600 ? 2500 : 0));
  const fallen = slide(tower, everywhere(70), 1500);
  expect(mean(fallen.data) / mean(tower.data)).toBeCloseTo(1, 4);
  const steepest = rangeOf(slopeOf(fallen, 100).data)[1];
  expect(steepest).toBeGreaterThan(0.69);
  expect(steepest).toBeLessThan(0.77);
});

test.each([0.02, 50])('of %f m worn from each cell, all is laid down or leaves the map', (worn) => {
  const { heights, deposits, exported } = layDownSediment(catchment(steady), everywhere(worn), 2);
  const gained = mean(heights.data) - mean(steady.data);
  expect(gained).toBeGreaterThan(0.005);
  expect(gained).toBeCloseTo(mean(deposits.data), 4);
  expect((gained + exported / steady.data.length) / worn).toBeCloseTo(1, 3);
});

test('ice turns a V-shaped valley into a U-shaped one', () => {
  const valley = gridOver(window, (x, y) => 0.6 * Math.abs(y - 3200) + 0.02 * x);
  const riseBeside = (ice) => {
    const { data } = widenValleys(catchment(valley), uniform(ice), uniform(1));
    return [2, 4].map((cells) => data[(32 + cells) * 65 + 10] - data[32 * 65 + 10]);
  };
  const [[, riverFar], [near, far]] = [riseBeside(0), riseBeside(1)];
  expect(far).toBeLessThan(0.6 * riverFar);
  expect(far / near).toBeGreaterThan(2.8);
});

test('hard beds turn an even slope into cliffs and benches, and water still runs down it', () => {
  const fine = windowOver([6400, 100], 1025);
  const { data } = exposeStrata(
    gridOver(fine, (x) => 200 + 0.3 * x),
    fine,
    uniform(1, fine),
    { seed: 1, scale: 1000, contrast: 1 },
  );
  const [gentlest, steepest] = rangeOf(data.subarray(1, 1025).map((height, i) => (height - data[i]) / fine.spacing));
  expect(steepest).toBeGreaterThan(0.7);
  expect(gentlest).toBeGreaterThan(0);
  expect(gentlest).toBeLessThan(0.1);
});

test.each([
  [1, 0],
  [0, -1],
])('dunes lie across a wind towards (%i, %i), with their steep faces in the lee', (east, north) => {
  const fine = windowOver([6400, 6400], 257);
  const field = {
    seed: 1,
    window: fine,
    scale: 800,
    amount: 1,
    desert: uniform(1),
    wind: { east: uniform(east), north: uniform(north) },
  };
  const { data } = raiseDunes(uniform(300, fine), field).heights;
  const rises = (away) =>
    data
      .subarray(300, -300)
      .map((height, i) => data[i + 300 + away] - height)
      .filter((_, i) => (i + 300) % 257 < 256);
  const [downwind, across] = east ? [rises(1), rises(257)] : [rises(257), rises(1)];
  expect(mean(downwind.map(Math.abs))).toBeGreaterThan(1.8 * mean(across.map(Math.abs)));
  expect(mean(downwind.map((rise) => rise ** 3))).toBeLessThan(-1);
});
