// Takes a locked area from the folder of an earlier build, for a lock that has no file and whose recipe may give other ground.

import * as z from 'zod';
import { InputError } from '../../core/errors.js';
import { type Box, boxOf, holds, shared, widened } from '../../core/geometry.js';
import { partIn, type Window } from '../../core/window.js';
import { baseNameOf } from '../../formats/paths.js';
import type { Registry } from '../../graph/registry.js';
import { BRIDGE, FORD, LAND, sitesIn } from '../../level/infrastructure.js';
import type { StoredLevel, Taken } from '../../level/locks/area.js';
import type { LockRecipe } from '../../level/schema.js';
import { layerFiles } from '../../materials/paint-layers.js';
import { forSamplesNearRivers } from '../../water/near-rivers.js';
import { endsOf, type RiverPoint, type RiverReach, riversOf } from '../../water/reaches.js';
import { depthOf, RIVER_ENDS, type Rivers } from '../../water/rivers.js';
import { lockedRecipe } from '../recipe/named-files.js';
import type { BuildFiles, BuiltLock } from './build-files.js';
import { NO_INSTANCES } from './instances.js';
import { type LockArea, reachesIn, spacingWithRoom, windowRound } from './take.js';

/** In metres: a build's lines are written to the millimetre, and its rivers' widths to the decimetre. */
const [LINE_ROUNDING, WIDTH_ROUNDING] = [0.01, 0.1];
const [DRY, SEA, LAKE, RIVER] = [0, 1, 2, 3];
const SEA_BIOME = 0;
const FOOTINGS = { road: LAND, ramp: LAND, ford: FORD, bridge: BRIDGE };

type Built = Pick<Taken, 'sites' | 'roads'>;

const point = z.tuple([z.number(), z.number(), z.number()]);
const line = z.object({ coordinates: z.array(point).min(1) });
const riverSchema = z.object({
  geometry: line,
  properties: z.object({ end: z.enum(RIVER_ENDS), discharge: z.number(), widths: z.array(z.number()) }),
});
const siteSchema = z.object({
  geometry: z.object({ coordinates: point }),
  properties: z.object({ name: z.string(), radius: z.number() }),
});
const roadSchema = z.object({
  geometry: line,
  properties: z.object({
    name: z.string(),
    kind: z.enum(['road', 'ramp', 'ford', 'bridge']),
    width: z.number(),
    grade: z.number(),
  }),
});

/** Whether a build was made with this very lock. `world.json` leaves folders out, and fills in a recipe's defaults. */
export function hasLock({ description }: BuildFiles, lock: LockRecipe, registry: Registry): boolean {
  const identityOf = ({ at, size, seed, path, recipe, file, stamp }: BuiltLock): string =>
    JSON.stringify([
      [at, size, seed, stamp?.split('/')[1]],
      [path, file].map((name) => name && baseNameOf(name)),
      stamp === undefined && recipe !== undefined && lockedRecipe(recipe, registry),
    ]);
  return description.recipe.locks.some((built) => identityOf(built) === identityOf(lock));
}

/** The build cut its rivers at the lock's edge, which the next one will do for itself. */
function rejoined(reaches: RiverReach[], box: Box): RiverReach[] {
  const isOnEdge = ([x, y]: RiverPoint): boolean =>
    holds(widened(box, LINE_ROUNDING), [x, y]) && !holds(widened(box, -LINE_ROUNDING), [x, y]);
  const heads = new Map(reaches.filter(({ points }) => isOnEdge(points[0])).map((own) => [endsOf(own)[0], own]));
  const taken = new Set<RiverReach>();
  const extended = (reach: RiverReach): RiverReach => {
    const [, foot] = endsOf(reach);
    const next = heads.get(foot);
    if (!next || next === reach) return reach;
    heads.delete(foot);
    taken.add(next);
    const rest = whole.get(next) ?? extended(next);
    return { ...rest, points: [...reach.points, ...rest.points.slice(1)] };
  };
  const whole = new Map<RiverReach, RiverReach>();
  for (const reach of reaches) if (!taken.has(reach)) whole.set(reach, extended(reach));
  return [...whole].filter(([first]) => !taken.has(first)).map(([, reach]) => reach);
}

async function reachesOfBuild(build: BuildFiles): Promise<RiverReach[]> {
  return (await build.features('rivers.geojson', riverSchema)).map(({ geometry, properties }) => ({
    points: geometry.coordinates.map(
      (at, i): RiverPoint => [...at, properties.widths[i], depthOf(properties.widths[i])],
    ),
    discharge: properties.discharge,
    end: RIVER_ENDS.indexOf(properties.end),
  }));
}

