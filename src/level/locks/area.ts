// What is kept of a locked area. These are results, so they mean the same whatever a release makes of a recipe.
// Lock files hold this very shape, which docs/formats.md sets out: a change to it needs a new version of them.
import * as z from 'zod';
import { POINT, RIVER_ENDS } from '../../water/rivers.js';

/** x, y, z, the share of ground left as it was, and at a crossing the water's surface and the river's width. */
const STATION_VALUES = 6;

const floats = z.custom<Float32Array>((value) => value instanceof Float32Array);
const doubles = z.custom<Float64Array>((value) => value instanceof Float64Array);
const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array);
const words = z.custom<Uint16Array>((value) => value instanceof Uint16Array);
const count = z.int().positive();
const window = z.object({ spacing: z.number().positive(), west: z.int(), north: z.int(), columns: count, rows: count });

function fill({ columns, rows }: z.output<typeof window>, arrays: readonly ArrayLike<number>[]): boolean {
  return arrays.every(({ length }) => length === columns * rows);
}

const field = z.object({ window, values: floats }).refine((own) => fill(own.window, [own.values]));

const level = z
  .object({
    /** Whether it is there only because a build had this spacing. */
    isExtra: z.boolean(),
    /** The area, and a rim round it. */
    window,
    heights: floats,
    /** NaN on dry land. */
    water: floats,
    /** 0 on dry land, 1 under the sea, 2 under a lake, 3 under a river. */
    kinds: bytes,
    /** Each is an index into `biomeNames`. */
    biomes: bytes,
    biomeNames: z.array(z.string()),
    /** The paint layers by name, if they are known, and the season that they show. */
    layers: z.record(z.string(), bytes),
    season: z.string(),
    /** The area and its blend, before rivers and roads cut into them. */
    uncut: field,
  })
  .refine((own) => fill(own.window, [own.heights, own.water, own.kinds, own.biomes, ...Object.values(own.layers)]));

/** From north to south. Each `asset` is an index into `names`. */
const instances = z
  .object({
    names: z.array(z.string()),
    asset: words,
    variant: bytes,
    x: doubles,
    y: doubles,
    yaw: floats,
    scale: floats,
  })
  .refine(
    ({ names, asset, ...rest }) =>
      Object.values(rest).every(({ length }) => length === asset.length) &&
      asset.every((index) => index < names.length),
  );

const reach = z
  .object({ end: z.enum(RIVER_ENDS), discharge: z.number(), points: floats })
  .refine(({ points }) => points.length % POINT === 0);

const site = z.object({ entry: z.string(), x: z.number(), y: z.number(), z: z.number(), radius: z.number() });

const road = z
  .object({
    name: z.string(),
    isRamp: z.boolean(),
    width: z.number(),
    grade: z.number(),
    wade: z.number(),
    layer: z.string(),
    stations: doubles,
    footings: bytes,
  })
  .refine(({ stations, footings }) => stations.length === STATION_VALUES * footings.length);

export const areaSchema = z.object({
  /** What the lock named as its world, the recipe file that had the lock, and the stamp that it bore. */
  source: z.string(),
  owner: z.string().nullable(),
  stamp: z.string().nullable(),
  box: z.tuple([z.number(), z.number(), z.number(), z.number()]).readonly(),
  blend: z.number().positive(),
  heightRange: z.tuple([z.number(), z.number()]).readonly(),
  /** From fine to coarse. */
  levels: z.array(level).min(1),
  /** Those under the budget; and all of the classes that the budget thinned, where they are few enough. */
  instances,
  unthinned: instances,
  rivers: z.array(reach),
  sites: z.array(site),
  roads: z.array(road),
  /** The whole map, coarsely: where the area's water runs to, and which sea or lake it belongs to. */
  land: z.object({ window, heights: floats, wet: bytes }).refine((own) => fill(own.window, [own.heights, own.wet])),
  /** Layers that help new ground to meet the old. Any may be absent, and a release may pass them over. */
  hints: z.record(z.string(), field),
});

export type KeptArea = z.output<typeof areaSchema>;
export type StoredLevel = z.output<typeof level>;
export type StoredField = z.output<typeof field>;
export type KeptInstances = z.output<typeof instances>;
/** The part of an area that a world or a build gives. */
export type Taken = Omit<KeptArea, 'source' | 'owner' | 'stamp'>;

/** An area as the window pass reads it; plain data. */
export interface Lock
  extends Pick<KeptArea, 'box' | 'blend' | 'levels' | 'instances' | 'unthinned' | 'sites' | 'roads'> {
  /** The world's own biomes, by id, and its season; null where no kept paint is wanted. */
  readonly palette: { readonly biomeNames: readonly string[]; readonly season: string } | null;
}

/** A world's locks, and for each the area that it keeps. */
export interface Locked {
  readonly locks: readonly Lock[];
  readonly areas: readonly KeptArea[];
  /** Changes whenever a lock or its area does. */
  readonly key: string;
  /** Stores the areas that are new. It waits until the world has proved sound. */
  store(): Promise<void>;
}
