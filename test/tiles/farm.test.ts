import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { pack, unpack } from '../../src/cluster/chunks.js';
import { KEYS, PREFIX, QUEUE, RELEASE } from '../../src/cluster/protocol.js';
import { ENGINE } from '../../src/core/generated/release.js';
import { build } from '../../src/entries/node.js';
import { CLI, findProgram, ROOT, scratchFolder } from '../support/programs.js';
import { digestsOf, MARKERS } from './support.js';

const folder = scratchFolder();
const redisServer = findProgram('redis-server');
const PASSWORD = 'hunter2-secret';
const until = (check) => vi.waitFor(check, { timeout: 120_000, interval: 20 });

test('data comes back from its chunks, and an edit changes few of them', async () => {
  const grid = Float32Array.from({ length: 3_000_000 }, (_, i) => i);
  const data = {
    grid,
    again: grid,
    small: Uint8Array.of(1, 2),
    odd: [Infinity, -Infinity, Number.NaN, -0],
    none: null,
  };
  const [before, after] = [new Map(), new Map()];
  const back = await unpack(pack(data, before), async (hash) => before.get(hash));
  expect([
    back.odd,
    [...back.small],
    back.again === back.grid,
    Buffer.from(back.grid.buffer).equals(Buffer.from(grid.buffer)),
  ]).toEqual([data.odd, [1, 2], true, true]);
  grid[5] = 0.5;
  pack(data, after);
  expect([after.size, [...after.keys()].filter((hash) => !before.has(hash)).length]).toEqual([4, 2]);
});

