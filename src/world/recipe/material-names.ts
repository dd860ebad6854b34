// The keys outside `materials` that name one.
import type { RecipePath } from '../../core/errors.js';
import { findMaterial, NO_MATERIAL } from '../../materials/paint-layers.js';
import { COVERS } from '../../scatter/schema.js';
import { materialNames, unknownMaterial } from './material-schema.js';
import type { CheckedRecipe } from './recipe.js';

const CHANNELS = 4;

/** For each splat picture and each of its channels, the materials whose weights it adds up. */
export function splatsOf({ materials, output: { splats } }: CheckedRecipe): string[][][] {
  const names = materialNames(materials);
  const inFours = Array.from({ length: Math.ceil(names.length / CHANNELS) }, (_, index) =>
    names.slice(CHANNELS * index, CHANNELS * (index + 1)),
  );
  return (splats === true ? inFours : splats || []).map((channels) =>
    channels.map((members) => {
      const given = [members].flat();
      return names.filter((name) => findMaterial(given, name) >= 0);
    }),
  );
}

/** Each name with its place, and the other words that may stand there. */
export function* usesOfMaterials(recipe: CheckedRecipe): Generator<[RecipePath, string, readonly string[]]> {
  const { biomes, scatter, output } = recipe;
  for (const key of ['roads', 'sites'] as const)
    for (const [index, { layer }] of recipe[key].entries()) yield [[key, index, 'layer'], layer, [NO_MATERIAL]];
  for (const [biome, { cover = {} }] of Object.entries(biomes.types))
    for (const name of Object.keys(cover)) yield [['biomes', 'types', biome, 'cover', name], name, []];
  for (const key of ['classes', 'groups', 'assets'] as const)
    for (const [node, { cover = {} }] of Object.entries(scatter[key]))
      for (const name of Object.keys(cover)) yield [['scatter', key, node, 'cover', name], name, COVERS];
  for (const [picture, channels] of (Array.isArray(output.splats) ? output.splats : []).entries())
    for (const [channel, members] of channels.entries())
      for (const name of [members].flat()) yield [['output', 'splats', picture, channel], name, [NO_MATERIAL]];
}

/** The first name that is no material of the recipe, with the complaint about it. */
export function materialNameFault(recipe: CheckedRecipe): [RecipePath, string] | undefined {
  for (const [path, name, others] of usesOfMaterials(recipe)) {
    const fault = unknownMaterial(recipe.materials, name, others);
    if (fault) return [path, `${fault}.`];
  }
  return undefined;
}
