import { describe, expect, test } from 'vitest';
import { LOG_REACH } from '../../src/plants/options.js';
import { gap, groundAt, grow, listed, plain } from './support.js';

const HILLS = { simulation: 129, resolution: 129, base: { type: 'noise', shape: 'none', floor: 50, height: 120 } };
const climate = (celsius: number, amount: number) => ({
  climate: { temperature: { north: celsius, south: celsius, lapse: 0 }, precipitation: { amount, shadow: 0, lift: 0 } },
});

function placed(world, classes = ['trees']) {
  return listed(world, undefined, { full: true, classes }).map((own) => ({
    ...own,
    ...world.assets.find(({ name }) => name === own.name).variants[own.variant],
  }));
}

describe('a default wood', async () => {
  const clear = [{ points: [[350, 350]], radius: 60 }];
  const world = await grow(plain(700, { defaults: true, clear }, HILLS));
  const trees = placed(world);
  const ground = world.window({ x: 0, y: 0, width: 700, height: 700 });
  const share = (...forms) => trees.filter(({ form }) => forms.includes(form)).length / trees.length;

  test('has every age, in the shares that the defaults give', () => {
    expect(trees.length).toBeGreaterThan(3000);
    expect([share('sapling'), share('veteran'), share('snag'), share('log', 'stump')]).toEqual(
      [0.14, 0.03, 0.02, 0.085].map((wanted) => expect.closeTo(wanted, 1.5)),
    );
    expect(Math.min(share('veteran'), share('snag'), share('log'), share('stump'))).toBeGreaterThan(0.012);
  });

  test('has logs whose ends rest on the ground, and keep out of clearings', () => {
    const ends = trees
      .filter(({ form }) => form === 'log')
      .flatMap(({ x, y, yaw, scale }) =>
        [-LOG_REACH * scale, LOG_REACH * scale].map((reach) => {
          const end = {
            x: x + reach * Math.cos((yaw * Math.PI) / 180),
            y: y + reach * Math.sin((yaw * Math.PI) / 180),
          };
          return { ...end, rise: Math.abs(groundAt(ground, end.x, end.y) - groundAt(ground, x, y)) / scale };
        }),
      );
    expect(Math.max(...ends.map(({ rise }) => rise))).toBeLessThan(0.21);
    expect(Math.min(...ends.map((end) => gap(end, { x: 350, y: 350 })))).toBeGreaterThanOrEqual(60);
  });

  test('has crowded trees where it is closed, and open-grown ones elsewhere', () => {
    const forest = { ...ground, heights: ground.layers.forest };
    const mature = trees.filter(({ name, form }) => !form && ['oak', 'beech', 'birch', 'spruce'].includes(name));
    const crowdingWhere = (suits) => [
      ...new Set(mature.filter(({ x, y }) => suits(groundAt(forest, x, y))).map(({ crowding = 0 }) => crowding)),
    ];
    expect([crowdingWhere((weight) => weight > 180), crowdingWhere((weight) => weight < 150)]).toEqual([[1], [0]]);
  });
});

test.each([
  ['old-world', {}, ['beech'], ['redwood']],
  ['americas', {}, ['redwood'], ['beech', 'oak']],
  ['mixed', {}, ['beech', 'redwood'], []],
  ['old-world', { redwood: { scale: [1, 1] } }, ['beech', 'redwood'], []],
])('the flora %s with the assets %j has %j, and not %j', async (flora, assets, present, absent) => {
  const world = await grow(plain(500, { defaults: true, flora, assets }, climate(11, 2600)));
  const names = new Set(placed(world).map(({ name }) => name));
  expect([...present, ...absent].filter((name) => names.has(name))).toEqual(present);
});

test("a species of stone takes the colour of the recipe's rock, and DNA of the recipe's own keeps its colour", async () => {
  const assets = { boulder: {}, own: { species: { kind: 'rock', genes: { surface: { colour: '#ffffff' } } } } };
  const world = await grow(plain(100, { assets }, { materials: { rock: { colour: '#302c38' } } }));
  expect(world.assets.map(({ variants }) => variants[0].plant.genes.surface.colour)).toEqual(['#302c38', '#ffffff']);
});

test('shares of ages above 1 are refused', async () => {
  await expect(grow(plain(100, { assets: { oak: { ages: { log: 0.6, snag: 0.6 } } } }))).rejects.toThrow(
    /scatter.assets.oak.ages: the shares must not add up to more than 1/,
  );
});
