import * as z from 'zod';
import { climateSchema } from '../../climate/schema.js';
import { quantity, wholeNumber } from '../../core/parameter.js';
import { perRegistry, type Registry } from '../../graph/registry.js';
import { levelShape } from '../../level/schema.js';
import { MAX_MASKS } from '../../masks/compile.js';
import { SEASONS } from '../../plants/options.js';
import { nameSchema } from '../../scatter/schema.js';
import { MAX_SKETCHES, sketchSchema } from '../../sculpt/sketch.js';
import { MAX_STROKES, strokeSchema } from '../../sculpt/stroke.js';
import { detailSchema } from '../../terrain/detail.js';
import { erodeSchema } from '../../terrain/erosion-schema.js';
import { refineSchema } from '../../terrain/refine.js';
import { soilSchema } from '../../terrain/soil.js';
import { waterSchema } from '../../water/water.js';
import { biomeEditsSchema } from './biome-types.js';
import { BUILT_IN } from './built-in.js';
import { materialsSchema } from './material-schema.js';
import { outputSchema, targetsSchema } from './output-schema.js';
import { scatterSchema } from './scatter-schema.js';
import { sourceSchemas } from './source-schema.js';
import { MAX_STEP_COUNT, stepSchema } from './step-schema.js';

export const RECIPE_VERSION = 1;
export const MAX_RESOLUTION: number = 131_073;
export const SIDE_LIMITS = [16, 4_000_000] as const;
export const MAX_ASPECT: number = 32;

const side = quantity('m', ...SIDE_LIMITS, 'Length of a side.');
const height = quantity('m', -100_000, 100_000, 'A height.');

export const recipeSchema = perRegistry((registry) =>
  z.strictObject({
    $schema: z.string().describe('For editors; Verdure ignores it.').optional(),
    version: z.literal(RECIPE_VERSION).describe('Version of the recipe format.').default(RECIPE_VERSION),
    seed: wholeNumber(0, 0xffffffff, 'Another seed gives another world of the same kind.').default(1),
    size: z
      .union([side, z.tuple([side, side])])
      .refine(
        (size) => typeof size === 'number' || Math.max(...size) <= MAX_ASPECT * Math.min(...size),
        `the longer side may be at most ${MAX_ASPECT} times the shorter`,
      )
      .meta({
        unit: 'm',
        description: "East-west and north-south, or one number for a square. Default: a file base's own, else 8000.",
      })
      .optional(),
    resolution: wholeNumber(
      17,
      MAX_RESOLUTION,
      "Samples on the longer side of the output. Default: a file base's own, else 2049.",
    ).optional(),
    simulation: wholeNumber(65, 4097, 'Samples on the longer side of the grid that erosion and water run on.').default(
      1025,
    ),
    seaLevel: quantity('m', -12_000, 12_000, 'Height of the sea.').default(0),
    heightRange: z
      .tuple([height, height])
      .refine(([low, high]) => high - low >= 1, 'the second height must be at least 1 m above the first')
      .meta({
        unit: 'm',
        description: 'Pins the heights that 16-bit files span; ground beyond is clipped. Default: fitted to the world.',
      })
      .optional(),
    base: z
      .union([sourceSchemas(registry).layer, z.array(sourceSchemas(registry).layer).min(1).max(32)])
      .describe('A source, or a list of them blended in order.')
      .prefault({ type: 'noise' }),
    masks: z
      .record(nameSchema, sourceSchemas(registry).mask)
      .refine((masks) => Object.keys(masks).length <= MAX_MASKS, `at most ${MAX_MASKS} masks are allowed`)
      .describe('Formulas and sources by name, each from 0 to 1, for any key that takes a mask.')
      .default({}),
    sketch: z
      .array(sketchSchema)
      .max(MAX_SKETCHES)
      .describe('Land, sea, biomes and faults, drawn before climate and erosion run.')
      .default([]),
    climate: climateSchema.prefault({}),
    biomes: biomeEditsSchema(registry).prefault({}),
    refine: refineSchema.prefault({}),
    erosion: erodeSchema
      .extend({
        hardness: sourceSchemas(registry)
          .maskOr(erodeSchema.shape.hardness.unwrap())
          .describe(
            'A number from 0 to 2 is how much the hardness of the rock varies. A mask is where the rock is hard.',
          )
          .meta({ minimum: 0, maximum: 2 })
          .default(1),
        shield: sourceSchemas(registry)
          .mask.describe('A mask of ground that erosion leaves alone. Level land under it stays dry.')
          .optional(),
      })
      .prefault({}),
    steps: z
      .array(stepSchema(registry))
      .max(MAX_STEP_COUNT)
      .describe('Operators applied in order to the ground as erosion left it.')
      .default([]),
    water: waterSchema.prefault({}),
    soil: soilSchema.prefault({}),
    detail: detailSchema.prefault({}),
    strokes: z
      .array(strokeSchema)
      .max(MAX_STROKES)
      .describe('Swarm brushes, applied in order to the finished ground.')
      .default([]),
    season: z
      .enum(SEASONS)
      .describe('Picks the meshes of plants, the snow line and the colours of the ground.')
      .default('summer'),
    materials: materialsSchema(registry).default({}),
    scatter: scatterSchema(registry).prefault({}),
    ...levelShape,
    output: outputSchema(registry).prefault({}),
    targets: targetsSchema(registry).describe('Options of the engine targets that a build is asked for.').prefault({}),
  }),
);

/** A recipe as a user writes it: every key is optional. */
export type Recipe = z.input<ReturnType<typeof recipeSchema>>;
/** A checked recipe with its fixed defaults filled in. */
export type CheckedRecipe = z.output<ReturnType<typeof recipeSchema>>;

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Zod shares a part between its uses until its last step, which copies all through text. So the keys are taken out before that. */
const described = perRegistry((registry): JsonSchema => {
  const root = recipeSchema(registry);
  let properties: JsonSchema['properties'];
  const rest = z.toJSONSchema(root, {
    io: 'input',
    override({ zodSchema, jsonSchema }): void {
      if (zodSchema === (root as z.core.$ZodType)) [properties, jsonSchema.properties] = [jsonSchema.properties, {}];
    },
  });
  return { ...rest, properties };
});

/** A checked recipe with the defaults that depend on its base filled in. */
export type ResolvedRecipe = CheckedRecipe & { size: [number, number]; resolution: number };

/** The JSON Schema of a recipe, with each part in place. Uses of a part share one object, so it must not be changed. */
export function recipeJsonSchema(registry: Registry = BUILT_IN): JsonSchema {
  return described(registry);
}

/** The same as the text of a file for editors, in the draft that they all read. */
export function editorSchema(): string {
  const schema = z.toJSONSchema(recipeSchema(BUILT_IN), { io: 'input', target: 'draft-7', reused: 'ref' });
  return `${JSON.stringify({ ...schema, title: 'Verdure recipe' }, null, 1)}\n`;
}
