import { describe, expect, test } from 'vitest';
import { build, generate } from '../../src/entries/node.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { scratchFolder } from '../support/programs.js';
import { inspectWorld, mean, sameBytes } from '../support/worlds.js';

const folder = scratchFolder();
const SIDE = 1280;
/** Cells of 20 m, and nothing that wears or roughens the base. */
const BARE = {
  size: SIDE,
  simulation: 65,
  base: { type: 'ramp' },
  erosion: { enabled: false },
  refine: { enabled: false },
  detail: { roughness: 0 },
  water: { rivers: 0, lakes: 'none' },
  scatter: { enabled: false },
};
const HILLS = { seed: 3, size: 2000, simulation: 65, scatter: { enabled: false } };

/** `ramp` rises from 100 m by 1 in 10 to the east. */
const plugin = ({ samples, field }) => {
  const step = (id, reach, valueAt, more = {}) => ({
    id,
    description: id,
    reach: () => reach,
    run: (_, inputs, { window }) => ({
      height: { data: samples(window, (x, y, i) => valueAt(inputs.height.data, i, x, y, window, inputs)) },
    }),
    ...more,
  });
  const ripple = (heights, i, x) => heights[i] + (x % 4 < 2 ? 1 : 0);
  const returning = (id, run) => step(id, 'point', null, { run });
  return {
    sources: [
      {
        id: 'ramp',
        description: 'A ramp.',
        open: () => ({ sample: (window) => samples(window, (x) => 100 + x / 10) }),
      },
    ],
    steps: [
      step('ripple', 'point', ripple),
      step('double', 'point', (heights, i) => 2 * heights[i]),
      step('lift', 'world', (heights, i) => heights[i] + 7),
      step('pit', 'point', (heights, i, x, y) => heights[i] - Math.max(0, 60 - Math.hypot(x - 640, y - 640) / 4)),
      step(
        'shift',
        { metres: 40 },
        (heights, i, _x, _y, { spacing }) => heights[i + Math.round(40 / spacing)] ?? Number.NaN,
      ),
      step('warmth', 'point', (_h, i, _x, _y, _w, { warmth }) => 100 + warmth.data[i], {
        inputs: { height: field('m'), warmth: field('°C') },
      }),
      returning('in-place', (_, { height }) => ({ height: { data: height.data.fill(300) } })),
      returning('throws', () => JSON.parse('{')),
      returning('short', () => ({ height: { data: new Float32Array(3) } })),
      returning('nothing', () => undefined),
      returning('late', async (_, inputs) => inputs),
      step('hole', 'point', (heights, i, x, y) => (x === 200 && y === 400 ? Number.NaN : heights[i])),
      step('fine-hole', 'point', (heights, i, x) => (x === 605 ? Infinity : heights[i])),
      step('vague', 40, ripple),
      step('early', 'point', ripple, { inputs: { height: field('m'), wetness: field('') } }),
    ],
  };
};

const make = (steps, keys = {}) => generate({ ...BARE, steps, ...keys }, { threads: 1, plugins: [plugin] });
const ops = (...names: string[]) => names.map((op) => ({ op }));
const rowOf = (world, spacing, x = 600, count = 8) => [
  ...world.window({ x, y: 600, width: (count - 1) * spacing, height: 0, spacing }).heights,
];
const ramp = (spacing, change, x = 600) =>
  Array.from({ length: 8 }, (_, i) => expect.closeTo(change(100 + (x + i * spacing) / 10, x + i * spacing), 2));

test('steps run in order, each by its opacity and mask', async () => {
  expect(rowOf(await make(ops('lift', 'double')), 20)).toEqual(ramp(20, (height) => 2 * (height + 7)));
  expect(rowOf(await make(ops('double', 'lift')), 20)).toEqual(ramp(20, (height) => 2 * height + 7));
  const masked = await make([{ op: 'double', opacity: 0.5, mask: { type: 'ramp' } }]);
  for (const spacing of [20, 1])
    expect(rowOf(masked, spacing)).toEqual(ramp(spacing, (height, x) => height * (1 + (0.5 * x) / SIDE)));
});

test('a step is sharp in any window, even if one that reaches the whole world follows it', async () => {
  expect(rowOf(await make(ops('lift', 'ripple')), 1)).toEqual(ramp(1, (height, x) => height + 7 + Number(x % 4 < 2)));
  const twice = await make(ops('ripple', 'lift', 'double', 'lift'));
  expect(rowOf(twice, 1)).toEqual(ramp(1, (height, x) => 2 * (height + 7 + Number(x % 4 < 2)) + 7));
});

test('a step gets the margin that it reaches, however fine the window', async () => {
  const world = await make(ops('shift', 'shift'));
  for (const spacing of [20, 1, 0.125]) {
    expect(rowOf(world, spacing)).toEqual(ramp(spacing, (height) => height + 8));
    expect(rowOf(world, spacing, 600 + 4 * spacing, 4)).toEqual(rowOf(world, spacing).slice(4));
  }
});

