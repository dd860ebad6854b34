import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { decode } from 'fast-png';
import { validateBytes } from 'gltf-validator';
import { beforeAll, describe, expect, it } from 'vitest';
import { findProgram, ROOT, scratchFolder } from '../support/programs.js';
import { READERS } from './readers.js';
import { buildCorners, io, largest, trianglesOf } from './support.js';

const folder = scratchFolder();
const built = await buildCorners(folder, { rows: 33 });
const { world } = built;
const [width, height] = world.size;
const [gdal, blender, python, mcs, mono] = ['gdallocationinfo', 'blender', 'python3', 'mcs', 'mono'].map((name) =>
  findProgram(name),
);
const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const run = (program, args, options = {}) =>
  execFileSync(program, args.map(String), { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 26, ...options });
const complaints = async (bytes) => (await validateBytes(bytes)).issues.messages.filter(({ severity }) => severity < 2);
const byPlace = (a, b) => Math.round(a[0] - b[0]) || a[1] - b[1];

const runUnreal = (own, ...season) =>
  JSON.parse(run(python, ['-B', here('fakes/unreal.py'), own.path('unreal/import_world.py'), ...season]));

/** Gives the numbers of the stand-in's lines that start with a word. */
function runUnity(own, name, ...season) {
  const cwd = join(folder, name);
  cpSync(own.path('unity'), join(cwd, 'Assets/world'), { recursive: true });
  const scripts = readdirSync(own.path('unity/Editor'))
    .filter((file) => file.endsWith('.cs'))
    .map((file) => `Assets/world/Editor/${file}`);
  run(mcs, ['-warnaserror', '-out:import.exe', here('fakes/Unity.cs'), ...scripts], { cwd });
  const lines = run(mono, ['import.exe', ...season], { cwd })
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(' '));
  return (word) => lines.filter(([first]) => first.startsWith(word)).map((line) => line.slice(1).map(Number));
}

describe('glTF', () => {
  it('passes gltf-validator in every file', async () => {
    const names = built.files.filter((name) => /^(gltf\/.*|godot\/ground)\.glb$/.test(name));
    expect(names).toHaveLength(6);
    for (const name of names) expect(await complaints(built.bytes(name)), name).toEqual([]);
  });

  it('holds the same ground and plants when instanced and compressed, and thins plain nodes to its limit', async () => {
    const options = (set, out) => ({ rows: 33, targets: ['gltf'], set, out });
    const packed = await buildCorners(
      folder,
      options(['targets.gltf={instancing: true, compression: true, plants: 1}'], 'packed'),
    );
    const [plain, other] = await Promise.all([built, packed].map((own) => io.readBinary(own.bytes('gltf/world.glb'))));
    const corners = (document) => trianglesOf(document, 'ground').map((triangle) => triangle.map(String).sort().join());
    expect(corners(other)).toEqual(corners(plain));
    const { bufferViews } = (await io.binaryToJSON(packed.bytes('gltf/world.glb'))).json;
    const [longest] = bufferViews.filter(({ extensions }) => extensions).sort((a, b) => b.byteLength - a.byteLength);
    expect(longest.extensions.EXT_meshopt_compression.byteLength).toBeLessThan(0.9 * longest.byteLength);
    const placesOf = (node) => {
      const batch = node.getExtension('EXT_mesh_gpu_instancing')?.getAttribute('TRANSLATION');
      return batch
        ? Array.from({ length: batch.getCount() }, (_, i) => batch.getElement(i, []))
        : [node.getTranslation()];
    };
    const plantsOf = (document) =>
      document
        .getRoot()
        .listNodes()
        .filter((node) => node.getParentNode()?.getName().startsWith('plants_'))
        .flatMap(placesOf);
    expect(plantsOf(other).flat().map(Math.fround)).toEqual(plantsOf(plain).flat().map(Math.fround));

    const thinned = await buildCorners(folder, options(['targets.gltf.plants=40'], 'thinned'));
    const count = plantsOf(await io.readBinary(thinned.bytes('gltf/world.glb'))).length;
    expect(count).toBeGreaterThan(35);
    expect(count).toBeLessThanOrEqual(40);
    expect(thinned.warnings.join()).toContain(`world.glb holds ${count} of the`);
  });

  it.skipIf(!blender)('opens whole in Blender, which renders the sea in the south-west', async () => {
    const picture = join(folder, 'render.png');
    const printed = run(blender, [
      '-b',
      '-t',
      1,
      '--python-exit-code',
      1,
      '-P',
      here('render.py'),
      '--',
      built.path('gltf/world.glb'),
      picture,
      96,
    ]);
    const { low, high, plants } = JSON.parse(printed.match(/^RESULT (.*)/m)[1]);
    expect(largest([low[0], low[1], high[0] - width, high[1] - height])).toBeLessThan(0.01);
    const wanted = (await READERS.gltf(built)).instances
      .filter(({ name }) => ['spruce', 'arrow'].includes(name))
      .map(({ x, y, z }) => [x, y, z]);
    expect(plants).toHaveLength(wanted.length);
    expect(
      largest(
        wanted.map((own) => Math.min(...plants.map((other) => Math.hypot(...own.map((value, i) => value - other[i]))))),
      ),
    ).toBeLessThan(0.01);
    const { width: across, height: down, data, channels } = decode(readFileSync(picture));
    const blueness = (x, y) => data[channels * (y * across + x) + 2] - data[channels * (y * across + x)];
    expect(blueness(2, down - 2)).toBeGreaterThan(25);
    for (const [x, y] of [
      [2, 2],
      [across - 3, 2],
      [across - 3, down - 3],
    ])
      expect(blueness(x, y)).toBeLessThan(5);
  });
});

