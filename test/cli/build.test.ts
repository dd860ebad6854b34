import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { describe, expect, test, vi } from 'vitest';
import { MASKS } from '../support/operators.js';
import { CLI, findProgram, scratchFolder, verdure } from '../support/programs.js';
import { HILL } from '../world/window-digest.js';

const folder = scratchFolder();
const SMALL = ['--resolution', '129', '--set', 'simulation=65', '--set', 'scatter.enabled=false', '--threads', '1'];
const run = (...args) => verdure(args, folder);
const text = (...path) => readFileSync(join(folder, ...path), 'utf8');
const snapshot = (out) =>
  readdirSync(join(folder, out))
    .filter((name) => name.includes('.') && !name.includes('staging'))
    .map((name) => text(out, name));

function start(...args) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd: folder,
    env: { ...process.env, VERDURE_CACHE: join(folder, '.cache') },
  });
  const printed = { text: '' };
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => Object.assign(printed, { text: printed.text + chunk }));
  return { child, printed };
}

const until = (check) => vi.waitFor(check, { timeout: 90_000, interval: 20 });

describe('a build', () => {
  const result = run(
    'build',
    'Island',
    '--out',
    'all',
    '--json',
    ...SMALL,
    '--set',
    'size=[6000, 2500]',
    '--set',
    `output.masks=[${MASKS}]`,
  );
  const { files } = JSON.parse(result.stdout);
  const world = JSON.parse(text('all/world.json'));
  const picture = (name) => decode(readFileSync(join(folder, 'all', name))).data;

  test('describes itself, with the shorter side in whole cells', () => {
    expect(world).toMatchObject({
      version: 1,
      size: [6000, 53 * 46.875],
      samples: [129, 54],
      seaLevel: 0,
      credits: [],
      recipe: { seed: 1, resolution: 129 },
    });
    expect(files).toEqual(expect.arrayContaining(['map.png', 'rivers.geojson', 'layers/snow.png', 'masks/wear.png']));
  });

  test('has 16-bit heights that span its height range, and masks that agree with them', () => {
    const [low, high] = world.heightRange;
    const floats = new Float32Array(
      new Uint8Array(readFileSync(join(folder, 'all/height.tif')).subarray(-4 * 129 * 54)).buffer,
    );
    expect(
      picture('height.png').every(
        (value, i) => Math.abs(low + (value / 65535) * (high - low) - floats[i]) < (high - low) / 65535,
      ),
    ).toBe(true);
    const [slope, normals, walkable] = ['slope', 'normals', 'walkable'].map((name) => picture(`masks/${name}.png`));
    for (let i = 27 * 129 + 1; i < 28 * 129 - 1; i++) {
      const [east, north] = [(floats[i + 1] - floats[i - 1]) / 93.75, (floats[i - 129] - floats[i + 129]) / 93.75];
      const degrees = (Math.atan(Math.hypot(east, north)) * 180) / Math.PI;
      expect((90 * slope[i]) / 65535).toBeCloseTo(degrees, 1);
      expect(normals[3 * i + 1] / 127.5 - 1).toBeCloseTo(-north / Math.hypot(east, north, 1), 1);
      if (degrees > 35 || floats[i] < 0) expect(walkable[i]).toBe(0);
    }
    for (const name of MASKS) expect(new Set(picture(`masks/${name}.png`)).size, name).toBeGreaterThan(1);
  });

  test.skipIf(!findProgram('gdalinfo'))('has rasters that GDAL reads at the right size and spacing', () => {
    for (const name of files.filter((file) => /\.(tif|png)$/.test(file))) {
      const info = JSON.parse(
        execFileSync('gdalinfo', ['-json', '-checksum', join(folder, 'all', name)], { encoding: 'utf8' }),
      );
      const [west, across, , north, , down] = info.geoTransform;
      if (!/^(temperature|precipitation)/.test(name)) expect(info.size, name).toEqual(world.samples);
      const extent = [west + across / 2, north + down / 2, across * (info.size[0] - 1), -down * (info.size[1] - 1)];
      expect(extent, name).toEqual([0, world.size[1], ...world.size].map((value) => expect.closeTo(value, 3)));
      expect(info.bands[0].checksum, name).toBeGreaterThanOrEqual(0);
    }
  });
});

test('init writes a recipe that builds, and overwrites no edit', () => {
  expect(run('init', 'valley').status).toBe(0);
  expect(JSON.parse(text('recipe.schema.json')).title).toBe('Verdure recipe');
  expect(run('build', 'valley.yaml', '--out', 'valley', ...SMALL).stdout).toContain(join('valley', 'map.png'));
  writeFileSync(join(folder, 'valley.yaml'), 'seed: 2');
  expect(run('init', 'valley')).toMatchObject({ status: 2, stderr: expect.stringContaining('exists already') });
});

