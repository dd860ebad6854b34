import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'bullmq';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { packChunks, unpackChunks } from '../../src/cluster/chunks.js';
import { KEYS, PREFIX, QUEUE, RELEASE } from '../../src/cluster/protocol.js';
import { ENGINE } from '../../src/core/generated/release.js';
import { build } from '../../src/entries/node.js';
import { TARGETS } from '../support/operators.js';
import { ROOT, scratchFolder } from '../support/programs.js';
import { command, PASSWORD, printed, redisServer, startFarm, startRelay, until } from './farm-support.js';
import { digestsOf, MARKERS } from './support.js';

const folder = scratchFolder();

test('data comes back from its chunks, and an edit changes few of them', async () => {
  const grid = Float32Array.from({ length: 3_000_000 }, (_, i) => i);
  const data = {
    grid,
    again: grid,
    small: Uint8Array.of(1, 2),
    odd: [Infinity, -Infinity, Number.NaN, -0],
    none: null,
    stamp: 'a name that a user chose',
  };
  const [before, after] = [new Map(), new Map()];
  const back = await unpackChunks(packChunks(data, before), async (hash) => before.get(hash));
  expect([
    back.odd,
    [...back.small],
    back.again === back.grid,
    Buffer.from(back.grid.buffer).equals(Buffer.from(grid.buffer)),
  ]).toEqual([data.odd, [1, 2], true, true]);
  expect(back.stamp).toBe(data.stamp);
  grid[5] = 0.5;
  packChunks(data, after);
  expect([after.size, [...after.keys()].filter((hash) => !before.has(hash)).length]).toEqual([4, 2]);
});

