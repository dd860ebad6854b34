import * as z from 'zod';
import { biomeName } from '../climate/whittaker.js';
import type { Box, Point } from '../core/geometry.js';
import { flag, pointSchema, quantity, wholeNumber } from '../core/parameter.js';
import { materialName, NO_MATERIAL } from '../materials/paint-layers.js';

export const MAX_SITES: number = 256;
export const MAX_LINES: number = 2000;
export const MAX_LINE_POINTS: number = 20_000;

const name = z.string().regex(/^[^\p{Cc}]{1,80}$/u, 'a name has 1 to 80 characters, with no line break or tab');
const height = (description: string): z.ZodNumber => quantity('m', -100_000, 100_000, description);
const curve = z
  .array(pointSchema)
  .min(2)
  .max(MAX_LINE_POINTS)
  .describe('[x, y] of each point that the curve passes through.');
const path = z.string().min(1).describe('A GeoJSON file of lines, instead of points.');
const countGiven = (...values: unknown[]): number => values.filter((value) => value !== undefined).length;

const RULES = ['count', 'spacing', 'slope', 'nearWater', 'biomes', 'altitude'] as const;

export const siteSchema = z
  .strictObject({
    name: name
      .describe('Its name. Several sites from one entry are NAME-1, NAME-2 and so on. Default: site.')
      .optional(),
    at: pointSchema.describe('Its centre. Default: found by the rules below.').optional(),
    radius: quantity('m', 1, 10_000, 'Of the level pad.').default(30),
    height: height('Of the pad. Default: the mean of the ground, and above any water.').optional(),
    blend: quantity(
      'm',
      0.1,
      10_000,
      'Width over which it joins the ground. Default: enough for a gentle bank.',
    ).optional(),
    layer: materialName.describe('The material that it takes, or none.').default(NO_MATERIAL),
    count: wholeNumber(1, MAX_SITES, 'How many to find; with symmetry, for each player. Default: 1.').optional(),
    spacing: quantity(
      'm',
      0,
      4e6,
      'Least distance from the centre of any other site. Default: spread over the land.',
    ).optional(),
    slope: quantity('°', 0, 89, 'Steepest mean slope of the ground that it replaces. Default: 12.').optional(),
    nearWater: quantity('m', 0, 4e6, 'Greatest distance from its rim to a river, lake or sea.').optional(),
    biomes: z.array(biomeName).min(1).max(128).describe('The biomes where it may lie. Default: all.').optional(),
    altitude: z
      .tuple([height('The least.'), height('The greatest.')])
      .describe('The heights where it may lie.')
      .optional(),
  })
  .superRefine((site, context) => {
    const rule = RULES.find((key) => site[key] !== undefined);
    if (site.at && rule)
      context.addIssue({
        code: 'custom',
        path: [rule],
        message: 'this is a rule for finding a site, so it cannot go with "at"',
      });
  });

export const roadSchema = z
  .strictObject({
    name: name.describe('Its name. Default: road, and its place in the list.').optional(),
    between: z
      .array(z.union([name, pointSchema]))
      .min(1)
      .max(MAX_SITES)
      .describe(
        'Sites by name, or [x, y], to route through in order. A name of several sites makes it a network of them all.',
      )
      .optional(),
    points: curve.optional(),
    path: path.optional(),
    width: quantity(
      'm',
      0.5,
      2000,
      'Of the level bed. Default: 6, or a 2000th of the world if that is more.',
    ).optional(),
    grade: quantity('%', 0.5, 100, 'Steepest rise along it.').default(12),
    cut: quantity(
      'm',
      0.1,
      2000,
      'Deepest cutting and highest embankment. Default: 2.5 widths, and at least 15.',
    ).optional(),
    crossing: z
      .enum(['auto', 'ford', 'bridge'])
      .describe('How it crosses water; auto fords calm, shallow rivers.')
      .default('auto'),
    span: quantity('m', 0, 20_000, 'Widest water that a routed road crosses. Default: 25 widths.').optional(),
    layer: materialName.describe('The material that it takes, or none.').default('dirt'),
  })
  .refine(
    (road) => countGiven(road.between, road.points, road.path) === 1,
    'a road has one of between, points and path',
  );

export const riverSchema = z
  .strictObject({
    name: name.describe('Its name, for messages.').optional(),
    points: curve.optional(),
    path: path.optional(),
    width: quantity('m', 0.2, 5000, 'Its least width. Default: a 400th of the world.').optional(),
    meanders: quantity(
      '',
      0,
      2,
      'How much it winds between points that lie far apart. Default: 1, but 0 for a file.',
    ).optional(),
  })
  .refine((river) => countGiven(river.points, river.path) === 1, 'a river has either points or path');

