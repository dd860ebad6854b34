import * as z from 'zod';
import { didYouMean, InputError } from '../core/errors.js';
import { flag, quantity, wholeNumber } from '../core/parameter.js';
import { SEASONS } from '../plants/options.js';
import { nameSchema } from '../scatter/schema.js';

export const TARGETS = ['unreal', 'unity', 'godot', 'gltf', 'tiles'] as const;
/** An engine or format that a build can write a folder for. */
export type Target = (typeof TARGETS)[number];

const resolution = wholeNumber(
  17,
  32_769,
  "Samples on the longer side; moved to the nearest size that the target takes. Default: the recipe's.",
).optional();
const error = quantity(
  'm',
  0,
  1000,
  'The most that the mesh may miss any sample by. Default: a sixth of the spacing.',
).optional();

export const targetsSchema = z.strictObject({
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
      z.strictObject({
        unreal: z.string().describe('A static mesh, such as /Game/Trees/SM_Oak.').optional(),
        unity: z.string().describe('A prefab, such as Assets/Trees/Oak.prefab.').optional(),
        godot: z.string().describe('A mesh or a scene, such as res://trees/oak.glb.').optional(),
      }),
    )
    .describe('Your own engine assets, by the name of the scattered asset that each stands for.')
    .default({}),
  textureSize: z
    .literal([64, 128, 256, 512, 1024, 2048])
    .describe("Pixels on a side of each paint layer's tiling texture.")
    .default(512),
  unreal: z.strictObject({ resolution }).prefault({}),
  unity: z.strictObject({ resolution }).prefault({}),
  godot: z.strictObject({ resolution, error }).prefault({}),
  gltf: z
    .strictObject({
      resolution,
      error,
      plants: wholeNumber(0, 1_000_000, 'The most instances that world.glb holds as nodes of their own.').default(
        20_000,
      ),
      detail: wholeNumber(0, 3, "The plants' level of detail in world.glb, from the finest to a billboard.").default(2),
      instancing: flag('Holds every instance, with EXT_mesh_gpu_instancing, which not all programs read.').default(
        false,
      ),
      compression: flag('Packs the meshes with EXT_meshopt_compression, which Blender does not read.').default(false),
    })
    .prefault({}),
  tiles: z
    .strictObject({
      resolution,
      encoding: z.enum(['terrain-rgb', 'terrarium']).describe('How colours hold heights.').default('terrain-rgb'),
      centre: z
        .tuple([quantity('°', -180, 180, 'Longitude.'), quantity('°', -85, 85, 'Latitude.')])
        .describe("Longitude and latitude of the world's centre. Default: a file base's own, else 0 and 0.")
        .optional(),
    })
    .prefault({}),
});

/** Checks targets' names, in any case, and drops repeats. */
export function parseTargets(names: readonly string[]): Target[] {
  const found = names.map((name) => {
    const target = TARGETS.find((known) => known === name.trim().toLowerCase());
    if (target) return target;
    throw new InputError(`There is no target "${name}".${didYouMean(name, TARGETS)} There are: ${TARGETS.join(', ')}.`);
  });
  return [...new Set(found)];
}
