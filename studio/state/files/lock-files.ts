// Keeps locks' files among the open world's. They only ever gain areas, so one is replaced where it lies, and undo loses nothing.
import { InputError, type LockFile } from 'verdure';
import { checksumIn, LOCK_EXTENSION } from 'verdure/internal';
import { openWorld, recipeFile } from '../project.js';
import { readFiles } from '../storing/library.js';
import { apiUrl, ask } from '../storing/server.js';
import { changeFiles, files, filesOfWorld, unstoredFiles } from './files.js';
import { blobsWhere } from './paths.js';

/** Takes up what another tab has stored, so that a choice made there is not written over. */
export async function refreshLockFiles(): Promise<void> {
  const entry = openWorld.peek();
  const { blobs } = filesOfWorld(entry, await readFiles(entry.id));
  const theirs = blobsWhere(
    blobs,
    (path) => path.endsWith(LOCK_EXTENSION) && !Object.hasOwn(unstoredFiles.peek(), path),
  );
  files.value = { ...files.peek(), blobs: { ...files.peek().blobs, ...theirs } };
}

export async function keepLockFiles(list: readonly LockFile[]): Promise<void> {
  const project = recipeFile.peek()?.id;
  for (const { path, bytes, before } of list) {
    const blob = new Blob([bytes as BlobPart]);
    if (project === undefined) {
      // The world on show was made with this very ground, so the revision stays.
      files.value = { ...files.peek(), blobs: { ...files.peek().blobs, [path]: blob } };
      unstoredFiles.value = { ...unstoredFiles.peek(), [path]: blob };
      continue;
    }
    const url = apiUrl('lock', { project, path, ...(before && { replaces: checksumIn(before) }) });
    const { stored } = await ask<{ stored: boolean }>(url, { method: 'PUT', body: blob }).catch((error) => {
      throw new InputError(`The locked ground was not stored. ${error.message}`);
    });
    // Another tab or a build has written it since, so the world is made again from that.
    if (!stored) changeFiles();
  }
}