describe.skipIf(!redisServer)('a farm', () => {
  const TILES = 16;
  const small = Object.fromEntries(TARGETS.map((target) => [target, { resolution: 129 }]));
  const RECIPE = {
    base: { path: 'hill.asc' },
    simulation: 65,
    resolution: 257,
    scatter: MARKERS,
    targets: { ...small, textureSize: 64, tiles: { resolution: 60, centre: [11, 47] } },
  };
  const ENGINES = { targets: TARGETS, set: ['seed=2', 'resolution=129'] };
  const make = (out: string, options = {}) =>
    build(join(folder, 'world.json'), { out: join(folder, out), tile: 64, threads: 1, ...options });
  const finished = (out: string) =>
    existsSync(join(folder, out, 'instances')) ? readdirSync(join(folder, out, 'instances')).length : 0;
  const expectAsLocally = (out: string, local = 'local') =>
    expect(digestsOf(join(folder, out))).toEqual(digestsOf(join(folder, local)));
  /** A build on the farm, in which `mishap` starts at the third tile. */
  function makeDespite(out: string, mishap: () => Promise<unknown>) {
    let happening = null;
    const onProgress = ({ tiles }) => {
      if (tiles?.[0] === 3) happening ??= mishap();
    };
    return make(out, { redis: farm.url, onProgress }).then(() => happening ?? Promise.reject(new Error('no mishap')));
  }
  /** A farm whose one worker does this with every job. */
  async function failsWith(out: string, work, message: RegExp) {
    const { url, client } = await startFarm(folder);
    await client.zadd(KEYS.workers, Date.now(), JSON.stringify({ id: 'abcdef01', release: RELEASE, threads: 1 }));
    const faulty = new Worker(QUEUE, (job) => work(job, client), { connection: client, prefix: PREFIX });
    const made = make(out, { redis: url });
    await expect(made).rejects.toThrow(message);
    await faulty.close();
    return made.catch((error) => error);
  }
  /** A build whose one worker reaches Redis through a relay. Gives the job of each note of a finished tile. */
  async function makeThroughRelay(out: string, meddle) {
    const { port, url, client } = await startFarm(folder);
    const notes = [];
    const relay = await startRelay(port, (text) => {
      // A busy machine hands over several commands at once.
      const found = [...text.matchAll(/"done","job":"(.+?)","payload":"(.+?)"/g)];
      const firstPayload = notes.length === 0 ? found[0]?.[2] : undefined;
      notes.push(...found.map(([, job]) => job));
      return meddle(text, firstPayload, client);
    });
    const relayed = command(['worker', '--redis', relay, '--threads', '1'], folder);
    await make(out, { redis: url });
    await relayed.kill();
    expectAsLocally(out);
    expect(await client.keys('verdure:*:payload:*:*')).toEqual([]);
    return notes;
  }
  let [farm, worker] = [];

  beforeAll(async () => {
    const heights = Array.from({ length: 90 }, (_, row) =>
      Array.from({ length: 90 }, (_, column) =>
        (160 - 4 * Math.hypot(row - 45, column - 45) + 9 * Math.sin(column / 4)).toFixed(1),
      ).join(' '),
    );
    writeFileSync(
      join(folder, 'hill.asc'),
      `ncols 90\nnrows 90\nxllcorner 0\nyllcorner 0\ncellsize 20\n${heights.join('\n')}\n`,
    );
    writeFileSync(join(folder, 'world.json'), JSON.stringify(RECIPE));
    await make('local');
    farm = await startFarm(folder);
  });

  // These mostly wait, so they do it together.
  describe.concurrent('in trouble', () => {
    test('outlasts a worker that is killed in mid-tile', async () => {
      const doomed = await farm.startWorker('doomed');
      await makeDespite('killed-worker', async () => {
        await vi.waitFor(async () => expect(await farm.queue.getActiveCount()).toBeGreaterThan(0), { interval: 1 });
        await doomed.kill();
        worker = await farm.startWorker('steady');
      });
      expectAsLocally('killed-worker');
    });

    test('with a wrong password, a mistyped flag or no Redis ends at once', async () => {
      const { port, url, urlWith, killRedis } = await startFarm(folder);
      const runs = [
        ['worker', '--redis', urlWith(`${PASSWORD}x`)],
        ['worker', '--redis', urlWith(`1/${PASSWORD}`)],
        ['build', '-o', 'never', `--reddis=${url}`],
      ].map((args) => command(args, folder));
      expect(await Promise.all(runs.map(({ ended }) => ended))).toEqual([2, 2, 2]);
      expect(runs[0].text).toContain('its password is missing or wrong');
      await killRedis();
      await expect(make('never', { redis: url })).rejects.toThrow(
        `cannot use the Redis at 127.0.0.1:${port} (ECONNREFUSED)`,
      );
      expect(existsSync(join(folder, 'never'))).toBe(false);
    });

    test('with no worker, or one of another release, says so', async () => {
      const { url, startWorker } = await startFarm(folder);
      const warnings = [];
      const options = { redis: url, wait: 1, onWarning: (text) => warnings.push(text) };
      await expect(make('alone', options)).rejects.toThrow(
        /^no worker has joined the farm .* verdure worker --redis URL$/,
      );
      expect(warnings).toEqual([expect.stringContaining('No worker of release')]);
      const other = join(folder, 'other');
      for (const part of ['bin', 'dist/bundles']) cpSync(join(ROOT, part), join(other, part), { recursive: true });
      symlinkSync(join(ROOT, 'node_modules'), join(other, 'node_modules'), 'junction');
      const release = join(other, 'dist/bundles/commands.cjs');
      writeFileSync(release, readFileSync(release, 'utf8').replaceAll(ENGINE, 'a'.repeat(32)));
      const stranger = await startWorker('stranger', join(other, 'bin/verdure.cjs'));
      await expect(make('alone', options)).rejects.toThrow(
        /Workers of release \S+-a{12} are there, but this build is of/,
      );
      stranger.child.kill('SIGTERM');
      expect(await stranger.ended).toBe(0);
    });

    test('says why a Redis refuses its work', async () => {
      const { url, client } = await startFarm(folder);
      await client.config('SET', 'maxmemory', '1');
      await expect(make('full', { redis: url, wait: 1 })).rejects.toThrow(/has refused all work for 1 s \(OOM /);
    });

    test('takes no harm from commands that a worker sends again after a lost connection', async () => {
      let isFileCut = false;
      const notes = await makeThroughRelay('resent', (text, firstPayload) => {
        if (isFileCut || !/:payload:[\w-]+:0:0/.test(text)) return firstPayload !== undefined;
        isFileCut = true;
        return true;
      });
      expect([isFileCut, notes.filter((job) => job === notes[0]).length, new Set(notes).size]).toEqual([
        true,
        2,
        TILES,
      ]);
    });

    test('has a tile made again when Redis loses a part of it', async () => {
      const notes = await makeThroughRelay('lost', async (_, firstPayload, client) => {
        if (firstPayload) await client.del(await client.keys(`verdure:*:payload:${firstPayload}:0:0`));
        return false;
      });
      expect(new Set(notes).size).toBe(TILES + 1);
    });

    test('gives up on a tile that never reaches the queue, with the reason', async () => {
      const { url, client } = await startFarm(folder);
      await client.acl('SETUSER', 'default', '-@scripting');
      await expect(make('unqueued', { redis: url })).rejects.toThrow(/went missing 10 times on the farm \(NOPERM/);
    });

    test('gives up on a tile that keeps failing', () =>
      failsWith(
        'failing',
        () => Promise.reject(new Error('out of luck')),
        /tile x\d_y0: it failed 3 times on the farm \(out of luck\)/,
      ));

    test('keeps the code of a tile that fails for bad input', async () => {
      const details = { code: 'bad-recipe', recipePath: ['steps', 1] };
      const refuse = (job) => job.updateProgress(details).then(() => Promise.reject(new Error('no good')));
      expect(await failsWith('refused', refuse, /no good/)).toMatchObject({ name: 'InputError', ...details });
    });

    test.each([
      ['stray', [{ name: '../escape', digest: 'a'.repeat(64), length: 0 }], [], /a file that does not belong/],
      ['garbled', [], 'nonsense', /not a tile that Verdure makes/],
    ])('refuses a %s tile', async (out, files, facts, message) => {
      const note = (job) => JSON.stringify({ kind: 'done', job, payload: 'abcdef01', files, facts, placed: null });
      await failsWith(out, ({ id, data }, client) => client.rpush(KEYS.inbox(data.build), note(id)), message);
      expect(existsSync(join(folder, 'escape'))).toBe(false);
    });
  });

  test('outlasts a Redis that restarts empty', async () => {
    await makeDespite('restarted', () => farm.killRedis().then(farm.startRedis));
    expectAsLocally('restarted');
  });

  test('goes on after its build is killed', async () => {
    const flags = ['--tile', '64', '--threads', '1', '--redis', farm.url];
    const killed = command(['build', 'world.json', '--out', 'killed-build', ...flags], folder);
    await until(() => expect(finished('killed-build')).toBeGreaterThan(1));
    await killed.kill();
    const { tiles } = await make('killed-build', { redis: farm.url });
    expect([tiles.made > 0, tiles.kept > 0, tiles.made + tiles.kept]).toEqual([true, true, TILES]);
    expectAsLocally('killed-build');
  });

  test('serves two builds at once, one with every engine target, holding only the tiles under way', async () => {
    const { client, url } = farm;
    const keys = () => client.keys('verdure:*:payload:*');
    // Those of the build that was killed are left to expire.
    await client.del('-', ...(await client.keys('verdure:*:alive')));
    await until(async () => expect(await farm.queue.getJobCountByTypes('active', 'waiting')).toBe(0));
    await client.del('-', ...(await keys()));
    let most = 0;
    const watch = setInterval(async () => {
      most = Math.max(most, new Set((await keys()).map((key) => key.split(':')[3])).size);
    }, 10);
    await Promise.all([make('one', { redis: url }), make('two', { redis: url, ...ENGINES })]);
    clearInterval(watch);
    expect(most).toBeLessThanOrEqual(5);
    expect(await keys()).toEqual([]);
    expectAsLocally('one');
    await make('local-engines', ENGINES);
    expectAsLocally('two', 'local-engines');
  });

  test('refuses a job that names a path, and writes only in its cache', async () => {
    await farm.client.set(KEYS.alive('abcdef01'), 1);
    const data = { build: 'abcdef01', context: ['../../escape'], job: 'rasters', params: {} };
    const job = await farm.queue.add('tile', data);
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
