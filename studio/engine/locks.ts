// How the studio's worlds find and store their locks' ground.

import { InputError, type LockFile } from 'verdure';
import {
  type ByteSource,
  type LockChange,
  LockChangeError,
  type LockSettings,
  MissingFileError,
  tableFiles,
} from 'verdure/internal';
import type { Blobs } from '../state/files/paths.js';

/** The user's answer to a lock whose ground would change: the files of an earlier build, or the new ground. */
export type LockChoice = { readonly name: string; readonly blobs: Blobs } | 'accept';

export interface LockFacts {
  /** Those that are new or have changed, for the page to keep. */
  readonly lockFiles: readonly LockFile[];
  /** Set if the world shows ground that a lock has not had, and that the user has yet to accept. */
  readonly lockChange?: LockChange;
}

export function settingsFor(choice: LockChoice): LockSettings {
  if (choice === 'accept') return { accepts: true };
  const { name, blobs } = choice;
  const open = (path: string): Promise<ByteSource> =>
    Object.hasOwn(blobs, path)
      ? tableFiles(blobs).open(path)
      : Promise.reject(new MissingFileError(`${path}: there is no such file`, { file: path }));
  return { earlier: { name, isNamed: true, files: { open } } };
}

/** Runs a generation, and gathers the locks' files that it makes. */
export async function withLockFiles<Made>(
  settings: LockSettings,
  generate: (locks: LockSettings) => Promise<Made>,
): Promise<{ made: Made } & LockFacts> {
  const lockFiles: LockFile[] = [];
  return { made: await generate({ ...settings, store: (file) => void lockFiles.push(file) }), lockFiles };
}

/** A world whose locked ground would change opens with the new ground, of which nothing is stored. */
export async function openWithLocks<Made>(
  generate: (locks: LockSettings) => Promise<Made>,
): Promise<{ made: Made } & LockFacts> {
  try {
    return await withLockFiles({}, generate);
  } catch (error) {
    if (!(error instanceof LockChangeError)) throw error;
    const { made } = await withLockFiles({ accepts: true }, generate);
    return { made, lockFiles: [], lockChange: error.change };
  }
}

/** The same error without the command's flags, which mean nothing here. */
export function inStudioWords(error: unknown, advice: string = ''): never {
  throw error instanceof LockChangeError ? new InputError(error.change.reason + advice) : error;
}