export const symmetrySchema = z.strictObject({
  kind: z.enum(['mirrored', 'turned']).describe("How each player's part becomes the next one's.").default('turned'),
  players: z.literal([2, 4]).describe('Turned for four needs a square map.').default(2),
  halves: z.enum(['west-east', 'south-north']).describe('Where two players are.').default('west-east'),
});

export const connectSchema = z.strictObject({
  enabled: flag('Whether ramps and fords are cut. The report on play uses the limits below either way.').default(true),
  slope: quantity('°', 2, 60, 'Steepest ground that a unit can cross. Default: output.walkableSlope.').optional(),
  width: quantity(
    'm',
    0.5,
    2000,
    'Narrowest way that counts. Default: 8, or a 1000th of the world if that is more.',
  ).optional(),
  wade: quantity('m', 0, 10, 'Deepest water that a unit can cross; 0 keeps all ways dry.').default(0.4),
  span: quantity('m', 0, 20_000, 'Widest water that is made a ford. Default: 12 widths.').optional(),
});

export const playSchema = z.strictObject({
  buildSlope: quantity('°', 0.1, 45, 'Steepest ground that counts as buildable.').default(8),
  reach: quantity('m', 1, 4e6, 'How far from a site buildable ground counts as its own. Default: 4 radii.').optional(),
});

const side = quantity('m', 0.1, 4e6, 'Length of a side.');

export const LOCK_EXTENSION: string = '.vlock';

export const lockSchema = z
  .strictObject({
    at: pointSchema.describe('The south-west corner of the locked area.'),
    size: z.tuple([side, side]).describe('Its sides, east-west and north-south.'),
    blend: quantity(
      'm',
      0.1,
      1e6,
      'Width round it over which old ground gives way to new. Default: 4% of the world.',
    ).optional(),
    recipe: z.string().describe('The text of the recipe that the area keeps to.').optional(),
    path: z.string().min(1).describe('A file with that recipe instead.').optional(),
    seed: wholeNumber(0, 0xffffffff, 'Or the area keeps to this very recipe, but with this seed.').optional(),
    file: z
      .string()
      .endsWith(LOCK_EXTENSION, `the name of a lock's file ends in ${LOCK_EXTENSION}`)
      .describe(
        'The file that stores its ground. Default: one beside the recipe, named after its recipe, path or seed.',
      )
      .meta({ control: 'file' })
      .optional(),
    stamp: z
      .string()
      .regex(/^[\w.+-]{1,40}\/[0-9a-f]{12}$/, 'a stamp is a release and 12 hexadecimal digits, as a build gives it')
      .describe(
        'The release that made the locked ground, and its fingerprint. Without the file, other ground is refused.',
      )
      .optional(),
  })
  .refine(({ recipe, path, seed, file }) => {
    const given = countGiven(recipe, path, seed);
    return given === 1 || (given === 0 && file !== undefined);
  }, 'a lock has one of recipe, path and seed, or else only a file');

export function boxOfLock({ at, size }: Record<'at' | 'size', Point>): Box {
  return [...at, at[0] + size[0], at[1] + size[1]];
}

/** The keys of a recipe that make a level of a landscape. */
export const levelShape = {
  symmetry: symmetrySchema.optional(),
  rivers: z.array(riverSchema).max(MAX_LINES).describe('Drawn rivers, beside those that the rain makes.').default([]),
  sites: z.array(siteSchema).max(MAX_SITES).describe('Level, dry pads with no plants.').default([]),
  roads: z.array(roadSchema).max(MAX_LINES).describe('Roads, routed or drawn.').default([]),
  connect: z
    .union([z.boolean(), connectSchema])
    .describe('Cuts ramps and fords until all sites reach each other; true takes the defaults.')
    .default(false),
  play: playSchema.prefault({}),
  locks: z
    .array(lockSchema)
    .max(32)
    .describe('Areas whose ground and instances stay as another recipe made them.')
    .default([]),
};

export type SiteRecipe = z.output<typeof siteSchema>;
export type RoadRecipe = z.output<typeof roadSchema>;
export type RiverRecipe = z.output<typeof riverSchema>;
export type LockRecipe = z.output<typeof lockSchema>;
export type SymmetryRecipe = z.output<typeof symmetrySchema>;
export type LevelRecipe = z.output<z.ZodObject<typeof levelShape>>;
