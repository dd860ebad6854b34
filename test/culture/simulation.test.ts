import { describe, expect, test } from 'vitest';
import { SimulatedDish } from '../../src/culture/simulation/dish.js';
import { STRAIN_NAMES } from '../../src/culture/simulation/strains.js';

const SIZE = 160;
const MIDDLE = { x: 0.5, y: 0.5, radius: 0.25 };

/** The pixels near the middle that are clearly paler than the medium, as offsets from it. */
function growth(dish: SimulatedDish) {
  const { columns, samples } = dish.picture();
  const places = Array.from({ length: columns * columns }, (_, i) => [
    (i % columns) - columns / 2,
    Math.floor(i / columns) - columns / 2,
  ]);
  return places.filter(([x, y], i) => Math.hypot(x, y) < 0.44 * columns && samples[3 * i] > 60);
}

function seeded(strain, action?, size = SIZE) {
  const dish = new SimulatedDish({ seed: 3, size, spores: 0 });
  dish.act('seed', MIDDLE, strain);
  dish.grow(50);
  if (action) dish.act(action, MIDDLE);
  dish.grow(36);
  return growth(dish);
}

test('a seed gives the same dish however its hours are split, and another seed another', () => {
  const [whole, split, other] = [1, 1, 2].map((seed) => new SimulatedDish({ seed, size: SIZE, spores: 6 }));
  expect(growth(whole)).toEqual([]);
  for (const [dish, hours] of [
    [whole, 70],
    [split, 33],
    [split, 37],
    [other, 70],
  ])
    dish.grow(hours);
  expect(Buffer.compare(split.picture().samples, whole.picture().samples)).toBe(0);
  expect(growth(other)).not.toEqual(growth(whole));
});

test.each(STRAIN_NAMES)('%s grows where it is seeded', (strain) => {
  const places = seeded(strain);
  expect(places.length).toBeGreaterThan(12);
  expect(Math.max(...places.map(([x, y]) => Math.hypot(x, y)))).toBeLessThan(0.2 * SIZE);
});

test('bacteria fill their circle, and branching growth leaves gaps in it', () => {
  const [bacteria, branching] = ['gold', 'dendrite'].map((strain) => {
    const places = seeded(strain, undefined, 400);
    return places.length / (Math.PI * Math.max(...places.map(([x, y]) => x * x + y * y)));
  });
  expect([bacteria > 0.75, branching < 0.55]).toEqual([true, true]);
});

describe.each(['cream', 'white-mould'])('%s', (strain) => {
  const untouched = seeded(strain).length;

  test.each([
    ['feed', 1.2, Infinity],
    ['warm', 1.2, Infinity],
    ['light', 0.1, 0.8],
    ['poison', 0, 0.05],
  ])('responds to %s', (action, least, most) => {
    const ratio = seeded(strain, action).length / untouched;
    expect(ratio).toBeGreaterThanOrEqual(least);
    expect(ratio).toBeLessThan(most);
  });
});
