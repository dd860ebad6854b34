import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode, encode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { channelsOf } from '../../src/core/colour.js';
import { build } from '../../src/entries/node.js';
import { meanColour } from '../../src/materials/mean-colour.js';
import { findProgram, ROOT, scratchFolder } from '../support/programs.js';
import { mean } from '../support/worlds.js';
import { io } from '../targets/support.js';

const folder = scratchFolder();
for (const [name, colour] of Object.entries({ albedo: [200, 40, 90], normal: [128, 60, 230], rough: [51, 51, 51] }))
  writeFileSync(
    join(folder, `${name}.png`),
    encode({ width: 32, height: 32, channels: 3, data: new Uint8Array(3 * 32 * 32).map((_, i) => colour[i % 3]) }),
  );
const SIDE = 129;
const OWN = 'Grès v2';
const maps = { albedo: 'albedo.png', normal: 'normal.png', green: 'down', roughness: join(folder, 'rough.png') };
const recipe = {
  size: 1280,
  simulation: 65,
  resolution: SIDE,
  base: { type: 'noise', shape: 'none', floor: 50, height: 120 },
  refine: { enabled: false },
  scatter: { defaults: false, assets: { boulder: { density: 0.05, variants: 1 } } },
  materials: {
    rock: { colour: '#f2f0e8', where: 'y > 960', roughness: 0.3 },
    sand: { colour: '#1b1918', where: 'y < 320' },
    [OWN]: { where: 'band(320, 640, y) * (x < 640)', maps },
    strata: { where: 'x > 1200', ramp: { over: 'y', between: [0, 1280], colours: ['#802010', '#e0c090'] } },
  },
  output: { albedo: true, splats: [['rock', ['grass', 'forest'], 'none', 'sand'], [OWN]] },
  targets: { textureSize: 64 },
};

async function built(name: string, options: object) {
  const [out, warnings] = [join(folder, name), [] as string[]];
  writeFileSync(join(folder, 'world.json'), JSON.stringify(recipe));
  await build(join(folder, 'world.json'), { out, cache: false, onWarning: (text) => warnings.push(text), ...options });
  const bytes = (file: string) => readFileSync(join(out, file));
  return { out, warnings, bytes, png: (file) => decode(bytes(file)), json: (file) => JSON.parse(`${bytes(file)}`) };
}

const whole = await built('whole', { threads: 1, targets: ['unity', 'unreal', 'gltf', 'tiles'] });
const channel = ({ data, channels }, index) => data.filter((_, i) => i % channels === index);
/** The mean red, green and blue of some rows, in the west of the map. */
const colourOf = ({ data, channels, width }, from, to) =>
  [0, 1, 2].map((own) =>
    mean(
      Array.from(
        { length: 60 * (to - from) },
        (_, i) => data[channels * ((from + Math.floor(i / 60)) * width + (i % 60)) + own],
      ),
    ),
  );
const gap = (colour, wanted: string) => Math.max(...channelsOf(wanted).map((own, i) => Math.abs(own - colour[i])));

test('a splat holds the layers that it names, with a true fourth in its alpha', () => {
  const [splat, layer] = [whole.png('splat/0.png'), (name) => whole.png(`layers/${name}.png`).data];
  const forest = layer('forest');
  expect([0, 1, 2, 3].map((index) => channel(splat, index))).toEqual([
    layer('rock'),
    layer('grass').map((weight, i) => weight + forest[i]),
    new Uint8Array(SIDE * SIDE),
    layer('sand'),
  ]);
  expect(channel(whole.png('splat/1.png'), 0)).toEqual(layer('gres-v2'));
});

test('white rock, black sand and a scanned ground have their colours in the albedo, on the map and in glTF', async () => {
  const material = (await io.readBinary(whole.bytes('gltf/world.glb')))
    .getRoot()
    .listMaterials()
    .find((own) => own.getName() === 'ground');
  const pictures = { albedo: whole.png('albedo.png'), gltf: decode(material.getBaseColorTexture().getImage()) };
  for (const [picture, most] of [
    [pictures.albedo, 12],
    [pictures.gltf, 20],
    [whole.png('map.png'), 35],
  ]) {
    expect(gap(colourOf(picture, 0, 30), '#f2f0e8')).toBeLessThan(most);
    expect(gap(colourOf(picture, 100, 129), '#1b1918')).toBeLessThan(most);
    expect(gap(colourOf(picture, 66, 94), '#c8285a')).toBeLessThan(most);
  }
  expect(decode(material.getMetallicRoughnessTexture().getImage()).data[0]).toBe(Math.round(0.3 * 255));
});

