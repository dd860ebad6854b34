// A recipe's formulas are checked with the rest of it, so that a fault has its line.
import type { RecipePath } from '../../core/errors.js';
import { compileMasks, MaskFault, type MaskScope, type MaskUse } from '../../masks/compile.js';
import { MASK_STAGES, type MaskStage } from '../../masks/names.js';
import { resolveBiomes } from './biome-types.js';
import type { CheckedRecipe } from './recipe.js';

/** How far the world is made when the mask at this key is read. */
export function stageOf([key]: RecipePath): MaskStage {
  return MASK_STAGES.find((stage) => stage === key) ?? 'final';
}

export function scopeOf({ masks, scatter, seed, seaLevel, biomes }: CheckedRecipe): Omit<MaskScope, 'stage'> {
  const { table, types } = resolveBiomes(biomes);
  return {
    masks,
    scatterMasks: scatter.masks,
    seed,
    seaLevel,
    table,
    biomes: types.toSorted((a, b) => a.written - b.written),
  };
}

/** The first fault of a formula at some key of a recipe, or of a mask that it names. */
export function faultOf(use: MaskUse, scope: Omit<MaskScope, 'stage'>): MaskFault | undefined {
  try {
    compileMasks([use], { ...scope, stage: stageOf(use.path) });
    return undefined;
  } catch (error) {
    if (error instanceof MaskFault) return error;
    throw error;
  }
}
