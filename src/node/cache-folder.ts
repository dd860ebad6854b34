import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where Verdure keeps what it can make or download again: VERDURE_CACHE, or the system's place for caches. */
export function cacheFolder(): string {
  const { VERDURE_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (VERDURE_CACHE) return resolve(VERDURE_CACHE);
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'verdure', 'cache');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches', 'verdure');
  return join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'verdure');
}
