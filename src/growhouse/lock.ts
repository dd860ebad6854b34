import { realpath, rm } from 'node:fs/promises';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../core/errors.js';
import { fingerprintOf } from '../core/fingerprint.js';
import { codeOf } from '../node/files.js';

/** Undefined if the name is taken. */
function hold(name: string): Promise<Server | undefined> {
  return new Promise((succeed, fail) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.once('error', (error) => (codeOf(error) === 'EADDRINUSE' ? succeed(undefined) : fail(error)));
    server.listen(name, () => succeed(server));
  });
}

function isAnswered(name: string): Promise<boolean> {
  return new Promise((settle) =>
    connect(name, () => settle(true))
      .on('error', () => settle(false))
      .unref(),
  );
}

/**
 * Keeps other servers on this computer out of a folder, and gives the function that lets them in again. The lock is a
 * local socket, which ends with its process however that ends; a process number in a file could outlive it or be reused.
 */
export async function lock(folder: string): Promise<() => Promise<void>> {
  const key = `verdure-${fingerprintOf(await realpath(folder)).slice(0, 20)}`;
  const fileless = ({ linux: `\0${key}`, win32: `\\\\.\\pipe\\${key}` } as Record<string, string>)[process.platform];
  const name = fileless ?? join(tmpdir(), key);
  let server = await hold(name);
  if (!server && !fileless && !(await isAnswered(name)))
    server = await rm(name, { force: true }).then(() => hold(name));
  if (!server) throw new InputError(`another server is using ${folder}`);
  return () => new Promise((done) => server.close(() => done()));
}
