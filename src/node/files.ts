import { open, readdir, readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError } from '../core/errors.js';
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
  ENAMETOOLONG: 'the name is too long',
  ERR_INVALID_ARG_VALUE: 'it is not a valid path',
};

/** Names that stay inside a folder. */
export const SAFE_NAME: RegExp = /^(?:\w[\w.-]*\/)*\w[\w.-]*$/;

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error));
}

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}

/** Turns the file system's refusal of a user's path into an InputError; other errors pass through. */
export function pathError(error: unknown, path: string): unknown {
  const reason = REASONS[codeOf(error)];
  return reason ? new InputError(`${path}: ${reason}`) : error;
}

async function openSource(path: string, name: string): Promise<ByteSource> {
  const status = await stat(path);
  if (!status.isFile())
    throw new InputError(`${name}: ${status.isDirectory() ? REASONS.EISDIR : 'it is not a plain file'}`);
  const handle = await open(path);
  return {
    name,
    length: status.size,
    modified: status.mtimeMs,
    async read(offset: number, length: number): Promise<Uint8Array> {
      const bytes = new Uint8Array(Math.max(0, Math.min(length, status.size - offset)));
      let filled = 0;
      while (filled < bytes.length) {
        const { bytesRead } = await handle.read(
          bytes,
          filled,
          Math.min(bytes.length - filled, 1 << 30),
          offset + filled,
        );
        if (bytesRead === 0) break;
        filled += bytesRead;
      }
      return bytes.subarray(0, filled);
    },
    close: () => handle.close(),
  };
}

/** Files with paths relative to `folder`. `onUse` hears of each path that is asked for. */
export function nodeFiles(folder: string = '.', onUse?: (path: string) => void): Files {
  const locate = (path: string): string => {
    // Recipes written on Windows travel to other systems.
    const full = resolve(folder, path.replaceAll('\\', '/'));
    onUse?.(full);
    return full;
  };
  return {
    open: (path) => openSource(locate(path), path).catch((error) => Promise.reject(pathError(error, path))),
    async list(path: string): Promise<string[] | undefined> {
      const entries = await readdir(locate(path), { withFileTypes: true }).catch(() => undefined);
      return entries
        ?.filter((entry) => !entry.isDirectory())
        .map((entry) => join(path, entry.name))
        .sort();
    },
    asset: (name) => readFile(packageUrl(`assets/${name}`)),
  };
}
