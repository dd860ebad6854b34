import { InputError } from '../../core/errors.js';
import type { Registry } from '../../graph/registry.js';
import { fileOf, sourceOf } from '../../level/locks/names.js';
import type { LockRecipe } from '../../level/schema.js';
import { placesIn, type RecipePlace } from './places.js';
import { type CheckedRecipe, recipeJsonSchema } from './recipe.js';
import { parseRecipe } from './text.js';

/** A lock's own recipe. One that is faulty is refused before any file of it is read. */
export function lockedRecipe(text: string, registry: Registry): CheckedRecipe | undefined {
  try {
    return parseRecipe(text, { registry });
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** A parameter called `path` needs no mark. One that may also name something built in gives the form of a path. */
function isPath({ path, value, schema: { control, pathPattern = '' } }: RecipePlace): boolean {
  const isMarked = control === 'file' || path.findLast((key) => typeof key === 'string') === 'path';
  return typeof value === 'string' && isMarked && new RegExp(pathPattern as string).test(value);
}

/** Where a recipe names files and folders, by its schema. The recipes that its locks hold as text are not entered. */
export function filePlaces(recipe: CheckedRecipe, registry: Registry): RecipePlace[] {
  return placesIn(recipe, recipeJsonSchema(registry)).filter(isPath);
}

/** `isListed` says whether a lock's own file counts. */
function pathsIn(recipe: CheckedRecipe, registry: Registry, isListed: (lock: LockRecipe) => boolean): string[] {
  const own = filePlaces(recipe, registry).filter(({ path }) => !(path[0] === 'locks' && path[2] === 'file'));
  const ofLocks = recipe.locks.flatMap((lock) => {
    const kept = lock.recipe === undefined ? undefined : lockedRecipe(lock.recipe, registry);
    return [...(kept ? pathsIn(kept, registry, isListed) : []), ...(isListed(lock) ? [fileOf(lock)] : [])];
  });
  return [...new Set([...own.map(({ value }) => value as string), ...ofLocks])];
}

/** The files and folders that a recipe names, as it spells them, and its locks' files, which may not exist yet. */
export function namedFiles(recipe: CheckedRecipe, registry: Registry): string[] {
  return pathsIn(recipe, registry, () => true);
}

/** As `namedFiles`, but without the file of any lock that has a recipe to make its ground from. */
export function neededFiles(recipe: CheckedRecipe, registry: Registry): string[] {
  return pathsIn(recipe, registry, (lock) => sourceOf(lock) === null);
}