it.skipIf(!gdal)("GDAL reads Unreal's heights, and finds a place in the tiles by its longitude and latitude", () => {
  const { location, scale } = built.json('unreal/import.json');
  const code = Number(run(gdal, ['-valonly', built.path('unreal/height.png'), 0, 0]));
  expect((location[2] + ((code - 32768) / 128) * scale[2]) / 100).toBeCloseTo(world.at(0, height).height, 0);

  const { bounds, maxzoom } = built.json('tiles/tiles.json');
  const edge = 20037508.342789244;
  const service = `<GDAL_WMS><Service name="TMS"><ServerUrl>file://${encodeURI(built.path('tiles/height'))}/\${z}/\${x}/\${y}.png</ServerUrl></Service>
    <DataWindow><UpperLeftX>${-edge}</UpperLeftX><UpperLeftY>${edge}</UpperLeftY><LowerRightX>${edge}</LowerRightX><LowerRightY>${-edge}</LowerRightY>
    <TileLevel>${maxzoom}</TileLevel><TileCountX>1</TileCountX><TileCountY>1</TileCountY><YOrigin>top</YOrigin></DataWindow>
    <Projection>EPSG:3857</Projection><BlockSizeX>512</BlockSizeX><BlockSizeY>512</BlockSizeY><BandsCount>3</BandsCount></GDAL_WMS>`;
  const [red, green, blue] = run(gdal, ['-valonly', '-wgs84', service], { input: `${bounds[2]} ${bounds[1]}\n` })
    .split('\n')
    .map(Number);
  expect((red * 65536 + green * 256 + blue) / 10 - 10000).toBeCloseTo(world.at(width, 0).height, 0);
});

