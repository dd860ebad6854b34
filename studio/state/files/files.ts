// The files that the open world names. Dropped ones stay in the browser; with a recipe file, they are copied beside it.
import { type Signal, signal } from '@preact/signals';
import { InputError } from 'verdure';
import { type FileStatus, LARGEST_UPLOAD } from 'verdure/internal';
import { type FileSet, NO_FILES } from '../../engine/file-set.js';
import { isServed, openWorld, recipeFile } from '../project.js';
import type { StoredFile, WorldEntry } from '../storing/library.js';
import { apiUrl, ask } from '../storing/server.js';
import { type Blobs, blobsWhere, foldersOf, isAmong, numberedPath } from './paths.js';

const MOST_RENAMINGS = 100;

export const files: Signal<FileSet> = signal(NO_FILES);
/** Those that the library does not hold yet. */
export const unstoredFiles: Signal<Blobs> = signal({});

export function changeFiles(change: Partial<FileSet> = {}): void {
  files.value = { ...files.peek(), ...change, revision: files.peek().revision + 1 };
}

/** Where a world's files are. A file on disk goes before the library's copy of it. */
export function filesOfWorld(entry: WorldEntry, stored: readonly StoredFile[]): Omit<FileSet, 'revision'> {
  const fromServer = (isServed(entry) && entry.project?.id) || false;
  const own = stored.filter(({ isCopy }) => !(isCopy && fromServer));
  return {
    blobs: Object.fromEntries(own.map(({ path, blob }) => [path, blob])),
    fromServer,
    recipeName: entry.project?.saves ? entry.project.name : undefined,
  };
}

/** Takes up the files that another tab has given the open world. */
export function addStoredFiles(stored: readonly StoredFile[]): void {
  const known = files.peek().blobs;
  const fresh = blobsWhere(filesOfWorld(openWorld.peek(), stored).blobs, (path) => !Object.hasOwn(known, path));
  if (Object.keys(fresh).length > 0) changeFiles({ blobs: { ...known, ...fresh } });
}

/** A copy outlives changes to the file on disk, which would make the original unreadable. */
export async function copiesOf(given: Blobs): Promise<Blobs> {
  const copies: [string, Blob][] = [];
  for (const [path, blob] of Object.entries(given)) copies.push([path, await new Response(blob.stream()).blob()]);
  return Object.fromEntries(copies);
}

/** Undefined where there is nothing. */
function statusOnDisk(project: string, path: string): Promise<FileStatus | undefined> {
  return ask<FileStatus>(apiUrl('status', { project, path })).catch((error) =>
    error instanceof InputError ? undefined : Promise.reject(error),
  );
}

/** Says whether the files now lie beside the recipe. If a name is taken by other content, nothing is written. */
async function upload(project: string, blobs: Blobs): Promise<boolean> {
  const paths = Object.keys(blobs);
  const there: string[] = [];
  for (const folder of foldersOf(paths)) {
    const status = await statusOnDisk(project, folder);
    const own = paths.filter((path) => path.startsWith(`${folder}/`));
    if (!status) continue;
    if (!('files' in status) || status.files.toSorted().join() !== own.toSorted().join()) return false;
    there.push(...own);
  }
  for (const path of paths) if (!path.includes('/') && (await statusOnDisk(project, path))) there.push(path);
  // The server only compares a file that it has already, so those go first.
  for (const path of new Set([...there, ...paths])) {
    // A browser that is refused half way through an upload reports a broken connection, and not the reason.
    if (blobs[path].size > LARGEST_UPLOAD)
      throw new InputError(`${path}: it is over 1 GB. Put it beside the recipe yourself, and name it in the recipe.`);
    const sent = { method: 'POST', body: blobs[path] };
    if (!(await ask<{ stored: boolean }>(apiUrl('file', { project, path }), sent)).stored) return false;
  }
  return true;
}

function add(blobs: Blobs): boolean {
  const [known, paths] = [files.peek().blobs, Object.keys(blobs)];
  if ([...foldersOf(paths), ...paths].some((path) => isAmong(known, path))) return false;
  // No file that a world was made from has changed, so the revision stays.
  files.value = { ...files.peek(), blobs: { ...known, ...blobs } };
  unstoredFiles.value = { ...unstoredFiles.peek(), ...blobs };
  return true;
}

/**
 * Keeps files for the recipe to name, and gives a function from their given paths to their kept ones. Nothing is
 * replaced, since undo may need it: a second `hills.png` becomes `hills-2.png`. Nor is a folder ever added to.
 */
export async function keepFiles(given: Blobs): Promise<(path: string) => string> {
  const copies = Object.entries(await copiesOf(given));
  const file = recipeFile.peek();
  for (let copy = 1; copy <= MOST_RENAMINGS; copy++) {
    const blobs = Object.fromEntries(copies.map(([path, blob]) => [numberedPath(path, copy), blob]));
    if (file ? await upload(file.id, blobs) : add(blobs))
      return (path) => (isAmong(given, path) ? numberedPath(path, copy) : path);
  }
  throw new InputError(`There are too many files named like ${copies[0][0]}. Rename it.`);
}
