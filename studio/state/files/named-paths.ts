// Changes the paths that a recipe names, for files that are kept in another place than the one written.
import { isMapping, plainPath } from 'verdure/internal';
import { lockedRecipe, namedFiles } from '../../plugins.js';
import { rewrite } from '../editing/rewrite.js';
import { isSame } from '../values.js';
import type { Version } from '../version.js';
import { versionOf } from '../version.js';
import type { Blobs } from './paths.js';
import { isAmong, lastStepOf, numberedPath } from './paths.js';

type Change = (path: string) => string;

/** The name of a world's recipe among its files. */
export const RECIPE_NAME = 'recipe.yaml';

export function withPaths(value: unknown, change: Change, key: string = ''): unknown {
  if (typeof value === 'string' && key === 'recipe' && lockedRecipe(value))
    return renamed(versionOf(value), change).text;
  if (typeof value === 'string') return /^(path|model|species|file)$/i.test(key) ? change(value) : value;
  if (Array.isArray(value)) return value.map((item) => withPaths(item, change, key));
  if (!isMapping(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withPaths(item, change, name)]));
}

export function renamed(version: Version, change: Change): Version {
  const named = namedFiles(version.checked);
  const written = withPaths(version.written, (text) => (named.includes(text) ? change(text) : text));
  return isSame(written, version.written) ? version : versionOf(rewrite(version.text, written));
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
