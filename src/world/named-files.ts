import { SHIPPED_MODELS } from '../learn/model.js';
import { speciesName } from '../plants/species.js';
import type { CheckedRecipe } from './recipe.js';

/** The keys whose text is a path, each with the test for a name that ships with Verdure instead. */
const FILE_KEYS: ReadonlyMap<string, (name: string) => boolean> = new Map([
  ['path', (): boolean => false],
  ['model', (name: string): boolean => SHIPPED_MODELS.some((shipped) => shipped === name)],
  ['species', (name: string): boolean => speciesName(name) !== undefined],
]);

function pathsIn(value: unknown, key: string): string[] {
  if (typeof value === 'string') return FILE_KEYS.get(key)?.(value) === false ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, key));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => pathsIn(item, name));
}

/** The files and folders that a recipe names, as it spells them. */
export function namedFiles(recipe: CheckedRecipe): string[] {
  return [...new Set(pathsIn(recipe, ''))];
}
