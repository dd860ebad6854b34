import { readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Store } from '../core/host.js';
import { writeWhole } from './write-whole.js';

const DEFAULT_MEGABYTES = 1024;
/** Only such files are ever removed, whatever else the folder holds. */
const OWN_FILE = /^[0-9a-f]{32}\.(stage|tile)(\.[\d-]+\.tmp)?$/;

export function cacheFolder(): string {
  const { VERDURE_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const usual = process.platform === 'darwin' ? join(homedir(), 'Library', 'Caches') : join(homedir(), '.cache');
  return VERDURE_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || usual, 'verdure');
}

async function trim(folder: string, limit: number): Promise<number> {
  const paths = (await readdir(folder)).filter((name) => OWN_FILE.test(name)).map((name) => join(folder, name));
  const files = await Promise.all(paths.map(async (path) => ({ path, status: await stat(path) })));
  let total = 0;
  for (const { path, status } of files.sort((a, b) => b.status.mtimeMs - a.status.mtimeMs)) {
    total += status.size;
    if (total > limit) await rm(path, { force: true });
  }
  return limit - total;
}

function limitFromEnvironment(): number {
  const megabytes = Number.parseFloat(process.env.VERDURE_CACHE_MB ?? '');
  return (megabytes >= 0 ? megabytes : DEFAULT_MEGABYTES) * 1024 * 1024;
}

/** Entries on disk. No work ever fails for a cache's sake. */
export interface FolderCache extends Store {
  /** Keeps only the entries used most recently, up to the limit. Gives the bytes that are known to be free. */
  trim(): Promise<number>;
}

/** Keys are 32 hexadecimal digits, and `limit` is in bytes. */
export function folderCache(
  folder: string,
  kind: 'stage' | 'tile',
  limit: number = limitFromEnvironment(),
): FolderCache {
  return {
    async get(key: string): Promise<Uint8Array | undefined> {
      const path = join(folder, `${key}.${kind}`);
      const now = new Date();
      await utimes(path, now, now).catch(() => undefined);
      return readFile(path).catch(() => undefined);
    },
    set: (key, parts) => writeWhole(join(folder, `${key}.${kind}`), parts).catch(() => undefined),
    trim: () => trim(folder, limit).catch(() => 0),
  };
}

/** The stages of builds. A trim reads the whole folder, so it waits until the room that the last one found is used up. */
export function diskStore(folder: string = join(cacheFolder(), 'stages'), limit?: number): Store {
  const cache = folderCache(folder, 'stage', limit);
  const inTurn = pLimit(1);
  let room = 0;
  return {
    get: cache.get,
    async set(key, parts): Promise<void> {
      await cache.set(key, parts);
      room -= parts.reduce((sum, part) => sum + part.length, 0);
      await inTurn(async () => {
        if (room >= 0) return;
        // What is written meanwhile may be missed, so it still counts.
        room = 0;
        const free = await cache.trim();
        room += Math.max(0, free);
      });
    },
  };
}
