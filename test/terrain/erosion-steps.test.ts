// Each process of erosion does its job alone, on ground that was never eroded.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rangeOf } from '../../src/core/grid.js';
import { smoothstep } from '../../src/core/maths.js';
import { slopeOf } from '../../src/core/resample.js';
import { windowOver } from '../../src/core/window.js';
import { scratchFolder } from '../support/programs.js';
import { gridOver, inspectWorld, mean } from '../support/worlds.js';

const folder = scratchFolder();
const window = windowOver([2000, 2000], 129);
const away = (x, y) => Math.hypot(x - 1000, y - 1000);
const distances = gridOver(window, away).data;
const meanWhere = (values, isCounted) => mean(values.filter((_, i) => isCounted(i)));

function baseOf(name: string, shape) {
  const path = join(folder, `${name}.asc`);
  const { data } = gridOver(window, shape);
  writeFileSync(path, `ncols 129\nnrows 129\nxllcorner 0\nyllcorner 0\ncellsize ${window.spacing}\n${data.join(' ')}`);
  return { type: 'file', path };
}

const COMMON = { simulation: 129, scatter: { enabled: false } };
const hill = baseOf('hill', (x, y) => 20 + Math.max(0, 300 - 0.45 * away(x, y)));

async function stepped(base, step, keys = {}) {
  const { layers } = await inspectWorld({ ...COMMON, base, steps: [step], ...keys });
  const change = layers.eroded.data.map((height, i) => height - layers.base.data[i]);
  return { ...layers, change, slopes: slopeOf(layers.eroded, window.spacing).data };
}

test.each(['incision', 'glaciers'])('%s cuts valleys, and records them as wear', async (op) => {
  const { change, wear } = await stepped(hill, { op, scale: 400 });
  const ring = change.filter((_, i) => Math.abs(distances[i] - 400) < 10);
  expect(rangeOf(ring)[1] - rangeOf(ring)[0]).toBeGreaterThan(15);
  expect(rangeOf(change)[1]).toBeLessThan(3);
  expect(mean(wear.data)).toBeCloseTo(mean(change.map((metres) => Math.max(0, -metres))), 3);
});

test('glaciers keep to their snow', async () => {
  const { change } = await stepped(hill, { op: 'glaciers', scale: 400, snow: 0 });
  expect(mean(change.map(Math.abs))).toBeLessThan(0.5);
});

test('sediment moves the slopes to an apron at their foot', async () => {
  const { change, slopes, deposits } = await stepped(hill, { op: 'sediment', depth: 5, restAngle: 5 });
  expect(meanWhere(change, (i) => distances[i] < 400)).toBeCloseTo(-5, 0);
  expect(meanWhere(slopes, (i) => deposits.data[i] > 2 && distances[i] > 660)).toBeCloseTo(0.087, 1.5);
  expect(Math.abs(mean(change))).toBeLessThan(0.05);
});

test('scree lays a cliff back to its angle of rest, unless it is hard', async () => {
  const table = baseOf('table', (x, y) => 20 + 60 * Number(away(x, y) < 500));
  const { slopes, change, deposits } = await stepped(table, { op: 'scree', restAngle: 30, distance: 200 });
  expect(rangeOf(slopes)[1]).toBeLessThan(1.1 * Math.tan(Math.PI / 6));
  expect(Math.abs(mean(change))).toBeLessThan(1e-3);
  expect(meanWhere(distances, (i) => deposits.data[i] > 1)).toBeGreaterThan(500);
  expect(rangeOf((await stepped(table, { op: 'scree', hardness: 1 })).change)).toEqual([0, 0]);
});

test('strata turn an even slope into cliffs and benches', async () => {
  const { slopes } = await stepped(hill, { op: 'strata', thickness: 80 });
  const [gentlest, steepest] = rangeOf(slopes.filter((_, i) => distances[i] > 100 && distances[i] < 550));
  expect(gentlest).toBeLessThan(0.2);
  expect(steepest).toBeGreaterThan(0.9);
});

test('dunes have their height, and lie across the wind', async () => {
  const plain = baseOf('plain', () => 50);
  const { change, sand } = await stepped(plain, { op: 'dunes', spacing: 200, height: 12, from: 0 });
  const stepsOf = (apart) => mean(change.subarray(apart).map((metres, i) => Math.abs(metres - change[i])));
  expect(rangeOf(change)[1] / 12).toBeCloseTo(1, 0.3);
  expect(stepsOf(129)).toBeGreaterThan(2 * stepsOf(1));
  expect(mean(sand.data)).toBeGreaterThan(0.7);
});

test('coast sinks the shore, and not the summit', async () => {
  const { change } = await stepped(hill, { op: 'coast', depth: 15, distance: 100 }, { seaLevel: 40 });
  expect(meanWhere(change, (i) => Math.abs(distances[i] - 620) < 10)).toBeCloseTo(-15, 1);
  expect(meanWhere(change, (i) => distances[i] < 100)).toBeCloseTo(0, 1);
});

describe("the default erosion's masks", () => {
  // A level valley between two tablelands, which erosion raises round the field in its middle.
  const valley = baseOf('valley', (x, y) => 40 + 150 * smoothstep(450, 600, Math.abs(y - 1000 + 0.1 * (x - 1000))));
  const eroded = (erosion) => inspectWorld({ ...COMMON, base: valley, erosion: { enabled: true, ...erosion } });

  test('a shielded field stays level and dry, and lies in no pit', async () => {
    const { layers, whole } = await eroded({ shield: 'smoothstep(300, 240, hypot(x - 1000, y - 1000))' });
    const { heights, water } = whole(129);
    const isField = (i) => distances[i] < 230;
    expect(rangeOf(heights.filter((_, i) => isField(i)))).toEqual([40, 40]);
    expect(water.filter((level, i) => isField(i) && level > heights[i]).length).toBe(0);
    // Nor does a ribbed bank or a moat run round it.
    const edge = slopeOf(layers.eroded, window.spacing).data.filter((_, i) => !isField(i) && distances[i] < 330);
    expect(rangeOf(edge)[1]).toBeLessThan(0.05);
    expect(meanWhere(heights, (i) => water[i] > heights[i] && distances[i] < 400) || 0).toBeLessThan(40);
  });

  test('a mask of hardness keeps more of the base, and may read the climate', async () => {
    const { layers } = await eroded({ hardness: '(y > 1000) * (precipitation > 0)' });
    const change = layers.eroded.data.map((height, i) => Math.abs(height - layers.base.data[i]));
    const half = change.length >> 1;
    expect(mean(change.subarray(0, half))).toBeLessThan(0.6 * mean(change.subarray(half)));
  });

  test('a number for hardness keeps its range', async () => {
    await expect(eroded({ hardness: 3 })).rejects.toThrow(/erosion.hardness.*0 to 2/);
  });
});
