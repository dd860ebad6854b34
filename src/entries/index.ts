import { browserHost, type FileTable } from '../browser/host.js';
import { type LearnedGround, type LearnedRecipe, learnedGroundOn } from '../world/learned-ground.js';
import type { Recipe } from '../world/recipe.js';
import { type GenerateOptions, generateOn, type World } from '../world/world.js';

export type { FileTable } from '../browser/host.js';
export * from './common.js';

/** Generates a world from a recipe or a preset's name. `files` holds any files that the recipe names, by path. */
export function generate(
  recipe: Recipe | string = {},
  options: GenerateOptions & { readonly files?: FileTable } = {},
): Promise<World> {
  return generateOn(browserHost(options.files), recipe, options);
}

/** Endless ground from a trained model, with no world pass. The paper's single map and painted regions span `size`. */
export function learnedGround(
  recipe: LearnedRecipe = {},
  options: { readonly size?: number | readonly [number, number]; readonly files?: FileTable } = {},
): Promise<LearnedGround> {
  return learnedGroundOn(browserHost(options.files), recipe, options.size);
}
