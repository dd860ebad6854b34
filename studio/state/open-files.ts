// Dropped and picked files. Each is read in full before the recipe changes, so a bad one changes nothing.

import { type Signal, signal } from '@preact/signals';
import { InputError } from '../../src/core/errors.js';
import { decodeText } from '../../src/core/text.js';
import { hasGroundName } from '../../src/formats/recognise.js';
import { namedFiles } from '../../src/world/named-files.js';
import { isMapping, type Path } from '../../src/world/recipe-check.js';
import { MAX_RECIPE_BYTES } from '../../src/world/recipe-text.js';
import { EngineClient } from '../engine/client.js';
import { confirm } from '../ui/confirm.js';
import type { Blobs } from './file-store.js';
import { changeFiles, files, isAmong, keepFiles, stemOf } from './files.js';
import { notify } from './notices.js';
import { project } from './project.js';
import { commit, recipe, rewritten, type Version, versionOf } from './recipe.js';
import { rewrite } from './rewrite.js';
import { valueAt, withValue } from './values.js';

/** What is being done with files before the recipe can change, as in "opening alps.tif". */
export const opening: Signal<string | null> = signal(null);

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

function lastStepOf(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? '';
}

/** The dropped file or folder that a path stands for. It has lost the folders above it, and a kept file may have a number. */
function droppedAs(path: string, blobs: Blobs): string | undefined {
  const name = lastStepOf(path);
  return [name, name.replace(/^([^.]*)-\d+\./, '$1.')].find((candidate) => isAmong(blobs, candidate));
}

function naming(version: Version, blobs: Blobs): Version {
  return renamed(version, (path) => droppedAs(path, blobs) ?? path);
}

/** Makes `next` the recipe, if a world can be planned from it. `blobs` are new files that it names, by path. */
export async function commitWithFiles(next: Version, blobs: Blobs, label: string): Promise<void> {
  const known = files.peek();
  const checker = new EngineClient('check');
  opening.value = label;
  try {
    await checker
      .call((engine) => engine.check(next.checked, { ...known, blobs: { ...known.blobs, ...blobs } }))
      .finally(() => checker.close());
    const keptAs = Object.keys(blobs).length > 0 ? await keepFiles(blobs) : String;
    commit(
      renamed(next, (path) => (isAmong(blobs, path) ? keptAs(path) : path)),
      label,
    );
  } finally {
    opening.value = null;
  }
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
async function mayLose(loss: string): Promise<boolean> {
  const { saves, name } = project.peek() ?? {};
  if (!saves) return true;
  return confirm(`Replace ${name}?`, `${loss} Undo brings all back for as long as this page stays open.`, 'Replace');
}

export function mayReplaceRecipe(other: string): Promise<boolean> {
  return mayLose(`${other} will take the place of all that is in the file.`);
}

/** A dropped folder arrives as loose files, so those that a recipe does not name go into the folder that it does. */
function blobsFor({ checked }: Version, list: readonly File[]): Blobs {
  const named = namedFiles(checked).map(lastStepOf);
  const loose = blobsOf(list);
  const folder = named.find((name) => !name.includes('.') && !isAmong(loose, name));
  const stems = named.flatMap((name) => droppedAs(name, loose) ?? []).map(stemOf);
  const pathOf = (name: string): string => (folder && !stems.includes(stemOf(name)) ? `${folder}/${name}` : name);
  return named.length > 0 ? Object.fromEntries(list.map((file) => [pathOf(file.name), file])) : {};
}

async function openRecipe(file: File, others: readonly File[]): Promise<void> {
  const bytes = new Uint8Array(await file.slice(0, 2 * MAX_RECIPE_BYTES + 4).arrayBuffer());
  const opened = versionOf(decodeText(bytes), file.name);
  const blobs = blobsFor(opened, others);
  if (await mayReplaceRecipe(file.name)) await commitWithFiles(naming(opened, blobs), blobs, `opening ${file.name}`);
}

const DRAWN = ['strokes', 'sketch', 'sites', 'roads', 'rivers', 'locks'];
/** A file brings its own size and ground, so what was fitted to the old base goes. */
const FITTED_TO_BASE = ['size', 'resolution', 'heightRange', 'symmetry', ...DRAWN];

async function openGround(list: readonly File[]): Promise<void> {
  const path = groundPaths(list);
  const [name] = [path].flat();
  const drawn = DRAWN.filter((key) => [valueAt(recipe.peek().written, [key]) ?? []].flat().length > 0);
  const lost = new Intl.ListFormat('en-GB').format(drawn);
  if (lost && !(await mayLose(`${name} will take the place of the base, and the ${lost} will go.`))) return;
  const cleared = FITTED_TO_BASE.reduce((written, key) => withValue(written, [key], undefined), recipe.peek().written);
  const next = rewritten(withValue(cleared, ['base'], { type: 'file', path }));
  await commitWithFiles(next, blobsOf(list), `opening ${name}`);
  if (lost && !project.peek()?.saves) notify('warning', `The old ground’s ${lost} went with it. Undo brings all back.`);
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
  const grounds = list.filter(({ name }) => hasGroundName(name)).map(({ name }) => stemOf(name));
  const isNamed = (file: File): boolean =>
    namedFiles(recipe.peek().checked).some((path) => droppedAs(path, blobsOf([file])));
  // JSON named like a raw heightmap describes it, and JSON that the recipe names holds DNA or lines.
  const isRecipe = (file: File): boolean =>
    /\.json$/i.test(file.name) && !grounds.includes(stemOf(file.name)) && !isNamed(file);
  const main = recipes[0] ?? list.find(isRecipe);
  if (recipes.length > 1) throw new InputError('Open one recipe at a time.');
  if (main)
    await openRecipe(
      main,
      list.filter((file) => file !== main),
    );
  else if (list.some(isNamed)) await replaceFiles(blobsOf(list));
  else if (list.length > 0) await openGround(list);
}
