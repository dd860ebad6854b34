import { expect, it } from 'vitest';
import { bilinear } from '../../src/core/grid.js';
import { mapSamples } from '../../src/export/targets/terrain3d.js';
import { tiledLandscapeFor } from '../../src/export/targets/unreal.js';
import { scratchFolder } from '../support/programs.js';
import { areaOf, buildCorners, io, largest, surfaceOf, trianglesOf } from './support.js';

const folder = scratchFolder();
const options = { rows: 25, targets: ['unreal', 'unity', 'godot', 'gltf'] };
const set = ['resolution=129', 'scatter.assets.spruce.variants=1', 'scatter.assets.tuft.enabled=false'];
const tiled = await buildCorners(folder, { ...options, set, tile: 64, out: 'tiled' });
const { world } = tiled;
const [width, height] = world.size;
const whole = await buildCorners(folder, { ...options, set, targets: ['godot', 'gltf'] });
const wanted = world.instances({ x: 0, y: 0, width, height });
const cornerOf = (name) => name.match(/\d+/g).map(Number);
const floats = (built, name) => new Float32Array(built.bytes(name).buffer);
const rowsOf = (values) =>
  Array.from({ length: values.length / 5 }, (_, i) => values.slice(5 * i, 5 * i + 5).join()).sort();

it('finds equal tiles that add up to a valid landscape', () => {
  for (const [resolution, cells] of [
    [129, 64],
    [4097, 1024],
    [16385, 2048],
    [131073, 4096],
    [3000, 700],
  ]) {
    const { tile, components, sectionQuads } = tiledLandscapeFor([3, 2], resolution, cells);
    const samples = components.map((count) => count * sectionQuads + 1);
    expect(samples.map((count, axis) => count % tile[axis])).toEqual([0, 0]);
    expect(Math.abs(samples[0] / resolution - 1)).toBeLessThan(0.1);
    expect(tile[0]).toBeLessThan(1.1 * cells);
  }
});

it("gives a tile's last samples to the next Terrain3D region, unless the sheet ends there", () => {
  const targetGrid = { columns: 192, rows: 129, spacing: [1, 1] };
  const samplesAt = (column, row, columns) => mapSamples(targetGrid, { column, row, columns, rows: 65 }, 64);
  expect([samplesAt(0, 0, 65), samplesAt(128, 0, 64), samplesAt(64, 64, 65)]).toEqual([
    [64, 64],
    [64, 64],
    [64, 128],
  ]);
});

it("lays Unreal's tiles side by side, with no shared edge", () => {
  const { folders, tile, samples, location, scale } = tiled.json('unreal/import.json');
  expect(folders.length * tile[0] * tile[1]).toBe(samples[0] * samples[1]);
  expect(folders.length).toBeGreaterThan(1);
  const truth = world.window({ x: 0, y: 0, width, height: 0, spacing: width / (samples[0] - 1) });
  for (const name of folders
    .map((own) => own.slice(0, -1))
    .filter((own) => (cornerOf(own)[1] + 1) * tile[1] === samples[1])) {
    const [heights, grass] = [`height/height_${name}`, `layers/grass/grass_${name}`].map((path) =>
      tiled.png(`unreal/${path}.png`),
    );
    expect([heights.width, heights.height]).toEqual(tile);
    const first = cornerOf(name)[0] * tile[0];
    const south = Array.from(
      heights.data.slice(-tile[0]),
      (code) => (location[2] + ((code - 32768) / 128) * scale[2]) / 100,
    );
    expect(largest(south.map((metres, i) => metres - truth.heights[first + i]))).toBeLessThan(scale[2] / 12800);
    expect([...grass.data.slice(-tile[0])]).toEqual([...truth.layers.grass.slice(first, first + tile[0])]);
  }
  const rows = folders.flatMap((own) => tiled.text(`unreal/${own}instances.csv`).trim().split('\n').slice(1));
  const places = rows.map((row) =>
    row
      .split(',')
      .slice(5, 8)
      .map((value) => value / 100),
  );
  expect(places).toHaveLength(wanted.count);
  const data = new Float32Array(samples[0] * samples[1]);
  for (const own of folders) {
    const [left, top] = cornerOf(own).map((count, axis) => count * tile[axis]);
    for (const [i, code] of tiled.png(`unreal/height/height_${own.slice(0, -1)}.png`).data.entries())
      data[(top + Math.floor(i / tile[0])) * samples[0] + left + (i % tile[0])] =
        (location[2] + ((code - 32768) / 128) * scale[2]) / 100;
  }
  const joined = { columns: samples[0], rows: samples[1], data };
  expect(
    largest(places.map(([x, y, z]) => z - bilinear(joined, (100 * x) / scale[0], (100 * y) / scale[1]))),
  ).toBeLessThan(0.6);
});

