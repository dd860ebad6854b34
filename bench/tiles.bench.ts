import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { build } from '../src/entries/node.js';
import { buildContinent, CLI } from './command.js';
import { type Benchmark, median, medianTimes } from './measure.js';

const TILE = 1024;
const FARM_RESOLUTION = 6145;
/** Builds at this size take too long for five rounds. */
const ROUNDS = 1;
const FARM_ROUNDS = 3;

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await new Promise((closed) => probe.close(closed));
  return port;
}

async function started(program: string, args: string[], sign: string, cache: string): Promise<ChildProcess> {
  const child = spawn(program, args, { env: { ...process.env, VERDURE_CACHE: cache } });
  await new Promise<void>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => String(text).includes(sign) && resolve());
    child.once('close', () => reject(new Error(`${program} stopped`)));
  });
  return child;
}

interface Round {
  /** From the moment that each worker has had a tile, and so has the world, to the last. */
  readonly tilesASecond: number;
  /** Processor milliseconds a tile in the build, and in Redis; and the bytes of a tile. */
  readonly collector: number;
  readonly redis: number;
  readonly bytes: number;
}

async function farmRound(url: string, out: string): Promise<Round> {
  const client = new Redis(url);
  const redisMilliseconds = async (): Promise<number> =>
    1000 *
    [...(await client.info('cpu')).matchAll(/^used_cpu_(?:sys|user):([\d.]+)/gm)].reduce(
      (sum, match) => sum + Number(match[1]),
      0,
    );
  const marks = new Map<number, { time: number; cpu: number }>();
  const before = await redisMilliseconds();
  const { files } = await build('continent', {
    out,
    tile: TILE,
    redis: url,
    threads: 1,
    set: [`resolution=${FARM_RESOLUTION}`],
    onProgress({ tiles }): void {
      const { user, system } = process.cpuUsage();
      if (tiles && !marks.has(tiles[0])) marks.set(tiles[0], { time: performance.now(), cpu: (user + system) / 1000 });
    },
  });
  const [warm, total] = [4, marks.size - 1];
  const [from, to] = [warm, total].map((done) => marks.get(done) as { time: number; cpu: number });
  const bytes = files.reduce((sum, name) => sum + (/x\d+_y\d+/.test(name) ? statSync(join(out, name)).size : 0), 0);
  const redis = ((await redisMilliseconds()) - before) / total;
  client.disconnect();
  rmSync(out, { recursive: true });
  return {
    tilesASecond: (1000 * (total - warm)) / (to.time - from.time),
    collector: (to.cpu - from.cpu) / (total - warm),
    redis,
    bytes: bytes / total,
  };
}

async function measureFarm(folder: string, report: Parameters<Benchmark>[0]): Promise<void> {
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  const children = [
    await started(
      'redis-server',
      ['--port', `${port}`, '--bind', '127.0.0.1', '--save', ''],
      'Ready to accept',
      folder,
    ),
  ];
  try {
    const results: Round[] = [];
    for (const name of ['first', 'second']) {
      children.push(
        await started(
          process.execPath,
          [CLI, 'worker', '--redis', url, '--threads', '1'],
          'is working',
          join(folder, name),
        ),
      );
      const rounds: Round[] = [];
      for (let round = 0; round < FARM_ROUNDS; round++) rounds.push(await farmRound(url, join(folder, 'farm')));
      const middle = (key: keyof Round): number => median(rounds.map((each) => each[key]));
      results.push({
        tilesASecond: middle('tilesASecond'),
        collector: middle('collector'),
        redis: middle('redis'),
        bytes: middle('bytes'),
      });
    }
    const [one, two] = results;
    const detail = `${one.tilesASecond.toFixed(2)} and ${two.tilesASecond.toFixed(2)} tiles a second`;
    report({
      name: 'Two one-thread workers against one',
      value: two.tilesASecond / one.tilesASecond,
      unit: 'x',
      atLeast: 1.7,
      detail,
    });
    report({ name: `A tile of ${TILE} cells`, value: one.bytes / 1e6, unit: 'MB' });
    report({ name: "The build's processor time for one", value: one.collector, unit: 'ms' });
    report({ name: "Redis's", value: one.redis, unit: 'ms' });
  } finally {
    for (const child of children) child.kill('SIGKILL');
  }
}

export const run: Benchmark = async (report, skip): Promise<void> => {
  const folder = mkdtempSync(join(tmpdir(), 'verdure-bench-'));
  const peaks: number[] = [];
  const tiled = (resolution: number) => (): unknown =>
    peaks.push(buildContinent(join(folder, `${peaks.length}`), resolution, ['--tile', `${TILE}`]));
  const [small, large] = await medianTimes([tiled(4097), tiled(16_385)], ROUNDS);
  const detail = `${(large / 1000).toFixed(1)} s, ${(small / 1000).toFixed(1)} s`;
  report({
    name: 'Time a sample at 16385², against 4097²',
    value: large / 16_385 ** 2 / (small / 4097 ** 2),
    unit: 'x',
    atMost: 1.2,
    detail,
  });
  report({ name: 'Peak memory at 16385²', value: peaks[peaks.length - 1], unit: 'MB', atMost: 1500 });
  if (spawnSync('redis-server', ['--version']).error) skip('redis-server is not on the PATH');
  else await measureFarm(folder, report);
  rmSync(folder, { recursive: true });
};
