import { describe, expect, test } from 'vitest';
import { BARE, classify, DEFAULT_CLASSES, markersOf } from '../../src/culture/classes.js';
import { ColonyCounter } from '../../src/culture/colonies.js';
import { bandColours } from '../../src/culture/colouring.js';
import { plotNamed } from '../../src/culture/plots.js';
import {
  coloniesOf,
  DARK,
  gapBetween,
  heightAt,
  heightsOf,
  highest,
  mean,
  PALE,
  scanOf,
  sequenceFrom,
  tallestNeedle,
} from './support.js';

const grown = (radius: number) => coloniesOf(12, radius);
const lapse = (more = {}) =>
  [0, 0.04, 0.07, 0.1].map((radius, seed) => scanOf({ colonies: radius ? grown(radius) : [], seed, ...more }));

test('a damaged last frame leaves the others as they are without it', async () => {
  const sound = lapse().slice(0, 3);
  const [whole, cut] = [await sequenceFrom(sound), await sequenceFrom([...sound, sound[2]], {}, 3)];
  const [expected, found] = [await whole.scan(2), await cut.scan(2)].map((scan) => scan.heights(whole.plots[0]));
  expect([cut.frames.length, gapBetween(expected, found)]).toEqual([3, 0]);
});

describe("the paper's mapping", () => {
  const picture = scanOf({ colonies: grown(0.1) });
  const options = { mapping: 'paper', crop: [30, 40, 128, 128], samples: undefined };
  const luminance = (column, row) => {
    const [red, green, blue] = picture.samples.subarray(3 * ((row + 40) * 240 + column + 30));
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255;
  };

  test('is luminance in 256 levels', async () => {
    const [{ data }] = await heightsOf([picture], { ...options, blur: 0 });
    expect(data.every((value) => Math.abs(255 * value - Math.round(255 * value)) < 1e-3)).toBe(true);
    expect(highest({ data: data.map((value, i) => Math.abs(value - luminance(i % 128, i >> 7))) })).toBeLessThan(
      0.501 / 255,
    );
  });

  test('then a Gaussian blur', async () => {
    const [{ data }] = await heightsOf([picture], { ...options, blur: 6 });
    const taps = [-4, -3, -2, -1, 0, 1, 2, 3, 4].flatMap((x, _, all) =>
      all.map((y) => [x, y, Math.exp(-(x * x + y * y) / 4.5)]),
    );
    const total = taps.reduce((sum, tap) => sum + tap[2], 0);
    for (let i = 0; i < data.length; i += 37) {
      const expected =
        taps.reduce((sum, [x, y, weight]) => sum + weight * luminance((i % 128) + x, (i >> 7) + y), 0) / total;
      expect(Math.abs(data[i] - expected)).toBeLessThan(0.002);
    }
  });
});

describe.each([
  ['pale colonies on a dark medium', DARK, 'paler'],
  ['dark colonies on a pale one', PALE, 'darker'],
])('%s', (_, look, polarity) => {
  const uneven = (x, y) => 1.05 - 0.35 * x - 0.3 * (y - 0.5) ** 2;
  const pictures = lapse({ look, light: uneven });

  test('rise from flat ground, on one scale, whatever the light on them', async () => {
    expect((await sequenceFrom(pictures)).scales[0].polarity).toBe(polarity);
    const grids = await heightsOf(pictures);
    expect(highest(grids[0])).toBeLessThan(0.005);
    for (const index of [1, 2, 3]) expect(highest(grids[index])).toBeGreaterThan(highest(grids[index - 1]) + 0.03);
    for (const [x, y] of grown(0.1)) expect(heightAt(grids[3], x, y)).toBeGreaterThan(0.55);
    expect(gapBetween(grids[3], (await heightsOf(lapse({ look })))[3])).toBeLessThan(0.06);
  });

  test('keep their height when the lamp flickers', async () => {
    const frames = [1, 0.7, 1.12].map((gain, seed) => scanOf({ look, colonies: grown(0.1), light: () => gain, seed }));
    const [, steady, ...others] = await heightsOf([scanOf({ look }), ...frames]);
    for (const grid of others) expect(gapBetween(grid, steady)).toBeLessThan(0.04);
  });

  test('stay high when they cover all of the medium', async () => {
    const [, , lawn] = await heightsOf([[], grown(0.1), [[0, 0, 1.1]]].map((colonies) => scanOf({ look, colonies })));
    for (const x of [-0.6, 0, 0.6]) expect(heightAt(lawn, x, 0.2)).toBeGreaterThan(0.7);
  });

  test('with nothing grown, noise is not made into land', async () => {
    const grids = await heightsOf(
      [1, 2, 3].map((seed) => scanOf({ look, noise: 9, seed, light: (x, y) => uneven(x, y) * (1 - seed / 30) })),
    );
    expect(Math.max(...grids.map(highest))).toBeLessThan(0.01);
  });
});

