import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { crc32, inflateSync } from 'node:zlib';
import { decode } from 'fast-png';
import { fromFile } from 'geotiff';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { build, generate } from '../../src/entries/node.js';
import { contentsOf, expectDone, expectRefusal, runCommands } from '../hardening/support.js';
import { CLI, ROOT, scratchFolder } from '../support/programs.js';
import { waterFaults } from '../support/water-rules.js';
import { redisServer, startFarm } from '../tiling/farm-support.js';
import { digestsOf } from '../tiling/support.js';
import { wholeOf } from './support.js';

const SAMPLES = join(ROOT, 'test/fixtures/v2');
/** Release 0.1.0 stamped this recipe's lock, and built it. */
const STAMPED = join(SAMPLES, 'stamped-lock');
const EARLIER = parse(readFileSync(join(STAMPED, 'earlier.yaml'), 'utf8'));
/** Stands for a release that makes other ground and plants from the same recipe. */
const OTHER = { ...EARLIER, seed: 3, base: { ...EARLIER.base, height: 70 } };
const PLACE = { at: [240, 300], size: [240, 180], blend: 40 };
const FILE = 'lock-seed-1.vlock';

const root = scratchFolder();
let projects = 0;

function project(sample?: string) {
  const folder = join(root, `${projects++}`);
  if (sample) cpSync(sample, folder, { recursive: true });
  else mkdirSync(folder);
  const at = (path) => join(folder, path);
  const write = (name, recipe) => writeFileSync(at(name), stringify(recipe));
  const run = async (options = {}, name = 'world.yaml') => {
    const warnings: string[] = [];
    const onWarning = (text) => /lock/i.test(text) && warnings.push(text);
    return { ...(await build(at(name), { out: at('built'), threads: 1, onWarning, ...options })), warnings };
  };
  return { folder, at, write, run };
}

/** What a build's files hold within a rectangle, read by other libraries than Verdure's own. */
async function lockedIn(folder, { at: [west, south], size: [width, height] } = PLACE) {
  const { samples, spacing, layers } = JSON.parse(readFileSync(join(folder, 'world.json'), 'utf8'));
  const holds = (x, y, rim = 0) =>
    x >= west + rim && x <= west + width - rim && y >= south + rim && y <= south + height - rim;
  const inside = (values) =>
    [...values].filter((_, i) =>
      holds((i % samples[0]) * spacing, (samples[1] - 1 - Math.floor(i / samples[0])) * spacing),
    );
  const tiff = async (name) => {
    const file = await fromFile(join(folder, name));
    const [values] = await file.readRasters();
    await file.close();
    return inside(values);
  };
  const rows = readFileSync(join(folder, 'instances.csv'), 'utf8').split('\n');
  return {
    heights: await tiff('height.tif'),
    water: await tiff('water.tif'),
    paint: ['biome', ...layers.map((name) => `layers/${name}`)].map((name) =>
      inside(decode(readFileSync(join(folder, `${name}.png`))).data),
    ),
    instances: rows.filter((row) => holds(...row.split(',').slice(2, 4).map(Number))),
  };
}

const locking = (rest = {}, lock = {}) => ({ ...EARLIER, ...rest, seed: 8, locks: [{ ...PLACE, seed: 1, ...lock }] });
const CHANGED = { base: OTHER.base, detail: { roughness: 2 } };

async function stored() {
  const own = project();
  own.write('world.yaml', locking());
  const { lockFiles, warnings } = await own.run();
  expect({ lockFiles, warnings }).toEqual({ lockFiles: [own.at(FILE)], warnings: [] });
  return { ...own, first: await lockedIn(own.at('built')) };
}

