import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { random } from '../../src/core/hash.js';
import { boxOfWindow } from '../../src/core/window.js';
import { build, loadPlugins } from '../../src/entries/node.js';
import { nodeHost } from '../../src/node/host.js';
import { RECORD } from '../../src/scatter/record.js';
import { tileKeys } from '../../src/tiling/tile-keys.js';
import { sealedTileJob } from '../../src/tiling/tile-seal.js';
import { placerOf } from '../../src/world/window/placement.js';
import { gap, plain, terrainOf } from '../scatter/support.js';
import { scratchFolder } from '../support/programs.js';
import { digestsOf, MARKERS, tileContextOf } from './support.js';

const folder = scratchFolder();
// Each write to a cache lists all of it, and that of the other suites holds thousands of files.
process.env.VERDURE_CACHE = join(folder, 'cache');
const make = (recipe, out: string, options = {}) => build(recipe, { out: join(folder, out), threads: 1, ...options });
const GAP = 20;

/** Darts from west to east, each thrown before the last, and near enough to fell only that one. */
async function chainIn(recipe) {
  const [darts] = placerOf(await terrainOf(recipe)).layers;
  const { lattice, records } = darts;
  const all = [];
  for (let cell = 0; cell < lattice.columns * lattice.rows; cell++) {
    const [column, row] = [cell % lattice.columns, Math.floor(cell / lattice.columns)];
    const at = darts.landed(column, row);
    const [x, y] = [RECORD.X, RECORD.Y].map((field) => records[at + field] / RECORD.HUNDREDTHS);
    if (at >= 0) all.push({ x, y, asset: records[at + RECORD.ASSET], rank: lattice.rankOf(column, row) });
  }
  all.sort((a, b) => b.rank - a.rank);
  const chains = [];
  for (const dart of all) {
    const fells = (later) => dart.asset !== later.asset && dart.x > later.x + GAP / 2 && gap(dart, later) < GAP - 0.1;
    const before = dart.x < 60 ? [] : chains.find((chain) => fells(chain.at(-1)));
    if (before) chains.push([...before, dart]);
  }
  return chains.reduce((best, chain) => (chain.at(-1).x > best.at(-1).x ? chain : best));
}

test('a tile is made again when a chain of darts reaches it from more than twenty gaps away', async () => {
  const kind = { external: true, class: 'trees', density: 300, spacing: GAP / 4 };
  const assets = { ash: { ...kind, rules: [{ repel: 'elm', distance: GAP }] }, elm: kind };
  const strip = { size: [1024, 64], simulation: 513, resolution: 257, heightRange: [0, 200] };
  const recipeWith = (...clear) => plain(0, { assets, budget: 'none', clear }, strip);
  const chain = await chainIn(recipeWith());
  // One outline round the map and then round each dart of the chain, so that no other lands.
  const square = (x, y, half) =>
    [-1, -1, 1, 1, -1].map((side, i) => [x + side * half, y + (i % 4 < 3 && i % 4 > 0 ? half : -half)]);
  const outline = [square(512, 32, 600), ...chain.map(({ x, y }) => square(x, y, 0.004))];
  const others = { points: outline.flatMap((ring) => [...ring, outline[0][0]]), radius: 0, filled: true };
  const [first, source] = [chain[0], chain.at(-1)];
  expect(source.x - 64).toBeGreaterThan(20 * GAP);

  const holdsFirst = () =>
    readFileSync(join(folder, 'chain/instances/x0_y0.csv'), 'utf8').includes(`,${first.x.toFixed(2)},`);
  await make(recipeWith(others), 'chain', { tile: 16 });
  expect(holdsFirst()).toBe(chain.length % 2 === 1);
  const edited = recipeWith(others, { points: [[source.x, source.y]], radius: 1 });
  expect((await make(edited, 'chain', { tile: 16 })).tiles.kept).toBeGreaterThan(0);
  expect(holdsFirst()).toBe(chain.length % 2 === 0);
  await make(edited, 'chain-fresh', { tile: 16 });
  expect(digestsOf(join(folder, 'chain'))).toEqual(digestsOf(join(folder, 'chain-fresh')));
});

const HILLS = {
  size: [4000, 200],
  simulation: 321,
  resolution: 641,
  heightRange: [0, 400],
  base: { type: 'noise', shape: 'none', floor: 100, height: 90 },
  refine: { enabled: false },
  erosion: { enabled: false },
  detail: { gullies: 1 },
  scatter: { ...MARKERS, budget: 'none' },
  output: { masks: ['wetness', 'soil-type'] },
  sites: [{ name: 'camp', at: [600, 100], radius: 30 }],
  rivers: [
    {
      points: [
        [400, 100],
        [440, 5],
      ],
    },
  ],
};
const patch = (at) => ({ type: 'patch', points: [at], radius: 40, falloff: 60 });
const added = (list = [], item) => [...list, item];

/** A plug-in whose step mixes in a share of the ground that lies some metres to the east. */
function echoPlugin(share: number) {
  const path = join(folder, `echo-${share}.mjs`);
  writeFileSync(
    path,
    `export default ({ z }) => ({ steps: [{
      id: 'echo',
      description: 'Repeats the ground.',
      parameters: z.strictObject({ metres: z.number() }),
      reach: ({ metres }) => ({ metres }),
      run({ metres }, { height: { data } }, { window }) {
        const shift = Math.floor(metres / window.spacing);
        return { height: { data: data.map((own, i) => own + ${share} * ((data[i + shift] ?? own) - own)) } };
      },
    }] });`,
  );
  return loadPlugins([path]);
}