test('a step reads other layers by name, and cannot spoil its inputs', async () => {
  const climate = { temperature: { north: 12, south: 12 } };
  expect(rowOf(await make(ops('warmth'), { climate }), 1)).toEqual(ramp(1, () => 112));
  const world = await make([{ op: 'in-place', opacity: 0.5 }]);
  for (const spacing of [20, 1]) expect(rowOf(world, spacing)).toEqual(ramp(spacing, (height) => (height + 300) / 2));
  expect(rowOf(await make([]), 20)).toEqual(ramp(20, (height) => height));
});

test('water and sites see the ground that the steps leave', async () => {
  const water = { rivers: 0, lakes: 'basins', leastLake: 1000 };
  const keys = { water, climate: { precipitation: { amount: 3000 } }, sites: [{ at: [1000, 200] }] };
  const [plain, stepped] = [await make([], keys), await make(ops('pit', 'double'), keys)];
  expect([plain.at(640, 640).water, plain.sites[0].z]).toEqual([null, expect.closeTo(200, 0)]);
  expect(stepped.at(640, 640).water).toBeGreaterThan(stepped.at(640, 640).height + 10);
  expect(stepped.sites[0].z).toBeCloseTo(400, 0);
});

test.each([
  ['throws', /^steps\[1\] \(throws.*\) failed: .*JSON/],
  ['short', /^steps\[1\] \(short.*returned 3 samples of height for a window of 65 x 65/],
  ['nothing', /^steps\[1\] \(nothing.*must return \{ height: \{ data \} \}/],
  ['late', /^steps\[1\] \(late.*returned a promise/],
  ['hole', /^steps\[1\] \(hole.*returned NaN as the height at \[200, 400\]/],
  ['fine-hole', /^steps\[1\] \(fine-hole.*returned Infinity as the height at \[605, /],
  ['vague', /^steps\[1\] \(vague.*its reach must be/],
  ['early', /^steps\[1\] \(early.*reads "wetness", which nothing before it writes/],
])('the faulty step "%s" is named', async (op, message) => {
  const failure = make(ops('double', op)).then((world) => rowOf(world, 1));
  await expect(failure).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
});

test.each([
  ['[{ op: terace }]', /steps\[0\]\.op: .*Did you mean "terrace"\?.*--plugin/],
  ['[{ step: 20 }]', /steps\[0\]: the key "op" is missing/],
  ['[terrace]', /A step looks like \{ op: terrace/],
  ['[{ op: terrace, stepp: 3 }]', /steps\[0\]\.stepp: unknown key\. Did you mean "step"\?/],
  [`[${'{ op: terrace },'.repeat(257)}]`, /a list of 0 to 256/],
])('mistake %# in a list of steps is explained', (steps, message) => {
  expect(() => parseRecipe(`steps: ${steps}`)).toThrow(message);
});

describe('terrace', () => {
  const terraced = (keys = {}) => inspectWorld({ ...HILLS, steps: [{ op: 'terrace', step: 20 }], ...keys });

  test('puts most land on treads between the samples of the grid too, and moves no coast', async () => {
    const [plain, stepped] = [await inspectWorld(HILLS), await terraced()];
    const onTreads = ({ heights }) =>
      mean(heights.filter((height) => height > 10).map((height) => Number(Math.abs(((height + 10) % 20) - 10) < 0.5)));
    expect(onTreads(plain.whole(513))).toBeLessThan(0.1);
    expect(onTreads(stepped.whole(513))).toBeGreaterThan(0.68);
    const [before, after] = [plain, stepped].map(({ layers }) => Uint8Array.from(layers.eroded.data, (z) => z > 0));
    expect(sameBytes(before, after)).toBe(true);
  });

  test('stays within the height range without being clipped by it', async () => {
    for (const seed of [1, 2, 3, 4]) {
      const { world, whole } = await terraced({ seed });
      const [low, high] = world.heightRange;
      expect(whole(513).heights.filter((height) => height <= low || height >= high)).toHaveLength(0);
    }
  });

  test('changes nothing at an opacity of 0, with drawn rivers too', async () => {
    const rivers = [
      {
        points: [
          [850, 950],
          [100, 600],
        ],
        width: 12,
      },
    ];
    const steps = [{ op: 'terrace', opacity: 0 }];
    expect(
      sameBytes((await terraced({ steps })).whole(129).heights, (await inspectWorld(HILLS)).whole(129).heights),
    ).toBe(true);
    const [plain, stepped] = [await inspectWorld({ ...HILLS, rivers }), await terraced({ steps, rivers })];
    const [before, after] = [plain, stepped].map(({ whole }) => whole(65).heights);
    expect(Math.max(...before.map((height, i) => Math.abs(height - after[i])))).toBeLessThan(0.001);
  });

  test('reruns nothing before it when it changes', async () => {
    const ran = async (step) => {
      const steps = [{ op: 'terrace' }, { op: 'terrace', step }];
      const { stages } = await build({ ...HILLS, resolution: 65, steps }, { out: folder, threads: 1 });
      return stages.flatMap(({ name, cached }) => (cached ? [] : name));
    };
    await ran(5);
    // The cache outlasts a run of the tests.
    expect(await ran(6 + Math.random())).toEqual(['steps[1] (terrace)', 'climate', 'biomes', 'water', 'soil']);
  });
});
