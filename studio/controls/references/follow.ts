// Parts of a recipe name each other. When a control renames or removes one, whatever names it follows in the same step.
import type { RecipePath, Site } from 'verdure';
import type { RecipeValues } from '../../state/recipe.js';
import { valueAtPath, withValue } from '../../state/values.js';
import { followBiomes } from './biomes.js';
import { Draft } from './draft.js';
import { followPlacement } from './placement.js';
import { followSites } from './sites.js';

/** The recipe with a value put in, and notes on what else that changed. `sites` are those of the world on show. */
export function withReferences(
  { written, checked }: RecipeValues,
  path: RecipePath,
  value: unknown,
  sites: readonly Site[] = [],
): { readonly written: unknown; readonly notes: ReadonlySet<string> } {
  const draft = new Draft(checked, withValue(written, path, value), sites);
  if (path[0] === 'sites' || path[0] === 'symmetry') followSites(draft, path);
  if (path[0] === 'biomes') followBiomes(draft);
  // Where a name is typed, a wrong one must be refused, and not tidied away.
  const isRemoval = value === undefined && path.length <= 3 && valueAtPath(written, path) !== undefined;
  if (path[0] === 'scatter' && (isRemoval || path[1] === 'defaults')) followPlacement(draft);
  return draft;
}
