import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { rangeOf } from '../../src/core/grid.js';
import { learnedGround } from '../../src/entries/node.js';
import { encodePng } from '../../src/formats/png-writer.js';
import { openCoverMap } from '../../src/learn/cover-maps.js';
import { meanOf } from '../../src/learn/evaluation/statistics.js';
import { cut } from '../../src/learn/filters.js';
import { loadModel } from '../../src/learn/model.js';
import { landformIndex } from '../../src/learn/sampling.js';
import { SILT_MARGIN, siltUp } from '../../src/learn/seamless/hollows.js';
import { learnedOptions, openLearned } from '../../src/learn/source.js';
import { scratchFolder } from '../support/programs.js';
import { host, largestGap } from './support.js';

const folder = scratchFolder();
const context = { seed: 3, size: [60_000, 60_000], seaLevel: 0, role: 'base', host, warn: () => {} };
const open = (options = {}, changes = {}) =>
  openLearned(z.strictObject(learnedOptions).parse(options), { ...context, ...changes });
const square = (spacing, side, west = 0, north = side - 1) => ({ spacing, west, north, columns: side, rows: side });
const slopeOf = (data, side, spacing) =>
  meanOf(data.subarray(side).map((height, i) => Math.abs(height - data[i]) / spacing));
const { landforms } = await loadModel('landforms', host.files);

describe('a place has the same bits in every window', () => {
  const mixed = {
    regions: [{ landform: 'desert', map: { type: 'patches', size: 3000 } }],
    scale: 0.7,
    origin: [123.4, -56],
  };
  it.each([[{}], [mixed], [{ model: 'alps-dcgan' }]])(
    '%j',
    async (options) => {
      const source = await open(options);
      const [corner, length] = [fc.integer({ min: -60, max: 60 }), fc.integer({ min: 1, max: 20 })];
      const property = fc.property(
        fc.constantFrom(3, 25, 60, 97.3, 500, 1500),
        corner,
        corner,
        length,
        length,
        (spacing, west, north, x, y) => {
          const whole = { columns: 40, rows: 40, data: source.sample(square(spacing, 40, west, north)) };
          const part = source.sample({ spacing, west: west + x, north: north - y, columns: y, rows: x });
          expect(largestGap(part, cut(whole, x, y, y, x).data)).toBe(0);
        },
      );
      fc.assert(property, { seed: 1, numRuns: 12 });
    },
    60_000,
  );

  it('across the strips of several threads', async () => {
    const source = await open({ scale: 0.5, relief: 2 });
    const window = { spacing: 45, west: -7, north: 300, columns: 20, rows: 600 };
    const pool = { threads: 3, run: async (job, input) => job.run(structuredClone(input)) };
    expect(largestGap(await source.sampleOn(pool, window), source.sample(window))).toBe(0);
  });

  it('across the bands of a wide window', async () => {
    const source = await open();
    const [columns, rows] = [2400, 260];
    const wide = { columns, rows, data: source.sample({ spacing: 60, west: 0, north: rows, columns, rows }) };
    expect(
      largestGap(
        source.sample({ spacing: 60, west: 1700, north: rows, columns: 9, rows }),
        cut(wide, 1700, 0, 9, rows).data,
      ),
    ).toBe(0);
  }, 60_000);
});

it('has the six landforms, each near its real height and within twice its steepness', async () => {
  expect(landforms.map(({ name }) => name)).toEqual(['alps', 'hills', 'canyon', 'desert', 'tropical', 'glacial']);
  for (const { name, meanHeight, deviation, rise } of landforms) {
    const data = (await open({ landform: name })).sample(square(240, 320));
    const steps = data.subarray(640).map((height, i) => ((height - data[i]) / 2) ** 2);
    expect(Math.abs(meanOf(data) - meanHeight), name).toBeLessThan(deviation);
    expect(Math.abs(Math.log2(Math.sqrt(meanOf(steps)) / rise[2])), name).toBeLessThan(1);
  }
}, 60_000);

