import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reachesOf } from '../../src/water/reaches.js';
import { RIVER_ENDS } from '../../src/water/rivers.js';
import { scratchFolder } from '../support/programs.js';
import { inspectWorld } from '../support/worlds.js';
import { randomRecipes, writeSourceFiles } from './random-recipes.js';
import { faultsOf } from './world-faults.js';

const RUNS = Number(process.env.VERDURE_RANDOM_RECIPES ?? 2);
const SEED = Number(process.env.VERDURE_RANDOM_SEED ?? 8);
const folder = scratchFolder();
writeSourceFiles(folder);

test('a random recipe gives finite files, water that runs downhill, and the same bits twice', {
  timeout: 120_000 * RUNS,
}, async () => {
  let [runs, refused] = [0, 0];
  const isSound = fc.asyncProperty(fc.noBias(randomRecipes()), async (recipe) => {
    const { faults, refusal } = await faultsOf(recipe, folder, ++runs % 10 === 0 ? 2 : 1);
    refused += Number(refusal !== undefined);
    expect(faults).toEqual([]);
  });
  // Shrinking builds hundreds of worlds, so only a long search does it.
  await fc.assert(isSound, { seed: SEED, numRuns: RUNS, endOnFailure: RUNS < 10 });
  // A valid recipe may still ask for a road or a site that its ground cannot have.
  expect(refused).toBeLessThan(Math.max(2, runs / 3));
});

const off = { enabled: false };
const SMALL = { size: [2000, 1000], simulation: 65, resolution: 65, refine: off, erosion: off, scatter: off };
const slope = {
  type: 'patch',
  points: [
    [0, 0],
    [0, 1000],
  ],
  falloff: 2000,
  height: 100,
};
const COAST = {
  ...SMALL,
  seaLevel: 30,
  base: slope,
  rivers: [
    {
      points: [
        [200, 500],
        [1400, 500],
      ],
      width: 70,
    },
  ],
};
const dry = JSON.stringify({ ...SMALL, base: { type: 'flat', height: 5 } });

test.each([
  ['a pinned range that lifts the sea floor out of the water', { ...COAST, heightRange: [40, 200] }],
  ['one that cuts off the hills with their rivers', { ...COAST, heightRange: [0, 50] }],
  ['one that lies wholly under the sea', { ...COAST, heightRange: [0, 20] }],
  [
    'a sea that meets lower, dry, locked ground',
    { ...COAST, locks: [{ at: [1600, 700], size: [200, 200], recipe: dry }] },
  ],
  [
    'a pad whose bank fills the sea at a mouth',
    { ...COAST, rivers: [{ ...COAST.rivers[0], width: 10 }], sites: [{ at: [1400, 700], height: 150, blend: 400 }] },
  ],
  [
    'a pad that leads a mouth ashore, far beyond its own bank',
    { ...COAST, rivers: [{ ...COAST.rivers[0], width: 10 }], sites: [{ at: [1500, 500], radius: 300, blend: 1 }] },
  ],
  [
    'a road whose bank fills the sea at a mouth',
    {
      ...COAST,
      seaLevel: 270,
      resolution: 513,
      base: { ...slope, height: 900 },
      rivers: [{ ...COAST.rivers[0], width: 20 }],
      roads: [
        {
          points: [
            [900, 620],
            [1262, 525],
          ],
          grade: 1,
          cut: 500,
        },
      ],
    },
  ],
])('water is sound with %s', async (_, recipe) => expect(await faultsOf(recipe, folder)).toEqual({ faults: [] }));

test.each([
  ['site', { sites: [{ at: [40, 40], radius: 10_000 }] }],
  ['stroke', { strokes: [{ brush: 'grow', points: [[40, 40]], radius: 100_000, strength: 5 }] }],
])('a symmetric world may be far smaller than a %s', async (_, keys) => {
  expect(await faultsOf({ ...SMALL, size: 99, symmetry: {}, ...keys }, folder)).toEqual({ faults: [] });
});

test('a wide river drawn beside the edge that it drains to reaches that edge', async () => {
  const rivers = [
    {
      points: [
        [300, 900],
        [400, 45],
        [1800, 40],
      ],
      width: 60,
      meanders: 0,
    },
  ];
  const base = {
    ...slope,
    points: [
      [0, 1000],
      [2000, 1000],
    ],
  };
  const { terrain } = await inspectWorld({ ...SMALL, simulation: 129, base, rivers });
  const mouths = reachesOf(terrain.waters.rivers)
    .filter(({ end }) => RIVER_ENDS[end] === 'edge')
    .map(({ points }) => points.at(-1));
  expect(mouths.some(([, , , width]) => width >= 60)).toBe(true);
  for (const [x, y] of mouths) expect(Math.min(x, y, 2000 - x, 1000 - y)).toBeLessThan(2000 / 128);
});

test('no summit of a coarse simulation is cut flat by the bound on heights', async () => {
  const { world, layers } = await inspectWorld({ simulation: 65, scatter: off });
  const { columns, rows, data } = layers.eroded;
  const [top, { spacing }] = [data.indexOf(Math.max(...data)), layers.window];
  const [x, y] = [(top % columns) - 1, rows - 2 - Math.floor(top / columns)].map((cells) => cells * spacing);
  const summit = Math.max(
    ...world.window({ x, y, width: 2 * spacing, height: 2 * spacing, spacing: spacing / 32 }).heights,
  );
  expect(summit).toBeLessThan(world.heightRange[1]);
  expect(summit).toBeGreaterThan(0.95 * world.heightRange[1]);
});
