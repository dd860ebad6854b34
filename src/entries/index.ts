import { browserHost, type FileTable } from '../browser/host.js';
import { locateInPage } from '../browser/plugin-urls.js';
import { InputError } from '../core/errors.js';
import type { Recipe } from '../export/recipe-types.js';
import { loadPluginsWith, type Plugin, type PluginInput, type PluginOptions } from '../plugins/load.js';
import { registryOf } from '../plugins/registry.js';
import { type LearnedGround, type LearnedRecipe, learnedGroundOn } from '../world/learned-ground.js';
import type { GenerateOptions } from '../world/session.js';
import { generateOn, type World } from '../world/world.js';
import { GENERATE_KEYS, refuseUnknownOptions } from './options.js';

export type { FileTable } from '../browser/host.js';
export * from './common.js';

/**
 * Generates a world from a recipe or a preset's name. `files` holds any files that the recipe names, by path.
 *
 * @example
 * ```ts
 * import { generate } from 'verdure';
 *
 * const world = await generate({ seed: 7, size: 4000 });
 * console.log(world.at(2000, 1500).height);
 * ```
 */
export async function generate(
  recipe?: Recipe | string,
  options?: GenerateOptions & PluginOptions & { readonly files?: FileTable },
): Promise<World>;
/** With plug-ins, a recipe may hold operators that the type `Recipe` does not know. */
export async function generate(
  recipe: object | string,
  options: GenerateOptions & { readonly files?: FileTable } & Required<PluginOptions>,
): Promise<World>;
export async function generate(
  recipe: Recipe | string = {},
  options: GenerateOptions & PluginOptions & { readonly files?: FileTable } = {},
): Promise<World> {
  refuseUnknownOptions('generate', options, { ...GENERATE_KEYS, files: true });
  if (typeof recipe === 'string' && /[:{./\\]/.test(recipe))
    throw new InputError(
      'generate takes a recipe object or a preset\'s name. Read text with parseRecipe; to open a path, import from "verdure/node".',
    );
  const registry = registryOf(await loadPlugins(options.plugins ?? []));
  return generateOn(browserHost(options.files), recipe, { ...options, registry });
}

/**
 * Endless ground from a trained model, with no world pass. The paper's single map and painted regions span `size`.
 *
 * @example
 * ```ts
 * import { learnedGround } from 'verdure';
 *
 * const ground = await learnedGround({ landform: 'hills', seed: 3 });
 * console.log(ground.window({ x: 0, y: 0, width: 2000, height: 2000, spacing: 20 }).heights);
 * ```
 */
export async function learnedGround(
  recipe: LearnedRecipe = {},
  options: { readonly size?: number | readonly [number, number]; readonly files?: FileTable } = {},
): Promise<LearnedGround> {
  refuseUnknownOptions('learnedGround', options, { size: true, files: true });
  return learnedGroundOn(browserHost(options.files), recipe, options.size);
}

/**
 * Loads plug-ins once, for `parseRecipe` or for the `plugins` option of several calls.
 *
 * @example
 * ```ts
 * import { generate, loadPlugins, parseRecipe } from 'verdure';
 *
 * const plugins = await loadPlugins([new URL('plugin.mjs', import.meta.url)]);
 * const recipe = parseRecipe('steps: [{ op: my-step }]', 'world.yaml', { plugins });
 * await generate(recipe, { plugins });
 * ```
 */
export function loadPlugins(plugins: readonly PluginInput[]): Promise<Plugin[]> {
  return loadPluginsWith(locateInPage, plugins);
}
