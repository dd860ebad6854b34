import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { GrowHouse } from '../../src/entries/culture.js';
import { generate } from '../../src/entries/node.js';
import { crossDna, parseDna } from '../../src/entries/plants.js';
import { CLI, scratchFolder } from '../support/programs.js';
import { writeMountains } from '../support/samples.js';
import { mean } from '../support/worlds.js';
import { emptyFolder, follow, ONE_TREE, sets } from './follow.js';

const scratch = scratchFolder();
const SMALL = sets('simulation=129', 'resolution=129');
const BARE = sets('simulation=65', 'resolution=65', 'scatter.enabled=false');

test('an island with a river, a road and forests is sculpted, and goes to Unity and Blender', async () => {
  const folder = emptyFolder(scratch, 'island');
  const { printed } = follow('An island for Unity and Blender', folder.path, { build: [...SMALL, ...ONE_TREE] });
  for (const target of ['unity', 'gltf']) expect(printed).toContain(join('island', target, 'README.md'));

  const widths = folder.json('island/rivers.geojson').features.map(({ properties }) => properties.width);
  expect(Math.max(...widths)).toBeGreaterThanOrEqual(12);
  expect(folder.json('island/sites.geojson').features).toHaveLength(3);
  expect(folder.json('island/roads.geojson').features.length).toBeGreaterThan(1);
  expect(folder.placed('island').spruce).toBeGreaterThan(100);

  const { data } = await folder.heights('island/height.tif');
  const unsculpted = await generate({ size: 4000, simulation: 129 }, { threads: 1 });
  const [column, row] = [3100, 4000 - 3450].map((metres) => Math.round((metres / 4000) * 128));
  expect(unsculpted.at(3100, 3450).height).toBeLessThan(0);
  expect(data[129 * row + column]).toBeGreaterThan(0);

  const { resolution, position, size } = folder.json('island/unity/import.json');
  const code = folder.bytes('island/unity/height.raw').readUInt16LE(2 * (resolution * (128 - row) + column));
  expect(position[1] + (code / 65536) * size[1]).toBeCloseTo(data[129 * row + column], 1);
  expect(folder.bytes('island/gltf/world.glb').toString('latin1')).toMatch(/^glTF.*spruce/s);
});

test('an elevation file keeps its heights, gets snow in winter, and goes to Unreal', async () => {
  const folder = emptyFolder(scratch, 'alps');
  const heights = writeMountains(join(folder.path, 'alps.tif'), 64);
  const { printed } = follow('A real place in winter, for Unreal', folder.path, {
    build: [...sets('simulation=65'), ...ONE_TREE],
  });
  expect(printed).toContain('latitude 46.03');
  expect(mean((await folder.heights('alps/height.tif')).data) / mean(heights)).toBeCloseTo(1, 2);
  const snow = await folder.heights('alps/layers/snow.png');
  expect(mean(snow.data) / Math.max(...snow.data)).toBeGreaterThan(0.5);
  expect(readdirSync(join(folder.path, 'alps/unreal/plants'))).toEqual(['spruce_winter.glb']);
  expect(folder.text('alps/unreal/README.md')).toContain(`Z ${folder.json('alps/unreal/import.json').scale[2]}`);
});

test('a folder of elevation files trains a model for a set time, and a world is built on it', async () => {
  const folder = emptyFolder(scratch, 'learn');
  writeMountains(join(folder.path, 'mountains/steep/east.asc'), 80, 1, 0.004);
  writeMountains(join(folder.path, 'mountains/steep/west.asc'), 80, 2, 0.004);
  writeFileSync(join(folder.path, 'mountains/readme.txt'), 'Not ground.');
  const { printed } = follow('Ground from a model of your own', folder.path, {
    learn: ['--duration', '1s', '--width', '8', '--batch', '2', '--credit', 'Made-up Survey', '--json'],
    build: BARE,
  });
  expect(JSON.parse(printed.slice(0, printed.lastIndexOf('}') + 1))).toMatchObject({ finished: true });
  expect(folder.text('mine.model')).toContain('["steep=east.asc","steep=west.asc"]');
  expect(folder.json('mine/world.json').credits).toContain('Made-up Survey');
  const { data } = await folder.heights('mine/height.tif');
  expect(Math.abs(mean(data) - 1500)).toBeLessThan(500);
  expect(Math.max(...data) - Math.min(...data)).toBeGreaterThan(200);
});

test('a time-lapse becomes a world, and the server shows it grow', async () => {
  const folder = emptyFolder(scratch, 'culture');
  const { left } = follow('A world from a time-lapse', folder.path, {
    'culture simulate': ['--size', '128', '--frames', '4'],
    build: [...BARE, ...SMALL],
  });
  const land = mean((await folder.heights('culture/height.tif')).data.map((height) => Number(height > 0)));
  expect(land).toBeGreaterThan(0.15);
  expect(land).toBeLessThan(0.7);
  const { credits, heightRange } = folder.json('culture/world.json');
  expect([credits.join(), heightRange[0] < -20, heightRange[1] > 300]).toEqual([
    expect.stringContaining('simulated'),
    true,
    true,
  ]);
  expect(folder.json('culture/rivers.geojson').features.length).toBeGreaterThan(3);

  const pictures = readdirSync(join(folder.path, 'scans')).filter((name) => name.endsWith('.png'));
  const [last, aside] = [join(folder.path, 'scans', pictures.sort()[3]), join(folder.path, 'aside.png')];
  renameSync(last, aside);
  const words = [...left[0].slice(1), '--port', '0', '--samples', '64', '--json'];
  const server = spawn(process.execPath, [CLI, ...words], { cwd: folder.path });
  onTestFinished(() => void server.kill());
  const { url } = JSON.parse(String(await once(server.stdout, 'data')));
  expect(await (await fetch(url)).text()).toContain('>Play<');
  const house = new GrowHouse(url);
  const until = (frames: number) =>
    expect.poll(async () => (await house.facts()).frames, { timeout: 120_000, interval: 200 }).toBe(frames);
  await until(3);
  renameSync(aside, last);
  await until(4);
  const heights = await Promise.all([0, 2, 3].map(async (frame) => mean((await house.heights('d1', frame)).data)));
  expect(heights[0]).toBeLessThan(heights[1] / 10);
  expect(heights[1]).toBeLessThan(heights[2]);
});

test('a bred flower fills a meadow', () => {
  const folder = emptyFolder(scratch, 'meadow');
  follow('A meadow of your own flower', folder.path, {
    build: sets('size=50', 'simulation=65', 'resolution=65', 'scatter.assets.birch.enabled=false'),
  });
  expect(parseDna(folder.text('scarlet.json'))).toEqual(crossDna('tulip', 'sunflower', { seed: 4 }));
  // The recipe asks for 4,000 a hectare, and this is a quarter of one.
  expect(folder.placed('meadow').scarlet).toBeGreaterThan(600);
  expect(folder.placed('meadow').scarlet).toBeLessThan(1400);
  expect(existsSync(join(folder.path, 'meadow/meshes/scarlet.glb'))).toBe(true);
});
