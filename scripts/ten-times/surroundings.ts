// What the commands talk to, all on this computer: a tile server, a scanner and Redis.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { encode } from 'fast-png';
import { heardOn } from './command.js';

async function portOf(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

export async function withTileServer<Result>(work: (url: string) => Promise<Result>): Promise<Result> {
  const data = new Uint8Array(256 * 256 * 3).map((_, i) => [129, Math.floor(i / 3 / 256), 0][i % 3]);
  const tile = encode({ width: 256, height: 256, channels: 3, data });
  const server = createServer((_, response) => response.end(tile));
  return work(`http://127.0.0.1:${await portOf(server)}/{z}/{x}/{y}.png`).finally(() => server.close());
}

export async function withRedis<Result>(work: (url: string) => Promise<Result>): Promise<Result> {
  const probe = createServer();
  const port = await portOf(probe);
  await once(probe.close(), 'close');
  const redis = spawn('redis-server', ['--port', String(port), '--bind', '127.0.0.1', '--save', '']);
  try {
    await heardOn(redis.stdout, 'Ready to accept connections');
    return await work(`redis://127.0.0.1:${port}`);
  } finally {
    redis.kill();
  }
}

/** Leaves SANE its `test` device alone, so that it looks for no scanner on the network. Gives the flags that choose it. */
export function testScanner(): string[] {
  mkdirSync('sane', { recursive: true });
  writeFileSync('sane/dll.conf', 'test\n');
  writeFileSync('sane/test.conf', 'geometry_max 300.0\n');
  process.env.SANE_CONFIG_DIR = resolve('sane');
  return ['--device=test', '--retry=0s', '--arg=--test-picture=Color pattern'];
}
