import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { generate as generateInPage } from '../../src/entries/index.js';
import { generate } from '../../src/entries/node.js';
import { scratchFolder, verdure } from '../support/programs.js';
import { coloniesOf, pngOf, scanOf } from './support.js';

const folder = scratchFolder();
const culture = (...args: string[]) => verdure(['culture', ...args], folder);
const read = (path: string) => readFileSync(join(folder, path));
const RED = [0.1, 0.1, 0.14, [200, 60, 40]];
const FRAMES = { '1.png': [], '2 =x.png': coloniesOf(5, 0.06), '=3,a.png': coloniesOf(5, 0.1) };

mkdirSync(join(folder, 'scans'));
for (const [name, colonies] of Object.entries(FRAMES))
  writeFileSync(join(folder, 'scans', name), pngOf(scanOf({ colonies })));
writeFileSync(join(folder, 'red.png'), pngOf(scanOf({ colonies: [RED, [-0.45, -0.3, 0.25]] })));

test('dishes prints each with its plots', () => {
  const { stdout } = culture('dishes', 'red.png', '--json', '--plot-size', '48');
  expect(JSON.parse(stdout)).toEqual([
    { x: expect.closeTo(120, 0), y: expect.closeTo(120, 0), radius: expect.closeTo(100, 0), rim: true, plots: 5 },
  ]);
});

