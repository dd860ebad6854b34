import { rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { threadId } from 'node:worker_threads';
import { makeFolder, pathError } from './files.js';
import { renamePatiently } from './rename.js';

let writes = 0;

/** Writes beside the target and renames, so that a reader or a crash never meets half a file. */
export async function writeWhole(path: string, content: string | Uint8Array | readonly Uint8Array[]): Promise<void> {
  const temporary = `${path}.${process.pid}-${threadId}-${writes++}.tmp`;
  try {
    await makeFolder(dirname(path));
    await writeFile(temporary, content);
    await renamePatiently(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw pathError(error, path);
  }
}
