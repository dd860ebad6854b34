import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { bilinear, mapGrid, rangeOf } from '../../src/core/grid.js';
import { smoothstep } from '../../src/core/maths.js';
import { blur, slopeOf } from '../../src/core/resample.js';
import { sizeOf, windowOver } from '../../src/core/window.js';
import { generate } from '../../src/entries/node.js';
import { spread } from '../../src/terrain/weather/fans.js';
import { weathered } from '../../src/terrain/weather/weather.js';
import { drain, openOutlets } from '../../src/water/drainage.js';
import { ROOT, scratchFolder } from '../support/programs.js';
import { gridOver, inspectWorld, mean, sameBytes } from '../support/worlds.js';

const window = windowOver([2000, 2000], 257);
const away = (x, y) => Math.hypot(x - 1000, y - 1000);
const distances = gridOver(window, away).data;
const cone = gridOver(window, (x, y) => 20 + Math.max(0, 350 - 0.5 * away(x, y)));
const blockout = gridOver(window, (x, y) => {
  const table = (radius) => 70 * smoothstep(radius + 50, radius - 50, Math.hypot(x - 550, y - 1300));
  return 20 + Math.max(table(450) + table(220), 220 * smoothstep(480, 0, Math.hypot(x - 1450, 0.5 * (y - 800))));
});
const run = (ground, parameters = {}, seed = 3, over = window) =>
  weathered(ground, { amount: 0.5, ...parameters }, { window: over, size: sizeOf(over), seed });
const changeOf = (after, before) => mapGrid(after, (height, i) => height - before.data[i]);
const meanWhere = (values, isCounted) => mean(values.filter((_, i) => isCounted(i)));

/** The greatest change to the large forms, as a share of the relief. */
function strayOf(after, before) {
  const [lowest, highest] = rangeOf(before.data);
  const [least, most] = rangeOf(blur(changeOf(after, before), before.columns / 50).data);
  return Math.max(-least, most) / (highest - lowest);
}

const worn = await run(cone);

test.each([
  ['a cone', cone],
  ['a blockout', blockout],
])('%s keeps its large forms and its volume', async (_, ground) => {
  const { height } = ground === cone ? worn : await run(ground);
  const change = changeOf(height, ground).data;
  expect(strayOf(height, ground)).toBeLessThan(0.03);
  expect(mean(change.map(Math.abs))).toBeGreaterThan(0.8);
  expect(Math.abs(mean(change))).toBeLessThan(1e-4);
});

test('the gullies join: the largest tenth of the streams off a cone carry most of its water', async () => {
  const shareOf = (ground) => {
    const { flow, receivers } = drain(ground, openOutlets(window), 1);
    const mouths = flow.filter((_, i) => distances[i] < 550 && distances[receivers[i]] >= 550).sort();
    return mean(mouths.subarray(0.9 * mouths.length)) / 10 / mean(mouths);
  };
  expect(shareOf(cone)).toBeLessThan(0.4);
  expect(shareOf(worn.height)).toBeGreaterThan(0.6);
});

test('the gullies deepen downstream, and are more than a cell wide', () => {
  const change = changeOf(worn.height, cone);
  const roughness = ({ data }, from, to) =>
    Math.sqrt(
      meanWhere(
        data.map((metres) => metres * metres),
        (i) => distances[i] > from && distances[i] < to,
      ),
    );
  expect(roughness(change, 350, 500)).toBeGreaterThan(1.3 * roughness(change, 50, 150));
  // A blur of one cell would take over half off a scratch.
  expect(roughness(blur(change, 1), 100, 600)).toBeGreaterThan(0.8 * roughness(change, 100, 600));
});

