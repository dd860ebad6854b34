// Changes the paths that a recipe names, for files that are kept in another place than the one written.
import type { RecipePath } from 'verdure';
import { filePlaces, plainPath } from 'verdure/internal';
import { lockedRecipe, registry } from '../../plugins.js';
import { rewrite } from '../editing/rewrite.js';
import { valueAtPath, withValue } from '../values.js';
import type { Version } from '../version.js';
import { versionOf } from '../version.js';
import type { Blobs } from './paths.js';
import { isAmong, lastStepOf, numberedPath } from './paths.js';

type Change = (path: string) => string;

/** The name of a world's recipe among its files. */
export const RECIPE_NAME = 'recipe.yaml';

/** The recipe with each of its paths changed, or only those under the keys `within`. */
export function renamed(version: Version, change: Change, within: readonly RecipePath[] = [[]]): Version {
  const ofFiles = filePlaces(version.checked, registry).map(({ path, value }) => ({
    path,
    text: change(value as string),
  }));
  const ofLocks = version.checked.locks.flatMap(({ recipe: kept }, index) => {
    const locked = kept !== undefined && lockedRecipe(kept) && versionOf(kept);
    const next = locked && renamed(locked, change);
    return next && next !== locked ? [{ path: ['locks', index, 'recipe'], text: next.text }] : [];
  });
  const written = [...ofFiles, ...ofLocks]
    .filter(({ path }) => within.some((own) => own.every((key, depth) => key === path[depth])))
    // A path that a schema gives as its default is written out only if it changes.
    .filter(({ path, text }) => text !== valueAtPath(version.checked, path))
    .reduce((all, { path, text }) => withValue(all, path, text), version.written);
  return written === version.written ? version : versionOf(rewrite(version.text, written));
}

function folderOf(path: string): string {
  return plainPath(path).replace(/\/?[^/]*$/, '');
}

/** A recipe and its files as the content of one folder. Files that lay outside the recipe's folder move into it. */
export function asFolder(version: Version, blobs: Blobs): Blobs {
  const isInside = (path: string): boolean =>
    !/^(\/|\w:)|(^|\/)\.\.(\/|$)/.test(plainPath(path)) && plainPath(path) !== RECIPE_NAME;
  const homes = new Map<string, string>();
  const taken = Object.fromEntries(Object.entries(blobs).map(([path, blob]) => [plainPath(path), blob]));
  let copy = 0;
  for (const folder of new Set(
    Object.keys(blobs)
      .filter((path) => !isInside(path))
      .map(folderOf),
  )) {
    do homes.set(folder, numberedPath('files', ++copy));
    while (isAmong(taken, numberedPath('files', copy)));
  }
  const moved = (path: string): string => `${homes.get(folderOf(path))}/${lastStepOf(path)}`;
  const named = (path: string): string => {
    if (isInside(path)) return path;
    return homes.get(plainPath(path).replace(/\/$/, '')) ?? (homes.has(folderOf(path)) ? moved(path) : path);
  };
  const entries = Object.entries(blobs).map(([path, blob]) => [isInside(path) ? plainPath(path) : moved(path), blob]);
  return { ...Object.fromEntries(entries), [RECIPE_NAME]: new Blob([renamed(version, named).text]) };
}