describe('a lock written by hand', () => {
  test('is stored by its first build, and then outlasts any change to its recipe', async () => {
    const { folder, at, write, run, first } = await stored();
    expect(readFileSync(at('world.yaml'), 'utf8')).toBe(stringify(locking()));
    expect(readdirSync(folder).sort()).toEqual(['built', FILE, 'world.yaml']);
    const bytes = readFileSync(at(FILE));
    write('world.yaml', locking(CHANGED));
    expect(await run({ out: at('later'), threads: 2 })).toMatchObject({ lockFiles: [], warnings: [] });
    expect(await lockedIn(at('later'))).toEqual(first);
    expect(readFileSync(at(FILE)).equals(bytes)).toBe(true);
    expect((await generate(at('world.yaml'), { threads: 1 })).at(240, 480).height).toBe(first.heights[0]);
  });

  test('gains each resolution that is built while its recipe gives its ground, and then says that it interpolates', async () => {
    const { at, write, run } = await stored();
    write('plain.yaml', EARLIER);
    const set = ['resolution=101'];
    await run({ set, out: at('plain') }, 'plain.yaml');
    expect(await run({ set })).toMatchObject({ lockFiles: [at(FILE)], warnings: [] });
    write('world.yaml', locking(CHANGED));
    expect(await run({ set })).toMatchObject({ lockFiles: [], warnings: [] });
    expect((await lockedIn(at('built'))).heights).toEqual((await lockedIn(at('plain'))).heights);
    expect((await run({ set: ['resolution=90'] })).warnings).toEqual([
      expect.stringMatching(/^locks\[0\]: .* interpolated/),
    ]);
  });

  test('may grow while its recipe gives its ground, and after that only shrink, unless the new ground is accepted', async () => {
    const { at, write, run, first } = await stored();
    write('world.yaml', locking({}, { size: [300, 180] }));
    await run();
    expect((await lockedIn(at('built'))).heights).toEqual(first.heights);
    write('world.yaml', locking(CHANGED));
    await run();
    expect((await lockedIn(at('built'))).heights).toEqual(first.heights);
    write('world.yaml', locking(CHANGED, { size: [330, 180] }));
    await expect(run()).rejects.toThrow(
      /would change.*\n.*within at: \[240, 300\], size: \[300, 180\].*\n.*--accept-locks/,
    );
    await run({ acceptLocks: true });
    expect((await lockedIn(at('built'))).heights).not.toEqual(first.heights);
    write('world.yaml', locking(CHANGED, { size: [300, 180] }));
    await run();
    expect((await lockedIn(at('built'))).heights).toEqual(first.heights);
  });

  test("never takes another recipe's ground unasked", async () => {
    const { at, write, run, first } = await stored();
    write('copy.yaml', locking(CHANGED));
    await expect(run({ out: at('copy') }, 'copy.yaml')).rejects.toThrow(
      /as world.yaml made it.*\n.*add file: lock-seed-1.vlock/,
    );
    write('named.yaml', locking(CHANGED, { file: FILE }));
    await run({ out: at('named') }, 'named.yaml');
    expect(await lockedIn(at('named'))).toEqual(first);
    await run({ out: at('copy'), acceptLocks: true }, 'copy.yaml');
    expect((await lockedIn(at('copy'))).heights).not.toEqual(first.heights);
    await run();
    expect(await lockedIn(at('built'))).toEqual(first);
  });

  test('whose file is lost takes its ground back from the last build, tiled or not', async () => {
    const { at, write, run, first } = await stored();
    const tiled = { out: at('tiled'), tile: 48 };
    await run(tiled);
    write('world.yaml', locking(CHANGED));
    for (const options of [{}, { out: at('fresh'), locksFrom: tiled.out }]) {
      rmSync(at(FILE));
      expect((await run(options)).warnings).toEqual([expect.stringMatching(/had no file.* kept from/)]);
      expect(await lockedIn(options.out ?? at('built'))).toEqual(first);
    }
  });

  test('leaves every tile up to date once it is read from its file', async () => {
    const { write, run } = project();
    write('world.yaml', locking());
    const { tiles } = await run({ tile: 64 });
    expect((await run({ tile: 64 })).tiles).toEqual({ made: 0, kept: tiles.made });
  });

  test.skipIf(!redisServer)("reaches a farm's worker, which has no file of it", async () => {
    const { at, write, run } = project();
    write('world.yaml', locking());
    await run({ tile: 64 });
    const farm = await startFarm(project().folder);
    await farm.startWorker('worker');
    await run({ tile: 64, out: at('farmed'), redis: farm.url });
    expect(digestsOf(at('farmed'))).toEqual(digestsOf(at('built')));
  });

  test('is stored without making a watching build start again', async () => {
    const { folder, at, write } = project();
    write('world.yaml', locking());
    const env = { ...process.env, VERDURE_CACHE: at('.cache') };
    const child = spawn(process.execPath, [CLI, ...'build world.yaml --out built --threads 1 --watch'.split(' ')], {
      cwd: folder,
      env,
    });
    const ended = once(child, 'exit');
    onTestFinished(async () => void (child.kill() && (await ended)));
    for await (const line of createInterface(child.stdout)) if (line.includes(`stored in ${at(FILE)}`)) return;
    expect.unreachable();
  });

  test('in a recipe that is no file is stored only where it says', async () => {
    const { at } = project();
    const lockFilesOf = async (lock) => (await build(locking({}, lock), { out: at('built'), threads: 1 })).lockFiles;
    expect(await lockFilesOf({})).toEqual([]);
    await expect(generate(locking(), { locksFrom: at('typo') })).rejects.toThrow(/typo will not do: it holds no build/);
    expect(await lockFilesOf({ file: at('locks/keep.vlock') })).toEqual([at('locks/keep.vlock')]);
    expect(readFileSync(at('built/world.json'), 'utf8')).not.toContain(root);
  });
});