test('it cuts as deep along the axes of the grid as along its diagonals', async () => {
  const isAxial = gridOver(window, (x, y) => Number(Math.cos(4 * Math.atan2(y - 1000, x - 1000)) > 0)).data;
  const wears = [worn, await run(cone, {}, 4), await run(cone, {}, 5)];
  const [axial, diagonal] = [1, 0].map((kind) =>
    mean(wears.map(({ wear }) => meanWhere(wear.data, (i) => distances[i] < 650 && isAxial[i] === kind))),
  );
  expect(Math.abs(axial / diagonal - 1)).toBeLessThan(0.12);
});

test('smooth fans lie at the foot, and the plain beyond them stays as it was', () => {
  const { height, deposits } = worn;
  const bumps = changeOf(height, blur(height, 1)).data.map(Math.abs);
  const isFan = (i) => deposits.data[i] > 2;
  const atFoot = meanWhere(deposits.data, (i) => Math.abs(distances[i] - 700) < 40);
  expect(atFoot).toBeGreaterThan(0.01 * 350);
  expect(meanWhere(deposits.data, (i) => distances[i] < 400)).toBeLessThan(atFoot / 5);
  expect(meanWhere(bumps, isFan)).toBeLessThan(0.5 * meanWhere(bumps, (i) => distances[i] < 500));
  expect(meanWhere(changeOf(height, cone).data.map(Math.abs), (i) => distances[i] > 950)).toBeLessThan(0.01);
});

test('scree lies under a cliff, near its angle of rest', async () => {
  const cliff = gridOver(window, (x) => 80 * smoothstep(1030, 970, x) + 0.4 * Math.max(0, 600 - x));
  const { height, scree } = await run(cliff);
  const xs = gridOver(window, (x) => x).data;
  const isScree = (i) => scree.data[i] > 1 && xs[i] > 850;
  expect(xs.filter((_, i) => isScree(i)).length).toBeGreaterThan(300);
  expect(meanWhere(xs, isScree)).toBeGreaterThan(1000);
  expect(meanWhere(slopeOf(height, window.spacing).data, isScree)).toBeCloseTo(0.55, 0.7);
});

test('a rounded top does not become a crater', async () => {
  const { height } = await run(
    gridOver(window, (x, y) => 330 * smoothstep(800, 0, away(x, y))),
    { amount: 1 },
  );
  const { filled } = drain(height, openOutlets(window), 1);
  expect(rangeOf(filled.map((level, i) => (distances[i] < 300 ? level - height.data[i] : 0)))[1]).toBeLessThan(1);
});

test('loose ground from one place makes a round cone at its slope of rest, and keeps its mass', () => {
  const small = windowOver([64, 64], 65);
  const heap = gridOver(small, (x, y) => (Math.hypot(x - 32, y - 32) < 4 ? 60 : 0));
  const { data } = spread(
    gridOver(small, () => 0),
    heap,
    new Float32Array(65 * 65).fill(0.5),
    1500,
  );
  expect(mean(data)).toBeCloseTo(mean(heap.data), 4);
  const at = (east, south) => data[(32 + south) * 65 + 32 + east];
  expect((at(5, 0) - at(10, 0)) / 5).toBeCloseTo(0.5, 1);
  expect(at(6, 8)).toBeCloseTo(at(10, 0), 0.5);
});

test('hard rock wears less, and the hardest not at all', async () => {
  const hardness = gridOver(window, (x, y) => (x > 1000 ? 1 : y > 1000 ? 0.6 : 0)).data;
  const { height, wear } = await run(cone, { hardness });
  const wearAt = (hard) => meanWhere(wear.data, (i) => distances[i] < 600 && Math.abs(hardness[i] - hard) < 0.01);
  expect(wearAt(0.6)).toBeLessThan(0.6 * wearAt(0));
  expect(wearAt(1)).toBe(0);
  expect(height.data.every((own, i) => hardness[i] < 1 || own >= cone.data[i])).toBe(true);
});

