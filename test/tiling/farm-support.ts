import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { afterAll, expect, vi } from 'vitest';
import { PREFIX, QUEUE } from '../../src/cluster/protocol.js';
import { CLI, findProgram } from '../support/programs.js';

export const redisServer = findProgram('redis-server');
export const PASSWORD = 'hunter2-secret';
/** All that the commands have written. */
export const printed: string[] = [];
export const until = (check) => vi.waitFor(check, { timeout: 120_000, interval: 20 });

const [children, clients] = [new Set(), new Set()];
afterAll(() => {
  for (const client of clients) client.disconnect();
  for (const child of children) child.kill('SIGKILL');
});

function start(program: string, args: string[], cwd: string) {
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, VERDURE_CACHE: join(cwd, '.cache'), VERDURE_DEBUG: '1' },
  });
  const ended = once(child, 'close').then(([status]) => status);
  const run = { child, ended, text: '', kill: () => child.kill('SIGKILL') && ended };
  const hear = (bytes) => {
    run.text += bytes;
    if (program !== redisServer) printed.push(String(bytes));
  };
  child.stdout.on('data', hear);
  child.stderr.on('data', hear);
  children.add(child);
  return run;
}

export function command(args: string[], cwd: string, cli = CLI) {
  return start(process.execPath, [cli, ...args], cwd);
}

/** A relay on loopback to a port there. `meddle` is awaited for all that a client sends; if it gives true, Redis gets that but its answer is lost with the connection. */
export async function startRelay(port: number, meddle: (text: string) => boolean | Promise<boolean>) {
  const relay = createServer(async (client) => {
    const server = connect(port, '127.0.0.1').on('error', () => {});
    server.pipe(client.on('error', () => {}));
    try {
      for await (const bytes of client) {
        const isCut = await meddle(bytes.toString('latin1'));
        if (isCut) server.unpipe(client).resume();
        server.write(bytes);
        if (isCut) break;
      }
    } catch {
      // The client was killed.
    }
    server.end();
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  clients.add({ disconnect: () => relay.close() });
  return `redis://:${PASSWORD}@127.0.0.1:${relay.address().port}`;
}

/** A Redis of its own on loopback. */
export async function startFarm(folder: string) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await new Promise((closed) => probe.close(closed));
  const urlWith = (password: string) => `redis://:${password}@127.0.0.1:${port}`;
  const url = urlWith(PASSWORD);
  let server = null;
  async function startRedis() {
    const flags = ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '', '--requirepass', PASSWORD];
    server = start(redisServer, flags, folder);
    await until(() => expect(server.text).toContain('Ready to accept'));
  }
  await startRedis();
  const client = new Redis(url, { maxRetriesPerRequest: null }).on('error', () => {});
  clients.add(client);
  return {
    port,
    url,
    urlWith,
    client,
    queue: new Queue(QUEUE, { connection: client, prefix: PREFIX }).on('error', () => {}),
    startRedis,
    killRedis: () => server.kill(),
    freezeRedis: () => server.child.kill('SIGSTOP'),
    /** Each has an empty folder of its own, and so none of the recipe's files. */
    async startWorker(name: string, cli = CLI) {
      mkdirSync(join(folder, name));
      const worker = command(['worker', '--redis', url, '--threads', '1', '--json'], join(folder, name), cli);
      await until(() => expect(worker.text).toMatch(/is working for the farm[^}]*"threads": ?1\s*}/));
      return worker;
    },
  };
}
