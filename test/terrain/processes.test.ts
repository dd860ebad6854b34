import { describe, expect, test } from 'vitest';
import { mapGrid, rangeOf } from '../../src/core/grid.js';
import { noiseGrid } from '../../src/core/noise.js';
import { blur, slopeOf } from '../../src/core/resample.js';
import { sizeOf, windowOver } from '../../src/core/window.js';
import { marginOf } from '../../src/graph/operator.js';
import { coast } from '../../src/terrain/coast.js';
import { dunes } from '../../src/terrain/dunes.js';
import { glaciers } from '../../src/terrain/glaciers.js';
import { gullying } from '../../src/terrain/gullying.js';
import { creep } from '../../src/terrain/hillslope.js';
import { incision } from '../../src/terrain/incision.js';
import { scree } from '../../src/terrain/scree.js';
import { sediment } from '../../src/terrain/sediment.js';
import { strata } from '../../src/terrain/strata.js';
import { incise } from '../../src/terrain/stream-power.js';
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
const bedrock = { seed: 1, scale: 1000, contrast: 1 };
const island = gridOver(window, (x, y) => 900 - 0.3 * Math.hypot(x - 3200, y - 3200));
const greatestGap = (one, other) => rangeOf(one.data.map((value, i) => Math.abs(value - other.data[i])))[1];

/** Runs a process as a step would be run: with its defaults, and its fallbacks for the inputs that are not given. */
function run(process, parameters, inputs, { over = window, seaLevel = 0 } = {}) {
  const fallbacks = Object.fromEntries(Object.entries(process.inputs).map(([name, port]) => [name, port.fallback]));
  const frame = { seed: 1, seaLevel, size: sizeOf(over), window: over };
  return process.run(process.parameters.parse(parameters), { ...fallbacks, bedrock, ...inputs }, frame);
}

