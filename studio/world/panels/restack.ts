// A source's defaults depend on its place in the base, so a layer that changes places takes along what its place gave it.

import type { RecipePath } from 'verdure';
import type { CheckedRecipe } from 'verdure/internal';
import { defaultAt } from '../../controls/defaults.js';
import type { Measures } from '../../engine/measures.js';
import type { RecipeValues } from '../../state/recipe.js';
import { valueAtPath, withValue } from '../../state/values.js';

const BY_PLACE: Readonly<Record<string, readonly string[]>> = {
  noise: ['seed', 'shape', 'style', 'warp', 'stretch', 'plains', 'floor'],
  learned: ['seed'],
  culture: ['floor'],
};
/** Either way round, these give the same ground. */
const SYMMETRIC = ['add', 'multiply', 'max', 'min'];
/** A file in the first place sets these for the whole world. */
const BY_FIRST_FILE: readonly RecipePath[] = [
  ['size'],
  ['resolution'],
  ['refine', 'enabled'],
  ['erosion', 'enabled'],
  ['climate', 'latitude'],
  ['climate', 'temperature', 'lapse'],
];

/** `written` is the source that stood at `from`. A key that says what its new place would is left out. */
function carried(
  recipe: CheckedRecipe,
  measures: Measures,
  written: unknown,
  from: RecipePath,
  to: RecipePath,
): unknown {
  const source = valueAtPath(recipe, from);
  const at = (place: RecipePath, key: string): unknown => defaultAt(recipe, measures, [...place, key], source);
  const isShaped = (valueAtPath(source, ['shape']) ?? at(from, 'shape') ?? 'none') !== 'none';
  return (BY_PLACE[String(valueAtPath(source, ['type']))] ?? []).reduce((all, key) => {
    // An island or a coast stands on the sea, whatever its floor.
    if (key === 'floor' && isShaped) return all;
    const value = valueAtPath(source, [key]) ?? at(from, key);
    return withValue(all, [key], value === at(to, key) ? undefined : value);
  }, written);
}

/** The recipe with the layers of its base in a new `order`, which may leave some out. Each keeps its own ground. */
export function restacked({ written, checked }: RecipeValues, measures: Measures, order: readonly number[]): unknown {
  const [given, stack] = [[valueAtPath(written, ['base'])].flat(), [checked.base].flat()];
  const recipe = { ...checked, base: stack };
  const layers = order.map((from, to) => {
    if (from === to) return given[from];
    const layer = carried(recipe, measures, given[from], ['base', from], ['base', to]);
    const mask = valueAtPath(layer, ['mask']);
    return withValue(
      layer,
      ['mask'],
      mask && carried(recipe, measures, mask, ['base', from, 'mask'], ['base', to, 'mask']),
    );
  });
  const [first, second] = [stack[order[0]], order.indexOf(0)];
  // The first layer blends with nothing, so its blend goes to the one that it has passed.
  if (order[0] !== 0 && (second < 0 || SYMMETRIC.includes(first.blend))) {
    if (second > 0 && (first.blend !== 'add' || SYMMETRIC.includes(stack[0].blend)))
      layers[second] = withValue(layers[second], ['blend'], valueAtPath(layers[0], ['blend']));
    layers[0] = withValue(layers[0], ['blend'], undefined);
  }
  // A file that is not first would be laid only after erosion, and the first layer never is.
  if (second > 0 && stack[0].type === 'file') layers[second] = withValue(layers[second], ['eroded'], true);
  if (order[0] !== 0) layers[0] = withValue(layers[0], ['eroded'], undefined);
  const next = withValue(written, ['base'], layers.length === 1 ? layers[0] : layers);
  if (second <= 0 || (first.type !== 'file' && stack[0].type !== 'file')) return next;
  return BY_FIRST_FILE.reduce(
    (all, path) => withValue(all, path, valueAtPath(written, path) ?? defaultAt(recipe, measures, path)),
    next,
  );
}
