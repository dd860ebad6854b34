import type { BuildOptions, BuildResult, NodeOptions } from '../build/build.js';
import { loadRecipe } from '../build/load-recipe.js';
import { lockSettings } from '../build/lock-files.js';
import { buildWatching } from '../cluster/build.js';
import { InputError } from '../core/errors.js';
import type { Recipe } from '../export/recipe-types.js';
import { nodeHost } from '../node/host.js';
import { type LearnedGround, type LearnedRecipe, learnedGroundOn } from '../world/learned-ground.js';
import { generateOn, type World } from '../world/world.js';
import { BUILD_KEYS, NODE_KEYS, refuseUnknownOptions } from './options.js';

export type { BuildOptions, BuildResult, NodeOptions } from '../build/build.js';
export type { Estimate } from '../build/estimate.js';
export type { ViewPoint } from '../build/view/view-file.js';
export type { Target } from '../export/recipe-types.js';
export * from './common.js';

/** Generates a world from a recipe, a preset's name, a recipe file or an elevation file. */
export async function generate(recipe: Recipe | string = {}, options: NodeOptions = {}): Promise<World> {
  refuseUnknownOptions('generate', options, NODE_KEYS);
  const loaded = await loadRecipe(recipe, options.set);
  return generateOn(nodeHost(loaded.folder), loaded.recipe, {
    ...options,
    locks: lockSettings(recipe, loaded, options),
  });
}

/** Generates a world and writes its files, as `verdure build` does. A failed or cancelled build leaves the last one whole. */
export async function build(recipe: Recipe | string, options: BuildOptions): Promise<BuildResult> {
  refuseUnknownOptions('build', options ?? {}, BUILD_KEYS);
  if (typeof options?.out !== 'string' || options.out === '')
    throw new InputError("build needs the folder to write, as in build(recipe, { out: 'world' }).");
  return buildWatching(recipe, options);
}

/** Endless ground from a trained model, with no world pass. The paper's single map and painted regions span `size`. */
export async function learnedGround(
  recipe: LearnedRecipe = {},
  options: { readonly size?: number | readonly [number, number] } = {},
): Promise<LearnedGround> {
  refuseUnknownOptions('learnedGround', options, { size: true });
  return learnedGroundOn(nodeHost(), recipe, options.size);
}
