import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rangeOf } from '../../src/core/grid.js';
import { random } from '../../src/core/hash.js';
import { bytesOf } from '../../src/formats/bytes.js';
import { encodePng } from '../../src/formats/png-writer.js';
import { nodeCodecs } from '../../src/node/codecs.js';
import { greatestGap, gridOf, hillHeight, hills, load, tiffOf } from './support.js';

const ground = (valueAt: (x: number, y: number) => number, layout = {}, options = {}) =>
  load({ 'a.tif': tiffOf(gridOf(129, 129, valueAt), layout) }, options);
const picture = (samples: Uint8Array | Uint16Array, side: number) => ({
  'a.png': encodePng(
    samples,
    { columns: side, rows: side, channels: 1, depth: samples.BYTES_PER_ELEMENT === 2 ? 16 : 8 },
    nodeCodecs,
  ),
});

describe('voids', () => {
  const plane = (x: number, y: number) => 500 + 3 * x - 2 * y;
  const inHole = (x: number, y: number) => Math.hypot(x - 60, y - 70) < 35;

  test.each([
    ['tagged', -5, { nodata: -5 }],
    ['NaN', Number.NaN, {}],
    ['infinite', -Infinity, {}],
    ['untagged -32768', -32768, {}],
    ['untagged -9999', -9999, {}],
    ['untagged, the least float', -3.4028234e38, {}],
  ])('%s: a hole in a plane is filled with the plane', async (_, mark, layout) => {
    const { grid, voids, warnings } = await ground((x, y) => (inHole(x, y) ? mark : plane(x, y)), layout);
    const holes = gridOf(129, 129, (x, y) => Number(inHole(x, y))).data;
    expect(greatestGap(voids, holes)).toBe(0);
    expect(greatestGap(grid.data, gridOf(129, 129, plane).data)).toBeLessThan(1.5);
    expect(warnings).toEqual([expect.stringContaining(`a.tif: filled ${holes.reduce((a, b) => a + b)} voids`)]);
  });

  test('valid samples stay, and fills keep within their range', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.nat(),
        fc.integer({ min: 2, max: 70 }),
        fc.integer({ min: 2, max: 70 }),
        fc.double({ min: 0.01, max: 1, noNaN: true }),
        async (seed, columns, rows, share) => {
          const holed = gridOf(columns, rows, (x, y) =>
            x + y > 0 && random(seed, x >> 2, y >> 1) < share ? Number.NaN : hillHeight(x, y),
          );
          const { grid } = await load({ 'a.tif': tiffOf(holed) });
          const [low, high] = rangeOf(holed.data);
          expect(
            grid.data.every((value, at) =>
              Number.isNaN(holed.data[at]) ? value >= low - 0.01 && value <= high + 0.01 : value === holed.data[at],
            ),
          ).toBe(true);
        },
      ),
      { seed: 1, numRuns: 60 },
    );
  });

  test('a real depth of 9999 m is no void', async () => {
    expect((await ground((x) => -9999 + x)).repairs.voids).toBe(0);
  });

  test('a file of voids alone is refused', async () => {
    await expect(ground(() => -32768)).rejects.toThrow('every sample is a void');
  });
});

describe('spikes', () => {
  test('lone ones go, up or down, even at an edge', async () => {
    const spikes = { '20,30': 900, '90,17': -400, '0,0': 3000, '128,64': 250 };
    const { grid, warnings } = await ground((x, y) => hillHeight(x, y) + (spikes[`${x},${y}`] ?? 0));
    expect(warnings).toEqual(['a.tif: removed 4 lone spikes']);
    const clean = hills(129, 129).data;
    expect(greatestGap(grid.data, clean)).toBeLessThan(25);
    expect(grid.data.filter((value, at) => value !== clean[at]).length).toBe(4);
  });

  test.each([
    ['a cliff', (x: number, y: number) => (x + 0.3 * y > 70 ? 900 : 0)],
    ['a mesa', (x: number, y: number) => (Math.hypot(x - 50, y - 50) < 2 ? 300 : 0)],
    ['a knife ridge', (x: number, y: number) => (x === y ? 400 : 0)],
    ['a slot canyon', (x: number) => (x === 40 ? -400 : 0)],
    ['a sharp peak', (x: number, y: number) => Math.max(0, 900 - 55 * Math.hypot(x - 50, y - 50))],
  ])('%s stays', async (_, shape) => {
    const valueAt = (x: number, y: number) => hillHeight(x, y) / 4 + shape(x, y);
    expect((await ground(valueAt)).grid).toEqual(gridOf(129, 129, valueAt));
  });

  test('one in a picture goes too, unless that is switched off', async () => {
    const levels = Uint16Array.from(hills(64, 64).data, (height, at) => (at === 1000 ? 65535 : height * 20));
    expect((await load(picture(levels, 64))).repairs.spikes).toBe(1);
    expect((await load(picture(levels, 64), { removeSpikes: false })).grid.data[1000]).toBe(1000);
  });
});

describe('scale', () => {
  test('the terraces of an 8-bit file become the slope that they came from', async () => {
    const truth = gridOf(256, 256, (x, y) => 20 + x / 23 + y / 57);
    const levels = Uint8Array.from(truth.data, Math.round);
    const { grid, warnings } = await load(picture(levels, 256), { heightScale: 1 });
    expect(warnings).toEqual([expect.stringContaining('8 bits')]);
    expect(greatestGap(grid.data, levels)).toBeLessThan(0.5);
    const error = (values) => truth.data.reduce((sum, value, at) => sum + Math.abs(value - values[at]), 0);
    expect(error(grid.data)).toBeLessThan(error(levels) / 6);
  });

  test('black stays flat, for a sea', async () => {
    const levels = Uint8Array.from(gridOf(32, 32, (x) => Math.max(0, x - 16)).data);
    expect((await load(picture(levels, 32))).grid.data.every((value, at) => (levels[at] === 0) === (value === 0))).toBe(
      true,
    );
  });

  test('a picture takes the stated default, a range or a scale', async () => {
    const files = picture(Uint16Array.of(0, 13107, 13107, 26214), 2);
    const plain = await load(files, { removeSpikes: false });
    expect([...plain.grid.data]).toEqual([0, 200, 200, 400]);
    expect(plain).toMatchObject({
      surveyed: false,
      size: undefined,
      warnings: [expect.stringMatching(/0 to 1000 m.*heightRange/)],
    });
    expect(rangeOf((await load(files, { heightRange: [-100, 400], removeSpikes: false })).grid.data)).toEqual([
      -100, 100,
    ]);
    expect(rangeOf((await load(files, { heightScale: 0.5, heightOffset: 3, removeSpikes: false })).grid.data)).toEqual([
      3, 13110,
    ]);
    await expect(load(files, { heightScale: 1, heightRange: [0, 1] })).rejects.toThrow('only one of');
  });

  test('floats from 0 to 1 are a share of the range, but a surveyed flat is in metres', async () => {
    const shares = gridOf(32, 32, (x) => 0.25 + x / 62);
    const { grid, warnings } = await load({ 'a.r32': bytesOf(shares.data) });
    expect(rangeOf(grid.data)).toEqual([250, 750]);
    expect(warnings).toEqual([expect.stringContaining('only 0 to 1')]);
    expect((await load({ 'a.tif': tiffOf(shares) })).grid).toEqual(shares);
  });

  test('a file in metres is stretched to a range', async () => {
    expect(rangeOf((await ground(hillHeight, {}, { heightRange: [-50, 250] })).grid.data)).toEqual([
      expect.closeTo(-50, 3),
      expect.closeTo(250, 3),
    ]);
  });
});
