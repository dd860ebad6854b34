// Dropped and picked files. Each is read in full before the recipe changes, so a bad one changes nothing.

import { InputError } from '../../src/core/errors.js';
import { decodeText } from '../../src/core/text.js';
import { hasGroundName } from '../../src/formats/recognise.js';
import { namedFiles } from '../../src/world/named-files.js';
import { isMapping, type Path } from '../../src/world/recipe-check.js';
import { MAX_RECIPE_BYTES } from '../../src/world/recipe-text.js';
import { spareEngine } from '../engine/client.js';
import { confirm } from '../ui/confirm.js';
import { type Blobs, changeFiles, files, keepFiles } from './files.js';
import { project } from './project.js';
import { commit, recipe, rewritten, type Version, versionOf } from './recipe.js';
import { rewrite } from './rewrite.js';
import { withValue } from './values.js';

function withPaths(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => withPaths(item, change));
  if (!isMapping(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withPaths(item, change)]));
}

function renamed(version: Version, change: (path: string) => string): Version {
  const named = namedFiles(version.checked);
  const written = withPaths(version.written, (text) => (named.includes(text) ? change(text) : text));
  return named.some((path) => change(path) !== path) ? versionOf(rewrite(version.text, written)) : version;
}

/** The dropped file that a path stands for. Dropped files have lost their folders, and a kept one may have a number. */
function droppedAs(path: string, blobs: Blobs): string | undefined {
  const name = path.split(/[\\/]/).at(-1) ?? '';
  return [name, name.replace(/^([^.]*)-\d+\./, '$1.')].find((candidate) => Object.hasOwn(blobs, candidate));
}

function naming(version: Version, blobs: Blobs): Version {
  return renamed(version, (path) => droppedAs(path, blobs) ?? path);
}

function isAmong(blobs: Blobs, path: string): boolean {
  return Object.keys(blobs).some((name) => name === path || name.startsWith(`${path.replace(/\/$/, '')}/`));
}

/** Makes `next` the recipe, if a world can be planned from it. `blobs` are new files that it names, by path. */
export async function commitWithFiles(next: Version, blobs: Blobs, label: string): Promise<void> {
  const known = files.peek();
  await spareEngine.call((engine) => engine.check(next.checked, { ...known, blobs: { ...known.blobs, ...blobs } }));
  const keptAs = Object.keys(blobs).length > 0 ? await keepFiles(blobs) : String;
  commit(
    renamed(next, (path) => (isAmong(blobs, path) ? keptAs(path) : path)),
    label,
  );
}

function blobsOf(list: readonly File[]): Blobs {
  return Object.fromEntries(list.map((file) => [file.name, file]));
}

/** The paths that a `file` source should name: sidecars come along without being named. */
export function groundPaths(list: readonly File[]): string | string[] {
  const names = list.map(({ name }) => name);
  const grounds = names.filter(hasGroundName);
  return grounds.length > 1 ? grounds : (grounds[0] ?? names[0]);
}

/** Puts in a value that names the given files. */
export function editWithFiles(path: Path, value: unknown, list: readonly File[], label: string): Promise<void> {
  return commitWithFiles(rewritten(withValue(recipe.peek().written, path, value)), blobsOf(list), label);
}

/** A recipe file is the user's work, and the studio saves every change to it at once. */
export async function mayReplaceRecipe(other: string): Promise<boolean> {
  const { saves, name } = project.peek() ?? {};
  if (!saves) return true;
  return confirm(
    `Replace ${name}?`,
    `${other} will take the place of all that is in the file. Undo brings it back for as long as this page stays open.`,
    'Replace',
  );
}

async function openRecipe(file: File, others: readonly File[]): Promise<void> {
  const bytes = new Uint8Array(await file.slice(0, 2 * MAX_RECIPE_BYTES + 4).arrayBuffer());
  const blobs = blobsOf(others);
  const flattened = naming(versionOf(decodeText(bytes), file.name), blobs);
  if (await mayReplaceRecipe(file.name))
    await commitWithFiles(flattened, namedFiles(flattened.checked).length > 0 ? blobs : {}, `opening ${file.name}`);
}

/** A file brings its own size and ground, so what was fitted to the old base goes. */
const FITTED_TO_BASE = [
  'size',
  'resolution',
  'heightRange',
  'strokes',
  'sketch',
  'sites',
  'roads',
  'rivers',
  'locks',
  'symmetry',
];

async function openGround(list: readonly File[]): Promise<void> {
  const path = groundPaths(list);
  const cleared = FITTED_TO_BASE.reduce((written, key) => withValue(written, [key], undefined), recipe.peek().written);
  const next = rewritten(withValue(cleared, ['base'], { type: 'file', path }));
  await commitWithFiles(next, blobsOf(list), `opening ${[path].flat()[0]}`);
}

/** A file that the recipe names already is missing or newer, so every setting stays. */
async function replaceFiles(blobs: Blobs): Promise<void> {
  const before = recipe.peek();
  await commitWithFiles(naming(before, blobs), blobs, `opening ${Object.keys(blobs)[0]}`);
  if (recipe.peek() === before) changeFiles();
}

/** Opens a recipe with any files that it names, or else elevation files as the base. */
export async function openFiles(list: readonly File[]): Promise<void> {
  const recipes = list.filter(({ name }) => /\.ya?ml$/i.test(name));
  const grounds = list.filter(({ name }) => hasGroundName(name)).map(({ name }) => name.split('.')[0]);
  // JSON named like a raw heightmap describes it.
  const main = recipes[0] ?? list.find(({ name }) => /\.json$/i.test(name) && !grounds.includes(name.split('.')[0]));
  if (recipes.length > 1) throw new InputError('Open one recipe at a time.');
  if (main)
    await openRecipe(
      main,
      list.filter((file) => file !== main),
    );
  else if (namedFiles(recipe.peek().checked).some((path) => droppedAs(path, blobsOf(list))))
    await replaceFiles(blobsOf(list));
  else if (list.length > 0) await openGround(list);
}
