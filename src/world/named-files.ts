import { InputError } from '../core/errors.js';
import { SHIPPED_MODELS } from '../learn/model.js';
import { isDnaPath } from '../scatter/catalogue.js';
import type { CheckedRecipe } from './recipe.js';
import { parseRecipe } from './recipe-text.js';

type Mapping = Readonly<Record<string, unknown>>;

/** A lock's own recipe. One that is faulty is refused before any file of it is read. */
export function lockedRecipe(text: string): CheckedRecipe | undefined {
  try {
    return parseRecipe(text);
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

function pathsIn(value: unknown, key: string, owner: Mapping): string[] {
  if (typeof value === 'string' && key === 'recipe') return pathsIn(lockedRecipe(value), '', {});
  if (typeof value === 'string') return isPath(value, key, owner) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, key, owner));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => pathsIn(item, name, value as Mapping));
}

/** The files and folders that a recipe names, as it spells them. */
export function namedFiles(recipe: CheckedRecipe): string[] {
  return [...new Set(pathsIn(recipe, '', {}))];
}