it('shows the same land at every spacing, and other land for another seed', async () => {
  const source = await open();
  const coarse = source.sample(square(960, 17));
  const gapTo = (data, step) =>
    meanOf(
      coarse.map((height, i) => Math.abs(height - data[step * (Math.floor(i / 17) * (16 * step + 1) + (i % 17))])),
    );
  expect(gapTo(source.sample(square(60, 257)), 16)).toBeLessThan(120);
  expect(gapTo((await open({}, { seed: 4 })).sample(square(960, 17)), 1)).toBeGreaterThan(300);
});

it('silts up most of a shallow hollow, and leaves a slope alone', () => {
  const side = 2 * SILT_MARGIN + 5;
  const slope = new Float32Array(side * side).map((_, i) => 10 * (i % side));
  const middle = (side * side - 1) / 2;
  const pitted = { columns: side, rows: side, data: slope.with(middle, slope[middle] - 13) };
  const inner = cut({ ...pitted, data: slope }, SILT_MARGIN, SILT_MARGIN, 5, 5).data;
  expect(
    largestGap(siltUp(pitted, Float32Array.of(10)).data, inner.with(12, inner[11] + 0.2 - 0.3 * 3.2)),
  ).toBeLessThan(1e-4);
});

it('has no chequer pattern', async () => {
  const data = (await open({ landform: 'desert' })).sample(square(60, 256));
  const bends = (phase) => {
    const cells = data.map((height, i) =>
      Math.abs(data[i - 1] + data[i + 1] + data[i - 256] + data[i + 256] - 4 * height),
    );
    return meanOf(
      cells.filter((bend, i) => (i & 1) + ((i >> 7) & 2) === phase && (i + 1) % 256 > 1 && !Number.isNaN(bend)),
    );
  };
  const [least, most] = rangeOf([0, 1, 2, 3].map(bends));
  expect(most / least).toBeLessThan(1.08);
});

it('stays within real heights in a vast world and far from the origin', async () => {
  const vast = (await open({}, { size: [2e7, 2e7] })).sample(square(2e7 / 128, 129));
  for (const data of [vast, (await open({ origin: [9e7, -9e7] })).sample(square(1, 64))]) {
    expect(data.every((height) => height > 0 && height < 5000)).toBe(true);
    expect(new Set(data).size).toBeGreaterThan(100);
  }
});

it('scales in all three directions, and stretches about the mean', async () => {
  const plain = (await open()).sample(square(60, 24));
  expect(
    largestGap(
      (await open({ scale: 0.25 })).sample(square(15, 24)),
      plain.map((height) => height / 4),
    ),
  ).toBe(0);
  const stretched = plain.map((height) => 100 + 2 * (height - landforms[0].meanHeight));
  expect(largestGap((await open({ relief: 2, meanHeight: 100 })).sample(square(60, 24)), stretched)).toBeLessThan(1e-3);
});

it('blends landforms as a painted map directs, with north at its top', async () => {
  const path = join(folder, 'north.png');
  const paint = (pixels) =>
    writeFileSync(
      path,
      encodePng(Uint8Array.from(pixels), { columns: 2, rows: 4, channels: 1, depth: 8 }, host.codecs),
    );
  const options = { landform: 'hills', regions: [{ landform: 'alps', map: { type: 'file', path } }] };
  paint([255, 255, 255, 255, 0, 0, 0, 0]);
  const [mixed, alps, hills] = await Promise.all(
    [options, {}, { landform: 'hills' }].map((own) => open(own, { size: [150_000, 150_000] })),
  );
  const [north, south] = [square(120, 48, 100, 1200), square(120, 48, 100, 60)];
  expect(largestGap(mixed.sample(north), alps.sample(north))).toBe(0);
  expect(largestGap(mixed.sample(south), hills.sample(south))).toBe(0);
  const [gentle, between, steep] = [hills, mixed, alps].map((source) =>
    slopeOf(source.sample(square(120, 96, 100, 673)), 96, 120),
  );
  expect(between).toBeGreaterThan(gentle);
  expect(between).toBeLessThan(steep);
  paint([0, 0, 255, 255, 0, 0, 0, 0]);
  expect((await open(options)).fingerprint).not.toBe(mixed.fingerprint);
});