it.skipIf(!python)("Unreal's script, run twice on a stand-in editor, leaves one world and the user's own actor", () => {
  const level = runUnreal(built);
  const { layers, scale, name } = built.json('unreal/import.json');
  const water = [0, 100 * height, 0];
  expect(level.actors).toEqual([
    ['mine', [1, 2, 3]],
    ['water_still', water],
    ['water_rivers', water],
  ]);
  const rows = built
    .text('unreal/instances.csv')
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split(',').slice(5).map(Number));
  expect(level.foliage.flatMap(({ instances }) => instances).sort(byPlace)).toEqual(rows.sort(byPlace));
  expect(level.foliage.map(({ mesh }) => mesh).sort()).toEqual([
    'Bush',
    'arrow_summer',
    'spruce_v0_d0',
    'spruce_v1_d0',
  ]);
  expect(level.foliage.find(({ mesh }) => mesh === 'spruce_v1_d0').levels).toEqual({
    1: 'spruce_v1_d1',
    2: 'spruce_v1_d2',
    3: 'spruce_v1_d3',
  });
  expect(level.colours).toEqual(
    layers.map((layer) => [layer.name, `${layer.name}_colour`, scale[0] / 100 / layer.metres]),
  );
  const copies = ['MI_Default_Mask', 'M_Default'].map((own) => `/Game/Verdure/${name}/Materials/${own}`);
  expect(level.materials.map((ancestry) => ancestry.slice(1))).toEqual([copies, copies, copies]);
  expect(level.instanceable).toEqual([copies[1]]);
  expect(level.nanite).toEqual([]);
  expect(level.streamed).toEqual(['mine']);
  expect(level.cover).toEqual([['tuft', 'tuft']]);
  expect(level.assets.filter((path) => !path.startsWith(`/Game/Verdure/${name}/`))).toEqual(['/Game/Own/Bush']);
});

it.skipIf(!mcs || !mono)(
  "Unity's scripts compile, and run twice on a stand-in editor they make one world, north up",
  () => {
    const said = runUnity(built, 'project');
    const { ground, layers, instances } = READERS.unity(built);

    expect(said('ground')).toHaveLength(25);
    for (const [x, y, z, ...paint] of said('ground')) {
      expect(z).toBeCloseTo(ground(x, y), 2);
      if (x % width < 0.01 && y % height < 0.01)
        expect(largest(paint.map((weight, layer) => weight - layers[layer](x, y)))).toBeLessThan(0.1);
    }
    expect(said('tree:')).toHaveLength(instances.length);
    expect(
      largest(
        said('tree:').flatMap((tree, i) => {
          const { x, y, z, yaw } = instances[i];
          return [x, y, z, (-yaw * Math.PI) / 180].map((value, field) => value - tree[field]);
        }),
      ),
    ).toBeLessThan(0.01);
    expect(said('tree:Bush').length).toBeGreaterThan(0);
    // The grass grows in the low south. Unity's front faces run clockwise.
    const [[south, north]] = said('details');
    expect(south).toBeGreaterThan(10 * north);
    const [[ax, az, bx, bz, cx, cz]] = said('water_still');
    expect(Math.min(az, bz, cz)).toBeGreaterThanOrEqual(0);
    expect((bx - ax) * (cz - az) - (cx - ax) * (bz - az)).toBeLessThan(0);

    // The sea and the rivers are see-through and cast no shadow, by each pipeline's own switch.
    // The sea's opacity is in its texture.
    expect(said('sheet')).toEqual([1, 0.7].map((opacity) => [expect.closeTo(opacity), 3000, 0]));
    const settings = {
      'Standard:BLEND': { _Mode: 3, _SrcBlend: 1, _DstBlend: 10, _ZWrite: 0, _Glossiness: 0.75 },
      'URP:BLEND': { _Surface: 1, _Smoothness: 0.75 },
      'HDRP:BLEND': { _SurfaceType: 1, _Smoothness: 0.75 },
      'Standard:MASK': { _Mode: 1, _Cutoff: 0.5 },
      'URP:MASK': { _AlphaClip: 1, _Cutoff: 0.5 },
      'HDRP:MASK': { _AlphaCutoffEnable: 1, _AlphaCutoff: 0.5 },
    };
    for (const [use, values] of Object.entries(settings))
      for (const [key, value] of Object.entries(values))
        expect(said(`${use}:${key}:`), `${use} ${key}`).toEqual([[value]]);
  },
);

