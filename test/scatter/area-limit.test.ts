import { expect, it } from 'vitest';
import { refuseCrowded } from '../../src/scatter/area-limit.js';
import { placerOf } from '../../src/world/window/placement.js';
import { grow, plain, terrainOf } from './support.js';

// With no spacing every dart that lands stands: 100 a square metre, or half of that among even patches.
const dust = { external: true, density: 1e6, spacing: 0, footprint: 0 };
const dusty = async (traits = {}, rest = {}) =>
  placerOf(await terrainOf(plain(1000, { assets: { dust: { ...dust, ...traits } } }, rest)));
const patchy = { patchiness: 1, patchSize: 1 };

it.each([
  ['17 million', {}, 1, 170, {}, /about 17000000/],
  ['17 million among twice the darts', patchy, 1, 340, {}, /about 17000000/],
  ['20 million that a budget keeps', {}, 0.25, 800, {}, /about 20000000/],
  ['5 million for each of four players', {}, 0.2, 1000, { symmetry: { players: 4 } }, /about 20000000/],
])('refuses %s from a small sample', async (_, traits, cut, height, rest, count) => {
  const placer = await dusty(traits, rest);
  const [darts] = placer.layers;
  const standing = darts.standing.bind(darts);
  let asked = 0;
  darts.standing = (column, row) => {
    if (++asked > 200_000) throw new Error('the area is being placed');
    return standing(column, row);
  };
  expect(() => placer.place([0, 0, 1000, height], [cut])).toThrow(count);
});

it.each([1, 2, 3, 4, 5])('lets an area just within the limit pass, with seed %i', async (seed) => {
  const { layers } = await dusty(patchy, { seed });
  expect(() => refuseCrowded(layers, [[0, 0, 1000, 319]], [1])).not.toThrow();
});

it('serves an area of 260 million darts of which few land', async () => {
  const masks = { spot: { type: 'patch', points: [[800, 800]], radius: 10, falloff: 10 } };
  const world = await grow(plain(1620, { masks, assets: { dust: { ...dust, mask: 'spot' } } }));
  const within = (x, side) => world.instances({ x, y: x, width: side, height: side }, { full: true }).count;
  expect(within(700, 200)).toBeGreaterThan(10_000);
  expect(within(0, 1620)).toBe(within(700, 200));
});

it('refuses an area of too many darts, however few land', async () => {
  const world = await grow(plain(11_000, { assets: { dust: { ...dust, height: [500, 600] } } }));
  expect(() => world.instances({ x: 0, y: 0, width: 11_000, height: 11_000 }, { full: true })).toThrow(
    /tries at most 10000000000 spots in an area, but its densest assets need 12000000000/,
  );
});
