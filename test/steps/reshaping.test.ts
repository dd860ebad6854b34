import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { generate } from '../../src/entries/node.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { mean, sameBytes } from '../support/worlds.js';
import { around, BARE, folder, rough, roughFile, SIDE, shaped, worstOf } from './support.js';

const MIDDLE = [640, 640];
const formula = (height) => ({ op: 'formula', height });
const RAMP = formula('x / 4');

test('a mask is as sharp as the window, and reads the ground as its step finds it', async () => {
  const world = await shaped([
    RAMP,
    { ...formula('height + 50'), mask: 'height > 160.1' },
    { ...formula(7), enabled: false, name: 'off' },
  ]);
  expect(worstOf(around(world, MIDDLE, 5, 0.25), ({ x }) => x / 4 + 50 * Number(x > 640.4))).toBeLessThan(1e-3);
  expect(world.layers.stepPreviews.map(({ index }) => index)).toEqual([0, 1]);
});

test('curve passes through its pairs, never overshoots, and moves what lies beyond with its ends', async () => {
  const heights = [
    [200, 120],
    [50, 60],
    [100, 120],
    [250, 400],
  ];
  const { world } = await shaped([RAMP, { op: 'curve', heights }]);
  const row = world.window({ x: 0, y: 640, width: SIDE, height: 0, spacing: 4 }).heights;
  expect([20, 50, 100, 150, 200, 250, 300].map((old) => row[old])).toEqual([30, 60, 120, 120, 120, 400, 450]);
  expect(row.every((height, i) => i === 0 || height >= row[i - 1])).toBe(true);
});

test('uneven terraces keep level treads, and never turn a slope back', async () => {
  const { world } = await shaped([RAMP, { op: 'terrace', uneven: 1, sharpness: 1 }]);
  const row = world.window({ x: 0, y: 640, width: SIDE, height: 0, spacing: 1 }).heights;
  const rises = row.subarray(1).map((height, i) => height - row[i]);
  expect(Math.min(...rises)).toBeGreaterThan(0);
  expect(mean(rises.map((rise) => Number(rise < 0.011)))).toBeGreaterThan(0.6);
  const lips = [...rises.keys()].filter((i) => rises[i] > 0.5 && rises[i + 1] < 0.5).map((i) => row[i + 2]);
  const steps = lips.slice(1).map((lip, i) => lip - lips[i]);
  expect(Math.max(...steps) / Math.min(...steps)).toBeGreaterThan(1.5);
});

test('tilted treads dip as asked', async () => {
  const world = await shaped([RAMP, { op: 'terrace', tilt: 3, direction: 0, riser: 0.05 }]);
  const line = world.world.window({ x: 640, y: 600, width: 0, height: 80, spacing: 1 }).heights;
  expect((line[80] - line[0]) / 80).toBeCloseTo(0.96 * Math.tan((3 * Math.PI) / 180), 3);
});

// A Gaussian keeps this share of a wave.
test.each([
  [4, 12, 0.1],
  [30, 90, 5],
  [150, 450, 0.5],
])('smooth and sharpen of radius %d act on a wave of %d m alike at a spacing of %d', async (radius, wave, spacing) => {
  const kept = Math.exp(-2 * ((Math.PI * 0.38 * radius) / wave) ** 2);
  const waves = formula(`100 + 10 * sin(360 * x / ${wave})`);
  for (const [op, share] of [
    ['smooth', kept],
    ['sharpen', 2 - kept],
  ]) {
    const samples = around(await shaped([waves, { op, radius }]), MIDDLE, 40 * spacing, spacing);
    expect(worstOf(samples, ({ x }) => 100 + 10 * share * Math.sin((2 * Math.PI * x) / wave))).toBeLessThan(0.15);
  }
});

test('warp keeps a cliff sharp, moves it no further than its amount, and leaves what is masked', async () => {
  const { world } = await shaped([formula('100 + 50 * (x > 640)'), { op: 'warp', amount: 60, mask: 'y < 1000' }]);
  const edges = [100, 300, 500, 700, 900, 1100].map((y) => {
    const row = world.window({ x: 540, y, width: 200, height: 0, spacing: 0.25 }).heights;
    expect(row.filter((height) => height > 105 && height < 145).length).toBeLessThan(5);
    return row.findIndex((height) => height > 125) / 4 - 100.25;
  });
  expect(edges.pop()).toBe(0);
  expect(Math.max(...edges.map(Math.abs))).toSatisfy((furthest) => furthest > 10 && furthest <= 60);
});