/** A build does not say which water is a river's, but its lines do. */
function kindsOf(water: Float32Array, biomes: Uint8Array, window: Window, rivers: Rivers): Uint8Array {
  const kinds = biomes.map((id, i) => (Number.isNaN(water[i]) ? DRY : id === SEA_BIOME ? SEA : LAKE));
  forSamplesNearRivers(
    rivers,
    window,
    (width) => width + WIDTH_ROUNDING,
    (sample) => {
      // A lake is level with the water beside it, where a river's line runs on into it.
      const isLevel = water[sample] === water[sample - 1] && water[sample] === water[sample + 1];
      if (kinds[sample] === LAKE && !isLevel) kinds[sample] = RIVER;
    },
  );
  return kinds;
}

/** The whole build at a multiple of its spacing. */
function thinned({ window }: BuildFiles, stride: number): Window {
  const [columns, rows] = [window.columns, window.rows].map((count) => Math.floor((count - 1) / stride) + 1);
  return { spacing: stride * window.spacing, west: 0, north: rows - 1, columns, rows };
}

async function levelOf(build: BuildFiles, extent: LockArea, rivers: Rivers, map: Box): Promise<StoredLevel> {
  const { description } = build;
  const spacing = spacingWithRoom({ ...extent, levels: [] }, description.spacing, map);
  const whole = thinned(build, Math.round(spacing / description.spacing));
  const [window, wide] = [0, extent.blend]
    .map((margin) => {
      const { west, north, columns, rows } = windowRound(extent.box, margin, spacing, map);
      return partIn({ ...whole, spacing: 1 }, [west, north - rows + 1, west + columns - 1, north]) ?? whole;
    })
    .map((part) => ({ ...part, spacing }));
  const picture = async (name: string): Promise<Uint8Array> => new Uint8Array(await build.raster(name, 'png', window));
  const [water, biomes] = [await build.raster('water', 'tif', window), await picture('biome')];
  let layers: StoredLevel['layers'] = {};
  try {
    const files = layerFiles(description.layers.map((name) => ({ name })));
    for (const [index, name] of description.layers.entries()) layers[name] = await picture(`layers/${files[index]}`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // A layer that was painted over, or left out of a copy, should not cost the ground.
    layers = {};
  }
  const names = new Map(description.biomes.map(({ id, name }) => [id, name]));
  return {
    isExtra: false,
    window,
    heights: await build.raster('height', 'tif', window),
    water,
    kinds: kindsOf(water, biomes, window, rivers),
    biomes,
    biomeNames: Array.from({ length: Math.max(...names.keys()) + 1 }, (_, id) => names.get(id) ?? 'sea'),
    layers,
    season: description.recipe.season,
    uncut: { window: wide, values: await build.raster('height', 'tif', wide) },
  };
}

async function landOf(build: BuildFiles, grid: Window, rivers: Rivers): Promise<Taken['land']> {
  const window = thinned(build, Math.max(1, Math.floor(grid.spacing / build.window.spacing)));
  const [water, biomes] = [await build.raster('water', 'tif', window), await build.raster('biome', 'png', window)];
  const wet = kindsOf(water, new Uint8Array(biomes), window, rivers).map((kind) => (kind === RIVER ? DRY : kind));
  return { window, heights: await build.raster('height', 'tif', window), wet };
}

async function infrastructureOf(build: BuildFiles, box: Box, entries: readonly string[]): Promise<Built> {
  const sites = (await build.features('sites.geojson', siteSchema)).map(({ geometry, properties }) => {
    const [[x, y, z], { name, radius }] = [geometry.coordinates, properties];
    return { entry: entries.includes(name) ? name : name.replace(/-\d+$/, ''), x, y, z, radius };
  });
  const stretches = (await build.features('roads.geojson', roadSchema)).filter(({ geometry }) =>
    shared(box, boxOf(geometry.coordinates.map(([x, y]) => [x, y]))),
  );
  return {
    sites: sitesIn(sites, box),
    roads: stretches.map(({ geometry: { coordinates }, properties: { name, kind, width, grade } }) => ({
      ...{ name, width, grade: grade / 100, wade: 0 },
      isRamp: kind === 'ramp',
      layer: kind === 'ramp' ? 'none' : 'dirt',
      stations: Float64Array.from(coordinates.flatMap(([x, y, z]) => [x, y, z, 0, z, 0])),
      footings: new Uint8Array(coordinates.length).fill(FOOTINGS[kind]),
    })),
  };
}

/** `grid` is the new world's simulation grid, `map` its bounds, and `entries` the names of its sites. */
export async function takeFromBuild(
  build: BuildFiles,
  extent: LockArea,
  grid: Window,
  map: Box,
  entries: readonly string[],
): Promise<Taken> {
  const { box } = extent;
  const reaches = await reachesOfBuild(build);
  const rivers = riversOf(reaches);
  return {
    ...extent,
    heightRange: build.description.heightRange,
    levels: [await levelOf(build, extent, rivers, map)],
    instances: await build.instances(box),
    unthinned: NO_INSTANCES,
    rivers: reachesIn(rejoined(reaches, box), box),
    ...(await infrastructureOf(build, box, entries)),
    land: await landOf(build, grid, rivers),
    hints: {},
  };
}
