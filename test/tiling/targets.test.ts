import { cpSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { build } from '../../src/entries/node.js';
import { scratchFolder } from '../support/programs.js';
import { digestsOf, MARKERS } from './support.js';

const folder = scratchFolder();
/** Its pyramid is three tiles wide at the deepest zoom, and the build's own rasters are one tile. */
const RECIPE = {
  size: [6000, 300],
  simulation: 257,
  resolution: 257,
  heightRange: [0, 400],
  base: { type: 'noise', shape: 'none', floor: 100, height: 90 },
  scatter: MARKERS,
  targets: { textureSize: 64, tiles: { resolution: 1000, centre: [11, 47] } },
};
const at = (...names: string[]) => join(folder, ...names);
const make = (out: string, options = {}, recipe = {}) =>
  build({ ...RECIPE, ...recipe }, { out: at(out), threads: 1, tile: 512, targets: ['tiles'], ...options });
const pyramidsOf = (out: string) =>
  Object.entries(digestsOf(at(out, 'tiles'))).filter(([name]) => /\d\.png$/.test(name));

function instancesOf(out: string) {
  const { folders } = JSON.parse(readFileSync(at(out, 'tiles/import.json'), 'utf8'));
  const bytes = Buffer.concat(folders.map((own) => readFileSync(at(out, `tiles/${own}instances.bin`))));
  return bytes.toString('hex').match(/.{40}/g).sort();
}

await make('whole', { tile: undefined });
cpSync(at('whole'), at('first'), { recursive: true });
const { tiles: all } = await make('first');
const first = digestsOf(at('first'));

test("pyramids and instances equal the untiled build's, even when they replace it", async () => {
  await make('blocks', { tile: 1024, threads: 2 });
  expect([pyramidsOf('whole').length > 40, instancesOf('whole').length > 500]).toEqual([true, true]);
  for (const out of ['first', 'blocks']) {
    expect(pyramidsOf(out)).toEqual(pyramidsOf('whole'));
    expect(instancesOf(out)).toEqual(instancesOf('whole'));
  }
});

test('a target that was stopped goes on, and mends only what is missing', async () => {
  const stop = new AbortController();
  let steps = 0;
  const onProgress = ({ tiles }) => tiles?.[0] === 1 && ++steps === 2 && stop.abort(new Error('stopped'));
  await expect(make('stopped', { signal: stop.signal, onProgress })).rejects.toThrow('stopped');
  const { tiles } = await make('stopped');
  expect([tiles.kept > 1, tiles.made > 0, tiles.made + tiles.kept]).toEqual([true, true, all.made]);
  expect(digestsOf(at('stopped'))).toEqual(first);
  const colours = pyramidsOf('stopped').filter(([name]) => name.startsWith('colour'));
  const byZoom = colours.map(([name]) => name).sort((a, b) => a.match(/\d+/)[0] - b.match(/\d+/)[0]);
  for (const name of [byZoom[1], byZoom.at(-1)]) rmSync(at('stopped/tiles', name));
  expect((await make('stopped')).tiles.made).toBe(2);
  expect(digestsOf(at('stopped'))).toEqual(first);
});

test('a stroke redoes its own block and the zooms above it', async () => {
  const strokes = [{ brush: 'grow', points: [[300, 150]], radius: 60, strength: 30 }];
  const dates = () => pyramidsOf('first').map(([name]) => statSync(at('first/tiles', name)).mtimeMs);
  const before = dates();
  const { tiles } = await make('first', {}, { strokes });
  const changed = dates().filter((date, index) => date !== before[index]);
  expect([tiles.kept >= 2, changed.length > 10, changed.length < before.length - 10]).toEqual([true, true, true]);
  await make('whole', { tile: undefined }, { strokes });
  expect(pyramidsOf('first')).toEqual(pyramidsOf('whole'));
  expect(instancesOf('first')).toEqual(instancesOf('whole'));
});

test("the engines' targets go on from the tile at which each was stopped", async () => {
  const targets = ['unreal', 'unity', 'godot', 'gltf'];
  const small = { size: [1000, 330], simulation: 65, resolution: 193 };
  const run = (out, options = {}) => make(out, { tile: 64, targets, ...options }, small);
  const { tiles: total } = await run('engines');
  for (const target of targets) {
    const stop = new AbortController();
    const onProgress = ({ step, tiles }) => step === target && tiles && stop.abort(new Error('stopped'));
    await expect(run('engines-stopped', { signal: stop.signal, onProgress })).rejects.toThrow('stopped');
  }
  const lost = ['unreal/height/height_x1_y0.png', 'unity/x0_y0/height.raw', 'godot/x2_y0/ground.glb'];
  for (const name of lost) rmSync(at('engines-stopped', name));
  // The last target has three tiles, of which two were under way.
  expect((await run('engines-stopped')).tiles).toEqual({ made: 4, kept: total.made - 4 });
  expect(digestsOf(at('engines-stopped'))).toEqual(digestsOf(at('engines')));
});
