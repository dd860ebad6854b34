import { type BuildHooks, type BuildOptions, type BuildResult, buildWith } from '../build/build.js';
import { InputError } from '../core/errors.js';
import type { Recipe } from '../world/recipe/recipe.js';

/** `build`, telling `onUse` of each file that the recipe names. */
export async function buildWatching(
  recipe: Recipe | string,
  options: BuildOptions,
  onUse?: BuildHooks['onUse'],
): Promise<BuildResult> {
  const { redis, tile, wait = 30 } = options;
  if (redis === undefined) return buildWith(recipe, options, { onUse });
  if (tile === undefined) throw new InputError('a farm makes tiles, so --redis needs --tile, such as --tile 1024');
  if (!(wait > 0)) throw new InputError(`wait must be a number of seconds above 0, but is ${wait}`);
  const { Farm } = await import('./farm.js');
  return buildWith(recipe, options, {
    onUse,
    openFarm: ({ signal, warn, registry }) => Farm.open(redis, { wait, signal, warn, plugins: registry.plugins }),
  });
}
