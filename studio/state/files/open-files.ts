// Edits that bring files. Each file is read in full first, so a bad one changes nothing.
import { type Signal, signal } from '@preact/signals';
import type { RecipePath } from 'verdure';
import { hasGroundName } from 'verdure/internal';
import type { FileSet } from '../../engine/file-set.js';
import { reapply } from '../editing/merge.js';
import { rewrite } from '../editing/rewrite.js';
import { commit, recipe } from '../recipe.js';
import { checkSources } from '../sources.js';
import { whileUnderway } from '../underway.js';
import { withValue } from '../values.js';
import { type Version, versionOf } from '../version.js';
import { files, keepFiles } from './files.js';
import { renamed } from './named-paths.js';
import { type Blobs, blobsWhere, foldersOf } from './paths.js';

/** What is being done with files before the recipe can change, as in "opening alps.tif". */
export const opening: Signal<string | null> = signal(null);

/** Undo cancels it. */
export function whileOpening<Result>(label: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  opening.value = label;
  return whileUnderway(label, work).finally(() => {
    if (opening.peek() === label) opening.value = null;
  });
}

/** The open world's files with new ones. A new folder hides an old one of its name, as it will not be mixed with it. */
export function filesWith(blobs: Blobs): FileSet {
  const folders = foldersOf(Object.keys(blobs));
  const known = blobsWhere(files.peek().blobs, (path) => !folders.includes(path.split('/')[0]));
  return { ...files.peek(), blobs: { ...known, ...blobs } };
}

/** `naming` gives the next recipe for the paths at which the files are kept. Edits made meanwhile stay. */
function commitNaming(
  naming: (keptAs: (path: string) => string) => Version,
  blobs: Blobs,
  label: string,
  isChecked: boolean = false,
): Promise<void> {
  const before = recipe.peek().text;
  return whileOpening(label, async (signal) => {
    if (!isChecked) await checkSources(naming(String), filesWith(blobs));
    signal.throwIfAborted();
    const next = naming(Object.keys(blobs).length > 0 ? await keepFiles(blobs) : String);
    signal.throwIfAborted();
    commit(versionOf(reapply(before, next.text, recipe.peek().text)), label);
  });
}

/** Makes `next` the recipe, if a world can be planned from it. `blobs` are new files that it names, by path. */
export function commitWithFiles(next: Version, blobs: Blobs, label: string, { isChecked = false } = {}): Promise<void> {
  return commitNaming((keptAs) => renamed(next, keptAs), blobs, label, isChecked);
}

export function blobsOf(list: readonly File[]): Blobs {
  return Object.fromEntries(list.map((file) => [file.name, file]));
}

/** The paths that a `file` source should name: sidecars come along without being named. */
export function sourcePaths(list: readonly File[]): string | string[] {
  const names = list.map(({ name }) => name);
  const grounds = names.filter(hasGroundName);
  return grounds.length > 1 ? grounds : (grounds[0] ?? names[0]);
}

/** Puts in a value that names the given files at or under `within`. Other keys go on naming the older files of those names. */
export async function editWithFiles(
  path: RecipePath,
  value: unknown,
  list: readonly File[],
  label: string,
  within: readonly RecipePath[] = [path],
): Promise<void> {
  const { text, written } = recipe.peek();
  const next = versionOf(rewrite(text, withValue(written, path, value)));
  return commitNaming((keptAs) => renamed(next, keptAs, within), blobsOf(list), label);
}
