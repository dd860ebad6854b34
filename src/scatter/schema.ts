import * as z from 'zod';
import { biomeName } from '../climate/whittaker.js';
import { filePath, flag, quantity, share, wholeNumber } from '../core/parameter.js';
import type { MaskRecipe } from '../masks/compile.js';
import { AGES } from '../plants/options.js';
import { SOIL_TYPES } from '../terrain/soil.js';

/** No species' name has a dot or a slash. */
export const DNA_PATH: RegExp = /[./\\]/;

/** The default materials in their order, then the rim of woods and the foot of cliffs. A recipe's own materials follow. */
export const COVERS = ['sand', 'dirt', 'grass', 'scrub', 'forest', 'gravel', 'rock', 'snow', 'edge', 'foot'] as const;
export const MAX_INSTANCES: number = 50_000_000;
export const DEFAULT_BUDGET: number = 750_000;
const MAX_REACH = 2000;

export const nameSchema = z
  .string()
  .regex(/^[^\p{Cc}]{1,80}$/u, 'a name has 1 to 80 characters, with no line break or tab');

function range(
  unit: string,
  least: number,
  greatest: number,
  description: string,
): z.ZodType<[number, number], [number, number]> {
  return z
    .tuple([quantity(unit, least, greatest, 'The least.'), quantity(unit, least, greatest, 'The greatest.')])
    .refine(([low, high]) => low <= high, 'the first number must not be above the second')
    .meta({ unit, description });
}

type PerBiome = number | Record<string, number>;

function perBiome(amount: z.ZodNumber, description: string): z.ZodType<PerBiome, PerBiome> {
  return z.union([amount, z.record(biomeName, amount)]).describe(`${description} One number, or one for each biome.`);
}

const coverWeight = quantity('', 0, 10, 'Share of the density where this covers the ground.').optional();
const coverShape = Object.fromEntries(COVERS.map((name) => [name, coverWeight])) as Record<
  (typeof COVERS)[number],
  typeof coverWeight
>;

const ageShape = {
  sapling: share('Thickets of young trees.').optional(),
  veteran: share('Old giants.').optional(),
  snag: share('Dead trees that still stand.').optional(),
  log: share('Fallen trunks. One that has no room to lie is a stump.').optional(),
  stump: share('The feet of broken trees.').optional(),
};

const ruleSchema = z
  .strictObject({
    repel: nameSchema.describe('An asset, group or class that is never within the distance.').optional(),
    attract: nameSchema
      .describe(
        'An asset, group or class. Whichever of the two is placed later stands within the distance of the other.',
      )
      .optional(),
    distance: quantity('m', 0.01, MAX_REACH, 'From centre to centre.'),
    strength: share('The share of instances that an attraction binds. Default: 1.').optional(),
  })
  .refine(
    ({ repel, attract }) => (repel === undefined) !== (attract === undefined),
    'a rule has either repel or attract',
  )
  .refine(({ repel, strength }) => repel === undefined || strength === undefined, 'only attract takes a strength');

/** What a class hands down to its groups, and a group to its assets. */
const traitsSchema = z
  .strictObject({
    enabled: flag('Whether it is placed. Default: true.'),
    biomes: z.array(biomeName).max(128).describe('The biomes where it lives. Default: all.'),
    density: perBiome(
      quantity('per ha', 0, 1_000_000, 'Instances.'),
      'Instances a hectare of suitable ground, shared by the assets that have no nearer density.',
    ),
    weight: perBiome(quantity('', 0, 1000, 'A weight.'), 'Its part of a shared density. Default: 1.'),
    spacing: quantity('m', 0, MAX_REACH, 'Two of one class are never closer than the mean of their spacings.'),
    footprint: quantity(
      'm',
      0,
      200,
      'Radius of its base at scale 1. Other classes keep out of it, and it sinks on slopes.',
    ),
    crown: quantity('m', 0, 100, 'Radius of its shade at scale 1.'),
    scale: range('', 0.01, 100, 'Its scale is drawn from this range.'),
    slope: range('°', 0, 90, 'Slopes that it stands on.'),
    height: range('m', -100_000, 100_000, 'Heights that it stands at.'),
    temperature: range('°C', -100, 100, 'Yearly means. In the coldest 2 °C of the range it thins out and is stunted.'),
    precipitation: range('mm a year', 0, 100_000, 'Rain and snow.'),
    moisture: range('', 0, 1, 'Wetness of the ground, from 0 on crests to 1 in bogs and on banks.'),
    soil: z.array(z.enum(SOIL_TYPES)).min(1).max(SOIL_TYPES.length).describe('The soils that it takes.'),
    soilDepth: range('m', 0, 100, 'Depth of the soil.'),
    water: range('m', 0, 10_000_000, 'Distance to the nearest river, lake or sea.'),
    freshWater: range('m', 0, 10_000_000, 'Distance to the nearest river or lake.'),
    coast: range('m', 0, 10_000_000, 'Distance to the sea.'),
    road: range('m', 0, 10_000_000, 'Distance to the edge of the nearest road.'),
    site: range('m', 0, 10_000_000, 'Distance to the centre of the nearest site. With this rule it may stand on pads.'),
    levels: flag('Whether the ground under its footprint is levelled. Default: false.'),
    facesRoad: flag("Whether its front, a model's +z, turns to the nearest road. Default: false."),
    cover: z
      .object(coverShape)
      .catchall(coverWeight)
      .describe('Scales the density by the summer paint layers, the edge of woods and the foot of cliffs.'),
    mask: z.custom<MaskRecipe>(),
    patchiness: share('How far the density falls between patches.'),
    patchSize: quantity('m', 1, 100_000, 'Width of patches, and of stands of one asset. Default: 60.'),
    stands: share('How strongly assets that share a density keep to stands of their own.'),
    cluster: z
      .strictObject({
        radius: quantity('m', 0.1, 10_000, 'Of the largest clusters; the smallest have 60% of it.'),
        spacing: quantity('m', 0.1, 100_000, 'Mean distance between clusters.'),
      })
      .refine(({ radius, spacing }) => radius <= spacing, 'the radius must not be above the spacing')
      .describe('Keeps it to round clusters, inside which the density holds.'),
    shade: z
      .union([z.enum(['any', 'needs', 'avoids']), range('', 0, 1000, 'The fewest and most crowns over it.')])
      .describe('Whether it stands under the crowns of what is placed before it, or under how many.'),
    rules: z.array(ruleSchema).max(32).describe('Rules towards others. They add to the inherited ones.'),
    variants: wholeNumber(1, 16, 'Individuals of a species, each with its own mesh.'),
    crowding: share(
      'How far its trees are drawn up where the wood is closed. Those get meshes of their own. Default: 0.',
    ),
    ages: z
      .strictObject(ageShape)
      .refine(
        (ages) => AGES.reduce((sum, age) => sum + (ages[age] ?? 0), 0) <= 1 + 1e-9,
        'the shares must not add up to more than 1',
      )
      .describe('The shares of its trees that are not in their prime. Each age has a mesh of its own.'),
    drift: share("How far a species' genes differ between its variants, which then change from place to place."),
  })
  .partial();

