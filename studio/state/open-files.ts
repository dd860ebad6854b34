// Edits and new worlds that bring files. Each file is read in full first, so a bad one changes nothing.
import { type Signal, signal } from '@preact/signals';
import { hasGroundName } from '../../src/formats/recognise.js';
import { namedFiles } from '../../src/world/named-files.js';
import type { Path } from '../../src/world/recipe-check.js';
import { type FileSet, NO_FILES } from '../engine/file-set.js';
import { choose } from '../ui/confirm.js';
import { type Blobs, blobsWhere, foldersOf, isAmong } from './file-store.js';
import { copiesOf, files, keepFiles } from './files.js';
import { replay } from './merge.js';
import { renamed, withPaths } from './named-paths.js';
import { notify } from './notices.js';
import { openWorld, recipeFile } from './project.js';
import { commit, recipe, rewritten } from './recipe.js';
import { rewrite } from './rewrite.js';
import { checkSources, sourcesOf } from './sources.js';
import { finishWork, whileUnderway } from './underway.js';
import { valueAt, withValue } from './values.js';
import { type Version, versionOf } from './version.js';
import { createWorld } from './worlds.js';

/** What is being done with files before the recipe can change, as in "opening alps.tif". */
export const opening: Signal<string | null> = signal(null);

const DRAWN = ['strokes', 'sketch', 'sites', 'roads', 'rivers', 'locks'];
/** An elevation file brings its own size and ground, so what was fitted to the old base goes. */
const FITTED_TO_BASE = ['size', 'resolution', 'heightRange', 'symmetry', ...DRAWN];

/** Undo cancels it. */
export function whileOpening<Result>(label: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  opening.value = label;
  return whileUnderway(label, work).finally(() => {
    if (opening.peek() === label) opening.value = null;
  });
}

/** The open world's files with new ones. A new folder hides an old one of its name, as it will not be mixed with it. */
function filesWith(blobs: Blobs): FileSet {
  const folders = foldersOf(Object.keys(blobs));
  const known = blobsWhere(files.peek().blobs, (path) => !folders.includes(path.split('/')[0]));
  return { ...files.peek(), blobs: { ...known, ...blobs } };
}

/** `naming` gives the next recipe for the paths at which the files are kept. Edits made meanwhile stay. */
function commitNaming(
  naming: (keptAs: (path: string) => string) => Version,
  blobs: Blobs,
  label: string,
): Promise<void> {
  const before = recipe.peek().text;
  return whileOpening(label, async (signal) => {
    await checkSources(naming(String), filesWith(blobs));
    signal.throwIfAborted();
    const next = naming(Object.keys(blobs).length > 0 ? await keepFiles(blobs) : String);
    signal.throwIfAborted();
    commit(versionOf(replay(before, next.text, recipe.peek().text)), label);
  });
}

/** Makes `next` the recipe, if a world can be planned from it. `blobs` are new files that it names, by path. */
export function commitWithFiles(next: Version, blobs: Blobs, label: string): Promise<void> {
  return commitNaming((keptAs) => renamed(next, keptAs), blobs, label);
}

export function blobsOf(list: readonly File[]): Blobs {
  return Object.fromEntries(list.map((file) => [file.name, file]));
}

/** The paths that a `file` source should name: sidecars come along without being named. */
export function groundPaths(list: readonly File[]): string | string[] {
  const names = list.map(({ name }) => name);
  const grounds = names.filter(hasGroundName);
  return grounds.length > 1 ? grounds : (grounds[0] ?? names[0]);
}

/** Puts in a value that names the given files. Other keys go on naming the older files of those names. */
export function editWithFiles(path: Path, value: unknown, list: readonly File[], label: string): Promise<void> {
  const { text, written } = recipe.peek();
  const naming = (keptAs: (path: string) => string): Version =>
    versionOf(
      rewrite(
        text,
        withValue(written, path, withPaths(value, keptAs, String(path.findLast((step) => typeof step === 'string')))),
      ),
    );
  return commitNaming(naming, blobsOf(list), label);
}

/** A world in the browser is never replaced. With a recipe file the user may mean to, and is asked. */
export async function destination(loss: string): Promise<'New world' | 'Replace' | undefined> {
  await finishWork();
  const file = recipeFile.peek();
  if (!file) return 'New world';
  const text = `A new world is kept in this browser, and leaves ${file.name} as it is. Replace changes the file: ${loss} Undo brings all back.`;
  return choose(`Make a new world, or replace ${file.name}?`, text, ['Replace', 'New world']);
}

/** Opens a new world, if one can be planned. One that is derived from the open world may name its files too. */
export async function createWithFiles(
  name: string,
  version: Version,
  blobs: Blobs,
  isDerived: boolean = false,
): Promise<boolean> {
  const own = await whileOpening(`opening ${name}`, async (signal) => {
    const set = isDerived ? filesWith(blobs) : { ...NO_FILES, blobs };
    await checkSources(version, set);
    const borrows = namedFiles(version.checked).some((path) => !isAmong(blobs, path));
    const all = await copiesOf({ ...(borrows && (await sourcesOf(version, set))), ...blobs });
    signal.throwIfAborted();
    return all;
  });
  return createWorld(name, version.text, own);
}

/**
 * Makes a world on another base, with the open world's other settings and nothing that was drawn on it.
 * `name` is for the new world and `label` for undo. Says whether it was done.
 */
export async function useAsBase(
  base: { readonly type: string },
  blobs: Blobs,
  { name, label }: { readonly name: string; readonly label: string },
): Promise<boolean> {
  await finishWork();
  const has = (key: string): boolean => [valueAt(recipe.peek().written, [key]) ?? []].flat().length > 0;
  const [removed, from] = [(base.type === 'file' ? FITTED_TO_BASE : DRAWN).filter(has), openWorld.peek()];
  const lost = new Intl.ListFormat('en-GB').format(
    removed.map((key) => (key === 'heightRange' ? 'height range' : key)),
  );
  const chosen = await destination(`${name} takes the place of the base${lost && `, and the ${lost} will go`}.`);
  if (!chosen || from.id !== openWorld.peek().id) return false;
  const cleared = removed.reduce((written, key) => withValue(written, [key], undefined), recipe.peek().written);
  const next = rewritten(withValue(cleared, ['base'], base));
  if (chosen === 'Replace') await commitWithFiles(next, blobs, label);
  else if (await createWithFiles(name, next, blobs, true)) tellOfNewWorld(from.name);
  else return false;
  return true;
}

export function tellOfNewWorld(former: string): void {
  notify('done', `This is “${openWorld.peek().name}”. “${former}” is in the list of worlds, as you left it.`);
}