describe('a dish that is handled between scans', () => {
  const size = [300, 280];
  const frames = (poses, more = {}) =>
    poses.map(([x, y, angle], seed) =>
      scanOf({ size, dishes: [[x, y, 100]], angle, colonies: seed ? grown(0.05 + 0.015 * seed) : [], seed, ...more }),
    );
  const STILL = [130, 130, 0];

  test.each([
    ['shifted', [165, 149, 0]],
    ['nudged', [131.5, 129, 0.02]],
    ['turned', [130, 130, 2.2]],
    ['shifted and turned', [171, 118, -0.9]],
  ])('gives the same ground when %s', async (_, pose) => {
    const sequence = await sequenceFrom(frames([STILL, STILL, pose, pose]), { samples: 256 });
    const scan = await sequence.scan(3);
    const { east, south, angle } = scan.readings[0].pose;
    expect(Math.hypot(130 + east - pose[0], 130 + south - pose[1], 100 * (angle - pose[2]))).toBeLessThan(0.7);
    expect(
      gapBetween(scan.heights(sequence.plots[0]), (await heightsOf(frames([STILL, STILL, STILL, STILL])))[3]),
    ).toBeLessThan(0.12);
  });

  test.each([[[147, 120, 0]], [[130, 130, 0.3]]])('is followed to %j with no rim in view', async (pose) => {
    const sequence = await sequenceFrom(frames([STILL, STILL, pose], { rim: false }));
    const { x, y, east, south, angle } = (await sequence.scan(2)).readings[0].pose;
    const [dx, dy] = [130 - x, 130 - y];
    const middle = [
      x + east + dx * Math.cos(angle) - dy * Math.sin(angle),
      y + south + dx * Math.sin(angle) + dy * Math.cos(angle),
    ];
    expect(Math.hypot(middle[0] - pose[0], middle[1] - pose[1], 100 * (angle - pose[2]))).toBeLessThan(0.7);
  });

  test('is not thought to move when it only grows', async () => {
    const sequence = await sequenceFrom(frames([STILL, STILL, STILL, STILL, STILL]));
    expect((await sequence.scan(4)).readings[0].pose).toMatchObject({ east: 0, south: 0, angle: 0 });
  });
});

describe('a larger dish', () => {
  const large = { size: [540, 540], dishes: [[270, 270, 256]] };
  const colonies = [
    [0, 0, 0.2, [120, 116, 104]],
    [0.5, 0.3, 0.15, [120, 116, 104]],
  ];
  const clean = scanOf({ ...large, colonies });

  test("glare makes needles in the paper's mapping, and none by default", async () => {
    const glints = [
      [0.02, 0.03],
      [-0.5, -0.3],
      [0.5, 0.32],
    ].map(([x, y]) => [x, y, 0.007, [255, 255, 255]]);
    const glaring = scanOf({ ...large, colonies: [...colonies, ...glints] });
    const [[paper], [repaired]] = await Promise.all(
      ['paper', 'growth'].map((mapping) => heightsOf([glaring], { mapping, samples: 512 })),
    );
    expect(tallestNeedle(paper, 4)).toBeGreaterThan(0.3);
    expect(tallestNeedle(repaired, 4)).toBeLessThan(0.06);
  });

  test('neighbouring plots join as if they were one', async () => {
    const sequence = await sequenceFrom([clean], { plotSize: 128, noise: 0.1 });
    const [scan, { view }] = [await sequence.scan(0), plotNamed(sequence.plots, 'd1p3')];
    const [own, shifted] = [0, 64].map(
      (east) => scan.heights({ id: 'crop', dish: 0, view: { ...view, x: view.x + east } }).data,
    );
    expect(highest({ data: own })).toBeGreaterThan(0.5);
    expect(
      highest({ data: own.map((value, i) => (i % 128 < 64 ? 0 : Math.abs(value - shifted[i - 64]))) }),
    ).toBeLessThan(1e-4);
  });

  test('stacking adds small copies, and noise fine relief, while the large forms stay', async () => {
    const [[plain], [stacked], [rough]] = await Promise.all(
      [{}, { stack: 1 }, { noise: 0.15 }].map((options) => heightsOf([clean], options)),
    );
    expect(heightAt(stacked, -0.5, -0.5)).toBeCloseTo(
      (heightAt(plain, -0.5, -0.5) + 0.4 * heightAt(plain, 0, 0)) / 1.4,
      2,
    );
    expect(gapBetween(rough, plain)).toBeGreaterThan(0.05);
    expect(gapBetween(rough, plain)).toBeLessThan(0.1501);
    expect(Math.abs(mean(rough) - (0.85 * mean(plain) + 0.075))).toBeLessThan(0.01);
  });
});

