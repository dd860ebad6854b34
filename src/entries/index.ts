import { browserHost, type FileTable } from '../browser/host.js';
import { type LearnedGround, type LearnedRecipe, learnedGroundOn } from '../world/learned-ground.js';
import type { Recipe } from '../world/recipe.js';
import { parseRecipe as parse } from '../world/recipe-text.js';
import { type GenerateOptions, generateOn, type World } from '../world/world.js';

export { InputError } from '../core/errors.js';
export type { PlayReport } from '../play/report.js';
export type { Road, Site } from '../play/works.js';
export type { Instances } from '../scatter/instances.js';
export type { Sketch } from '../sculpt/sketch.js';
export type { Stroke } from '../sculpt/stroke.js';
export type { LearnedGround, LearnedRecipe } from '../world/learned-ground.js';
export type { Progress } from '../world/pipeline.js';
export type { Asset, InstanceOptions } from '../world/population.js';
export type { Recipe } from '../world/recipe.js';
export type { LiveStroke } from '../world/sculptor.js';
export type { Area, GenerateOptions, World, WorldPoint, WorldWindow } from '../world/world.js';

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

/** Reads a recipe's YAML or JSON. A fault throws an InputError that gives `name`, the line and the key. */
export function parseRecipe(text: string | Uint8Array, name: string = 'recipe'): Recipe {
  return parse(text, { name });
}
