import * as z from 'zod';
import { perRegistry } from '../../graph/registry.js';
import { ownMaterials } from '../../materials/paint-layers.js';
import { KINDS, type PlantKind } from '../../plants/genes/genome.js';
import { writtenSpecies } from '../../plants/species.js';
import { buildCatalogue, type Catalogue, isDnaPath } from '../../scatter/catalogue.js';
import { compileRules, type Rules } from '../../scatter/rules.js';
import { type AssetRecipe, nameSchema, placementWith } from '../../scatter/schema.js';
import { defaultBiomeNames, resolveBiomes, standInsOf } from './biome-types.js';
import { type MaterialEdit, materialNames } from './material-schema.js';
import { sourceSchemas } from './source-schema.js';

const MAX_MASKS = 16;

export const scatterSchema = perRegistry((registry) =>
  placementWith(sourceSchemas(registry).mask).extend({
    masks: z
      .record(nameSchema, sourceSchemas(registry).mask)
      .refine((masks) => Object.keys(masks).length <= MAX_MASKS, `at most ${MAX_MASKS} masks are allowed`)
      .describe('Masks by name that only `scatter` knows. Those of the key `masks` serve here too.')
      .default({}),
  }),
);

interface Parts {
  readonly materials: Readonly<Record<string, MaterialEdit>>;
  readonly seed: number;
  readonly biomes: Parameters<typeof resolveBiomes>[0];
  readonly scatter: z.output<ReturnType<typeof scatterSchema>>;
}

/** The kind of a species that the recipe holds or Verdure ships; undefined for one in a file. */
export function knownKind(species: NonNullable<AssetRecipe['species']>): PlantKind | undefined {
  if (typeof species === 'object') return KINDS.find((kind) => kind === species.kind);
  return isDnaPath(species) ? undefined : writtenSpecies(species).kind;
}

/** Resolves a recipe's placement. A fault in it is a ScatterFault. */
export function compileScatter(
  { seed, biomes, scatter, materials }: Parts,
  kindOf: Parameters<typeof buildCatalogue>[2],
): { catalogue: Catalogue; rules: Rules } {
  const { types } = resolveBiomes(biomes);
  const catalogue = buildCatalogue(scatter, standInsOf(biomes), kindOf);
  const biomeNames = [...defaultBiomeNames(), ...Object.keys(biomes.types)];
  return {
    catalogue,
    rules: compileRules(scatter, catalogue, {
      seed,
      biomes: types,
      biomeNames,
      ownMaterials: ownMaterials(materialNames(materials)),
    }),
  };
}