test('at steady state, slope is steepness over the root of the drained area', () => {
  const { receivers, flow } = drain(steady, outlets, 0.01);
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

describe.each([incision, gullying, glaciers, strata, scree, sediment, dunes, coast])('$id', (process) => {
  const height = mapGrid(island, (value, i) => Math.min(value, 400) + bumps.data[i] - 20);
  const parameters = 'restAngle' in process.parameters.shape ? { restAngle: 15 } : {};

  test('changes any ground with only its defaults, gives the outputs that it declares, and spares its inputs', () => {
    const fields = Object.entries(process.inputs).filter(([, port]) => port.fallback?.data);
    const inputs = {
      ...Object.fromEntries(fields.map(([name, port]) => [name, uniform(port.fallback.data[0])])),
      height,
    };
    const before = structuredClone(inputs);
    const outputs = run(process, parameters, inputs);
    expect(inputs).toEqual(before);
    expect(Object.keys(outputs).sort()).toEqual(Object.keys(process.outputs).sort());
    expect(outputs.height.data.every(Number.isFinite)).toBe(true);
    expect(greatestGap(outputs.height, height)).toBeGreaterThan(0.5);
    expect(greatestGap(run(process, parameters, { height }).height, outputs.height)).toBeLessThan(0.01);
  });

  test('gives the same forms when ground and sea are raised together', () => {
    // Eighths of a metre stay exact when they are raised.
    const low = mapGrid(height, (value) => Math.round(8 * value) / 8);
    const raised = run(process, parameters, { height: mapGrid(low, (value) => value + 512) }, { seaLevel: 512 }).height;
    const expected = mapGrid(run(process, parameters, { height: low }).height, (value) => value + 512);
    expect(greatestGap(raised, expected)).toBeLessThan(0.001);
  });
});

test('incision leaves the sea floor, and the land stands higher in harder rock', () => {
  const [soft, hard] = [0.5, 2].map(
    (hardness) => run(incision, { scale: 1000, steps: 60 }, { height: island, hardness: uniform(hardness) }).height,
  );
  const isSea = (_, i) => island.data[i] < 0;
  expect(soft.data.filter(isSea)).toEqual(island.data.filter(isSea));
  expect(rangeOf(hard.data)[1]).toBeGreaterThan(2 * rangeOf(soft.data)[1]);
});

test('gullies keep the large forms, and none is cut without dissection', () => {
  const gullied = run(gullying, {}, { height: island }).height;
  expect(greatestGap(blur(gullied, 4), blur(island, 4))).toBeLessThan(0.1 * greatestGap(gullied, island));
  expect(greatestGap(run(gullying, { dissection: 0 }, { height: island }).height, island)).toBeLessThan(0.001);
});

const tower = gridOver(window, (x, y) => (Math.hypot(x - 300, y - 3200) < 600 ? 2500 : 0));

test('scree keeps its mass and comes to rest at its angle', () => {
  const fallen = run(scree, { restAngle: 35, steps: 1500 }, { height: tower }).height;
  expect(mean(fallen.data) / mean(tower.data)).toBeCloseTo(1, 4);
  const steepest = rangeOf(slopeOf(fallen, 100).data)[1];
  expect(steepest).toBeGreaterThan(0.69);
  expect(steepest).toBeLessThan(0.77);
});

test('scree falls no farther than its reach', () => {
  const { data } = run(scree, { steps: 3 }, { height: tower }).scree;
  const row = data.subarray(32 * 65, 33 * 65);
  const brink = 8;
  expect(row[brink + 1]).toBeGreaterThan(0);
  expect(row.findLastIndex((depth) => depth > 0)).toBeLessThanOrEqual(brink + marginOf(scree.reach({ steps: 3 }), 100));
});

test.each([0.02, 50])('with %f m worn from each cell, all the sediment is laid down or leaves the map', (worn) => {
  const inputs = { height: steady, outlets, wear: uniform(worn) };
  const { height, deposits, exported } = run(sediment, { scale: 1000, amount: 2 }, inputs);
  const gained = mean(height.data) - mean(steady.data);
  expect(gained).toBeGreaterThan(0.005);
  expect(gained).toBeCloseTo(mean(deposits.data), 4);
  // Half of the land's height counts as worn too.
  expect((gained + exported / steady.data.length) / (worn + mean(steady.data) / 2)).toBeCloseTo(1, 3);
});

test('ice turns a V-shaped valley into a U-shaped one', () => {
  const valley = gridOver(window, (x, y) => 0.6 * Math.abs(y - 3200) + 0.02 * x);
  const riseBeside = (amount) => {
    const { data } = run(glaciers, { scale: 1000, amount }, { height: valley, outlets }).height;
    return [2, 4].map((cells) => data[(32 + cells) * 65 + 10] - data[32 * 65 + 10]);
  };
  const [[, riverFar], [near, far]] = [riseBeside(0), riseBeside(1)];
  expect(far).toBeLessThan(0.6 * riverFar);
  expect(far / near).toBeGreaterThan(2.8);
});

test('hard beds turn an even slope into cliffs and benches, and water still runs down it', () => {
  const fine = windowOver([6400, 100], 1025);
  const inputs = { height: gridOver(fine, (x) => 200 + 0.3 * x), hardness: uniform(2) };
  const { data } = run(strata, {}, inputs, { over: fine }).height;
  const [gentlest, steepest] = rangeOf(data.subarray(1, 1025).map((height, i) => (height - data[i]) / fine.spacing));
  expect(steepest).toBeGreaterThan(0.7);
  expect(gentlest).toBeGreaterThan(0);
  expect(gentlest).toBeLessThan(0.1);
});

test('the coast brings back the sea floor and the waterline, and drowning moves that inland', () => {
  const inputs = { height: mapGrid(island, (value) => Math.max(0, value) / 2), uneroded: island };
  const [kept, drowned] = [0, 3].map((drowning) => run(coast, { scale: 300, drowning }, inputs).height.data);
  const seaOf = (heights) => heights.filter((value) => value <= 0);
  expect(seaOf(kept)).toEqual(seaOf(island.data));
  expect(seaOf(drowned).length).toBeGreaterThan(seaOf(kept).length);
  expect(drowned[32 * 65 + 32]).toBe(450);
});

test.each([
  [1, 0],
  [0, -1],
])('dunes lie across a wind towards (%i, %i), with their steep faces in the lee', (east, north) => {
  const fine = windowOver([6400, 6400], 257);
  const inputs = { height: uniform(300, fine), wind: { east: uniform(east), north: uniform(north) } };
  const { data } = run(dunes, { scale: 800 }, inputs, { over: fine }).height;
  const rises = (away) =>
    data
      .subarray(300, -300)
      .map((height, i) => data[i + 300 + away] - height)
      .filter((_, i) => (i + 300) % 257 < 256);
  const [downwind, across] = east ? [rises(1), rises(257)] : [rises(257), rises(1)];
  expect(mean(downwind.map(Math.abs))).toBeGreaterThan(1.8 * mean(across.map(Math.abs)));
  expect(mean(downwind.map((rise) => rise ** 3))).toBeLessThan(-1);
});
