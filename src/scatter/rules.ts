import { didYouMean } from '../core/errors.js';
import { seedFor } from '../core/hash.js';
import { cos, RADIANS_PER_DEGREE, sin } from '../core/maths.js';
import type { MaskRecipe, MaskUse } from '../masks/compile.js';
import { findMaterial, PAINT_LAYERS } from '../materials/paint-layers.js';
import { AGES } from '../plants/options.js';
import { SOIL_TYPES } from '../terrain/soil.js';
import { type AssetRules, type Limit, MEASURES, type RulesContext } from './asset-rules.js';
import { type AssetClass, type AssetEntry, BY_BIOME, type Catalogue, findName, type RulePath } from './catalogue.js';
import { type Clearing, clearingOf } from './clearings.js';
import { floorMakers } from './forest-floor.js';
import { layersOf, type ScatterLayer } from './layers.js';
import { clusterCoverage } from './patterns.js';
import { relate, shadeRange } from './relations.js';
import { COVERS, type PlacementRecipe, ScatterFault } from './schema.js';

/** All of a recipe's placement, as plain data that threads can share. */
export interface Rules {
  /** Whether masks place woods, whose floor the ground cover then answers to. */
  readonly hasFloor?: boolean;
  readonly classes: readonly AssetClass[];
  readonly assets: readonly AssetRules[];
  /** In the order of their placing. */
  readonly layers: readonly ScatterLayer[];
  /** For each pair of assets, row by row: the least distance between them. */
  readonly gaps: Float32Array;
  readonly clearings: readonly Clearing[];
}

/** The variants of a species unless the recipe says. A drift needs several to show. */
export function variantCount(drift: number | undefined): number {
  return drift ? 4 : 1;
}

function meshesOf(entry: AssetEntry): Pick<AssetRules, 'variants' | 'individuals' | 'crowding' | 'ages'> {
  const { crowding = 0, ages: shares = {} } = entry;
  const individuals = entry.species === undefined ? 1 : (entry.variants ?? variantCount(entry.drift));
  const ages = AGES.filter((form) => shares[form] || (form === 'stump' && shares.log)).map((form) => ({
    form,
    share: shares[form] ?? 0,
  }));
  return { variants: Number(crowding > 0) + individuals + ages.length, individuals, crowding, ages };
}

function limitsOf(entry: AssetEntry): Limit[] {
  const riseOf = (degrees: number): number =>
    degrees >= 90 ? 1e30 : sin(degrees * RADIANS_PER_DEGREE) / cos(degrees * RADIANS_PER_DEGREE);
  return MEASURES.flatMap((name, measure) => {
    const range = name === 'slope' ? entry.slope?.map(riseOf) : entry[name];
    return range ? [{ measure, least: range[0], greatest: range[1] }] : [];
  });
}

function checkBiomes(entry: AssetEntry, known: readonly string[]): void {
  for (const key of BY_BIOME) {
    const given = entry[key];
    for (const name of Array.isArray(given) ? given : typeof given === 'object' ? Object.keys(given) : []) {
      if (!findName(name, known))
        throw new ScatterFault(
          [...(entry.givers[key] as RulePath), key],
          `unknown biome "${name}".${didYouMean(name, known)}`,
        );
    }
  }
}

/** The different masks that assets have, each with the first key that gives it. An asset's `mask` counts among these. */
export function masksOf({ entries }: Catalogue): MaskUse[] {
  const uses = entries.flatMap(({ mask, givers }) =>
    mask === undefined ? [] : { recipe: mask, path: ['scatter', ...(givers.mask as RulePath), 'mask'] },
  );
  return uses.filter((use, index) => indexOfMask(uses, use.recipe) === index);
}

function indexOfMask(uses: readonly MaskUse[], mask: MaskRecipe | undefined): number {
  return uses.findIndex(({ recipe }) => JSON.stringify(recipe) === JSON.stringify(mask));
}

function coverWeights(
  cover: Readonly<Record<string, number | undefined>>,
  isUnderTrees: boolean,
  ownMaterials: readonly string[] = [],
): number[] {
  const [names, weights] = [Object.keys(cover), Object.values(cover)];
  const all = [...COVERS, ...ownMaterials];
  return all.flatMap((name, layer) => {
    const weight = weights[findMaterial(names, name)];
    return weight ? [isUnderTrees && layer < PAINT_LAYERS.length ? all.length + layer : layer, weight] : [];
  });
}

export function compileRules(recipe: PlacementRecipe, catalogue: Catalogue, context: RulesContext): Rules {
  const { classes, entries, named } = catalogue;
  const [relations, masks] = [relate(catalogue), masksOf(catalogue)];
  const hasFloor =
    floorMakers(
      catalogue,
      context.biomes.map(({ name }) => name),
    ).length > 0;
  // Those that inherit a pattern from one giver share it.
  const seedOf = (purpose: string, giver: RulePath = []): number =>
    seedFor(context.seed, [purpose, ...giver].join('/'));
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
      cover: cover
        ? coverWeights(
            cover,
            hasFloor && classes.some(({ name, groundCover }) => groundCover && name === entry.class),
            context.ownMaterials,
          )
        : null,
      mask: indexOfMask(masks, entry.mask),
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
      ...meshesOf(entry),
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
  return {
    classes,
    assets,
    layers: layersOf(catalogue, relations, context),
    gaps: relations.gaps,
    clearings,
    hasFloor,
  };
}