const abundance = quantity(
  '×',
  0,
  10,
  'Multiplies every density in it. Above 1, default spacings close up to make room. Default: 1.',
).optional();
const classSchema = traitsSchema.extend({
  abundance,
  size: quantity('m', 0, 10_000, 'Classes are placed from the largest to the smallest. Default: 5.').optional(),
  groundCover: flag('Left out of a budget that holds less than half of it. Default: false.').optional(),
});
const className = nameSchema.describe('Its class.').optional();
const groupSchema = traitsSchema.extend({ abundance, class: className });
const assetSchema = traitsSchema.extend({
  class: className,
  group: nameSchema.describe('Its group.').optional(),
  species: z
    .union([z.string().meta({ control: 'file', pathPattern: DNA_PATH.source }), z.record(z.string(), z.unknown())])
    .describe(
      "A species' name, a DNA file, DNA, or { cross: [rose, lily], seed: 4 }. Default: the species of the asset's name.",
    )
    .optional(),
  model: filePath('A GLB file, in metres with y up.').optional(),
  external: flag('It is only a name, which the engine resolves. Default: false.').optional(),
  colour: z
    .string()
    .regex(/^#[0-9a-fA-F]{6}$/, "expected a colour such as '#5d8541', in quotes")
    .describe("Its colour on the map. Default: its species' own.")
    .optional(),
});

const coordinate = quantity('m', -10_000_000, 10_000_000, 'East or north of the south-west corner.');
const clearingSchema = z.strictObject({
  points: z
    .array(z.tuple([coordinate, coordinate]))
    .min(1)
    .max(1000)
    .describe('One for a disc, more for a band.'),
  radius: quantity('m', 0, 1_000_000, 'Distance from the points that stays clear.').default(0),
  filled: flag('Also clears the polygon that the points enclose.').default(false),
  only: z.array(nameSchema).max(64).describe('The assets, groups or classes kept out. Default: all.').optional(),
});

export const placementSchema = z.strictObject({
  enabled: flag('Whether anything is placed.').default(true),
  budget: z
    .union([z.literal('none'), wholeNumber(0, MAX_INSTANCES, 'Instances.')])
    .describe('The most instances in the whole world; small plants are thinned first.')
    .default(DEFAULT_BUDGET),
  defaults: flag("Whether Verdure's own groups and assets are used.").default(true),
  flora: z
    .enum(['old-world', 'americas', 'mixed'])
    .describe('Where the default plants come from. One that the recipe names under assets is placed in any flora.')
    .default('old-world'),
  detail: wholeNumber(
    0,
    3,
    'Rules read the ground at the simulation grid, doubled this many times. Default: 0, or up to 2 for a finer file.',
  ).optional(),
  classes: z.record(nameSchema, classSchema).describe('Classes by name, laid over the default ones.').default({}),
  groups: z.record(nameSchema, groupSchema).describe('Groups by name, laid over the default ones.').default({}),
  assets: z.record(nameSchema, assetSchema).describe('Assets by name, laid over the default ones.').default({}),
  clear: z.array(clearingSchema).max(1000).describe('Areas kept clear.').default([]),
});

/** The same, with the recipe's own schema of a mask, which knows every source. */
export function placementWith(given: z.ZodType<MaskRecipe>): typeof placementSchema {
  const mask = given.describe('Scales the density: none stands where it is 0.').optional();
  const level = (name: 'classes' | 'groups' | 'assets'): z.ZodType => {
    const nodes = placementSchema.shape[name].unwrap();
    return z
      .record(nameSchema, (nodes.valueType as typeof traitsSchema).extend({ mask }))
      .describe(nodes.description as string)
      .default({});
  };
  return placementSchema.extend({
    classes: level('classes'),
    groups: level('groups'),
    assets: level('assets'),
  }) as never;
}

export type Traits = z.output<typeof traitsSchema>;
export type PlacementRule = z.output<typeof ruleSchema>;
export type AssetRecipe = z.output<typeof assetSchema>;
export type ClearingRecipe = z.output<typeof clearingSchema>;
export type PlacementRecipe = z.output<typeof placementSchema>;

/** A fault at a place under `scatter` in the recipe. */
export class ScatterFault extends Error {
  constructor(
    readonly path: readonly (string | number)[],
    message: string,
  ) {
    super(message);
  }
}
