import type { BuildOptions, BuildResult, NodeOptions } from '../build/build.js';
import { loadRecipe } from '../build/load-recipe.js';
import { lockSettings } from '../build/lock-files.js';
import { buildWatching } from '../cluster/build.js';
import { InputError } from '../core/errors.js';
import type { Recipe } from '../export/recipe-types.js';
import { nodeHost } from '../node/host.js';
import { loadPluginFiles, nodeRegistry } from '../node/plugin-files.js';
import type { Plugin, PluginInput, PluginOptions } from '../plugins/load.js';
import { type LearnedGround, type LearnedRecipe, learnedGroundOn } from '../world/learned-ground.js';
import { generateOn, type World } from '../world/world.js';
import { BUILD_KEYS, NODE_KEYS, refuseUnknownOptions } from './options.js';

export type { BuildOptions, BuildResult, NodeOptions } from '../build/build.js';
export type { Estimate } from '../build/estimate.js';
export type { ViewPoint } from '../build/view/view-file.js';
export type { Target } from '../export/recipe-types.js';
export * from './common.js';

/** Generates a world from a recipe, a preset's name, a recipe file or an elevation file. */
export async function generate(recipe?: Recipe | string, options?: NodeOptions): Promise<World>;
/** With plug-ins, a recipe may hold operators that the type `Recipe` does not know. */
export async function generate(recipe: object | string, options: NodeOptions & Required<PluginOptions>): Promise<World>;
export async function generate(recipe: Recipe | string = {}, options: NodeOptions = {}): Promise<World> {
  refuseUnknownOptions('generate', options, NODE_KEYS);
  const registry = await nodeRegistry(options.plugins);
  const loaded = await loadRecipe(recipe, options.set, registry);
  return generateOn(nodeHost(loaded.folder), loaded.recipe, {
    ...options,
    registry,
    locks: lockSettings(recipe, loaded, options),
  });
}

/** Generates a world and writes its files, as `verdure build` does. A failed or cancelled build leaves the last one whole. */
export async function build(recipe: Recipe | string, options: BuildOptions): Promise<BuildResult>;
/** With plug-ins, a recipe may hold operators that the type `Recipe` does not know. */
export async function build(
  recipe: object | string,
  options: BuildOptions & Required<PluginOptions>,
): Promise<BuildResult>;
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

/**
 * Loads plug-ins once, for `parseRecipe` or for the `plugins` option of several calls.
 *
 * @example
 * ```js
 * const plugins = await loadPlugins(['plugin.mjs']);
 * const world = await generate(parseRecipe(text, 'world.yaml', { plugins }), { plugins });
 * ```
 */
export function loadPlugins(plugins: readonly PluginInput[]): Promise<Plugin[]> {
  return loadPluginFiles(plugins);
}
