import { describe, expect, test } from 'vitest';
import { Lattice } from '../../src/scatter/lattice.js';
import { mean } from '../support/worlds.js';
import { crownsOver, gap, grow, listed, named, nearest, plain } from './support.js';

test('a lattice gives each turn to one cell, and finds that cell again', () => {
  const lattice = new Lattice(9, 1, [700, 300]);
  const side = 1 << lattice.bits;
  const cells = new Set();
  for (let turn = 0; turn < lattice.turns; turn++) {
    lattice.find(3, 2, turn);
    cells.add((lattice.row - 2 * side) * side + lattice.column - 3 * side);
    expect(lattice.rankOf(lattice.column, lattice.row)).toBe(turn + lattice.delayOf(3, 2));
  }
  expect([cells.size, Math.min(...cells), Math.max(...cells)]).toEqual([side * side, 0, side * side - 1]);
});

test.each([
  [40, 0],
  [100, 3],
  [400, 3],
  [520, 3],
  [9000, 0.5],
])('a density of %d a hectare at a spacing of %d m is reached', async (density, spacing) => {
  const side = Math.round(100 * Math.sqrt(20_000 / density));
  const world = await grow(plain(side, { assets: { oak: { density, spacing } } }));
  expect(listed(world).length / ((density * side * side) / 10_000)).toBeCloseTo(1, 1);
});

test('a group shares its density by weight, and hands down its rules', async () => {
  const groups = { wood: { class: 'trees', density: 200, scale: [2, 2], stands: 0.5, patchSize: 10 } };
  const assets = {
    oak: { group: 'wood', weight: 3 },
    birch: { group: 'wood', scale: [1, 1] },
    olive: { group: 'wood', biomes: ['desert'] },
  };
  const all = listed(await grow(plain(1000, { groups, assets })));
  expect(all.length / 20_000).toBeCloseTo(1, 1);
  expect(named(all, 'oak').length / all.length).toBeCloseTo(0.75, 1);
  expect(new Set(all.map(({ name, scale }) => name + scale))).toEqual(new Set(['oak2', 'birch1']));
});

test('a mask scales the density, and cleared areas hold only what they let in', async () => {
  const masks = { half: { type: 'flat', height: 0.5, between: [0, 1] } };
  const clear = [
    {
      points: [
        [100, 100],
        [300, 100],
      ],
      radius: 40,
    },
    {
      points: [
        [400, 400],
        [600, 400],
        [600, 600],
      ],
      filled: true,
      only: ['trees'],
    },
  ];
  const assets = { oak: { density: 400, spacing: 3, mask: 'half' }, hazel: { density: 100 } };
  const all = listed(await grow(plain(600, { masks, clear, assets })));
  const inBand = ({ x, y }) => Math.hypot(Math.max(0, 100 - x, x - 300), y - 100) < 40;
  expect(all.filter(inBand)).toEqual([]);
  expect(new Set(all.filter(({ x, y }) => y > 400 && x > y).map(({ name }) => name))).toEqual(new Set(['hazel']));
  expect(named(all, 'oak').filter(({ y }) => y > 150 && y < 400).length / (200 * 15)).toBeCloseTo(1, 1);
});

describe('every pair of instances, at full density,', async () => {
  const assets = {
    ruin: { external: true, density: 1.5, spacing: 40, footprint: 6, rules: [{ repel: 'trees', distance: 18 }] },
    oak: { density: 60, spacing: 8, crown: 6, rules: [{ attract: 'fern', distance: 5 }] },
    birch: { density: 150, spacing: 3, crown: 0, rules: [{ repel: 'oak', distance: 7 }] },
    cherry: { density: 80, spacing: 2, crown: 0, rules: [{ attract: 'birch', distance: 4 }] },
    boulder: { density: 30, footprint: 1.5 },
    hazel: { density: 300, shade: 'needs', rules: [{ repel: 'boulder', distance: 4 }] },
    juniper: { density: 200, shade: 'avoids' },
    daisy: { density: 100, rules: [{ attract: 'ruin', distance: 30, strength: 0.9 }] },
    fern: { density: 900, spacing: 1 },
  };
  const all = listed(await grow(plain(260, { assets })));
  const of = Object.fromEntries(Object.keys(assets).map((name) => [name, named(all, name)]));
  const closest = (a, b) => Math.min(...of[a].map((one) => nearest(one, of[b])));

  test('keeps its spacing and footprints', () => {
    const classSpacing = { rocks: 3, shrubs: 1.8, flowers: 0.25 };
    const spacingOf = ({ name, kind }) => assets[name].spacing ?? classSpacing[kind];
    const classes = ['landmarks', 'trees', 'rocks', 'shrubs', 'flowers', 'grass'];
    const least = (a, b) => {
      if (a.kind === b.kind) return (spacingOf(a) + spacingOf(b)) / 2;
      const earlier = classes.indexOf(a.kind) < classes.indexOf(b.kind) ? a : b;
      return earlier.footprint > 0 ? a.footprint + b.footprint : 0;
    };
    for (const list of Object.values(of)) expect(list.length).toBeGreaterThan(5);
    expect(
      all.filter((a) => all.some((b) => a !== b && Math.abs(a.y - b.y) < 40 && gap(a, b) < least(a, b) - 1e-5)),
    ).toEqual([]);
  });

  test('is repelled, whichever of the two has the rule', () => {
    for (const [a, b, distance] of [
      ['ruin', 'oak', 18],
      ['ruin', 'birch', 18],
      ['birch', 'oak', 7],
      ['hazel', 'boulder', 4],
    ]) {
      expect(closest(a, b)).toBeGreaterThanOrEqual(distance - 1e-5);
      expect(closest(a, b)).toBeLessThan(1.2 * distance);
    }
  });

  test('is attracted, whichever of the two has the rule', () => {
    expect(Math.max(...of.fern.map((fern) => nearest(fern, of.oak)))).toBeLessThan(5);
    expect(Math.max(...of.cherry.map((cherry) => nearest(cherry, of.birch)))).toBeLessThan(4);
    const strays = mean(of.daisy.map((daisy) => Number(nearest(daisy, of.ruin) > 30)));
    expect(strays).toBeGreaterThan(0.02);
    expect(strays).toBeLessThan(0.3);
  });

  test('has the shade that it asks for', () => {
    expect(of.hazel.filter((hazel) => crownsOver(hazel, of.oak) === 0)).toEqual([]);
    expect(of.juniper.filter((juniper) => crownsOver(juniper, of.oak) > 0)).toEqual([]);
  });
});

