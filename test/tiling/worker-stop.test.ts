import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { KEYS } from '../../src/cluster/protocol.js';
import { build } from '../../src/entries/node.js';
import { TINY_WORLD } from '../hardening/support.js';
import { scratchFolder } from '../support/programs.js';
import { redisServer, startFarm, until } from './farm-support.js';

const folder = scratchFolder();

async function expectStop(worker) {
  worker.child.kill('SIGTERM');
  await vi.waitUntil(() => (worker.child.exitCode ?? worker.child.signalCode) !== null, { timeout: 40_000 });
  expect(await worker.ended).toBe(0);
  const others = worker.text.split('\n').filter((line) => !/^(Release |The Redis at |[{} ]|$)/.test(line));
  expect([others, /\n\s+at /.test(worker.text)]).toEqual([[], false]);
}

describe.skipIf(!redisServer)('a worker stops on the first SIGTERM, and prints no trace,', () => {
  test('while Redis is there, and leaves the farm', async () => {
    const farm = await startFarm(folder);
    await expectStop(await farm.startWorker('there'));
    expect(await farm.client.zcard(KEYS.workers)).toBe(0);
  });

  test('when Redis has just gone', async () => {
    const farm = await startFarm(folder);
    const worker = await farm.startWorker('just');
    await farm.killRedis();
    await expectStop(worker);
  });

  test('when Redis went in the middle of a tile, and it has noticed', async () => {
    const farm = await startFarm(folder);
    const worker = await farm.startWorker('noticed');
    const stop = new AbortController();
    const onProgress = ({ tiles }) => tiles?.[0] === 2 && farm.killRedis().then(() => stop.abort());
    const options = { out: join(folder, 'out'), tile: 16, threads: 1, redis: farm.url, signal: stop.signal };
    await expect(build({ ...TINY_WORLD, resolution: 257 }, { ...options, onProgress })).rejects.toThrow();
    await until(() => expect(worker.text).toContain('is away'));
    await expectStop(worker);
  });

  test('after a long outage, while another worker outlasts it and works again', async () => {
    const farm = await startFarm(folder);
    const [worker, other] = await Promise.all(['long', 'outlasting'].map((name) => farm.startWorker(name)));
    await farm.killRedis();
    // By now BullMQ has given up its blocking connection and made another.
    await sleep(13_000);
    await expectStop(worker);
    await farm.startRedis();
    const { tiles } = await build(TINY_WORLD, { out: join(folder, 'after'), tile: 16, threads: 1, redis: farm.url });
    expect(tiles.made).toBe(2);
    await expectStop(other);
  });

  test.skipIf(process.platform === 'win32')('when Redis hangs', async () => {
    const farm = await startFarm(folder);
    const worker = await farm.startWorker('hung');
    farm.freezeRedis();
    await expectStop(worker);
  });
});
