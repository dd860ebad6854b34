import { browserHost, type FileTable } from '../browser/host.js';
import { InputError } from '../core/errors.js';
import type { Recipe } from '../export/recipe-types.js';
import { type LearnedGround, type LearnedRecipe, learnedGroundOn } from '../world/learned-ground.js';
import type { GenerateOptions } from '../world/session.js';
import { generateOn, type World } from '../world/world.js';
import { GENERATE_KEYS, refuseUnknownOptions } from './options.js';

export type { FileTable } from '../browser/host.js';
export * from './common.js';

/** Generates a world from a recipe or a preset's name. `files` holds any files that the recipe names, by path. */
export async function generate(
  recipe: Recipe | string = {},
  options: GenerateOptions & { readonly files?: FileTable } = {},
): Promise<World> {
  refuseUnknownOptions('generate', options, { ...GENERATE_KEYS, files: true });
  if (typeof recipe === 'string' && /[:{./\\]/.test(recipe))
    throw new InputError(
      'generate takes a recipe object or a preset\'s name. Read text with parseRecipe; to open a path, import from "verdure/node".',
    );
  return generateOn(browserHost(options.files), recipe, options);
}

/** Endless ground from a trained model, with no world pass. The paper's single map and painted regions span `size`. */
export async function learnedGround(
  recipe: LearnedRecipe = {},
  options: { readonly size?: number | readonly [number, number]; readonly files?: FileTable } = {},
): Promise<LearnedGround> {
  refuseUnknownOptions('learnedGround', options, { size: true, files: true });
  return learnedGroundOn(browserHost(options.files), recipe, options.size);
}
