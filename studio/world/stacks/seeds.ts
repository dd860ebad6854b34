// A default seed follows from a place in the recipe, so whatever changes places takes its seed along.
import type { RecipePath } from 'verdure';
import {
  isMapping,
  isRandom,
  keyOfSource,
  placesIn,
  recipeJsonSchema,
  type SourceRecipe,
  seedFor,
  usualStepSeed,
} from 'verdure/internal';
import { propertiesOf } from '../../controls/schema.js';
import { registry } from '../../plugins.js';
import type { RecipeValues } from '../../state/recipe.js';
import { withValue } from '../../state/values.js';

/** The built-in steps that draw no random numbers, where a seed would only be clutter. */
const SEEDLESS: readonly unknown[] = ['curve', 'flatten', 'formula', 'layer', 'sharpen', 'smooth'];

function needsSeed(item: Record<string, unknown>): boolean {
  const isRandomKind = 'op' in item ? !SEEDLESS.includes(item.op) : isRandom(item as SourceRecipe, 'mask');
  return item.seed === undefined && isRandomKind && !('points' in item && item.ragged === 0);
}

/** The written recipe, with the seed in use stated for each source at or under `path`. */
export function withOwnSeeds({ written, checked }: RecipeValues, path: RecipePath): unknown {
  return placesIn(checked, recipeJsonSchema(registry))
    .filter((place) => path.every((key, depth) => key === place.path[depth]))
    .filter(
      ({ value, schema }) => isMapping(value) && 'type' in value && 'seed' in propertiesOf(schema) && needsSeed(value),
    )
    .reduce((all, own) => withValue(all, [...own.path, 'seed'], seedFor(checked.seed, keyOfSource(own.path))), written);
}

/** The written recipe, with the seeds stated that would change if its steps came in a new `order`. */
export function withStepSeeds({ written, checked }: RecipeValues, order: readonly number[]): unknown {
  const after = { ...checked, steps: order.map((from) => checked.steps[from]) };
  return order.reduce((all, from, to) => {
    const own = from === to ? all : withOwnSeeds({ written: all, checked }, ['steps', from]);
    const seed = usualStepSeed(checked, from);
    const isKept = seed === usualStepSeed(after, to) || !needsSeed(checked.steps[from]);
    return isKept ? own : withValue(own, ['steps', from, 'seed'], seed);
  }, written);
}