test('world.json holds no absolute path', () => {
  writeFileSync(join(folder, 'hill.asc'), HILL);
  run(
    'build',
    'island',
    '--out',
    'hill',
    ...SMALL,
    '--set',
    `base.path=${join(folder, 'hill.asc')}`,
    '--set',
    'base.type=file',
  );
  expect(JSON.parse(text('hill/world.json'))).toMatchObject({
    size: [1140, 1140],
    recipe: { base: { path: 'hill.asc' } },
  });
});

test.each([
  [['islnd'], /Did you mean "island"/],
  [['missing.yaml'], /missing.yaml: there is no such file/],
  [['island', '--set', 'base={ path: gone.tif }'], /gone.tif: there is no such file/],
  [['island', '--threads', '0'], /whole number from 1 to 256/],
  [['.'], /it is a folder/],
])('bad input %j exits with 2, no stack and no folder', (args, message) => {
  const { status, stdout, stderr } = run('build', ...args, '--out', 'never', '--json');
  expect([status, existsSync(join(folder, 'never'))]).toEqual([2, false]);
  expect(JSON.parse(stdout).error).toMatchObject({ code: expect.any(String), message: expect.stringMatching(message) });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('--out replaces and removes only what Verdure wrote', () => {
  mkdirSync(join(folder, 'mine/layers'), { recursive: true });
  for (const name of ['notes.txt', 'layers/own.png', 'water.tif']) writeFileSync(join(folder, 'mine', name), 'mine');
  const build = (...flags) => run('build', 'island', '--out', 'mine', ...SMALL, ...flags);
  expect(build()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('water.tif exists already, and Verdure has no record'),
  });
  expect(readdirSync(join(folder, 'mine'))).toEqual(['layers', 'notes.txt', 'water.tif']);

  execFileSync(process.execPath, ['-e', 'fs.renameSync("water.tif", "kept.tif")'], { cwd: join(folder, 'mine') });
  expect(build('--set', 'output.masks=[flow, slope]').status).toBe(0);
  writeFileSync(join(folder, 'mine/masks/slope.png'), 'painted over');
  expect(build('--seed', '2').status).toBe(0);
  expect(readdirSync(join(folder, 'mine/masks'))).toEqual(['slope.png']);
  writeFileSync(join(folder, 'mine/height.png'), 'painted over');
  expect(build().status).toBe(2);
  expect(['notes.txt', 'layers/own.png', 'height.png'].map((name) => text('mine', name))).toEqual([
    'mine',
    'mine',
    'painted over',
  ]);
});

test.each(['SIGINT', 'SIGKILL'])('%s in mid-build leaves the last build whole', async (signal) => {
  run('build', 'island', '--out', signal, ...SMALL);
  const before = snapshot(signal);
  const { child } = start(
    'build',
    'island',
    '--out',
    signal,
    '--resolution',
    '8193',
    '--set',
    'simulation=65',
    '--set',
    'scatter.enabled=false',
  );
  await until(() =>
    expect(readdirSync(join(folder, signal), { recursive: true }).some((name) => /staging.*snow/.test(name))).toBe(
      true,
    ),
  );
  child.kill(signal);
  await once(child, 'exit');
  expect(snapshot(signal)).toEqual(before);
  expect(run('build', 'island', '--out', signal, ...SMALL).status).toBe(0);
  expect(readdirSync(join(folder, signal)).join()).not.toContain('staging');
});

test('--watch follows the recipe and its files, and outlasts a fault', async () => {
  writeFileSync(join(folder, 'ground.asc'), HILL);
  writeFileSync(join(folder, 'watched.yaml'), 'base: { path: ground.asc }');
  const { child, printed } = start('build', 'watched.yaml', '--out', 'watched', '--watch', ...SMALL);
  const after = async (name, content, check) => {
    await until(() => expect(printed.text).toContain('Watching'));
    printed.text = '';
    writeFileSync(join(folder, name), content);
    await until(check);
  };
  try {
    await after('ground.asc', HILL.replace('cellsize 60', 'cellsize 10'), () =>
      expect(JSON.parse(text('watched/world.json')).size[0]).toBe(190),
    );
    await after('watched.yaml', 'sede: 1', () => expect(printed.text).toContain('Did you mean "seed"'));
    await after('watched.yaml', 'seed: 9', () => expect(JSON.parse(text('watched/world.json')).recipe.seed).toBe(9));
  } finally {
    child.kill();
  }
});