describe('a lock that release 0.1.0 stamped', () => {
  test('keeps the ground of its build when its recipe gives other ground, and from then on needs neither', async () => {
    const { at, write, run } = project(STAMPED);
    const old = await lockedIn(at('built'));
    expect([old.instances.length > 20, old.water.some((z) => z > 0)]).toEqual([true, true]);
    write('earlier.yaml', OTHER);
    const { world, warnings, lockFiles } = await run();
    expect(warnings).toEqual([expect.stringMatching(/kept from .*built/)]);
    expect(await lockedIn(at('built'))).toEqual(old);
    expect(waterFaults(wholeOf(world), JSON.parse(readFileSync(at('built/rivers.geojson'), 'utf8')))).toEqual({});
    for (const name of ['built', 'earlier.yaml']) rmSync(at(name), { recursive: true });
    expect(await run()).toMatchObject({ warnings: [], lockFiles: [] });
    expect(lockFiles).toHaveLength(1);
    expect(await lockedIn(at('built'))).toEqual(old);
  });

  test('keeps the instances of its build when only they would change', async () => {
    const { at, write, run } = project(STAMPED);
    const old = await lockedIn(at('built'));
    write('earlier.yaml', { ...EARLIER, scatter: { ...EARLIER.scatter, budget: 100 } });
    await run();
    expect(await lockedIn(at('built'))).toEqual(old);
  });

  test('is not taken from a copy of its build whose instances a spreadsheet has rewritten', async () => {
    const { at, write, run } = project(STAMPED);
    write('earlier.yaml', OTHER);
    rmSync(at('built/.verdure-files.json'));
    writeFileSync(at('built/instances.csv'), readFileSync(at('built/instances.csv'), 'utf8').replaceAll(',', ';'));
    await expect(run({ out: at('new'), locksFrom: at('built') })).rejects.toThrow(/instances.csv: its rows are not/);
  });

  test('stops the build, changing nothing, until the old ground is found or the new accepted', async () => {
    const { folder, at, write, run } = project(STAMPED);
    renameSync(at('built'), at('old'));
    write('earlier.yaml', OTHER);
    write('plain.yaml', OTHER);
    await run({ out: at('plain') }, 'plain.yaml');
    cpSync(at('old'), at('painted'), { recursive: true });
    cpSync(at('plain/height.tif'), at('painted/height.tif'));
    const commands = (...lines) =>
      runCommands(
        lines.map((line) => `build world.yaml --threads 1 --no-cache ${line}`.split(' ')),
        folder,
      );
    const before = contentsOf(folder);
    const refusals = await commands(
      '--out new',
      '--out plain',
      '--out new --locks-from plain',
      '--out new --locks-from painted',
    );
    for (const refusal of refusals)
      expectRefusal(refusal, /locks\[0\]: its ground would change.*\n.*--locks-from.*\n.*--accept-locks/);
    expect(refusals[2].stderr).toContain('plain will not do: it was not built with this lock');
    expect(refusals[3].stderr).toContain('height.tif: it has changed since it was built');
    expect([contentsOf(folder), existsSync(at('new'))]).toEqual([before, false]);

    const file = () => at(readdirSync(folder).find((name) => name.endsWith('.vlock')));
    for (const [flag, source] of [
      ['--locks-from old', 'old'],
      ['--accept-locks', 'plain'],
    ]) {
      for (const outcome of await commands(`--out new ${flag}`, '--out again')) expectDone(outcome);
      expect((await lockedIn(at('again'))).heights).toEqual((await lockedIn(at(source))).heights);
      rmSync(file());
    }
  });
});

