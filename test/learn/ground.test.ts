import { expect, it } from 'vitest';
import { rangeOf } from '../../src/core/grid.js';
import { Crops } from '../../src/learn/dcgan/crops.js';
import { Draws } from '../../src/learn/draws.js';
import { flowOver } from '../../src/learn/seamless/features.js';
import { carveValleys } from '../../src/learn/seamless/valleys.js';

const [COLUMNS, ROWS] = [240, 700];

function survey(heightAt, cell = [90, 90]) {
  const data = new Float32Array(COLUMNS * ROWS).map((_, i) => heightAt(i % COLUMNS, Math.floor(i / COLUMNS)));
  return {
    name: 'a.tif',
    landform: 'a',
    grid: { columns: COLUMNS, rows: ROWS, data },
    size: [cell[0] * (COLUMNS - 1), cell[1] * (ROWS - 1)],
  };
}

const draw = (ground, part = 'training', seaLevel = undefined) =>
  new Crops([ground], 90, seaLevel).draw(part, 60, new Draws(1, 'crops'));
const range = (crops) => rangeOf(crops.flatMap(({ data }) => [...data]));

it('cuts crops at the stated cell size from oblong cells, at every angle and without rounding', () => {
  const crops = draw(survey((x, y) => 100 + 0.003 * 60 * x + 0.004 * 93 * y, [60, 93]));
  const slopes = crops.map(({ data }) => [
    (data[2048 + 48] - data[2048 + 16]) / (32 * 90),
    (data[3072 + 32] - data[1024 + 32]) / (32 * 90),
  ]);
  for (const slope of slopes) expect(Math.hypot(...slope)).toBeCloseTo(0.005, 4);
  expect(new Set(slopes.map(([x, y]) => Math.floor((4 * Math.atan2(y, x)) / Math.PI))).size).toBe(8);
});

it('keeps validation ground apart from training ground', () => {
  const ground = survey((x, y) => (y < 0.85 * ROWS ? 100 : 5000) + x / 10);
  expect(range(draw(ground))[1]).toBeLessThan(130);
  expect(range(draw(ground, 'validation'))[0]).toBeGreaterThan(4990);
});

it('leaves out the sea, lakes, voids and ground below a given level', () => {
  const land = (x) => 500 + x;
  for (const water of [() => 0, (x, y) => ((x * y) % 3) - 1, () => 120])
    expect(range(draw(survey((x, y) => (x < 60 ? water(x, y) : land(x)))))[0]).toBeGreaterThan(500);
  const low = survey((x) => (x < 60 ? x - 900 : land(x)));
  expect(range(draw(low))[0]).toBeLessThan(0);
  expect(range(draw(low, 'training', 0))[0]).toBeGreaterThan(450);
  expect(range(draw({ ...low, voids: Uint8Array.from(low.grid.data, (height) => height < 0) }))[0]).toBeGreaterThan(
    450,
  );
});

it('says when there is too little usable ground', () => {
  expect(() => draw(survey(() => 0))).toThrow(/Too little usable ground in these files/);
  expect(() => draw(survey((x, y) => (y < 590 ? 100 + x : 0)))).toThrow(/kept for validation/);
  expect(() => draw(survey((x) => 100 + x, [1, 1]))).toThrow(/a.tif: too little ground/);
  expect(() => draw(survey((x) => 100 + x, [9000, 9000]))).toThrow(/Raise --cell/);
});

it('counts the cells upstream, as far as the sweeps reach', () => {
  // A trench that falls eastwards, between banks that lie on the edge and so keep their water.
  const data = new Float32Array(3 * 21).map((_, i) => (Math.floor(i / 21) === 1 ? 100 - i : 1000));
  const flow = flowOver({ columns: 21, rows: 3, data }, { seed: 1, left: 0, top: 0 }, 5);
  expect([...flow.subarray(21, 42)]).toEqual([1, 1, 2, 3, 4, 5, ...Array(15).fill(6)]);
});

it('carves valleys that leave few hollows above the trunks', () => {
  const { data, columns } = carveValleys(1, { concavity: 0.5, hillside: 1, contrast: 0.4 }, 0, 0, 128);
  const median = data.toSorted()[data.length / 2];
  const around = [-1, 1, -columns - 1, -columns, -columns + 1, columns - 1, columns, columns + 1];
  const hollows = data.filter((height, i) => height > median && around.every((step) => data[i + step] > height));
  expect(hollows.length / data.length).toBeLessThan(0.003);
});