it("gives Unity's neighbours the window pass's own samples, so they share their edges", () => {
  const { terrains, resolution, size, position } = tiled.json('unity/import.json');
  expect([resolution, ...terrains.map(({ name, left, right }) => [name, left, right])]).toEqual([
    65,
    ['x0_y0', -1, 1],
    ['x1_y0', 0, -1],
  ]);
  let count = 0;
  for (const terrain of terrains) {
    const truth = world.window({ x: terrain.position[0], y: terrain.position[2], width: size[0], height: size[2] });
    const codes = new Uint16Array(tiled.bytes(`unity/${terrain.folder}height.raw`).buffer);
    const misses = truth.heights.map(
      (metres, i) => position[1] + (codes[(64 - Math.floor(i / 65)) * 65 + (i % 65)] / 65536) * size[1] - metres,
    );
    expect(largest(misses)).toBeLessThan(size[1] / 65536);
    expect([...tiled.png(`unity/${terrain.folder}layers/grass.png`).data]).toEqual([...truth.layers.grass]);
    count += floats(tiled, `unity/${terrain.folder}instances.bin`).length / 5;
  }
  expect(count).toBe(wanted.count);
});

it("cuts Terrain3D's maps and instances into regions that join to the untiled ones, with the last row", () => {
  const { folders, terrain3d, samples } = tiled.json('godot/import.json');
  // The southern row lies one past whole regions, so it needs regions of its own.
  expect(samples).toEqual([128, 65]);
  expect(whole.json('godot/import.json').terrain3d.maps).toEqual([{ corner: [0, 0], samples: [128, 128] }]);
  expect(terrain3d.maps).toEqual([0, 64].map((left) => ({ corner: [left, 0], samples: [64, 128] })));
  for (const [file, Values] of [
    ['height.r16', Uint16Array],
    ['control.u32', Uint32Array],
  ]) {
    const all = new Values(whole.bytes(`godot/terrain3d/${file}`).buffer);
    for (const [index, own] of folders.entries()) {
      const map = new Values(tiled.bytes(`godot/${own}terrain3d/${file}`).buffer);
      expect(map).toEqual(new Values(64 * 128).map((_, i) => all[(i >> 6) * 128 + 64 * index + (i & 63)]));
    }
  }
  const joined = folders.flatMap((own) => rowsOf(floats(tiled, `godot/${own}terrain3d/instances.bin`))).sort();
  expect(joined).toEqual(rowsOf(floats(whole, 'godot/terrain3d/instances.bin')));
  expect(tiled.text('godot/world.tscn')).not.toContain('ground.glb');
});

it.each(['gltf', 'godot'])("joins the meshes of %s's tiles without cracks, under their instances", async (target) => {
  const { folders, error, extent, spacing, samples } = tiled.json(`${target}/import.json`);
  const north = target === 'godot' ? extent[1] : 0;
  const tiles = await Promise.all(
    folders.map(async (own) => trianglesOf(await io.readBinary(tiled.bytes(`${target}/${own}ground.glb`)), 'ground')),
  );
  expect(tiles.flat().reduce((sum, triangle) => sum + areaOf(triangle), 0) / extent[0] / extent[1]).toBeCloseTo(1, 5);
  const seams = tiles.map((own) =>
    [
      ...new Set(
        own
          .flat()
          .filter(([x]) => Math.abs(x - 64 * spacing) < 0.01)
          .map(([, y, z]) => `${y.toFixed(2)} ${z}`),
      ),
    ].sort(),
  );
  expect(seams[0]).toHaveLength(samples[1]);
  expect(seams[1]).toEqual(seams[0]);
  const surface = surfaceOf(tiles.flat(), 40);
  const { heights, columns, rows } = world.window({ x: 0, y: 0, width: extent[0], height: extent[1], spacing });
  expect(
    largest(
      heights.map(
        (metres, i) =>
          surface((i % columns) * spacing, (rows - 1 - Math.floor(i / columns)) * spacing - north) - metres,
      ),
    ),
  ).toBeLessThan(error + 1e-3);
  const instances = folders
    .flatMap((own) => rowsOf(floats(tiled, `${target}/${own}instances.bin`)))
    .map((row) => row.split(',').map(Number));
  expect(instances).toHaveLength(wanted.count);
  expect(largest(instances.map(([x, y, z]) => y - surface(x, -z)).filter(Number.isFinite))).toBeLessThan(0.6);
  expect(trianglesOf(await io.readBinary(tiled.bytes(`${target}/water.glb`)), 'water_still').length).toBeGreaterThan(0);
});
