// Any mask can be painted on: it becomes what the strokes lie over.
import type { RecipePath } from 'verdure';
import { type BrushStroke, isPainted, type MaskRecipe, type PaintedMask } from 'verdure/internal';
import type { RecipeValues } from '../../state/recipe.js';
import { valueAtPath } from '../../state/values.js';
import { withOwnSeeds } from '../stacks/seeds.js';

/** A checked mask in its painted form, which may have no strokes. */
export function asPainted(mask: unknown): PaintedMask {
  return isPainted(mask) ? mask : { type: 'painted', over: mask as MaskRecipe | undefined, strokes: [] };
}

/** A stroke as the recipe writes it. */
function written({ softness, strength, erase, ...rest }: BrushStroke): object {
  return { ...(erase && { erase }), ...(strength < 1 && { strength }), softness, ...rest };
}

/**
 * The written mask at `path` with one more stroke. Where there is none yet,
 * a first stroke that paints says where, and one that erases says where not.
 */
export function withStroke(recipe: RecipeValues, path: RecipePath, stroke: BrushStroke): object {
  const own = valueAtPath(recipe.written, path);
  if (isPainted(valueAtPath(recipe.checked, path))) {
    const { strokes = [], ...rest } = own as { strokes?: readonly object[] };
    return { ...rest, strokes: [...strokes, written(stroke)] };
  }
  const over = valueAtPath(withOwnSeeds(recipe, path), path) ?? (stroke.erase ? 1 : undefined);
  return { type: 'painted', ...(over !== undefined && over !== 0 && { over }), strokes: [written(stroke)] };
}
