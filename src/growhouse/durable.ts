// Files that outlast a crash or a power cut: each is whole, or absent.
import { open, readFile, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError } from '../core/errors.js';
import { codeOf } from '../node/files.js';

export const UNFINISHED: string = '.part';

async function flush(path: string, flags: string): Promise<void> {
  const handle = await open(path, flags);
  await handle.sync().finally(() => handle.close());
}

export async function settle(written: string, path: string): Promise<void> {
  await flush(written, 'r+');
  await rename(written, path);
  // Windows cannot open a folder, and does not need to.
  await flush(dirname(path), 'r').catch(() => undefined);
}

export async function writeDurably(path: string, parts: readonly Uint8Array[], mode?: number): Promise<void> {
  const handle = await open(path + UNFINISHED, 'w', mode);
  try {
    for (const part of parts) await handle.writeFile(part);
  } finally {
    await handle.close();
  }
  await settle(path + UNFINISHED, path);
}

export async function appendDurably(path: string, text: string): Promise<void> {
  const handle = await open(path, 'a');
  await handle
    .appendFile(text)
    .then(() => handle.sync())
    .finally(() => handle.close());
}

export function readIfThere(path: string): Promise<Buffer | undefined> {
  return readFile(path).catch((error) => (codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error)));
}

const held = new Set<string>();

/** Takes a lock that dies with this process, and gives the function that frees it. */
export async function lock(path: string): Promise<() => Promise<void>> {
  const owner = Number.parseInt(String(await readIfThere(path)), 10);
  let alive = held.has(path);
  try {
    // After a restart of the machine or a container, this process may have the old one's number.
    alive ||= owner > 0 && owner !== process.pid && process.kill(owner, 0);
  } catch {
    // No such process, or one of another user's, which is no server of this folder.
  }
  if (alive)
    throw new InputError(`another server (process ${owner}) is using this folder; if there is none, delete ${path}`);
  await writeDurably(path, [Buffer.from(`${process.pid}\n`)]);
  held.add(path);
  return async () => {
    held.delete(path);
    await rm(path, { force: true });
  };
}