it.each([
  [{ landform: 'alps' }, { landform: 'hills' }],
  [{ model: 'alps-dcgan' }, {}],
])('morphs from one seed to another: %j', async (own, other) => {
  const area = { x: -900, y: 300, width: 4000, height: 4000, spacing: 120 };
  const heightsOf = async (recipe) => (await learnedGround({ ...own, ...recipe })).window(area).heights;
  const [first, second] = [await heightsOf({ seed: 5 }), await heightsOf({ ...other, seed: 9 })];
  const at = (amount) => heightsOf({ seed: 5, morph: { ...other, seed: 9, amount } });
  expect(largestGap(await at(0), first)).toBe(0);
  expect(largestGap(await at(1), second)).toBe(0);
  const [middle, whole] = [await at(0.5), largestGap(first, second)];
  for (const end of [first, second]) expect(largestGap(middle, end)).toBeGreaterThan(0.2 * whole);
  expect(largestGap(middle, await at(0.51))).toBeLessThan(0.15 * whole);
});

it('gives endless ground without a world, and refuses bad keys', async () => {
  const ground = await learnedGround({ landform: 'canyon', seed: 3 });
  const { heights, ...place } = ground.window({ x: -6e6, y: 30, width: 600, height: 60 });
  expect(place).toEqual({ x: -6e6, y: 0, spacing: 60, columns: 11, rows: 3 });
  const source = await open({ landform: 'canyon' });
  expect(heights).toEqual(source.sample({ spacing: 60, west: -1e5, north: 2, columns: 11, rows: 3 }));
  expect(heights.every((height) => height > ground.heightRange[0] && height < ground.heightRange[1])).toBe(true);
  await expect(learnedGround({ scale: 0 })).rejects.toThrow(/scale/);
});

it('computes maps of circles, gradients and patches', async () => {
  const circle = await openCoverMap({ type: 'circle', at: [10, 20], radius: 100, softness: 0.5 }, 1, context);
  expect([50, 100, 150].map((x) => circle.cover(10 + x, 20))).toEqual([1, 0.5, 0]);
  const gradient = await openCoverMap({ type: 'gradient', from: [0, 100], to: [0, 300] }, 1, context);
  expect([0, 200, 900].map((y) => gradient.cover(77, y))).toEqual([0, 0.5, 1]);
  for (const cover of [0, 0.2, 0.5, 0.8, 1]) {
    const patches = await openCoverMap({ type: 'patches', size: 10, cover, softness: 0.4 }, 1, context);
    const covered = meanOf(Array.from({ length: 10_000 }, (_, i) => patches.cover(3.1 * (i % 100), 0.031 * i)));
    expect(Math.abs(covered - cover)).toBeLessThan(cover % 1 ? 0.07 : 1e-9);
  }
});

it('finds a landform whatever its case and its Unicode form, and prefers the exact name', () => {
  const model = { landforms: ['Ötztal', 'Alps', 'alps'].map((name) => ({ name })) };
  expect(['ötztal'.normalize('NFD'), 'ALPS', 'alps'].map((name) => landformIndex(model, name))).toEqual([0, 1, 2]);
});

it('names what is wrong with its options', async () => {
  await expect(open({ landform: 'alpes' })).rejects.toThrow(/no landform "alpes". Did you mean "alps"/);
  await expect(open({ model: 'alps-dcgan', landform: 'hills' })).rejects.toThrow(/has no landforms/);
  await expect(open({ model: 'absent.model' })).rejects.toThrow(/absent.model: there is no such file/);
});
