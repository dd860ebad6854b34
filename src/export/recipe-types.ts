// The public types of a recipe, with the names and parameters of the built-in masks and targets.
import type * as z from 'zod';
import type { Recipe as LooseRecipe } from '../world/recipe/recipe.js';
import type * as masks from './masks/built-in.js';
import type { BUILT_IN_TARGETS } from './targets/built-in.js';

type Section<Key extends keyof LooseRecipe> = NonNullable<LooseRecipe[Key]>;

/** An engine or format that a build can write a folder for. */
export type Target = keyof typeof BUILT_IN_TARGETS;

type RecipeSchema = z.ZodType<
  unknown,
  Omit<LooseRecipe, 'output' | 'targets'> & {
    output?: Omit<Section<'output'>, 'masks'> & { masks?: (typeof masks)[keyof typeof masks]['id'][] };
    targets?: Omit<Section<'targets'>, 'assets'> & { assets?: Record<string, { [Id in Target]?: string }> } & {
      [Id in Target]?: z.input<Awaited<ReturnType<(typeof BUILT_IN_TARGETS)[Id]>>['parameters']>;
    };
  }
>;

/** A recipe as a user writes it: every key is optional. */
export type Recipe = z.input<RecipeSchema>;
