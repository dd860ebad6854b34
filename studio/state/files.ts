// The files that a recipe names. Dropped ones stay in the browser; with a recipe file, they are copied beside it.
import { type Signal, signal } from '@preact/signals';
import { InputError } from '../../src/core/errors.js';
import { LARGEST_UPLOAD } from '../../src/node/studio/limits.js';
import { namedFiles } from '../../src/world/named-files.js';
import type { FileSet } from '../engine/host.js';
import { type Blobs, readStoredFiles, refuseNewerFiles, writeStoredFiles } from './file-store.js';
import { notify } from './notices.js';
import { project } from './project.js';
import { recipe } from './recipe.js';
import { apiUrl, ask } from './server.js';

const MOST_RENAMINGS = 100;

export const files: Signal<FileSet> = signal({ blobs: {}, fromServer: false, revision: 0 });

/** The part of a path's first step before any dot. A file shares it with its sidecars, and a folder with its content. */
export function stemOf(path: string): string {
  return /^[^./]*/.exec(path)?.[0] ?? '';
}

function numbered(path: string, copy: number): string {
  return copy === 1 ? path : `${stemOf(path)}-${copy}${path.slice(stemOf(path).length)}`;
}

/** Whether a path is that of one of the files, or of their folder. */
export function isAmong(blobs: Blobs, path: string): boolean {
  return Object.keys(blobs).some((name) => name === path || name.startsWith(`${path.replace(/\/$/, '')}/`));
}

export function changeFiles(change: Partial<FileSet> = {}): void {
  files.value = { ...files.peek(), ...change, revision: files.peek().revision + 1 };
}

/** The dropped files that the recipe names, with their sidecars. */
export function namedBlobs(blobs: Blobs = files.peek().blobs): Blobs {
  const stems = namedFiles(recipe.peek().checked).map(stemOf);
  return Object.fromEntries(Object.entries(blobs).filter(([path]) => stems.includes(stemOf(path))));
}

/** Brings back the dropped files that the autosaved recipe names, and lets the others go. */
export async function restoreFiles(): Promise<void> {
  const named = namedFiles(recipe.peek().checked);
  if (named.length === 0) return;
  const blobs = namedBlobs(await readStoredFiles());
  changeFiles({ blobs });
  if (!named.every((path) => isAmong(blobs, path))) await refuseNewerFiles();
}

/** Keeps the dropped files for the next visit. */
export async function storeFiles(): Promise<void> {
  if (!(await writeStoredFiles(files.peek().blobs)))
    notify('warning', 'The browser would not keep the dropped files, so they must be dropped again after a reload.');
}

async function uploadAll(entries: readonly [string, Blob][]): Promise<boolean> {
  for (const [path, body] of entries) {
    // A browser that is refused half way through an upload reports a broken connection, and not the reason.
    if (body.size > LARGEST_UPLOAD)
      throw new InputError(`${path}: it is over 1 GB. Put it beside the recipe yourself, and name it in the recipe.`);
    const { stored } = await ask<{ stored: boolean }>(apiUrl('file', { path }), { method: 'POST', body });
    if (!stored) return false;
  }
  return true;
}

/**
 * Keeps files for the recipe to name, and gives a function from their given paths to their kept ones.
 * Nothing is replaced, since undo may need it: a second `hills.png` becomes `hills-2.png`.
 */
export async function keepFiles(given: Blobs): Promise<(path: string) => string> {
  // A copy outlives changes to the file on disk, which would make the original unreadable.
  const copies: [string, Blob][] = [];
  for (const [path, blob] of Object.entries(given)) copies.push([path, await new Response(blob.stream()).blob()]);
  for (let copy = 1; copy <= MOST_RENAMINGS; copy++) {
    const entries = copies.map(([path, blob]): [string, Blob] => [numbered(path, copy), blob]);
    if (project.peek()?.saves) {
      if (!(await uploadAll(entries))) continue;
    } else {
      if (entries.some(([path]) => Object.hasOwn(files.peek().blobs, path))) continue;
      // No file that a world was made from has changed, so the revision stays.
      files.value = { ...files.peek(), blobs: { ...files.peek().blobs, ...Object.fromEntries(entries) } };
      await storeFiles();
    }
    return (path) => numbered(path, copy);
  }
  throw new InputError(`There are too many files named like ${copies[0][0]}. Rename it.`);
}
