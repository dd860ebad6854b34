import { expect, it } from 'vitest';
import { placerOf } from '../../src/world/window/placement.js';
import { plain, terrainOf } from './support.js';

const near = (rule) => ({ external: true, class: 'flowers', density: 3000, ...rule });
const choosy = {
  defaults: false,
  masks: { spot: { type: 'patch', points: [[200, 200]], radius: 20, falloff: 60 } },
  assets: {
    bank: near({ freshWater: [0, 3] }),
    valley: near({ freshWater: [12, 30] }),
    beach: near({ coast: [0, 15], class: 'grass' }),
    shore: near({ water: [5, 11], class: 'shrubs' }),
    masked: near({ mask: 'spot', class: 'rocks', density: 300 }),
  },
};
const river = {
  points: [
    [200, 200],
    [200, 20],
  ],
};

it.each([
  ['a desert', { climate: { precipitation: { amount: 130 } } }],
  ['woods', { climate: { precipitation: { amount: 900 } } }],
  ['assets bound to water or a mask', { scatter: choosy, rivers: [river] }],
])('skips no dart that would stand, in %s', async (_, recipe) => {
  const terrain = await terrainOf({ size: 400, simulation: 65, ...recipe });
  const placer = placerOf(terrain);
  const standing = placer.layers.map((darts) => {
    let count = 0;
    for (let row = 0; row < darts.lattice.rows; row++)
      for (let column = 0; column < darts.lattice.columns; column++) if (darts.standing(column, row) >= 0) count++;
    return count;
  });
  const everyClass = placer.rules.classes.map(() => 1);
  const { count, asset } = placerOf(terrain).place([0, 0, 400, 400], everyClass);
  expect(count).toBeGreaterThan(50);
  expect(new Set(asset).size).toBeGreaterThanOrEqual(5);
  expect(count).toBe(standing.reduce((sum, own) => sum + own));
});

it.each([{ freshWater: [0, 5] }, { coast: [0, 50] }, { water: [0, 5] }])(
  'tries no dart of an asset with %j where there is no water',
  async (rule) => {
    const placer = placerOf(await terrainOf(plain(2000, { assets: { reed: rule } }, { seaLevel: -100 })));
    expect(placer.layers[0].ceilingOver([16, 16, 31, 31])).toBe(0);
  },
);