describe.skipIf(!python || !mcs || !mono)('a tiled build', () => {
  let tiled: typeof built;
  beforeAll(async () => {
    const set = ['resolution=65', 'scatter.assets.spruce.variants=1', 'targets.seasons=[autumn]'];
    tiled = await buildCorners(folder, { targets: ['unreal', 'unity'], set, tile: 32, out: 'tiled' });
  });

  it("has every tile's instances placed once by Unreal's script", () => {
    const { folders } = tiled.json('unreal/import.json');
    expect(folders.length).toBeGreaterThan(3);
    const rows = folders
      .flatMap((own) => tiled.text(`unreal/${own}instances.csv`).trim().split('\n').slice(1))
      .map((row) => row.split(',').slice(5).map(Number));
    expect(rows.length).toBeGreaterThan(100);
    const placed = runUnreal(tiled).foliage.flatMap(({ instances }) => instances);
    expect(placed.map(String).sort()).toEqual(rows.map(String).sort());
  });

  it("takes another season's meshes in Unreal, and refuses one that it lacks", () => {
    const folders = runUnreal(tiled, 'autumn').drawn.map((path) => path.split('/').at(-2));
    // A model of the user's has no seasons.
    expect(folders.sort()).toEqual(['Own', 'arrow_summer', 'spruce_autumn', 'tuft_autumn']);
    expect(() => runUnreal(tiled, 'winter')).toThrow('no meshes for winter. List it under targets.seasons');
  });

  it('becomes four terrains in Unity, each with its own ground, paint, trees and grass, in the chosen season', () => {
    const said = runUnity(tiled, 'tiled-project', 'autumn');
    for (const plant of ['spruce', 'tuft']) {
      expect(said(`prefab:${plant}_autumn`).length).toBeGreaterThan(0);
      expect(said(`prefab:${plant}_summer`)).toEqual([]);
    }
    const { terrains, size, extent, layers } = tiled.json('unity/import.json');
    expect(terrains).toHaveLength(4);
    const spacing = extent[0] / 64;
    const truth = tiled.world.window({ x: 0, y: 0, width: extent[0], height: extent[1], spacing });
    expect(said('ground')).toHaveLength(100);
    for (const [x, y, z, ...paint] of said('ground')) {
      const at = (64 - Math.round(y / spacing)) * 65 + Math.round(x / spacing);
      expect(Math.abs(z - truth.heights[at])).toBeLessThan(size[1] / 65536);
      if (x % size[0] === 0 && y % size[2] === 0)
        expect(largest(layers.map(({ name }, i) => paint[i] - truth.layers[name][at]))).toBeLessThan(0.1);
    }
    const values = terrains.flatMap((own) => [
      ...new Float32Array(tiled.bytes(`unity/${own.folder}instances.bin`).buffer),
    ]);
    expect(values.length).toBeGreaterThan(500);
    const trees = said('tree:').flatMap(([x, y, z]) => [x, z, y]);
    const places = values.filter((_, i) => i % 5 < 3);
    expect(trees).toHaveLength(places.length);
    expect(largest(trees.map((value, i) => value - places[i]))).toBeLessThan(0.01);
    const [northWest, , , southEast] = said('details').map(([south, north]) => south + north);
    expect(southEast).toBeGreaterThan(10 * northWest);
  });
});

describe('the Godot project', () => {
  it('refers only to files that it holds', () => {
    const referrers = built.files.filter((name) => /^godot\/.*\.(gd|tscn|godot)$/.test(name));
    const named = referrers.flatMap((name) =>
      [...built.text(name).matchAll(/(?:preload\(|path=|main_scene=)"(?:res:\/\/)?(.+?)"/g)].map(([, path]) =>
        join(name, '..', path),
      ),
    );
    expect(named.length).toBeGreaterThan(10);
    expect(named.filter((name) => !built.files.includes(name.replaceAll('\\', '/')))).toEqual([]);
  });

  it('has scripts that a GDScript parser accepts', async () => {
    const [{ default: Parser }, { default: language }] = await Promise.all([
      import('tree-sitter'),
      import('tree-sitter-gdscript'),
    ]);
    const parser = new Parser();
    parser.setLanguage(language);
    expect(parser.parse('func broken(:\n\tpass\n').rootNode.hasError).toBe(true);
    const names = built.files.filter((name) => name.endsWith('.gd'));
    expect(names).toHaveLength(7);
    for (const name of names) {
      expect(built.text(name)).toBe(readFileSync(join(ROOT, 'engines', name), 'utf8'));
      expect(parser.parse(built.text(name)).rootNode.hasError, name).toBe(false);
    }
  });
});