describe('a lock file of version 1', () => {
  const sample = readFileSync(join(SAMPLES, 'lock/keep.vlock'));

  test('gives the ground, water, paint and instances that it was made of', async () => {
    const { at, run } = project(join(SAMPLES, 'lock'));
    expect(await run({}, 'world.json')).toMatchObject({ warnings: [], lockFiles: [] });
    const [now, then] = [await lockedIn(at('built')), await lockedIn(join(STAMPED, 'built'))];
    expect({ ...now, paint: now.paint[0] }).toEqual({ ...then, paint: then.paint[0] });
  });

  test('can be read from its description in the manual', async () => {
    const headerEnd = 20 + sample.readUInt32LE(12);
    expect([sample.toString('latin1', 0, 8), sample.readUInt32LE(8), sample.readUInt32LE(16)]).toEqual([
      'VERDLOCK',
      1,
      sample.length,
    ]);
    expect(sample.readUInt32LE(sample.length - 4)).toBe(crc32(sample.subarray(0, -4)));
    const { window, heights } = JSON.parse(sample.toString('utf8', 20, headerEnd)).areas[0].levels.find(
      (level) => level.window.spacing === 6,
    );
    const planes = inflateSync(sample.subarray(headerEnd + heights.offset).subarray(0, heights.bytes));
    for (let i = 1; i < planes.length; i++) planes[i] += planes[i - 1];
    const corner = (window.north - 480 / 6) * window.columns + 240 / 6 - window.west;
    const value = Buffer.from([0, 1, 2, 3].map((byte) => planes[byte * heights.count + corner])).readFloatLE();
    expect(value).toBe((await lockedIn(join(STAMPED, 'built'))).heights[0]);
  });

  const changed = (at, byte) => Buffer.from(sample).fill(byte, at, at + 1);
  const sealed = (bytes) =>
    Buffer.concat([bytes.subarray(0, -4), new Uint8Array(Uint32Array.of(crc32(bytes.subarray(0, -4))).buffer)]);
  test.each([
    ['empty', Buffer.alloc(0), /cut short/],
    ['cut short', sample.subarray(0, 5000), /cut short, at 5000 of/],
    ['damaged', changed(60_000, sample[60_000] ^ 1), /checksum/],
    ['too long', Buffer.concat([sample, Buffer.from('\n')]), /checksum/],
    ['of another kind', Buffer.from('version https://git-lfs.github.com/spec/v1\n'), /not a lock's file/],
    ['of another shape', sealed(changed(sample.indexOf('"heights"') + 1, 0x78)), /header/],
    ['newer', changed(8, 2), /version 2 is newer/],
  ])('is refused, and left as it is, when it is %s', async (_, bytes, cause) => {
    const { at, run } = project(join(SAMPLES, 'lock'));
    writeFileSync(at('keep.vlock'), bytes);
    await expect(run({ acceptLocks: true }, 'world.json')).rejects.toThrow(
      new RegExp(`^locks\\[0\\]: keep.vlock: .*${cause.source}`),
    );
    expect([readFileSync(at('keep.vlock')).equals(bytes), existsSync(at('built'))]).toEqual([true, false]);
  });

  test('is asked for by name when it is missing', async () => {
    const { at, run } = project(join(SAMPLES, 'lock'));
    rmSync(at('keep.vlock'));
    await expect(run({}, 'world.json')).rejects.toThrow(/^locks\[0\]: there is no file keep.vlock/);
  });
});
