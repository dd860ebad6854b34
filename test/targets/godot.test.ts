// Debian 12 has no Godot 4, so CI cannot run these. Set VERDURE_GODOT to the editor's program.
import { spawnSync } from 'node:child_process';
import { copyFileSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/programs.js';
import { buildCorners, io, largest, surfaceOf, trianglesOf } from './support.js';

const godot = process.env.VERDURE_GODOT;
if (!godot) console.warn('Skipping the tests that need Godot 4 in VERDURE_GODOT.');
const folder = scratchFolder();

function run(cwd: string, ...args: string[]) {
  const { stdout, stderr, status } = spawnSync(godot, ['--headless', ...args], {
    cwd,
    encoding: 'utf8',
    timeout: 150_000,
  });
  expect(stderr.split('\n').filter((line) => /ERROR|WARNING/.test(line))).toEqual([]);
  expect(status).toBe(0);
  return stdout;
}

it.skipIf(!godot).each([
  ['a whole build as a project of its own', undefined, ''],
  ['a tiled build inside another project', 64, 'levels/one/'],
])('Godot plays %s', async (name, tile, place) => {
  const set = ['resolution=128', 'targets.seasons=[autumn]', 'scatter.assets.spruce.variants=1'];
  const built = await buildCorners(folder, { targets: ['godot'], set, tile, out: `out ${name}` });
  const project = join(folder, name);
  cpSync(built.path('godot'), join(project, place), { recursive: true });
  if (place) {
    rmSync(join(project, place, 'project.godot'));
    writeFileSync(join(project, 'project.godot'), 'config_version=5\n');
  }
  copyFileSync(built.path('godot/plants/arrow_summer.glb'), join(project, 'bush.glb'));
  copyFileSync(new URL('godot-probe.gd', import.meta.url), join(project, 'probe.gd'));
  run(project, '--import');
  const printed = run(project, '--fixed-fps', '60', '-s', 'probe.gd', '--', `res://${place}world.tscn`);
  const { ground, dressed, summer, autumn, cover, water, wet, editorScript } = JSON.parse(
    printed.match(/^RESULT (.*)/m)[1],
  );

  const { folders, plants, extent } = built.json('godot/import.json');
  expect(folders).toHaveLength(tile ? 4 : 1);
  const meshes = await Promise.all(folders.map((own) => io.readBinary(built.bytes(`godot/${own}ground.glb`))));
  const surface = surfaceOf(
    meshes.flatMap((mesh) => trianglesOf(mesh, 'ground')),
    40,
  );
  expect(largest(ground.map(([x, z, height]) => height - surface(x, -z)))).toBeLessThan(0.05);
  expect(ground[0][2]).toBeCloseTo(built.world.at(0, built.world.size[1]).height, -1);
  expect(dressed).toEqual(folders.map(() => true));
  expect(water).toEqual(['water_still', 'water_rivers']);
  const targetGrids = await io.readBinary(built.bytes('godot/water.glb'));
  const levels = water.map((own) => surfaceOf(trianglesOf(targetGrids, own), 40));
  expect(wet).toContain(true);
  expect(wet).toEqual(ground.map(([x, z, height]) => levels.some((level) => level(x, extent[1] - z) > height)));
  expect(editorScript).toBe('EditorScript');

  const total = (counts, file) =>
    Object.entries(counts).reduce((sum, [key, count]) => sum + (key.startsWith(file) ? count : 0), 0);
  const spruces = plants.find(({ id }) => id === 'spruce').instances;
  expect([total(summer, 'spruce_summer'), total(autumn, 'spruce_autumn'), total(autumn, 'spruce_summer')]).toEqual([
    spruces,
    spruces,
    0,
  ]);
  // From beside a plant, few trees are near enough for the finer meshes.
  expect(summer['spruce_summer d1']).toBeLessThan(summer['spruce_summer d2']);
  expect(summer['spruce_summer d2']).toBeLessThan(summer['spruce_summer d3']);
  expect(total(summer, 'bush')).toBeGreaterThan(0);
  expect(total(cover, 'tuft_autumn')).toBeGreaterThan(0);
});
