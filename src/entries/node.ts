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

/**
 * Generates a world from a recipe, a preset's name, a recipe file or an elevation file.
 *
 * @example
 * ```ts
 * import { generate } from 'verdure/node';
 *
 * const world = await generate('alpine', { set: ['seed=3'] });
 * const { heights } = world.window({ x: 0, y: 0, width: 256, height: 256, spacing: 2 });
 * console.log(heights.length);
 * ```
 */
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
    locate: loaded.locate,
  });
}

/**
 * Generates a world and writes its files, as `verdure build` does. A failed or cancelled build leaves the last one whole.
 *
 * @example
 * ```ts
 * import { build } from 'verdure/node';
 *
 * const { files } = await build('island', { out: 'island', targets: ['godot'] });
 * console.log(files);
 * ```
 */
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

/**
 * Endless ground from a trained model, with no world pass. The paper's single map and painted regions span `size`.
 *
 * @example
 * ```ts
 * import { learnedGround } from 'verdure/node';
 *
 * const ground = await learnedGround({ landform: 'canyon', seed: 3 });
 * console.log(ground.window({ x: -5000, y: 120_000, width: 2000, height: 2000, spacing: 20 }).heights);
 * ```
 */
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
 * ```ts
 * import { generate, loadPlugins, parseRecipe } from 'verdure/node';
 *
 * const plugins = await loadPlugins(['plugin.mjs']);
 * const recipe = parseRecipe('steps: [{ op: my-step }]', 'world.yaml', { plugins });
 * await generate(recipe, { plugins });
 * ```
 */
export function loadPlugins(plugins: readonly PluginInput[]): Promise<Plugin[]> {
  return loadPluginFiles(plugins);
}
