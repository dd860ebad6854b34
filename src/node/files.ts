import { existsSync } from 'node:fs';
import { type FileHandle, mkdir, open, readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { InputError, MissingFileError } from '../core/errors.js';
import type { ByteSource, Files } from '../core/host.js';
import { packageUrl } from './package-url.js';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'a part of the path is a file, not a folder',
  EISDIR: 'it is a folder',
  EEXIST: 'a file is in the way',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  EBUSY: 'it is open in another program',
  ELOOP: 'its links lead in a circle',
  ENAMETOOLONG: 'the name is too long',
  ERR_INVALID_ARG_VALUE: 'it is not a valid path',
};

/** Most of a large read is the mapping of fresh memory, which threads can share. */
const [SHARED_READ_BYTES, READERS] = [1 << 25, 4];

/** Names that stay inside a folder. */
export const SAFE_NAME: RegExp = /^(?:\w[\w.-]*\/)*\w[\w.-]*$/;

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(systemCodeOf(error));
}

export function systemCodeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}

/** Turns the file system's refusal of a user's path into an InputError; other errors pass through. */
export function pathError(error: unknown, path: string): unknown {
  const reason = REASONS[systemCodeOf(error)];
  return reason ? new InputError(`${path}: ${reason}`, { file: path }) : error;
}

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** Node's own recursive mkdir tries for ever where a folder is there but answers ENOENT, as /proc does. */
async function makeEachLevel(path: string): Promise<void> {
  const make = (): Promise<void> =>
    mkdir(path).catch(async (error) => {
      if (!(await isFolder(path))) throw error;
    });
  await make().catch(async (error) => {
    if (systemCodeOf(error) !== 'ENOENT' || dirname(path) === path) throw error;
    await makeEachLevel(dirname(path));
    await make();
  });
}

/** Makes a folder and those above it, and says whether it was missing. */
export async function makeFolder(path: string): Promise<boolean> {
  // Windows refuses to make the root of a drive, even though it is there.
  if (await isFolder(path)) return false;
  if (path === '') throw new InputError('the name of the folder to write is empty');
  await makeEachLevel(path).catch((error) => Promise.reject(pathError(error, path)));
  return true;
}

/** Gives how many bytes the file had for it. */
async function fill(handle: FileHandle, bytes: Uint8Array, offset: number): Promise<number> {
  let filled = 0;
  while (filled < bytes.length) {
    const { bytesRead } = await handle.read(bytes, filled, Math.min(bytes.length - filled, 1 << 30), offset + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return filled;
}

async function openSource(path: string, name: string): Promise<ByteSource> {
  const status = await stat(path);
  if (!status.isFile())
    throw new InputError(`${name}: ${status.isDirectory() ? REASONS.EISDIR : 'it is not a plain file'}`, {
      file: name,
    });
  const handle = await open(path);
  return {
    name,
    path,
    length: status.size,
    modified: status.mtimeMs,
    async read(offset: number, length: number): Promise<Uint8Array> {
      const bytes = new Uint8Array(Math.max(0, Math.min(length, status.size - offset)));
      const share = bytes.length < SHARED_READ_BYTES ? bytes.length : Math.ceil(bytes.length / READERS);
      const starts = Array.from({ length: share && Math.ceil(bytes.length / share) }, (_, part) => part * share);
      const ends = await Promise.all(
        starts.map(async (start) => start + (await fill(handle, bytes.subarray(start, start + share), offset + start))),
      );
      // A file that has shrunk ends within the first part that came short.
      return bytes.subarray(
        0,
        ends.find((end, part) => end < starts[part] + share),
      );
    },
    close: () => handle.close(),
  };
}

/** macOS may store "é" as two characters where an editor types one, and other systems then see two names. */
function asSpelledOnDisk(path: string): string {
  const parent = dirname(path);
  if (parent === path || path.normalize('NFC') === path.normalize('NFD') || existsSync(path)) return path;
  const [folder, name] = [asSpelledOnDisk(parent), basename(path)];
  const spellings = [name, name.normalize('NFC'), name.normalize('NFD')].map((spelling) => join(folder, spelling));
  return spellings.find(existsSync) ?? spellings[0];
}

/** Where a recipe's path leads from `folder`, whichever system the recipe was written on. */
export function locateFile(folder: string, path: string): string {
  return asSpelledOnDisk(resolve(folder, path.replaceAll('\\', '/')));
}

/** A folder's names by their lower case. */
async function namesIn(folder: string): Promise<Map<string, string>> {
  return new Map((await readdir(folder).catch(() => [])).map((name) => [name.toLowerCase(), name]));
}

/** Files with paths relative to `folder`. `onUse` hears of each path that is asked for. */
export function nodeFiles(folder: string = '.', onUse?: (path: string) => void): Files {
  const locate = (path: string): string => {
    const full = locateFile(folder, path);
    onUse?.(full);
    return full;
  };
  // Readers look for several sidecars of each of thousands of tiles, so a folder is listed only once.
  const listings = new Map<string, ReturnType<typeof namesIn>>();
  /** A recipe from Windows or macOS may have a name in the wrong case, which only other systems mind. */
  const faultOf = async (error: unknown, full: string, path: string): Promise<unknown> => {
    const [parent, name] = [dirname(full), basename(full)];
    if (systemCodeOf(error) !== 'ENOENT') return pathError(error, path);
    // The shells of Windows pass a pattern on as it is.
    if (name.includes('*'))
      return new InputError(`${path}: ${REASONS.ENOENT}. To join tiles, name their folder.`, { file: path });
    if (!listings.has(parent)) listings.set(parent, namesIn(parent));
    const meant = (await listings.get(parent))?.get(name.toLowerCase()) ?? name;
    return new MissingFileError(`${path}: ${REASONS.ENOENT}${meant === name ? '' : `. Did you mean "${meant}"?`}`, {
      file: path,
    });
  };
  return {
    open(path: string): Promise<ByteSource> {
      const full = locate(path);
      return openSource(full, path).catch(async (error) => Promise.reject(await faultOf(error, full, path)));
    },
    async list(path: string): Promise<string[] | undefined> {
      const entries = await readdir(locate(path), { withFileTypes: true }).catch(() => undefined);
      return entries
        ?.filter((entry) => !entry.isDirectory())
        .map((entry) => join(path, entry.name).replaceAll(sep, '/'))
        .sort();
    },
    asset: (name) => readFile(packageUrl(`assets/${name}`)),
  };
}
