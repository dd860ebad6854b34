import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { build } from '../../src/entries/node.js';
import { RECORD } from '../../src/scatter/record.js';
import { placerOf } from '../../src/world/window/placement.js';
import { gap, plain, terrainOf } from '../scatter/support.js';
import { scratchFolder } from '../support/programs.js';
import { digestsOf } from './support.js';

const folder = scratchFolder();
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
