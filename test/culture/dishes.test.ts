import { describe, expect, test } from 'vitest';
import { findDishes } from '../../src/culture/dishes.js';
import { isSquarePlot, plotFacts, plotNamed, plotsOf } from '../../src/culture/plots.js';
import { coloniesOf, DARK, PALE, scanOf } from './support.js';

const SIX = [0, 1, 2, 3, 4, 5].map((index) => [78 + 146 * (index % 2), 76 + 140 * (index >> 1) + (index % 2) * 3, 64]);

const gridOf = (across: number, down: number, side: number) =>
  Array.from({ length: across * down }, (_, i) => [
    side * (0.5 + (i % across)),
    side * (0.5 + Math.floor(i / across)),
    0.44 * side,
  ]);

describe.each([
  ['dark', DARK],
  ['pale', PALE],
])('%s dishes', (_, look) => {
  test.each([
    ['one', [260, 220], [[141, 108, 97]]],
    ['six', [300, 434], SIX],
    ['35, as of 35 mm on A4', [300, 420], gridOf(5, 7, 60)],
    ['sixty', [252, 420], gridOf(6, 10, 42)],
    ['one on a whole flatbed', [300, 434], [[90, 320, 70]]],
    ['one that the picture cuts', [240, 200], [[120, 100, 112]]],
  ])('%s: found to a pixel, in reading order', (_, size, dishes) => {
    const found = findDishes(scanOf({ size, dishes, look, colonies: coloniesOf(14, 0.1), light: (x) => 1 - 0.3 * x }));
    expect(found.length).toBe(dishes.length);
    for (const [index, { x, y, radius, floor }] of found.entries()) {
      expect(Math.max(...[x, y, radius].map((value, axis) => Math.abs(value - dishes[index][axis])))).toBeLessThan(1);
      expect(floor.radius).toBeLessThan(radius);
    }
  });

  test('with no rim in view, round colonies are one culture', () => {
    const picture = scanOf({ size: [300, 200], look, rim: false, colonies: coloniesOf(12, 0.1) });
    expect(findDishes(picture)).toEqual([{ x: 149.5, y: 99.5, radius: 100, floor: null }]);
  });
});

test.each([
  [3, 4, 105, 2],
  [6, 10, 42, 1],
])('%i by %i dishes of %i pixels are found by thin rims of %i', (across, down, side, width) => {
  const columns = across * side;
  const samples = new Uint8Array(3 * columns * down * side).map((_, at) => {
    const [x, y] = [Math.floor(at / 3) % columns, Math.floor(at / 3 / columns)].map(
      (place) => (place % side) - side / 2,
    );
    const away = Math.hypot(x, y) - 0.45 * side;
    const ground = away < 0 ? 200 : 220;
    return ground + (120 - ground) * Math.max(0, Math.min(1, width / 2 - Math.abs(away) + 0.5));
  });
  expect(findDishes({ columns, rows: down * side, samples }).length).toBe(across * down);
});

test('a dish photographed at a slant is found, and its floor stays within the rim', () => {
  const { columns, samples } = scanOf({ size: [300, 300], dishes: [[150, 150, 130]] });
  const squashed = samples.map((_, at) => {
    const row = Math.round(150 + (Math.floor(at / (3 * columns)) - 150) / 0.93);
    return samples[Math.max(0, Math.min(299, row)) * 3 * columns + (at % (3 * columns))];
  });
  const [{ x, y, floor }, ...others] = findDishes({ columns, rows: 300, samples: squashed });
  expect([others, Math.hypot(x - 150, y - 150) < 3]).toEqual([[], true]);
  expect(floor.radius).toBeGreaterThan(110);
  expect(floor.radius).toBeLessThan(130 * 0.93);
});

describe('plots', () => {
  const frame = { columns: 9000, rows: 13_000 };
  const dishes = SIX.map(([x, y]) => ({
    x: 30 * x,
    y: 30 * y,
    radius: 2100,
    floor: { x: 30 * x, y: 30 * y, radius: 2040 },
  }));
  const plots = plotsOf(dishes, frame, { plotSize: 512 });

  test("dishes of 4,200 pixels give the paper's 37 each, unscaled and apart", () => {
    const squares = plots.filter(isSquarePlot).map(plotFacts);
    expect([squares.length, squares.filter(({ dish }) => dish === 4).length]).toEqual([222, 37]);
    expect(
      squares.every(({ crop, columns, rows }) => [crop[2], crop[3], columns, rows].every((side) => side === 512)),
    ).toBe(true);
    const overlap = (a, b) => a !== b && Math.abs(a.crop[0] - b.crop[0]) < 512 && Math.abs(a.crop[1] - b.crop[1]) < 512;
    expect(squares.some((a) => squares.some((b) => overlap(a, b)))).toBe(false);
  });

  test('a crop is scaled only if asked, and belongs to the nearest dish', () => {
    const cropOf = (choice) =>
      plotFacts(plotsOf(dishes, frame, { plotSize: 512, crop: [6000, 6000, 900, 600], ...choice })[0]);
    expect(cropOf({})).toEqual({ id: 'crop', dish: 4, crop: [6000, 6000, 900, 600], columns: 900, rows: 600 });
    expect(cropOf({ samples: 300 })).toMatchObject({ crop: [6000, 6000, 900, 600], columns: 300, rows: 200 });
    expect(() => cropOf({ crop: [8500, 0, 900, 600] })).toThrow('reaches beyond');
  });

  test('an unknown plot is refused with the known ones', () => {
    expect(plotNamed(plots, 'D2P19').dish).toBe(1);
    expect(() => plotNamed(plots, 'd7')).toThrow('d1, d1p1 to d1p37, d2,');
  });
});
