// The keys `output` and `targets`, which only a build reads.

import * as z from 'zod';
import { didYouMean, InputError } from '../../core/errors.js';
import { flag, quantity } from '../../core/parameter.js';
import { type Declaration, PLUGIN_HINT, perRegistry, type Registry } from '../../graph/registry.js';
import { MAX_MASKS } from '../../masks/compile.js';
import { MAX_MATERIALS, materialName } from '../../materials/paint-layers.js';
import { SEASONS } from '../../plants/options.js';
import { nameSchema } from '../../scatter/schema.js';
import { sourceSchemas } from './source-schema.js';

/** Each operator's parameters under its id. Types do not know these keys: an operator is handed its own. */
function sectionsOf(operators: readonly Declaration[]): Record<never, never> {
  const withKeys = operators.filter(({ parameters }) => Object.keys(parameters.shape).length > 0);
  return Object.fromEntries(withKeys.map(({ id, parameters }) => [id, parameters.prefault({})]));
}

/** What `section`, which is a checked recipe's `output` or `targets`, gives an operator. */
export function parametersIn(section: object, id: string): { readonly resolution?: number } {
  return Object.hasOwn(section, id) ? section[id as never] : {};
}

/** A channel with a list of materials holds their sum. */
const splatSchema = z
  .array(z.union([materialName, z.array(materialName).min(1).max(MAX_MATERIALS)]))
  .min(1)
  .max(4);

export const outputSchema = perRegistry((registry) =>
  z
    .strictObject({
      masks: z
        .array(
          z
            .union([
              z.enum(registry.masks.map(({ id }) => id)).meta({ extensible: true }),
              sourceSchemas(registry).mask,
            ])
            .meta({ control: 'mask' }),
        )
        .max(MAX_MASKS)
        .describe("Masks to write into masks/: Verdure's own, those that the recipe names, or formulas.")
        .default([]),
      splats: z
        .union([z.boolean(), z.array(splatSchema).max(MAX_MATERIALS)])
        .describe('RGBA pictures in splat/, each as a list of up to four materials. True packs all, in their order.')
        .default(false),
      albedo: flag("Writes albedo.png: the ground's colour at full size, unlit, without water or plants.").default(
        false,
      ),
      walkableSlope: quantity('°', 1, 89, 'Steepest ground in the walkable mask.').default(35),
      ...sectionsOf(registry.masks),
    })
    .meta({ extensible: true }),
);

export const targetsSchema = perRegistry(({ targets }) =>
  z
    .strictObject({
      name: z
        .string()
        .min(1)
        .max(80)
        .describe("Names the world's assets and objects in an engine. An import replaces the last one of that name.")
        .default('world'),
      seasons: z
        .array(z.enum(SEASONS))
        .max(SEASONS.length)
        .describe("Seasons to grow the plants' meshes for, beside the recipe's own.")
        .default([]),
      assets: z
        .record(
          nameSchema,
          z.strictObject(
            Object.fromEntries(
              targets.flatMap(({ id, asset }) => (asset ? [[id, z.string().describe(asset).optional()] as const] : [])),
            ),
          ),
        )
        .describe('Your own engine assets, by the name of the scattered asset that each stands for.')
        .default({}),
      textureSize: z
        .literal([64, 128, 256, 512, 1024, 2048])
        .describe("Pixels on a side of each paint layer's tiling texture.")
        .default(512),
      ...sectionsOf(targets),
    })
    .meta({ extensible: true }),
);

/** Checks targets' names, in any case, and drops repeats. */
export function parseTargets(names: readonly string[], { targets }: Registry): string[] {
  const known = targets.map(({ id }) => id);
  const found = names.map((name) => {
    const target = known.find((id) => id === name.trim().toLowerCase());
    if (target) return target;
    throw new InputError(
      `There is no target "${name}".${didYouMean(name, known)} There are: ${known.join(', ')}.${PLUGIN_HINT}`,
    );
  });
  return [...new Set(found)];
}
