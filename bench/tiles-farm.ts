// Real commands against a real Redis. The time runs from the first tiles' arrival to the last one's.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { CLI } from './command.js';
import { type Benchmark, median } from './measure.js';

export const TILE: number = 1024;
const ACROSS = 6;
const TILES = ACROSS * ACROSS;
/** By then each worker has fetched the world. */
const WARM_TILES = 4;
const ROUNDS = 9;
/** Looking takes time from the workers, and the files hold their own times. */
const POLL_MS = 500;
const TELL_CPU =
  'data:text/javascript,process.on("message",()=>process.send(process.cpuUsage()));process.channel.unref()';

/** The processor times are milliseconds a tile. */
type Round = Record<'tilesASecond' | 'megabytes' | 'build' | 'workers' | 'redis', number>;

/** When each tile's last file was written, in order. */
export function finishTimes(out: string): number[] {
  const folder = join(out, 'instances');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.map((name) => statSync(join(folder, name)).mtimeMs).sort((a, b) => a - b);
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await new Promise((closed) => probe.close(closed));
  return port;
}

function command(args: readonly string[], cache: string): ChildProcess {
  return spawn(process.execPath, ['--import', TELL_CPU, CLI, ...args], {
    env: { ...process.env, VERDURE_CACHE: cache },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
}

function saying(child: ChildProcess, sign: string): Promise<void> {
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream?.on('data', (text) => String(text).includes(sign) && resolve());
    child.once('close', () => reject(new Error(`${child.spawnargs.join(' ')} stopped`)));
  });
}

async function cpuOf(children: readonly ChildProcess[]): Promise<number> {
  let total = 0;
  for (const child of children) {
    child.send('cpu');
    const [{ user, system }] = await once(child, 'message');
    total += (user + system) / 1000;
  }
  return total;
}

async function cpuOfRedis(client: Redis): Promise<number> {
  const matches = [...(await client.info('cpu')).matchAll(/^used_cpu_(?:sys|user):([\d.]+)/gm)];
  return matches.reduce((sum, match) => sum + 1000 * Number(match[1]), 0);
}

async function farmRound(url: string, workers: readonly ChildProcess[], client: Redis, folder: string): Promise<Round> {
  const out = join(folder, 'farm');
  const flags = ['--resolution', `${ACROSS * TILE + 1}`, '--tile', `${TILE}`, '--redis', url];
  const build = command(['build', 'continent', '--out', out, ...flags], join(folder, 'cache'));
  const closed = once(build, 'close');
  const reach = async (tiles: number): Promise<number> => {
    while (finishTimes(out).length < tiles) {
      if (build.exitCode !== null) throw new Error(`the build stopped: ${build.stderr?.read()}`);
      await sleep(POLL_MS);
    }
    return finishTimes(out).length;
  };
  const mark = async (tiles: number): Promise<number[]> =>
    Promise.all([await reach(tiles), cpuOf([build]), cpuOf(workers), cpuOfRedis(client)]);
  try {
    // After its last tile the build draws its map, which is no part of collecting.
    const [from, to] = [await mark(WARM_TILES), await mark(TILES - WARM_TILES)];
    const each = (index: number): number => (to[index] - from[index]) / (to[0] - from[0]);
    await reach(TILES);
    const times = finishTimes(out);
    const names = readdirSync(out, { recursive: true, encoding: 'utf8' }).filter((name) => /x\d+_y\d+\./.test(name));
    return {
      tilesASecond: (1000 * (TILES - WARM_TILES)) / (times[TILES - 1] - times[WARM_TILES - 1]),
      megabytes: names.reduce((sum, name) => sum + statSync(join(out, name)).size, 0) / TILES / 1e6,
      build: each(1),
      workers: each(2),
      redis: each(3),
    };
  } finally {
    build.kill('SIGKILL');
    await closed;
    rmSync(out, { recursive: true, force: true });
  }
}

export async function measureFarm(folder: string, report: Parameters<Benchmark>[0]): Promise<void> {
  const port = await freePort();
  const server = spawn('redis-server', ['--port', `${port}`, '--bind', '127.0.0.1', '--save', ''], { cwd: folder });
  // Two farms, in two of its databases, take turns, so a slow spell of the machine hits both alike.
  const farms = [1, 2].map((count) => ({
    count,
    url: `redis://127.0.0.1:${port}/${count}`,
    workers: [] as ChildProcess[],
    rounds: [] as Round[],
  }));
  const client = new Redis(port, '127.0.0.1', { lazyConnect: true });
  try {
    await saying(server, 'Ready to accept');
    for (const { count, url, workers } of farms)
      for (let index = 0; index < count; index++)
        workers.push(command(['worker', '--redis', url, '--threads', '1'], join(folder, `worker-${count}-${index}`)));
    await Promise.all(farms.flatMap(({ workers }) => workers.map((worker) => saying(worker, 'is working'))));
    // The first round, in which the workers' code is still being compiled, does not count.
    for (const { url, workers } of farms) await farmRound(url, workers, client, folder);
    for (let round = 0; round < ROUNDS; round++)
      for (const { url, workers, rounds } of farms) rounds.push(await farmRound(url, workers, client, folder));
  } finally {
    client.disconnect();
    for (const child of [...farms.flatMap(({ workers }) => workers), server]) child.kill('SIGKILL');
  }
  const [one, two] = farms.map(
    ({ rounds }) =>
      (key: keyof Round): number =>
        median(rounds.map((round) => round[key])),
  );
  const rates = farms.map(({ rounds }) => rounds.map(({ tilesASecond }) => tilesASecond.toFixed(2)).join(', '));
  report({
    name: 'Two one-thread workers against one',
    value: two('tilesASecond') / one('tilesASecond'),
    unit: 'x',
    atLeast: 1.7,
    detail: `tiles a second: ${rates.join(' and ')}`,
  });
  report({ name: `A tile of ${TILE} cells`, value: one('megabytes'), unit: 'MB' });
  for (const key of ['workers', 'build', 'redis'] as const)
    report({
      name: `Processor time for one: ${key}`,
      value: one(key),
      unit: 'ms',
      detail: `${two(key).toFixed(1)} ms with two workers`,
    });
}