test('the albedo bleaches the ribs of a stated rock, and stains its hollows', () => {
  const [heights, greens] = [whole.png('height.png').data, channel(whole.png('albedo.png'), 1)];
  const bend = (i) => 4 * heights[i] - heights[i - 1] - heights[i + 1] - heights[i - SIDE] - heights[i + SIDE];
  const inner = [...heights.keys()].filter((i) => i > SIDE && i < 30 * SIDE && i % SIDE > 0 && i % SIDE < 118);
  const sorted = inner.sort((a, b) => bend(a) - bend(b)).map((i) => greens[i]);
  expect(mean(sorted.slice(-200)) - mean(sorted.slice(0, 200))).toBeGreaterThan(5);
});

test('tiles on two threads have the same splats and albedo', async () => {
  const tiled = await built('tiled', { threads: 2, tile: 64 });
  for (const name of ['albedo', 'splat/0', 'layers/gres-v2']) {
    const [{ data, channels }, tile] = [whole.png(`${name}.png`), tiled.png(`${name}/x1_y1.png`)];
    const row = 65 * channels;
    expect(tile.data).toEqual(
      tile.data.map((_, i) => data[((64 + Math.floor(i / row)) * SIDE + 64) * channels + (i % row)]),
    );
    expect(`${tiled.bytes(`${name}.vrt`)}`).toContain(`band="${channels}"`);
  }
});

describe('targets', () => {
  const { layers } = whole.json('unity/import.json');
  const texture = (name, kind, target = 'unreal') =>
    whole.png(`${target}/${layers.find((layer) => layer.name === name)[kind]}`).data;

  test("carry each material's colour, roughness and maps, under safe names", () => {
    expect(layers.map(({ name }) => name)).toEqual(whole.json('world.json').layers);
    expect(layers.filter(({ colour }) => !/^textures\/\w+\.png$/.test(colour))).toEqual([]);
    expect(gap(channelsOf(meanColour(texture('rock', 'colour'), 4)), '#f2f0e8')).toBeLessThan(3);
    expect([...texture(OWN, 'colour', 'unity').subarray(0, 4)]).toEqual([200, 40, 90, 255 - 51]);
    expect([...texture(OWN, 'normal').subarray(0, 4)]).toEqual([128, 255 - 60, 230, 51]);
    expect(whole.json('tiles/layers3.json').bands).toEqual(['strata', 'water']);
    expect(`${whole.bytes('world.json')}`).not.toContain(folder);
  });

  test('say what they merge', () => {
    expect(whole.warnings.filter((text) => text.includes('merge'))).toEqual([
      expect.stringMatching(/^unity: HDRP draws 8 of the 10 layers, so there the import merges "\w+" into "\w+", "/),
      expect.stringMatching(/^unity: .* "strata" into #/),
      expect.stringMatching(/^unreal: .* "strata" into #/),
    ]);
    expect(layers.slice(8).map(({ mergedInto }) => mergedInto)).toEqual([8, 9]);
  });

  const [python, mcs, mono] = ['python3', 'mcs', 'mono'].map((name) => findProgram(name));
  const run = (program, args, options = {}) =>
    execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe', ...options });

  test.skipIf(!python)("Unreal's script blends them all, on a stand-in editor", () => {
    const script = join(whole.out, 'unreal/import_world.py');
    const { colours } = JSON.parse(run(python, ['-B', join(ROOT, 'test/targets/fakes/unreal.py'), script]));
    expect(colours.map(([name]) => name)).toEqual(layers.map(({ name }) => name));
  });

  test.skipIf(!mcs || !mono)("Unity's import paints them all, or eight for HDRP, on a stand-in editor", () => {
    const cwd = join(folder, 'project');
    cpSync(join(whole.out, 'unity'), join(cwd, 'Assets/world'), { recursive: true });
    const scripts = readdirSync(join(cwd, 'Assets/world/Editor')).filter((file) => file.endsWith('.cs'));
    const sources = [
      join(ROOT, 'test/targets/fakes/Unity.cs'),
      ...scripts.map((file) => `Assets/world/Editor/${file}`),
    ];
    run(mcs, ['-out:import.exe', ...sources], { cwd });
    for (const [PIPELINE, count] of [
      ['', 10],
      ['HDRP', 8],
    ]) {
      const lines = run(mono, ['import.exe'], { cwd, env: { ...process.env, PIPELINE } }).split('\n');
      const paints = lines
        .filter((line) => line.startsWith('ground'))
        .map((line) => line.split(' ').slice(4).map(Number));
      const totals = paints.map((paint) => `${paint.length} ${Math.round(paint.reduce((sum, own) => sum + own))}`);
      expect(new Set(totals)).toEqual(new Set([`${count} 255`]));
    }
  });
});