describe.skipIf(!redisServer)('a farm', () => {
  const children = new Set();
  const printed: string[] = [];
  let [port, server, client] = [0];
  const url = (password = PASSWORD) => `redis://:${password}@127.0.0.1:${port}`;

  function start(program: string, args: string[], cwd = folder) {
    const child = spawn(program, args, {
      cwd,
      env: { ...process.env, VERDURE_CACHE: join(cwd, '.cache'), VERDURE_DEBUG: '1' },
    });
    const run = { child, text: '', ended: once(child, 'close').then(([status]) => status) };
    const hear = (bytes) => {
      run.text += bytes;
      if (program !== redisServer) printed.push(String(bytes));
    };
    child.stdout.on('data', hear);
    child.stderr.on('data', hear);
    children.add(child);
    return run;
  }
  async function kill(run) {
    run.child.kill('SIGKILL');
    await run.ended;
  }
  async function startRedis() {
    server = start(redisServer, ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '', '--requirepass', PASSWORD]);
    await until(() => expect(server.text).toContain('Ready to accept'));
  }
  /** Each has an empty folder of its own, and so none of the recipe's files. */
  async function startWorker(name: string, cli = CLI) {
    mkdirSync(join(folder, name));
    const worker = start(process.execPath, [cli, 'worker', '--redis', url(), '--threads', '1'], join(folder, name));
    await until(() => expect(worker.text).toContain('is working for the farm'));
    return worker;
  }
  const startBuild = (out: string, ...flags: string[]) =>
    start(process.execPath, [
      CLI,
      'build',
      'world.json',
      '--out',
      out,
      '--tile',
      '96',
      '--threads',
      '1',
      '--redis',
      url(),
      ...flags,
    ]);
  const finished = (out: string) =>
    existsSync(join(folder, out, 'instances')) ? readdirSync(join(folder, out, 'instances')).length : 0;
  async function endsAsLocally(run, out: string, local = 'local') {
    expect(await run.ended, run.text).toBe(0);
    expect(digestsOf(join(folder, out))).toEqual(digestsOf(join(folder, local)));
  }

  beforeAll(async () => {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    port = probe.address().port;
    await new Promise((closed) => probe.close(closed));
    const heights = Array.from({ length: 90 }, (_, row) =>
      Array.from({ length: 90 }, (_, column) =>
        (160 - 4 * Math.hypot(row - 45, column - 45) + 9 * Math.sin(column / 4)).toFixed(1),
      ).join(' '),
    );
    writeFileSync(
      join(folder, 'hill.asc'),
      `ncols 90\nnrows 90\nxllcorner 0\nyllcorner 0\ncellsize 20\n${heights.join('\n')}\n`,
    );
    writeFileSync(
      join(folder, 'world.json'),
      JSON.stringify({ base: { path: 'hill.asc' }, simulation: 65, resolution: 481, scatter: MARKERS }),
    );
    for (const [out, seed] of [
      ['local', 1],
      ['local-2', 2],
    ])
      await build(join(folder, 'world.json'), { out: join(folder, out), tile: 96, threads: 1, set: [`seed=${seed}`] });
  });
  afterAll(() => {
    client?.disconnect();
    for (const child of children) child.kill('SIGKILL');
  });

  test('with no Redis, a wrong password or a mistyped flag ends at once', async () => {
    const none = startBuild('never');
    expect([await none.ended, none.text]).toEqual([
      2,
      expect.stringContaining(`cannot use the Redis at 127.0.0.1:${port} (ECONNREFUSED)`),
    ]);
    await startRedis();
    client = new Redis(url(), { maxRetriesPerRequest: null }).on('error', () => {});
    const runs = [
      ['worker', '--redis', url(`${PASSWORD}x`)],
      ['worker', '--redis', url(`1/${PASSWORD}`)],
      ['build', '-o', 'never', `--reddis=${url()}`],
    ].map((args) => start(process.execPath, [CLI, ...args]));
    expect(await Promise.all(runs.map(({ ended }) => ended))).toEqual([2, 2, 2]);
    expect(runs[0].text).toContain('its password is missing or wrong');
    expect(existsSync(join(folder, 'never'))).toBe(false);
  });

  test('with no worker, or one of another release, says so', async () => {
    const alone = startBuild('never', '--wait', '1');
    expect([await alone.ended, alone.text]).toEqual([1, expect.stringContaining('no worker has joined the farm')]);
    const other = join(folder, 'other');
    cpSync(join(ROOT, 'dist'), join(other, 'dist'), {
      recursive: true,
      filter: (path) => path !== join(ROOT, 'dist', 'studio'),
    });
    cpSync(join(ROOT, 'bin'), join(other, 'bin'), { recursive: true });
    writeFileSync(join(other, 'package.json'), '{ "type": "module" }');
    symlinkSync(join(ROOT, 'node_modules'), join(other, 'node_modules'), 'junction');
    const release = join(other, 'dist/bundles/commands.cjs');
    writeFileSync(release, readFileSync(release, 'utf8').replaceAll(ENGINE, 'a'.repeat(32)));
    const stranger = await startWorker('stranger', join(other, 'bin/verdure.cjs'));
    const unmatched = startBuild('never', '--wait', '1');
    expect([await unmatched.ended, unmatched.text]).toEqual([
      1,
      expect.stringMatching(/Workers of release \S+-a{12} are there, but this build is of/),
    ]);
    stranger.child.kill('SIGTERM');
    expect(await stranger.ended).toBe(0);
  });

  test('gives up on a tile that keeps failing', async () => {
    await client.zadd(KEYS.workers, Date.now(), JSON.stringify({ id: 'abcdef01', release: RELEASE, threads: 1 }));
    const failing = new Worker(QUEUE, () => Promise.reject(new Error('out of luck')), {
      connection: client,
      prefix: PREFIX,
    });
    const run = startBuild('never');
    expect([await run.ended, run.text]).toEqual([
      1,
      expect.stringMatching(/tile x\d_y0: it failed 3 times on the farm \(out of luck\)/),
    ]);
    await failing.close();
    await client.del(KEYS.workers);
  });

  let worker = null;
  test('outlasts a worker that is killed in mid-tile', async () => {
    const doomed = await startWorker('doomed');
    const run = startBuild('killed-worker');
    const queue = new Queue(QUEUE, { connection: client, prefix: PREFIX });
    await until(async () => expect(finished('killed-worker') > 2 && (await queue.getActiveCount()) > 0).toBe(true));
    await kill(doomed);
    expect(finished('killed-worker')).toBeLessThan(25);
    worker = await startWorker('steady');
    await endsAsLocally(run, 'killed-worker');
  });

  test('outlasts a Redis that restarts empty', async () => {
    const run = startBuild('restarted');
    await until(() => expect(finished('restarted')).toBeGreaterThan(2));
    await kill(server);
    expect(finished('restarted')).toBeLessThan(25);
    await startRedis();
    await endsAsLocally(run, 'restarted');
  });

  test('goes on after its build is killed', async () => {
    const killed = startBuild('killed-build');
    await until(() => expect(finished('killed-build')).toBeGreaterThan(4));
    await kill(killed);
    const again = startBuild('killed-build');
    await endsAsLocally(again, 'killed-build');
    expect(again.text).toMatch(/Made [1-9]\d? tiles, and kept [1-9]/);
  });

  test('serves two builds at once, holding only the tiles under way', async () => {
    await client.del('-', ...(await client.keys('verdure:*:parcel:*')));
    const runs = [startBuild('one'), startBuild('two', '--seed', '2')];
    let most = 0;
    const watch = setInterval(async () => {
      most = Math.max(most, (await client.keys('verdure:*:parcel:*')).length);
    }, 20);
    await endsAsLocally(runs[0], 'one');
    await endsAsLocally(runs[1], 'two', 'local-2');
    clearInterval(watch);
    expect(most).toBeLessThanOrEqual(5);
    expect(await client.keys('verdure:*:parcel:*')).toEqual([]);
  });

  test('refuses a job that names a path, and writes only in its cache', async () => {
    const queue = new Queue(QUEUE, { connection: client, prefix: PREFIX });
    await client.set(KEYS.alive('abcdef01'), 1);
    const job = await queue.add('tile', { build: 'abcdef01', context: ['../../escape'], job: 'rasters', params: {} });
    await until(async () => expect(await job.getState()).toBe('failed'));
    await until(() => expect(worker.text).toContain('the job is not one that Verdure makes'));
    const written = readdirSync(join(folder, 'steady'), { recursive: true }).map((name) =>
      String(name).replaceAll('\\', '/'),
    );
    expect(written.filter((name) => !/^\.cache(\/farm(\/[0-9a-f]{32}\.tile)?)?$/.test(name))).toEqual([]);
  });

  test('never shows the password', () => {
    expect(printed.join('')).toContain('redis://:***@');
    expect(printed.join('')).not.toContain(PASSWORD);
  });
});