describe('colours', () => {
  test('bands put water low, and snow only on high ground that is level', () => {
    const colourOf = (heightAtColumn) => {
      const data = Float32Array.from({ length: 256 * 3 }, (_, i) => heightAtColumn((i % 256) - 100));
      return [...bandColours({ columns: 256, rows: 3, data }).subarray(3 * 356, 3 * 357)];
    };
    const [[red, , blue], grass, level, steep] = [() => 0, () => 0.15, () => 0.8, (x) => 0.8 + 0.15 * x].map(colourOf);
    expect([
      blue > 2 * red,
      grass[1] > Math.max(grass[0], grass[2]),
      Math.min(...level) > 240,
      Math.max(...steep) < 140,
    ]).toEqual([true, true, true, true]);
  });

  test('classes follow the colonies to their edges, and the marked ones get a marker each', async () => {
    const kinds = { red: [200, 60, 40], yellow: [220, 190, 40], green: [70, 150, 80], white: [220, 220, 220] };
    const colonies = Object.values(kinds).map((colour, index) => [0.4 * index - 0.6, 0.1, 0.13, colour]);
    const sequence = await sequenceFrom([scanOf({ colonies })], { samples: 200 });
    const [scan, [plot]] = [await sequence.scan(0), sequence.plots];
    const heights = scan.heights(plot);
    const data = classify({ heights, colours: scan.colours(plot) }, DEFAULT_CLASSES);
    const nameAt = (x, y) => [BARE, ...DEFAULT_CLASSES][heightAt({ ...heights, data }, x, y)].name;
    for (const away of [0, 0.11]) expect(colonies.map(([x, y]) => nameAt(x, y + away))).toEqual(Object.keys(kinds));
    expect(nameAt(0, -0.5)).toBe('bare');
    const markers = markersOf(data, heights, DEFAULT_CLASSES).sort((a, b) => a.column - b.column);
    expect(markers.map(({ kind, column }) => [kind, Math.round(column / 5)])).toEqual([
      ['portal', 8],
      ['treasure', 16],
    ]);
  });
});

describe('counting colonies', () => {
  async function counts(frames) {
    const sequence = await sequenceFrom(frames.map((colonies) => scanOf({ colonies })));
    const [counter, found] = [new ColonyCounter(), []];
    for (const index of frames.keys()) found.push(counter.count((await sequence.scan(index)).cover(sequence.plots[0])));
    return found;
  }

  test('each keeps its number and is measured, even when they have grown together', async () => {
    const found = await counts([[], grown(0.04), grown(0.08), grown(0.2)]);
    expect(found.map(({ length }) => length)).toEqual([0, 12, 12, 12]);
    for (const [x, y, radius] of grown(0.08)) {
      const [early, later] = [1, 2].map((frame) =>
        found[frame].find(({ column, row }) => Math.hypot(column - 256 * (x + 1), row - 256 * (y + 1)) < 3),
      );
      expect(later.id).toBe(early.id);
      expect(Math.abs(Math.sqrt(later.area / Math.PI) - 256 * radius)).toBeLessThan(1.5);
    }
  });

  test('in one picture, round ones that touch are told apart, and a long one is not split', async () => {
    const long = [0, 1, 2, 3, 4, 5, 6, 7].map((step) => [-0.3 + 0.05 * step, 0.5, 0.08]);
    const [found] = await counts([[[-0.3, 0, 0.1], [-0.13, 0, 0.1], [0.02, -0.05, 0.08], ...long]]);
    expect(found.length).toBe(4);
  });
});

test.each([
  ['all black', [32, 32], 0],
  ['all white', [33, 47], 255],
  ['a long strip', [2000, 32], 90],
  ['a tall one', [32, 700], 90],
])('pictures that are %s give flat ground in every plot', async (_, size, level) => {
  const picture = { columns: size[0], rows: size[1], samples: new Uint8Array(3 * size[0] * size[1]).fill(level) };
  const sequence = await sequenceFrom([picture, picture], { plotSize: 32, crop: [1, 1, 9, 8], stack: 4 });
  const scan = await sequence.scan(1);
  for (const plot of sequence.plots.slice(0, 3)) {
    expect(scan.heights(plot).data.every((height) => height === 0)).toBe(true);
    expect(scan.colours(plot).every((own) => own === level)).toBe(true);
  }
});
