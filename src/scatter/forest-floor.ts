// Where woods that masks place shed enough leaves to make a forest's floor.
import type { MaskUse } from '../masks/compile.js';
import { FLOOR_DENSITIES } from '../materials/forest-floor.js';
import type { AssetEntry, Catalogue } from './catalogue.js';
import { amountIn, giverOf, weightIn } from './layers.js';

/** What formulas call each of an asset's ranges. Its clusters and patches are too fine for the floor to follow. */
const RANGES = {
  ...{ slope: 'slope', height: 'height', temperature: 'temperature', precipitation: 'precipitation' },
  ...{ moisture: 'wetness', soilDepth: 'soilDepth', water: 'waterDistance', coast: 'coastDistance' },
  ...{ freshWater: 'min(lakeDistance, riverDistance)', road: 'roadDistance' },
} as const;

/** Its trees a hectare on open ground, in each biome. */
function densitiesOf(entry: AssetEntry, biomes: readonly string[]): number[] {
  const { cover, abundance } = entry;
  const onOpenGround = cover ? Math.min(1, Math.max(cover.grass ?? 0, cover.scrub ?? 0, cover.dirt ?? 0)) : 1;
  return biomes.map((biome) =>
    weightIn(entry, biome) > 0 ? (amountIn(entry.density, biome) ?? 0) * abundance * onOpenGround : 0,
  );
}

/** For assets that share a density: wherever any of them may stand. */
function densityFormula(sharers: readonly AssetEntry[], biomes: readonly string[]): string {
  const each = sharers.map((entry) => densitiesOf(entry, biomes));
  const densities = biomes.map((_, i) => Math.max(...each.map((own) => own[i])));
  const byBiome = biomes.flatMap((name, i) =>
    densities[i] > 0 ? `${densities[i]} * biome(${JSON.stringify(name)})` : [],
  );
  const bands = Object.entries(RANGES).flatMap(([key, name]) => {
    const ends = sharers.flatMap((entry) => entry[key as keyof typeof RANGES] ?? []);
    return ends.length < 2 * sharers.length ? [] : `band(${Math.min(...ends)}, ${Math.max(...ends)}, ${name})`;
  });
  return [new Set(densities).size === 1 ? densities[0] : `(${byBiome.join(' + ')})`, ...bands].join(' * ');
}

/** The trees that have a mask, and are dense enough off the forest's own floor. */
export function floorMakers({ entries }: Catalogue, biomes: readonly string[]): AssetEntry[] {
  const isDense = (entry: AssetEntry): boolean => Math.max(...densitiesOf(entry, biomes)) > FLOOR_DENSITIES[0];
  return entries.filter((entry) => entry.class === 'trees' && entry.mask !== undefined && isDense(entry));
}

/** Pairs of a mask and the trees a hectare where it is 1. */
export function floorMasks(catalogue: Catalogue, biomes: readonly string[]): MaskUse[] {
  const woods = new Map<string, AssetEntry[]>();
  for (const entry of floorMakers(catalogue, biomes)) {
    const key = JSON.stringify([giverOf(entry), entry.mask]);
    woods.set(key, [...(woods.get(key) ?? []), entry]);
  }
  return [...woods.values()].flatMap((sharers) => {
    const [{ mask = 0, givers }] = sharers;
    const path = ['scatter', ...(givers.mask ?? []), 'mask'];
    return [
      { recipe: mask, path },
      { recipe: densityFormula(sharers, biomes), path, isClamped: false, isBuiltIn: true },
    ];
  });
}
