// What the table in writing.test.ts cannot show: timing, faults, and the commands with ways of their own.

import fs, {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import promises from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { foreseenNames } from '../../src/build/build-names.js';
import { lockFolder } from '../../src/disk/folder-lock.js';
import { OutputFiles } from '../../src/disk/output-files.js';
import { build } from '../../src/entries/node.js';
import { fetchExamples } from '../../src/tasks/fetch/examples.js';
import { contentsOf, expectDone, expectRefusal, runCommands, TINY_WORLD, tileServer } from '../hardening/support.js';
import { gridText } from '../support/grid-text.js';
import { ROOT, scratchFolder } from '../support/programs.js';
import { inspectWorld } from '../support/worlds.js';
import { command, until } from '../tiling/farm-support.js';

const folder = scratchFolder();
const url = await tileServer();
const at = (...names) => join(folder, ...names);
const text = (...names) => readFileSync(at(...names), 'utf8');
const run = (...lines) =>
  runCommands(
    lines.map((line) => line.split(' ')),
    folder,
  );
const make = (out, options = {}, recipe = {}) =>
  build({ ...TINY_WORLD, ...recipe }, { out: at(out), threads: 1, ...options });
writeFileSync(at('ground.asc'), gridText(40, 160, 300));

function mine(name: string) {
  mkdirSync(at(name, '..'), { recursive: true });
  writeFileSync(at(name), 'mine');
}

function failing(module, method: string, code: string, when: (...args) => boolean) {
  const real = module[method];
  const spy = vi.spyOn(module, method).mockImplementation((...args) => {
    if (!when(...args)) return real(...args);
    const error = Object.assign(new Error(code), { code });
    if (module === promises) return Promise.reject(error);
    throw error;
  });
  syncBuiltinESMExports();
  const restore = () => void [spy.mockRestore(), syncBuiltinESMExports()];
  onTestFinished(restore);
  return restore;
}

describe('files that are written together', () => {
  const filesOf = (out, content) => ['a', 'b', 'sub/c'].map((name) => ({ path: at(out, name), content }));
  const visible = (out) => Object.entries(contentsOf(at(out))).filter(([name]) => !name.endsWith('written.json'));

  test('all stay as they were if the disk fills at the last', async () => {
    await new OutputFiles().write(filesOf('full', 'old'));
    const before = contentsOf(at('full'));
    failing(promises, 'writeFile', 'ENOSPC', (path) => path.startsWith(at('full/sub')));
    await expect(new OutputFiles().write(filesOf('full', 'new'))).rejects.toThrow(/the disk of .* is full/);
    expect(contentsOf(at('full'))).toEqual(before);
  });

  test('are put back if one cannot be moved in, and are still known', async () => {
    await new OutputFiles().write(filesOf('stuck', 'old'));
    const before = visible('stuck');
    const restore = failing(fs, 'renameSync', 'EIO', (_, to) => to === at('stuck/a'));
    await expect(new OutputFiles().write(filesOf('stuck', 'new'))).rejects.toThrow('EIO');
    expect(visible('stuck')).toEqual(before);
    restore();
    await new OutputFiles().write(filesOf('stuck', 'newer'));
    expect(text('stuck/sub/c')).toBe('newer');
  });

  test('are all known after many commands wrote to one folder at once', async () => {
    const paths = [...'abcdefgh'].map((name) => at('many', name));
    await Promise.all(paths.map((path) => new OutputFiles().write([{ path, content: path }])));
    expect(await Promise.all(paths.map((path) => new OutputFiles().owns(path)))).toEqual(paths.map(() => true));
  });

  test('are known by a record of version 1, by none that is damaged, and refused by a newer one', async () => {
    fs.cpSync(join(ROOT, 'test/fixtures/v1/records'), at('records'), { recursive: true });
    const check = () => new OutputFiles().check([at('records/written/rock.dna')]);
    await check();
    writeFileSync(at('records/written/.verdure-written.json'), '{"version":1,"fi');
    await expect(check()).rejects.toThrow('no record');
    writeFileSync(at('records/written/.verdure-written.json'), '{"version":2}');
    await expect(check()).rejects.toThrow(/version 2 is newer/);
    const dish = join(ROOT, 'test/fixtures/v1/culture/dish');
    const flags = ['--samples', '20', '--no-count', '--no-preview', '--threads', '1', '--out', 'records/frames'];
    (await runCommands([['culture', 'frames', dish, ...flags]], folder)).forEach(expectDone);
  });
});

test('a cross never replaces its parent, however the path is spelled', async () => {
  mkdirSync(at('plants'));
  symlinkSync(at('plants'), at('beds'), 'junction');
  const outs = ['plants/my.json', './plants/../plants/my.json', 'beds/my.json'];
  const [first, ...crosses] = await run(
    'plant dna rose -o plants/my.json',
    ...outs.map((out) => `plant cross plants/my.json lily -o ${out} --force`),
  );
  expectDone(first);
  for (const outcome of crosses) expectRefusal(outcome, /also an input/);
  expect(JSON.parse(text('plants/my.json')).name).toBe('rose');
});

test("init leaves another's schema, and says so", async () => {
  mine('start/recipe.schema.json');
  const [outcome] = await run('init -o start/world.yaml');
  expectDone(outcome);
  expect([outcome.stderr, text('start/recipe.schema.json')]).toEqual([expect.stringContaining('is left'), 'mine']);
});

describe('a build', () => {
  const masks = { output: { masks: ['flow'] } };

  test.each([
    ['masks/flow.png', {}],
    ['unity/README.md', { targets: ['unity'] }],
    ['layers/snow/x1_y0.png', { tile: 16 }],
  ])('refuses %s before it starts', async (name, options) => {
    const out = `early-${name.split('/')[0]}`;
    mine(`${out}/${name}`);
    const onProgress = vi.fn();
    await expect(make(out, { ...options, onProgress }, masks)).rejects.toThrow('exists already');
    expect(onProgress).not.toHaveBeenCalled();
  });

  test.each([undefined, 16])('foresees only names that it writes, and with tiles of %s misses none', async (tile) => {
    const { files } = await make(`foreseen-${tile}`, { tile }, masks);
    const { plan } = await inspectWorld({ ...TINY_WORLD, ...masks });
    const names = await foreseenNames(
      plan,
      { tile, targets: [], hasView: true },
      { folder: at(`foreseen-${tile}`), earlier: [] },
    );
    expect(names.sort()).toEqual([...files, 'view.png'].sort());
  });

  test.each([
    ['height.png', undefined],
    ['height/x0_y0.png', 16],
  ])('keeps %s if it is painted while the build runs', async (name, tile) => {
    const out = `meanwhile-${tile}`;
    await make(out, { tile });
    const earlier = text(out, 'world.json');
    const onProgress = ({ fraction }) => fraction > 0.5 && mine(`${out}/${name}`);
    await expect(make(out, { tile, onProgress }, { seed: 2, seaLevel: 9, heightRange: [-9, 300] })).rejects.toThrow(
      'exists already',
    );
    expect([text(out, name), text(out, 'world.json')]).toEqual(['mine', earlier]);
  });

  test('neither replaces nor removes a file of the last build that it reads', async () => {
    await make('loop', {}, masks);
    const base = (path) => ({ base: { type: 'file', path: at('loop', path) } });
    await expect(make('loop', { force: true }, base('height.tif'))).rejects.toThrow('also an input');
    await make('loop', {}, base('masks/flow.png'));
    expect(existsSync(at('loop/masks/flow.png'))).toBe(true);
  });

  test('writes through no link to a folder, even by force', async () => {
    mine('elsewhere/rock.png');
    mkdirSync(at('linked'));
    symlinkSync(at('elsewhere'), at('linked/layers'), 'junction');
    await expect(make('linked', { force: true })).rejects.toThrow('is not a folder');
    expect(readdirSync(at('elsewhere'))).toEqual(['rock.png']);
  });

  test('under --watch forces only its first result', async () => {
    mine('watched/height.png');
    writeFileSync(at('watched.json'), JSON.stringify(TINY_WORLD));
    const watcher = command('build watched.json -o watched --watch --force --threads 1'.split(' '), folder);
    await until(() => expect(watcher.text).toMatch(/Built.*Watching/s));
    mine('watched/height.png');
    appendFileSync(at('watched.json'), '\n');
    await until(() => expect(watcher.text).toContain('exists already'));
    await watcher.kill();
    expect(text('watched/height.png')).toBe('mine');
  });
});

describe('two builds into one folder', () => {
  test.each([
    [undefined, undefined],
    [undefined, 16],
    [16, undefined],
    [16, 16],
  ])('with tiles of %s and %s: one is told so, and the other is whole', async (first, second) => {
    const out = `two-${first}-${second}`;
    const results = await Promise.allSettled([make(out, { tile: first }), make(out, { tile: second })]);
    const [done, refused] = results.toSorted((a, b) => a.status.localeCompare(b.status));
    expect(refused.reason.message).toContain('another build is running in');
    expect(done.value.files.filter((name) => !existsSync(at(out, name)))).toEqual([]);
  });

  test('are told apart across processes and links, and one that was killed is not in the way', async () => {
    writeFileSync(at('long.json'), JSON.stringify({ ...TINY_WORLD, resolution: 32_769 }));
    const other = command('build long.json -o busy --threads 1 --tile 512'.split(' '), folder);
    await until(() => expect(readdirSync(at('busy')).join()).toContain('staging'));
    symlinkSync(at('busy'), at('busy-link'), 'junction');
    await expect(make('busy-link', { force: true })).rejects.toThrow('another build is running');
    await other.kill();
    // In a container, the next process often has the number of the one that crashed.
    mkdirSync(at(`busy/.verdure-staging-${process.pid}-0`));
    await make('busy');
    expect(readdirSync(at('busy')).join()).not.toContain('staging');
  });

  test('from two computers: the one whose staging folder is cleared says so', async () => {
    const onProgress = () => {
      for (const name of readdirSync(at('shared'))) fs.rmSync(at('shared', name), { recursive: true });
    };
    await expect(make('shared', { onProgress })).rejects.toThrow('another build has started');
  });
});

describe('fetch --examples', () => {
  const options = { url, biomes: ['ice', 'desert'], resolution: 17 };

  test('keeps a recipe that is saved while it downloads, even by force', async () => {
    mine('typed/notes.txt');
    const onProgress = () => writeFileSync(at('typed/world.yaml'), 'seed: 5');
    await expect(fetchExamples(at('typed/world.yaml'), { ...options, force: true, onProgress })).rejects.toThrow(
      'changed while',
    );
    expect([text('typed/world.yaml'), readdirSync(at('typed/examples'))]).toEqual(['seed: 5', []]);
  });

  test("edits the recipe that a link leads to, which stays its owner's", async () => {
    mkdirSync(at('edited'));
    writeFileSync(at('edited/real.yaml'), 'seed: 5\n');
    symlinkSync(at('edited/real.yaml'), at('edited/world.yaml'));
    await fetchExamples(at('edited/world.yaml'), options);
    expect(text('edited/real.yaml')).toMatch(/seed: 5.*examples\/ice.tif/s);
    expect(await new OutputFiles().owns(at('edited/real.yaml'))).toBe(false);
  });
});

test('a run that resumes keeps an edited table, and knows its own files by its checkpoint alone', async () => {
  const train = (steps, more = '') =>
    `learn train ground.asc --width 8 --batch 2 --threads 1 -o run/a.model --steps ${steps}${more}`;
  expectDone((await run(train(1)))[0]);
  for (const own of ['run', 'run/a.model.run']) fs.rmSync(at(own, '.verdure-written.json'));
  expectDone((await run(train(2, ' --resume')))[0]);
  mine('run/a.model.run/losses.csv');
  expectRefusal((await run(train(3, ' --resume')))[0], /losses.csv exists already/);
});

describe('culture', () => {
  const SIMULATE = 'culture simulate --size 128 --step 24';

  test('simulate starts again only by force, and never over real pictures', async () => {
    mine('real/scan.png');
    const [first, again, forced, real, fresh] = await run(
      `${SIMULATE} dish --hours 48`,
      `${SIMULATE} dish --hours 24 --seed 2`,
      `${SIMULATE} dish --hours 24 --seed 2 --force`,
      `${SIMULATE} real --hours 24 --force`,
      `${SIMULATE} fresh-dish --hours 24 --seed 2`,
    );
    [first, forced, fresh].forEach(expectDone);
    expectRefusal(again, /another simulation.*--force/);
    expectRefusal(real, /holds scan.png/);
    expect([contentsOf(at('dish')), readdirSync(at('real'))]).toEqual([contentsOf(at('fresh-dish')), ['scan.png']]);
  });

  test("frames shares a build's folder, and a shorter run removes only unchanged frames", async () => {
    const { files } = await make('both');
    const frames = 'culture frames long-dish -o both --samples 16 --threads 1 --no-preview --no-count';
    (await run(`${SIMULATE} long-dish --hours 72`, frames)).forEach(expectDone);
    mine('both/d1_0003.png');
    const [shorter] = await run(`${frames} --every 2`);
    expect(shorter.stderr).toContain('also holds d1_0003.png');
    await make('both');
    const kept = ['d1_0001.png', 'd1_0003.png', ...files];
    expect([...kept, 'd1_0002.png'].filter((name) => existsSync(at('both', name)))).toEqual(kept);
  });

  test('a second capture into a folder is refused', async () => {
    mkdirSync(at('scans'));
    onTestFinished(await lockFolder(at('scans'), 'capture'));
    expectRefusal((await run('culture capture scans --count 1 --command node'))[0], /another capture is running/);
  });
});