describe('a file keeps its own samples', () => {
  const whole = roughFile(257, 257);
  const own = ({ x, y }) => rough(x / 5, 256 - y / 5);
  const eroding = { base: { type: 'noise', shape: 'none' }, erosion: {}, refine: {}, detail: {} };
  const laid = { op: 'layer', source: whole, blend: 'replace' };

  test.each([
    ['in a step', { ...eroding, steps: [laid] }],
    ['in a later layer of the base', { ...eroding, base: [eroding.base, { ...whole, blend: 'replace' }] }],
    [
      'with the default erosion written out',
      { ...eroding, base: [eroding.base, { ...whole, blend: 'replace' }], erosion: { enabled: true } },
    ],
    ['on level ground', { ...eroding, base: [{ type: 'flat', height: 0 }, whole] }],
    ['on another file', { ...eroding, base: [roughFile(40, 40), { ...whole, blend: 'replace', mask: 'x > 0' }] }],
  ])('%s', async (_, keys) => {
    const world = await shaped([], keys);
    expect(worstOf(around(world, MIDDLE, 600, 5), own)).toBeLessThan(1e-3);
    // The recipe that a build stores must give the same world.
    expect(parseRecipe(world.plan.recipe).base).toEqual(world.plan.recipe.base);
  });

  test.each([
    ['of the layer', { base: [eroding.base, { ...whole, blend: 'replace', eroded: true }] }],
    ['where it would be off', { base: [{ type: 'flat', height: 0 }, whole], erosion: { enabled: true } }],
  ])('unless erosion is asked for %s', async (_, keys) => {
    expect(worstOf(around(await shaped([], { ...eroding, ...keys }), MIDDLE, 100, 5), own)).toBeGreaterThan(10);
  });

  test('placed and turned, at its own size', async () => {
    const part = { ...laid, source: roughFile(41, 21), at: [600, 500], rotation: 90, falloff: 0 };
    const isInside = ({ x, y }) => Math.abs(x - 600) <= 50 && Math.abs(y - 500) <= 100;
    // Its north now lies to the east.
    const turned = (at) => (isInside(at) ? rough((600 - at.y) / 5, (650 - at.x) / 5) : 100);
    expect(worstOf(around(await shaped([part]), [600, 500], 150, 5), turned)).toBeLessThan(1e-3);
  });

  test('under a step that reaches the whole world, but not where that wipes them out', async () => {
    const world = (id, change) => ({
      id,
      description: id,
      reach: () => 'world',
      run: (_, { height }) => ({ height: { data: height.data.map(change) } }),
    });
    const plugin = () => ({ steps: [world('lift', (height) => height + 7), world('wipe', () => 50)] });
    const steps = [laid, { op: 'lift' }, { op: 'wipe', mask: 'x > 800' }];
    const made = { world: await generate({ ...BARE, steps }, { threads: 1, plugins: [plugin] }) };
    expect(worstOf(around(made, [300, 640], 200, 5), (at) => own(at) + 7)).toBeLessThan(1e-3);
    expect(worstOf(around(made, [1130, 640], 100, 5), () => 50)).toBeLessThan(0.01);
  });
});

test('a spire between the samples of the grid is not clipped', async () => {
  const spire = { op: 'layer', source: { type: 'flat', height: 80 }, at: [650, 650], size: 12, outline: 'round' };
  expect(Math.max(...around(await shaped([spire]), [650, 650], 8, 0.5).map(({ height }) => height))).toBe(180);
});

test('a mountain casts a rain shadow, and a small step leaves the climate as it was', async () => {
  const keys = { size: 40_000, climate: { wind: { from: 270 } } };
  const cone = { op: 'layer', source: { type: 'patch', falloff: 9000, height: 3000 } };
  const hills = { base: { type: 'noise', shape: 'none', height: 300 }, ...keys };
  const [plain, raised, dented] = [
    await shaped([], hills),
    await shaped([cone], hills),
    await shaped([{ op: 'terrace', step: 2 }], hills),
  ];
  const ratio = ({ world }) => world.at(25_000, 20_000).precipitation / world.at(15_000, 20_000).precipitation;
  expect(ratio(raised)).toBeLessThan(0.5 * ratio(plain));
  expect(sameBytes(dented.layers.precipitation.data, plain.layers.precipitation.data)).toBe(true);
});

test('a step that does nothing says so by its line', async () => {
  const path = join(folder, 'idle.yaml');
  const steps = [
    '{ op: crater, at: [9000, 500] }',
    '{ op: terrace, step: 7, mask: height > 5000 }',
    '{ op: smooth, opacity: 0 }',
    '{ op: stamps, where: 0 }',
    '{ op: crater, at: [-50, 500] }',
  ];
  const head = Object.entries(BARE).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  writeFileSync(path, `steps:\n${steps.map((step) => `  - ${step}\n`).join('')}${head.join('')}`);
  const warnings: string[] = [];
  await generate(path, { threads: 1, onWarning: (message) => warnings.push(message.replace(path, '')) });
  expect(warnings.filter((message) => message.includes('steps[')).sort()).toEqual([
    expect.stringMatching(/^:2: steps\[0\] \(crater\) has no effect: it lies outside the map/),
    expect.stringMatching(/^:3: steps\[1\] \(terrace\) has no effect: .*mask is empty/),
    expect.stringMatching(/^:4: steps\[2\] has no effect: its opacity is 0/),
    expect.stringMatching(/^:5: steps\[3\] \(stamps\) has no effect: its masks leave no place/),
  ]);
});

test('a step that symmetry covers over is warned of', async () => {
  const craters = [300, 640, 1000].map((x) => ({ op: 'crater', at: [x, 640], radius: 80 }));
  const warnings: string[] = [];
  const recipe = { ...BARE, symmetry: { kind: 'mirrored', players: 2 }, steps: craters };
  await generate(recipe, { threads: 1, onWarning: (message) => warnings.push(message) });
  expect(warnings.filter((message) => message.includes('steps['))).toEqual([
    expect.stringContaining('steps[2] (crater) has no effect: symmetry repeats the west half over it'),
  ]);
});

test("a file's cliff leaves no ripples once it is smoothed and weathered", async () => {
  const path = join(folder, 'cliff.asc');
  const row = Array.from({ length: 64 }, (_, column) => (column < 32 ? 450 : 50)).join(' ');
  writeFileSync(path, `ncols 64\nnrows 64\nxllcorner 0\nyllcorner 0\ncellsize 20\n${`${row}\n`.repeat(64)}`);
  const steps = [{ op: 'smooth', radius: 200 }, { op: 'weather' }];
  const base = { type: 'file', path };
  const plain = await shaped(steps, { base, detail: { roughness: 0, gullies: 0 } });
  const detailed = await shaped(steps, { base, detail: {} });
  const expected = around(plain, MIDDLE, 100, 5);
  const errors = around(detailed, MIDDLE, 100, 5).map(({ height }, i) => Math.abs(height - expected[i].height));
  expect(Math.max(...errors)).toBeLessThan(8);
});