/** Each gives the keys that change, for a place and a size in metres. */
const EDITS = {
  stroke: ({ strokes }, [x, y], radius) => ({
    strokes: added(strokes, {
      brush: 'path',
      points: [
        [x, y],
        [x + 60, y + 30],
      ],
      radius,
      strength: 8,
    }),
  }),
  clearing: ({ scatter }, at, radius) => ({
    scatter: { ...scatter, clear: added(scatter.clear, { points: [at], radius }) },
  }),
  site: (_, at, radius) => ({ sites: [{ name: 'camp', at, radius }] }),
  river: (_, [x, y], size) => ({
    rivers: [
      {
        points: [
          [x, y],
          [x + 40, 5],
        ],
        width: size / 4,
      },
    ],
  }),
  'mask of a step': ({ steps: [step, echo] }, at) => ({ steps: [{ ...step, mask: patch(at) }, echo] }),
  step: ({ steps: [step, echo] }, _, size) => ({ steps: [{ ...step, step: 0.5 + size / 200 }, echo] }),
  code: () => ({}),
};

test.each([
  ['a world', 1, {}],
  ['a symmetric world', 2, { symmetry: { players: 2 } }],
])('after random edits, the rebuilt tiles of %s equal fresh ones', async (name, seed, keys) => {
  let recipe = {
    ...HILLS,
    ...keys,
    seed,
    steps: [
      // Both change the ground too little for the climate to feel, which would redo every tile.
      { op: 'terrace', step: 0.5, mask: patch([300, 100]) },
      { op: 'echo', metres: 30 },
    ],
  };
  const options = { tile: 64, plugins: await echoPlugin(0.005) };
  await make(recipe, name, options);
  const kinds = Object.entries(EDITS).map(([kind, edit], i) => ({ kind, edit, turn: random(seed, i) }));
  const local = [];
  for (const [i, { kind, edit }] of kinds.sort((a, b) => a.turn - b.turn).entries()) {
    const [x, y, size] = [1, 2, 3].map((draw) => random(seed, i, draw));
    recipe = { ...recipe, ...edit(recipe, [100 + 800 * x, 70 + 60 * y], 15 + 40 * size) };
    if (kind === 'code') options.plugins = await echoPlugin(0.01);
    // Every other rebuild is stopped after a tile, and resumed.
    const stop = new AbortController();
    let kept: number;
    const onProgress = ({ tiles }) => {
      kept ??= tiles?.[0];
      if (i % 2 === 0 && tiles?.[0] > kept) stop.abort(new Error('stopped'));
    };
    const rebuilding = make(recipe, name, { ...options, signal: stop.signal, onProgress });
    if (i % 2 === 0)
      await expect(rebuilding)
        .rejects.toThrow('stopped')
        .then(() => make(recipe, name, options));
    else await rebuilding;
    await make(recipe, `${name} ${i}`, options);
    expect(digestsOf(join(folder, name)), kind).toEqual(digestsOf(join(folder, `${name} ${i}`)));
    if (kept > 0) local.push(kind);
  }
  expect(local.sort()).toEqual(['clearing', 'mask of a step', 'river', 'site', 'stroke']);
});

test('a tile reads no sample of any field that its key leaves out', async () => {
  const steps = [
    { op: 'terrace', step: 8, mask: { type: 'noise' } },
    { op: 'echo', metres: 400 },
  ];
  const context = await tileContextOf({ ...HILLS, steps }, join(folder, 'fields'), { plugins: await echoPlugin(0.5) });
  const window = { spacing: 1.25, west: 1600, north: 112, columns: 65, rows: 65 };
  const task = { bounds: boxOfWindow(window), spacing: window.spacing, params: { name: 'x0_y0', window } };
  // With no stamp, no placer remembers the ground.
  context.terrain = { ...context.terrain, stamp: undefined };
  const run = () => sealedTileJob.run({ job: 'rasters', params: task.params, context }, nodeHost().codecs);
  const tile = await run();
  const keyOf = tileKeys(context);
  const key = keyOf(task, 'rasters', tile.placed);
  const fields = new Set();
  JSON.stringify(context, (_, part) => (part?.columns && part.data ? void fields.add(part) : part));
  let changed = 0;
  for (const { columns, data } of fields) {
    const spoil = (column: number, change: (value: number) => number) => {
      for (let at = column; at < data.length; at += columns) data[at] = change(data[at]);
    };
    // From each side, as many columns as the key leaves out.
    for (const [first, step] of [
      [0, 1],
      [columns - 1, -1],
    ]) {
      const kept = data.slice();
      const isLeftOut = (count: number) => {
        data.set(kept);
        for (let i = 0; i < count; i++) spoil(first + step * i, (value) => 0.5 * value + 0.3);
        return keyOf(task, 'rasters', tile.placed) === key;
      };
      let count = 0;
      for (let stride = 256; stride >= 1; stride /= 2)
        if (count + stride <= columns && isLeftOut(count + stride)) count += stride;
      isLeftOut(count);
      changed += (count / columns) * data.length;
    }
  }
  expect(changed / [...fields].reduce((sum, { data }) => sum + data.length, 0)).toBeGreaterThan(0.5);
  expect(await run()).toEqual(tile);
});