test('amount sets the depth, and scale the spacing', async () => {
  const depthOf = ({ height }) => mean(changeOf(height, cone).data.map(Math.abs));
  const depths = [
    await run(cone, { amount: 0 }),
    await run(cone, { amount: 0.1 }),
    worn,
    await run(cone, { amount: 1 }),
  ].map(depthOf);
  expect(depths[0]).toBe(0);
  expect(depths[1]).toBeLessThan(0.5 * depths[2]);
  expect(depths[3]).toBeGreaterThan(1.2 * depths[2]);
  const gulliesOf = ({ height }) => {
    const ring = Array.from({ length: 400 }, (_, i) => {
      const angle = (i * Math.PI) / 200;
      return bilinear(height, 128 + 55 * Math.cos(angle), 128 + 55 * Math.sin(angle));
    });
    const level = mean(ring);
    return ring.filter((own, i) => own < level && ring.at(i - 1) >= level).length;
  };
  expect(gulliesOf(await run(cone, { scale: 50 }))).toBeGreaterThan(1.4 * gulliesOf(worn));
});

test.each([
  ['level ground', [2000, 2000], () => 7, {}],
  ['a strip', [2000, 130], (x, y) => 0.2 * x + y, {}],
  ['a wall', [2000, 2000], (x) => (x < 1000 ? 9000 : -9000), { amount: 1 }],
  ['gullies finer than the grid', [2000, 2000], (x) => 0.3 * x, { scale: 1 }],
  ['gullies wider than the map', [2000, 2000], (x) => 0.3 * x, { scale: 100_000 }],
])('%s stays within its own range of heights', async (_, size, shape, parameters) => {
  const over = windowOver(size, 65);
  const ground = gridOver(over, shape);
  const [lowest, highest] = rangeOf(ground.data);
  const { height } = await run(ground, parameters, 1, over);
  const margin = 0.1 * (highest - lowest);
  expect(height.data.every((own) => own >= lowest - margin && own <= highest + margin)).toBe(true);
});

describe('under a file base', () => {
  const path = join(scratchFolder(), 'blockout.png');
  writeFileSync(path, encode({ width: 257, height: 257, channels: 1, data: Uint8Array.from(blockout.data) }));
  const base = { type: 'file', path, size: 2000, heightRange: [0, 255] };
  const recipe = { base, steps: [{ op: 'weather' }], scatter: { enabled: false } };

  test('the paint and the finer detail see what it did', async () => {
    const { layers, plan, whole } = await inspectWorld({ ...recipe, simulation: 257, erosion: { enabled: false } });
    const [{ gravel }, { deposits, wear, eroded }] = [whole(257).layers, layers];
    const slopes = slopeOf(eroded, window.spacing).data;
    expect(plan.recipe.detail.gullies).toBe(1);
    expect(rangeOf(wear.data)[1]).toBeGreaterThan(10);
    expect(meanWhere(gravel, (i) => deposits.data[i] > 2 && slopes[i] > 0.4 && slopes[i] < 0.6)).toBeGreaterThan(150);
  });

  test('it has the same bits on any threads', async () => {
    const heightsOn = async (threads) => {
      const world = await generate({ ...recipe, simulation: 513 }, { threads, cache: false, onWarning() {} });
      return world.window({ x: 0, y: 0, width: 2000, height: 2000, spacing: 2000 / 512 }).heights;
    };
    expect(sameBytes(await heightsOn(1), await heightsOn(2))).toBe(true);
  });
});

const ALPS = join(ROOT, '../shared/data/dem/alps/rofental.tif');
test.skipIf(!existsSync(ALPS))('a real elevation model keeps its large forms', async () => {
  const { layers, plan } = await inspectWorld({
    base: { type: 'file', path: ALPS },
    simulation: 257,
    scatter: { enabled: false },
  });
  const { height, deposits } = await run(layers.eroded, {}, 1, plan.window);
  expect(strayOf(height, layers.eroded)).toBeLessThan(0.03);
  expect(mean(deposits.data.map((depth) => Number(depth > 1)))).toBeGreaterThan(0.05);
});
