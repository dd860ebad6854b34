import { expect, test } from 'vitest';
import { boxOfWindow, placeOf } from '../../src/core/window.js';
import { nodeHost } from '../../src/node/host.js';
import { withoutMargin } from '../../src/water/shaped-window.js';
import { graphOf, slowKeys } from '../../src/world/pipeline.js';
import { planWorld } from '../../src/world/plan/plan.js';
import { parseRecipe } from '../../src/world/recipe/text.js';
import { withSession } from '../../src/world/session.js';
import { windowReach } from '../../src/world/window/reach.js';
import { shapeWindow } from '../../src/world/window/window-pass.js';
import { inspectWorld, sameBytes } from '../support/worlds.js';

const LINE = [
  [100, 100],
  [900, 500],
];
/** A change to each key of a recipe. */
const CHANGES = {
  version: 1,
  seed: 2,
  size: 4000,
  resolution: 513,
  simulation: 257,
  seaLevel: 5,
  heightRange: [0, 900],
  base: { type: 'noise', height: 300 },
  masks: { steep: 'slope > 30' },
  sketch: [{ paint: 'land', points: LINE }],
  climate: { latitude: 10 },
  biomes: { blend: 50 },
  refine: { exampleWeight: 2 },
  erosion: { strength: 0.5 },
  steps: [{ op: 'terrace' }],
  water: { width: 2 },
  soil: { depth: 2 },
  detail: { roughness: 2 },
  strokes: [{ brush: 'path', points: LINE }],
  season: 'winter',
  materials: { moss: { where: 'slope > 30' } },
  scatter: { budget: 100 },
  symmetry: {},
  rivers: [{ points: LINE }],
  sites: [{ at: LINE[1] }],
  roads: [{ points: LINE }],
  connect: true,
  play: { buildSlope: 4 },
  locks: [{ at: LINE[0], size: LINE[1], seed: 2 }],
  output: { masks: ['flow'] },
  targets: { textureSize: 64 },
};

function nodesOf(recipe) {
  return withSession(nodeHost(), { threads: 1 }, async (session) => {
    const plan = await planWorld(parseRecipe(recipe), session);
    const locks = plan.level.locks.map(() => ({ sites: [], roads: [] }));
    return graphOf(plan, { locks, areas: [], key: `${locks.length}` }).nodes;
  });
}

test('the keys that the studio drafts are those that rerun a slow stage', async () => {
  const slow = async (recipe) =>
    (await nodesOf(recipe)).flatMap(({ weight, outputsKey }) => (weight ? outputsKey : [])).join();
  // A named mask counts only where a slow stage reads it.
  const using = { masks: { steep: 1 }, erosion: { shield: 'steep' } };
  const unchanged = await slow(using);
  const found = [];
  for (const [key, value] of Object.entries(CHANGES))
    if ((await slow({ ...using, [key]: value })) !== unchanged) found.push(key);
  expect(Object.keys(parseRecipe({})).filter((key) => !(key in CHANGES))).toEqual([]);
  expect(found.sort()).toEqual(slowKeys().sort());
});

test.each([{ season: 'winter' }, { biomes: { types: { taiga: { colour: '#112233' } } } }, { resolution: 513 }])(
  '%j routes no road again',
  async (change) => {
    const keys = async (recipe) =>
      (await nodesOf({ roads: CHANGES.roads, ...recipe })).map(({ outputsKey }) => outputsKey);
    expect(await keys(change)).toEqual(await keys({}));
  },
);

test('a window reads nothing of the simulation grid beyond its reach', async () => {
  const recipe = { size: 2000, simulation: 129, steps: [{ op: 'terrace' }], scatter: { enabled: false } };
  const { terrain, layers } = await inspectWorld(recipe);
  for (const spacing of [0.25, 3, 40]) {
    const middle = Math.round(1000 / spacing);
    const window = { spacing, west: middle, north: middle, columns: 5, rows: 5 };
    const [west, south, east, north] = boxOfWindow(window);
    const heightsWithin = (reach) => {
      const data = terrain.relief.heights.data.map((height, i) => {
        const [x, y] = placeOf(layers.window, i);
        return Math.max(west - x, x - east, south - y, y - north) > reach ? height + 500 : height;
      });
      const relief = { ...terrain.relief, heights: { ...terrain.relief.heights, data } };
      const shaped = shapeWindow({ ...terrain, relief }, window);
      return withoutMargin(shaped.heights, shaped.window);
    };
    expect(sameBytes(heightsWithin(windowReach(terrain, spacing)), heightsWithin(Infinity))).toBe(true);
    expect(sameBytes(heightsWithin(0), heightsWithin(Infinity))).toBe(false);
  }
});