describe('the three patterns of AutoBiomes', () => {
  async function pattern(name: string) {
    const world = await grow(`examples/placement/${name}.yaml`, ['size=400', 'resolution=65', 'simulation=65']);
    const all = listed(world);
    const [trees, shrubs] = ['trees', 'shrubs'].map((kind) => all.filter((instance) => instance.kind === kind));
    const probes = Array.from({ length: 1600 }, (_, i) => ({ x: 5 + 10 * (i % 40), y: 5 + 10 * Math.floor(i / 40) }));
    return { trees, shrubs, probes };
  }
  const some = (points) => points.filter((_, i) => i % Math.ceil(points.length / 400) === 0);
  /** Ripley's K over its value for points thrown at random: above 1 they gather, below 1 they keep apart. */
  const crowding = (points, radius: number) =>
    mean(some(points).map((a) => points.filter((b) => a !== b && gap(a, b) < radius).length)) /
    ((points.length * Math.PI * radius * radius) / (400 * 400));
  const shareOf = (points, holds) => mean(points.map((point) => Number(holds(point))));

  test('shrubs only in the shade of dense tree clusters', async () => {
    const { trees, shrubs, probes } = await pattern('shade');
    expect(crowding(trees, 15)).toBeGreaterThan(2);
    expect(shrubs.length).toBeGreaterThan(1000);
    expect(shareOf(shrubs, (shrub) => crownsOver(shrub, trees) >= 2)).toBe(1);
    expect(shareOf(probes, (probe) => crownsOver(probe, trees) >= 2)).toBeLessThan(0.2);
  });

  test('tight shrub clusters in the open between trees', async () => {
    const { trees, shrubs, probes } = await pattern('open');
    expect(crowding(trees, 20)).toBeLessThan(0.7);
    expect(crowding(shrubs, 4)).toBeGreaterThan(6);
    expect(shareOf(shrubs, (shrub) => nearest(shrub, trees) >= 11)).toBe(1);
    expect(shareOf(probes, (probe) => nearest(probe, trees) >= 11)).toBeLessThan(0.6);
  });

  test('dense clumps of shrubs round loosely grouped trees', async () => {
    const { trees, shrubs, probes } = await pattern('around');
    expect(crowding(trees, 9)).toBe(0);
    expect(crowding(trees, 30)).toBeGreaterThan(1.2);
    expect(crowding(shrubs, 3)).toBeGreaterThan(1.5 * crowding(shrubs, 20));
    expect(shareOf(shrubs, (shrub) => nearest(shrub, trees) < 9)).toBe(1);
    expect(shareOf(probes, (probe) => nearest(probe, trees) < 9)).toBeLessThan(0.45);
  });
});

test("a meadow's genes drift from place to place", async () => {
  const world = await grow(plain(500, { assets: { lupin: { density: 100, drift: 0.8, patchSize: 30 } } }));
  const flowers = listed(world);
  const unlike = (least: number, most: number) =>
    mean(
      flowers
        .slice(0, 400)
        .flatMap((a) =>
          flowers.filter((b) => gap(a, b) > least && gap(a, b) < most).map((b) => Math.abs(a.variant - b.variant)),
        ),
    );
  expect(unlike(0, 10)).toBeLessThan(0.55 * unlike(200, 220));
  expect(new Set(world.assets[0].variants.map(({ plant }) => plant.genes.petals.colour[1])).size).toBe(4);
});

test('an asset keeps its group beside one whose name differs only in spelling', async () => {
  const assets = { old_hut: { external: true, class: 'rocks' }, 'old-hut': { external: true, group: 'camp' } };
  const world = await grow(plain(100, { groups: { camp: { class: 'shrubs' } }, assets }));
  expect(world.assets.map((asset) => [asset.name, asset.class])).toEqual([
    ['old_hut', 'rocks'],
    ['old-hut', 'shrubs'],
  ]);
});
