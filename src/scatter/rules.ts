import { didYouMean } from '../core/errors.js';
import { seedFor } from '../core/hash.js';
import { cos, RADIANS_PER_DEGREE, sin } from '../core/maths.js';
import { SOIL_TYPES } from '../terrain/soil.js';
import { type AssetClass, BY_BIOME, type Catalogue, type Entry, findName, type Place } from './catalogue.js';
import { type Clearing, clearingOf } from './clearings.js';
import { type Layer, layersOf } from './layers.js';
import { clusterCoverage } from './patterns.js';
import { type Attraction, relate, shadeRange } from './relations.js';
import { COVERS, type PlacementRecipe, ScatterFault } from './schema.js';

/** What a spot can be asked for. `slope` is rise over run. */
export const MEASURES = [
  'slope',
  'height',
  'temperature',
  'precipitation',
  'moisture',
  'soilDepth',
  'water',
  'freshWater',
  'coast',
  'road',
  'site',
] as const;

export interface Limit {
  /** An index into MEASURES. */
  readonly measure: number;
  readonly least: number;
  readonly greatest: number;
}

/** One asset's rules as plain numbers. */
export interface AssetRules {
  readonly name: string;
  /** An index into the classes. */
  readonly class: number;
  readonly seed: number;
  readonly limits: readonly Limit[];
  /** The temperature at which it gives out; null if it has none. */
  readonly coldest: number | null;
  /** A bit for each of SOIL_TYPES. */
  readonly soils: number;
  /** Pairs of an index into COVERS and its weight; null for any ground. */
  readonly cover: readonly number[] | null;
  /** An index into the masks, or -1. */
  readonly mask: number;
  readonly patches: { readonly seed: number; readonly size: number; readonly depth: number };
  readonly cluster: {
    readonly seed: number;
    readonly radius: number;
    readonly spacing: number;
    readonly coverage: number;
  } | null;
  readonly footprint: number;
  readonly crown: number;
  readonly scale: readonly [number, number];
  readonly shade: readonly [number, number] | null;
  readonly attractions: readonly Attraction[];
  readonly variants: number;
  readonly drifts: boolean;
  readonly levels: boolean;
  readonly facesRoad: boolean;
}

/** All of a recipe's placement, as plain data that threads can share. */
export interface Rules {
  readonly classes: readonly AssetClass[];
  readonly assets: readonly AssetRules[];
  /** In the order of their placing. */
  readonly layers: readonly Layer[];
  /** For each pair of assets, row by row: the least distance between them. */
  readonly gaps: Float32Array;
  readonly clearings: readonly Clearing[];
}

export interface RulesContext {
  readonly seed: number;
  /** The biomes that the world may have. */
  readonly biomes: readonly { readonly id: number; readonly name: string }[];
  /** Every name of a biome that a recipe may use. */
  readonly biomeNames: readonly string[];
  readonly masks: readonly string[];
}

/** The variants of a species unless the recipe says. A drift needs several to show. */
export function variantCount(drift: number | undefined): number {
  return drift ? 4 : 1;
}

function limitsOf(entry: Entry): Limit[] {
  const riseOf = (degrees: number): number =>
    degrees >= 90 ? 1e30 : sin(degrees * RADIANS_PER_DEGREE) / cos(degrees * RADIANS_PER_DEGREE);
  return MEASURES.flatMap((name, measure) => {
    const range = name === 'slope' ? entry.slope?.map(riseOf) : entry[name];
    return range ? [{ measure, least: range[0], greatest: range[1] }] : [];
  });
}

function checkBiomes(entry: Entry, known: readonly string[]): void {
  for (const key of BY_BIOME) {
    const given = entry[key];
    for (const name of Array.isArray(given) ? given : typeof given === 'object' ? Object.keys(given) : []) {
      if (!findName(name, known))
        throw new ScatterFault(
          [...(entry.givers[key] as Place), key],
          `unknown biome "${name}".${didYouMean(name, known)}`,
        );
    }
  }
}

function maskOf({ mask, givers }: Entry, masks: readonly string[]): number {
  if (mask === undefined) return -1;
  const name = findName(mask, masks);
  if (name !== undefined) return masks.indexOf(name);
  throw new ScatterFault(
    [...(givers.mask as Place), 'mask'],
    `scatter.masks has no "${mask}".${didYouMean(mask, masks)}`,
  );
}

export function compileRules(recipe: PlacementRecipe, catalogue: Catalogue, context: RulesContext): Rules {
  const { classes, entries, named } = catalogue;
  const relations = relate(catalogue);
  // Those that inherit a pattern from one giver share it.
  const seedOf = (purpose: string, giver: Place = []): number => seedFor(context.seed, [purpose, ...giver].join('/'));
  const assets = entries.map((entry, index): AssetRules => {
    checkBiomes(entry, context.biomeNames);
    const { cover, cluster, givers } = entry;
    const drifts = Boolean(entry.drift) && entry.species !== undefined;
    return {
      name: entry.name,
      class: classes.findIndex(({ name }) => name === entry.class),
      seed: seedOf(entry.name),
      limits: limitsOf(entry),
      coldest: entry.temperature?.[0] ?? null,
      soils: SOIL_TYPES.reduce(
        (bits, type, bit) => (entry.soil?.includes(type) === false ? bits : bits | (1 << bit)),
        0,
      ),
      cover: cover ? COVERS.flatMap((name, layer) => (cover[name] ? [layer, cover[name]] : [])) : null,
      mask: maskOf(entry, context.masks),
      patches: {
        seed: seedOf('patches', givers.patchiness),
        size: entry.patchSize ?? 60,
        depth: entry.patchiness ?? 0,
      },
      cluster: cluster
        ? {
            seed: seedOf('cluster', givers.cluster),
            ...cluster,
            coverage: clusterCoverage(cluster.radius / cluster.spacing),
          }
        : null,
      footprint: entry.footprint ?? 0,
      crown: entry.crown ?? 0,
      scale: entry.scale ?? [1, 1],
      shade: shadeRange(entry),
      attractions: relations.attractions[index],
      variants: entry.species === undefined ? 1 : (entry.variants ?? variantCount(entry.drift)),
      drifts,
      levels: entry.levels ?? false,
      facesRoad: entry.facesRoad ?? false,
    };
  });
  const clearings = recipe.clear.map((clearing, index) =>
    clearingOf(
      clearing,
      clearing.only?.flatMap((name, at) => named(name, ['clear', index, 'only', at])),
    ),
  );
  return { classes, assets, layers: layersOf(catalogue, relations, context), gaps: relations.gaps, clearings };
}
