// Roads, sites, biomes, placement and splats name materials. When one is renamed or removed, they follow.
import type { RecipePath } from 'verdure';
import { type CheckedRecipe, fold, isMapping, placesIn, recipeJsonSchema } from 'verdure/internal';
import { registry } from '../../plugins.js';
import { valueAtPath, withValue } from '../../state/values.js';

/** A text that is the material's name, or a key of a `cover` that is. */
interface MaterialUser {
  readonly path: RecipePath;
  readonly isKey: boolean;
}

export function materialUsers(checked: CheckedRecipe, name: string): MaterialUser[] {
  return placesIn(checked, recipeJsonSchema(registry)).flatMap(({ path, value, schema }): MaterialUser[] => {
    if (schema.control === 'material') return fold(String(value)) === fold(name) ? [{ path, isKey: false }] : [];
    const isCover = path.at(-1) === 'cover' && isMapping(value) && valueAtPath(value, [name]) !== undefined;
    return isCover ? [{ path: [...path, name], isKey: true }] : [];
  });
}

/** `written`, with `to` wherever the material `from` is named. Without `to`, those keys go back to their defaults. */
export function followMaterialName(written: unknown, checked: CheckedRecipe, from: string, to?: string): unknown {
  return materialUsers(checked, from).reduce((all, { path, isKey }) => {
    // A splat's other channels keep their places.
    if (!isKey) return withValue(all, path, to ?? (typeof path.at(-1) === 'number' ? 'none' : undefined));
    const renamed = to === undefined ? all : withValue(all, path.with(-1, to), valueAtPath(all, path));
    return fold(to ?? '') === fold(from) ? all : withValue(renamed, path, undefined);
  }, written);
}