describe('frames', () => {
  test('writes 16-bit heights, a manifest, a preview and growth tables, and names what it skips', async () => {
    cpSync(join(folder, 'scans'), join(folder, 'mixed'), { recursive: true });
    writeFileSync(join(folder, 'mixed/2b.png'), read('red.png').subarray(0, 3000));
    const { stdout, stderr } = culture(
      'frames',
      'mixed',
      '--out',
      'out',
      '--json',
      '--interval',
      '90m',
      '--colour',
      'classes',
      '--samples',
      '128',
    );
    const manifest = JSON.parse(stdout);
    expect(stderr).toMatch(/skipped 2b.png: .*truncated/);
    expect(manifest).toEqual(JSON.parse(read('out/manifest.json').toString()));
    expect(manifest).toMatchObject({ version: 1, simulated: false, plots: [{ id: 'd1', columns: 128 }] });
    expect(manifest.frames.map(({ source, hours }) => [source, hours])).toEqual([
      ['1.png', 0],
      ['2 =x.png', 1.5],
      ['=3,a.png', 4.5],
    ]);
    const pictures = manifest.frames.map(({ heights }) => sharp(read(`out/${heights[0]}`)));
    expect(await pictures[0].metadata()).toMatchObject({ depth: 'ushort', channels: 1, width: 128 });
    const [blank, young, old] = await Promise.all(
      pictures.map(async (picture) => (await picture.stats()).channels[0].max),
    );
    expect([blank < 300, young > 20_000, old > young]).toEqual([true, true, true]);
    expect((await sharp(read('out/preview.gif')).metadata()).pages).toBe(3);
    expect(readdirSync(join(folder, 'out/classes')).length).toBe(6);

    const [head, ...rows] = read('out/growth.csv').toString().trim().split('\n');
    expect(head).toBe('frame,file,hours,dish,colonies,cover_percent,area_mm2,mean_diameter_mm,simulated');
    expect(rows[2]).toMatch(/^2,"'=3,a.png",4.5,1,5,/);
    const diameter = coloniesOf(5, 0.1).reduce((sum, colony) => sum + 90 * colony[2], 0) / 5;
    expect(Math.abs(Number(rows[2].split(',').at(-2)) - diameter)).toBeLessThan(0.5);
    expect(read('out/colonies.csv').toString().trim().split('\n').length).toBe(11);
    expect((await sharp(read('out/growth.svg')).metadata()).format).toBe('svg');
  });

  test('gives the same bits on workers, for a dish that was turned too, and leaves no frame of an earlier run', () => {
    cpSync(join(folder, 'scans'), join(folder, 'turned'), { recursive: true });
    writeFileSync(
      join(folder, 'turned/z.png'),
      pngOf(scanOf({ colonies: coloniesOf(5, 0.1), angle: 0.5, dishes: [[124, 117, 100]] })),
    );
    const flags = ['--plot', 'all', '--plot-size', '40', '--blur', '16', '--no-preview', '--no-count'];
    const run = (out, ...more) => expect(culture('frames', 'turned', '--out', out, ...flags, ...more).status).toBe(0);
    mkdirSync(join(folder, 'one'));
    writeFileSync(join(folder, 'one/notes.txt'), 'mine');
    run('one', '--threads', '1');
    run('two', '--threads', '2');
    const names = readdirSync(join(folder, 'two'));
    expect(names.length).toBe(4 * 9 + 2);
    expect(names.filter((name) => !read(`one/${name}`).equals(read(`two/${name}`)))).toEqual([]);
    run('one', '--every', '4');
    expect(readdirSync(join(folder, 'one')).filter((name) => !name.endsWith('_0000.png'))).toEqual([
      '.verdure-frames.json',
      'manifest.json',
      'notes.txt',
    ]);
  });

  test.each([
    [['frames', 'scans', '--out', 'scans'], 'another folder'],
    [['frames', 'absent', '--out', 'x'], 'absent: there is no such file'],
    [['frames', 'scans', '--out', 'x', '--plot', 'd2'], 'these pictures have d1'],
    [['capture', '--interval', '5'], 'with its unit'],
    [['capture', '--command', 'absent', '--dpi', '300'], 'cannot be used with'],
    [['simulate', 'one', '--out', 'other'], 'two folders'],
    [['serve', 'scans', '--pace', '1s'], 'add --simulate'],
    [['simulate', 'scans'], 'a folder of its own'],
  ])('%j is refused', (args, cause) => {
    expect(culture(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  });
});

describe('the source', () => {
  const quiet = {
    simulation: 65,
    resolution: 65,
    size: 2000,
    erosion: { enabled: false },
    refine: { enabled: false },
    detail: { roughness: 0, gullies: 0 },
    water: { lakes: 'none', rivers: 0 },
  };
  const options = { threads: 1, cache: false };
  const heightsOf = (world) => world.window({ x: 0, y: 0, width: 2000, height: 2000 }).heights;
  const base = { type: 'culture', path: join(folder, 'scans'), floor: 10, height: 100, samples: 128 };

  test('blends the frames on either side of its time, with the same bits in a page', async () => {
    const [young, between, old] = await Promise.all(
      [0.5, 0.625, 1].map(async (time) => heightsOf(await generate({ ...quiet, base: { ...base, time } }, options))),
    );
    expect(Math.max(...old.map((height, i) => height - young[i]))).toBeGreaterThan(20);
    expect(Math.max(...between.map((height, i) => Math.abs(height - 0.75 * young[i] - 0.25 * old[i])))).toBeLessThan(
      0.01,
    );
    const files = Object.fromEntries(Object.keys(FRAMES).map((name) => [`scans/${name}`, read(`scans/${name}`)]));
    expect(
      heightsOf(await generateInPage({ ...quiet, base: { ...base, path: 'scans' } }, { ...options, files })),
    ).toEqual(old);
  });

  test('a colour class masks a layer, and places plants, with north at the top of the scan', async () => {
    const mask = { type: 'culture', path: join(folder, 'red.png'), class: 'red' };
    const scatter = {
      defaults: false,
      masks: { red: mask },
      assets: { portal: { external: true, class: 'rocks', density: 50, mask: 'red' } },
    };
    const world = await generate(
      {
        ...quiet,
        base: [
          { type: 'flat', height: 5 },
          { type: 'flat', height: 3, mask },
        ],
        scatter,
      },
      options,
    );
    expect(
      [
        [1100, 900],
        [1100, 1100],
        [550, 1300],
      ].map(([x, y]) => Math.round(world.at(x, y).height)),
    ).toEqual([8, 5, 5]);
    const { count, x, y } = world.instances({ x: 0, y: 0, width: 2000, height: 2000 }, { full: true });
    expect(count).toBeGreaterThan(20);
    expect(Math.max(...x.map((east, i) => Math.hypot(east - 1100, y[i] - 900)))).toBeLessThan(200);
  });

  test('a simulated dish is called simulated, whatever its file is named', () => {
    expect(
      JSON.parse(culture('simulate', '--out', 'dish', '--size', '192', '--frames', '3', '--json').stdout),
    ).toMatchObject({ simulated: true, frames: 3, hours: 192 });
    cpSync(join(folder, 'dish', readdirSync(join(folder, 'dish'))[2]), join(folder, 'renamed.png'));
    expect(
      JSON.parse(culture('frames', 'renamed.png', '--out', 'sim', '--json', '--no-preview').stdout).simulated,
    ).toBe(true);
    expect(read('sim/growth.svg').toString()).toContain('simulated');
  });
});
