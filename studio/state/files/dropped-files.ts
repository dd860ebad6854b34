// What dropped and picked files mean: a recipe with its files, a newer copy of a named file, or new ground.

import { unzipSync } from 'fflate';
import { InputError } from 'verdure';
import { decodeText, hasGroundName, MAX_RECIPE_BYTES, messageOf, plainPath } from 'verdure/internal';
import { LARGEST_ZIP } from '../../engine/zip-output.js';
import { namedFiles } from '../../plugins.js';
import { openWithFiles, useAsBase } from '../new-worlds.js';
import { recipeFile } from '../project.js';
import { recipe } from '../recipe.js';
import type { Version } from '../version.js';
import { versionOf } from '../version.js';
import { changeFiles } from './files.js';
import { RECIPE_NAME, renamed } from './named-paths.js';
import { blobsOf, commitWithFiles, sourcePaths } from './open-files.js';
import { type Blobs, isAmong, lastStepOf, stemOf } from './paths.js';

/** The dropped file or folder that a path stands for. It may have lost the folders above it, and a kept file may have a number. */
function droppedAs(path: string, blobs: Blobs): string | undefined {
  const name = lastStepOf(path);
  return [plainPath(path), name, name.replace(/^([^.]*)-\d+\./, '$1.')].find((candidate) => isAmong(blobs, candidate));
}

function naming(version: Version, blobs: Blobs): Version {
  return renamed(version, (path) => droppedAs(path, blobs) ?? path);
}

/** A dropped folder arrives as loose files, so those that a recipe does not name go into the folder that it does. */
function blobsFor({ checked }: Version, list: readonly File[]): Blobs {
  const [named, loose] = [namedFiles(checked), blobsOf(list)];
  const [folder] = named.flatMap((path) =>
    lastStepOf(path).includes('.') || droppedAs(path, loose) ? [] : lastStepOf(path),
  );
  const stems = named.flatMap((path) => droppedAs(path, loose) ?? []).map(stemOf);
  const pathOf = (name: string): string => (folder && !stems.includes(stemOf(name)) ? `${folder}/${name}` : name);
  return named.length > 0 ? Object.fromEntries(list.map((file) => [pathOf(file.name), file])) : {};
}

async function openRecipe(file: File, others: readonly File[], name: string = file.name): Promise<void> {
  const bytes = new Uint8Array(await file.slice(0, 2 * MAX_RECIPE_BYTES + 4).arrayBuffer());
  const opened = versionOf(decodeText(bytes), file.name);
  const blobs = blobsFor(opened, others);
  await openWithFiles(naming(opened, blobs), blobs, {
    name: name.replace(/\.\w+$/, ''),
    label: `opening ${name}`,
    loss: `${name} takes the place of all that is in it.`,
    // It may name files that lie beside a recipe file, but never those of another world in the browser.
    isDerived: recipeFile.peek() !== undefined,
  });
}

/** The files in `source/` of a zip that the studio made; none for any other zip, which may hold elevation. */
async function sourcesInZip(file: File): Promise<File[]> {
  if (!/\.zip$/i.test(file.name) || file.size > LARGEST_ZIP) return [];
  const bytes = new Uint8Array(await file.arrayBuffer());
  // To pack an unpacked download again puts a folder round it.
  const isRecipe = (path: string): boolean =>
    !path.startsWith('__MACOSX') && `/${path}`.endsWith(`/source/${RECIPE_NAME}`);
  let [folder, size] = ['', 0];
  try {
    unzipSync(bytes, {
      filter: ({ name }) => {
        if (!folder && isRecipe(name)) folder = name.slice(0, -RECIPE_NAME.length);
        return false;
      },
    });
    if (!folder) return [];
    const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
      if (!name.startsWith(folder) || name.endsWith('/')) return false;
      size += originalSize;
      if (size > LARGEST_ZIP) throw new Error('it unpacks to over 2 GB');
      return true;
    };
    return Object.entries(unzipSync(bytes, { filter })).map(
      ([name, content]) => new File([content as BlobPart], name.slice(folder.length)),
    );
  } catch (error) {
    // The reader of elevation files names the fault of any other zip.
    if (!folder) return [];
    throw new InputError(`${file.name}: the zip cannot be read (${messageOf(error)}).`);
  }
}

/** A file that the recipe names already is missing or newer, so every setting stays. */
async function replaceFiles(blobs: Blobs): Promise<void> {
  const before = recipe.peek();
  await commitWithFiles(naming(before, blobs), blobs, `opening ${Object.keys(blobs)[0]}`);
  if (recipe.peek() === before) changeFiles();
}

/** Whether a file is a copy of one that the recipe names. */
export function isNamed(file: File): boolean {
  return namedFiles(recipe.peek().checked).some((path) => droppedAs(path, blobsOf([file])));
}

/** Opens a recipe with any files that it names, a zip that the studio made, or else elevation files as a base. */
export async function openFiles(given: readonly File[]): Promise<void> {
  const zipped = given.length === 1 ? await sourcesInZip(given[0]) : [];
  const list = zipped.length > 0 ? zipped : given;
  const yamls = list.filter(({ name }) => /\.ya?ml$/i.test(name));
  // A download's other recipes are those of its locks.
  const recipes = yamls.some(({ name }) => name === RECIPE_NAME)
    ? yamls.filter(({ name }) => name === RECIPE_NAME)
    : yamls;
  const grounds = list.filter(({ name }) => hasGroundName(name)).map(({ name }) => stemOf(name));
  // JSON named like a raw heightmap describes it, and JSON that the recipe names holds DNA or lines.
  const isRecipe = (file: File): boolean =>
    /\.json$/i.test(file.name) && !grounds.includes(stemOf(file.name)) && !isNamed(file);
  const main = recipes[0] ?? list.find(isRecipe);
  if (recipes.length > 1) throw new InputError('Open one recipe at a time.');
  if (main)
    return openRecipe(
      main,
      list.filter((file) => file !== main),
      zipped.length > 0 ? given[0].name : undefined,
    );
  if (list.some(isNamed)) return replaceFiles(blobsOf(list));
  if (list.length === 0) return;
  const base = { type: 'file', path: sourcePaths(list) };
  const [name] = [base.path].flat();
  await useAsBase(base, blobsOf(list), { name, label: `opening ${name}` });
}
