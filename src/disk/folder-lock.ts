// Keeps other processes on this computer out of a folder. A lock is a local socket, which ends with its process however
// that ends; a process number in a file could outlive it or be reused.
import { realpath, rm } from 'node:fs/promises';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../core/errors.js';
import { systemCodeOf } from '../node/files.js';
import { digestOfParts } from './replace-rule.js';

export type Unlock = () => Promise<void>;

const RETRY_MS = 20;

/** Undefined if the name is taken. Where a sandbox allows no sockets, the work goes on unguarded. */
function hold(name: string): Promise<Server | undefined> {
  return new Promise((settle) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.once('error', (error) => settle(systemCodeOf(error) === 'EADDRINUSE' ? undefined : server));
    server.listen({ path: name, exclusive: true }, () => settle(server));
  });
}

function isAnswered(name: string): Promise<boolean> {
  return new Promise((settle) => {
    const socket = connect(name, () => {
      socket.destroy();
      settle(true);
    }).on('error', () => settle(false));
  });
}

async function tryLock(folder: string, user: string): Promise<Unlock | undefined> {
  const key = `verdure-${digestOfParts([user, '\0', await realpath(folder)]).slice(0, 20)}`;
  const fileless = ({ linux: `\0${key}`, win32: `\\\\.\\pipe\\${key}` } as Record<string, string>)[process.platform];
  const name = fileless ?? join(tmpdir(), key);
  let server = await hold(name);
  if (!server && !fileless && !(await isAnswered(name)))
    server = await rm(name, { force: true }).then(() => hold(name));
  return server && ((): Promise<void> => new Promise((done) => server.close(() => done())));
}

/** Refuses a folder that another `user`, such as "build", has. Users of different names do not meet. */
export async function lockFolder(folder: string, user: string): Promise<Unlock> {
  const unlock = await tryLock(folder, user);
  if (unlock) return unlock;
  throw new InputError(`another ${user} is running in ${folder}. Wait for it to end, or choose another folder.`);
}

/** The same for brief work, which waits its turn. */
export async function awaitFolder(folder: string, user: string): Promise<Unlock> {
  for (;;) {
    const unlock = await tryLock(folder, user);
    if (unlock) return unlock;
    await sleep(RETRY_MS);
  }
}
