// Files that outlast a crash or a power cut: each is whole, or absent.
import { open, readFile, truncate } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pathError, systemCodeOf } from '../node/files.js';
import { renamePatiently } from '../node/rename.js';

export const UNFINISHED: string = '.part';

async function flush(path: string, flags: string): Promise<void> {
  const handle = await open(path, flags);
  await handle.sync().finally(() => handle.close());
}

export async function settle(written: string, path: string): Promise<void> {
  await flush(written, 'r+');
  await renamePatiently(written, path);
  // Windows cannot open a folder, and does not need to.
  await flush(dirname(path), 'r').catch(() => undefined);
}

export async function writeDurably(path: string, parts: readonly Uint8Array[], mode?: number): Promise<void> {
  const handle = await open(path + UNFINISHED, 'w', mode).catch((error) => Promise.reject(pathError(error, path)));
  try {
    for (const part of parts) await handle.writeFile(part);
  } finally {
    await handle.close();
  }
  await settle(path + UNFINISHED, path);
}

/** What a full disk cuts short is taken back, or the next text would run on from it. */
export async function appendDurably(path: string, text: string): Promise<void> {
  const handle = await open(path, 'a');
  const { size } = await handle.stat();
  try {
    await handle.appendFile(text);
    await handle.sync();
  } catch (error) {
    await truncate(path, size);
    throw error;
  } finally {
    await handle.close();
  }
}

export function readIfThere(path: string): Promise<Buffer | undefined> {
  return readFile(path).catch((error) => (systemCodeOf(error) === 'ENOENT' ? undefined : Promise.reject(error)));
}
