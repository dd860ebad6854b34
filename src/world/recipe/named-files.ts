import { InputError } from '../../core/errors.js';
import type { Registry } from '../../graph/registry.js';
import { SHIPPED_MODELS } from '../../learn/model.js';
import { fileOf, sourceOf } from '../../level/locks/names.js';
import type { LockRecipe } from '../../level/schema.js';
import { MAP_KINDS } from '../../materials/material.js';
import { isDnaPath } from '../../scatter/catalogue.js';
import type { CheckedRecipe } from './recipe.js';
import { parseRecipe } from './text.js';

type Mapping = Readonly<Record<string, unknown>>;

/** A lock's own recipe. One that is faulty is refused before any file of it is read. */
export function lockedRecipe(text: string, registry: Registry): CheckedRecipe | undefined {
  try {
    return parseRecipe(text, { registry });
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The keys that hold paths. Two of them may instead name something that ships with Verdure. */
function isPath(text: string, key: string, { type }: Mapping): boolean {
  if (key === 'model') return type !== 'learned' || !SHIPPED_MODELS.some((shipped) => shipped === text);
  return key === 'path' || (key === 'species' && isDnaPath(text));
}

/** `isListed` says whether a lock's own file counts. */
function pathsIn(recipe: CheckedRecipe, registry: Registry, isListed: (lock: LockRecipe) => boolean): string[] {
  const walk = (value: unknown, key: string, owner: Mapping): string[] => {
    if (typeof value === 'string') return isPath(value, key, owner) ? [value] : [];
    if (Array.isArray(value)) return value.flatMap((item) => walk(item, key, owner));
    if (typeof value !== 'object' || value === null) return [];
    return Object.entries(value).flatMap(([name, item]) => walk(item, name, value as Mapping));
  };
  const ofLocks = recipe.locks.flatMap((lock) => {
    const kept = lock.recipe === undefined ? undefined : lockedRecipe(lock.recipe, registry);
    return [...(kept ? pathsIn(kept, registry, isListed) : []), ...(isListed(lock) ? [fileOf(lock)] : [])];
  });
  const maps = Object.values(recipe.materials).flatMap((edit) => MAP_KINDS.flatMap((kind) => edit.maps?.[kind] ?? []));
  return [...new Set([...walk(recipe, '', {}), ...maps, ...ofLocks])];
}

/** The files and folders that a recipe names, as it spells them, and its locks' files, which may not exist yet. */
export function namedFiles(recipe: CheckedRecipe, registry: Registry): string[] {
  return pathsIn(recipe, registry, () => true);
}

/** As `namedFiles`, but without the file of any lock that has a recipe to make its ground from. */
export function neededFiles(recipe: CheckedRecipe, registry: Registry): string[] {
  return pathsIn(recipe, registry, (lock) => sourceOf(lock) === null);
}
