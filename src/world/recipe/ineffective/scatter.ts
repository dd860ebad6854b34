import { type Catalogue, defaultPlacement, findName, RULE_LEVELS, withStandIns } from '../../../scatter/catalogue.js';
import {
  type NodeName,
  type Surroundings,
  whyIneffective,
  whyIneffectiveIn,
} from '../../../scatter/ineffective-traits.js';
import { amountIn } from '../../../scatter/layers.js';
import { type AssetRecipe, DEFAULT_BUDGET } from '../../../scatter/schema.js';
import { resolveBiomes, standInsOf } from '../biome-types.js';
import type { CheckedRecipe } from '../recipe.js';

interface Finding {
  readonly path: readonly (string | number)[];
  readonly reason: string;
}

export function surroundingsOf(
  { biomes, scatter, roads, connect, locks }: CheckedRecipe,
  catalogue: Catalogue,
): Surroundings {
  return {
    catalogue,
    recipe: scatter,
    biomes: resolveBiomes(biomes).types.map(({ name }) => name),
    // Ramps are roads too, and a lock may keep some.
    hasRoads: roads.length > 0 || connect !== false || locks.length > 0,
  };
}

function inNode(surroundings: Surroundings, node: NodeName, written: AssetRecipe, standard?: AssetRecipe): Finding[] {
  return Object.entries(written).flatMap(([key, value]): Finding[] => {
    if (key === 'enabled' && value === false) return [];
    const reason = whyIneffective(surroundings, node, key);
    if (reason) return [{ path: [key], reason }];
    if (key === 'rules')
      return (written.rules ?? []).flatMap(({ repel }, index) =>
        repel !== undefined && surroundings.catalogue.named(repel, []).length === 0
          ? [{ path: [key, index], reason: `nothing named "${repel}" is switched on` }]
          : [],
      );
    if ((key !== 'density' && key !== 'weight') || typeof value !== 'object') return [];
    // A table replaces the default one whole, so it must repeat the amounts that it keeps.
    const changed = Object.entries(value).filter(
      ([biome, amount]) => amount !== 0 && amount !== amountIn(standard?.[key], biome),
    );
    return changed.flatMap(([biome]) => {
      const why = whyIneffectiveIn(surroundings, node, key, biome);
      return why ? [{ path: [key, biome], reason: why }] : [];
    });
  });
}

function inNodes(recipe: CheckedRecipe, catalogue: Catalogue): Finding[] {
  const surroundings = surroundingsOf(recipe, catalogue);
  const standIns = standInsOf(recipe.biomes);
  return RULE_LEVELS.flatMap((level) => {
    const hasStandards = recipe.scatter.defaults || level === 'classes';
    const standards: Record<string, AssetRecipe> = hasStandards
      ? withStandIns(defaultPlacement()[level], standIns)
      : {};
    return Object.entries(recipe.scatter[level]).flatMap(([given, written]) => {
      const name = findName(given, Object.keys(standards)) ?? given;
      return inNode(surroundings, { level, name }, written, standards[name]).map(({ path, reason }) => ({
        path: [level, given, ...path],
        reason,
      }));
    });
  });
}

function inMasks({ scatter }: CheckedRecipe, { entries }: Catalogue): Finding[] {
  const names = Object.keys(scatter.masks);
  return names
    .filter(
      (name) =>
        !entries.some(
          ({ mask }) => typeof mask === 'string' && (mask.includes(name) || findName(mask, names) === name),
        ),
    )
    .map((name) => ({ path: ['masks', name], reason: 'no asset that is switched on has it as its mask' }));
}

function inClearings({ scatter }: CheckedRecipe, { named }: Catalogue): Finding[] {
  return scatter.clear.flatMap(({ points, radius, filled, only }, index): Finding[] => {
    const encloses = filled && points.length > 2;
    if (radius === 0 && !encloses)
      return [{ path: ['clear', index], reason: 'it has no radius, and fills no polygon' }];
    if (only?.every((name) => named(name, []).length === 0))
      return [{ path: ['clear', index], reason: 'nothing that it keeps out is switched on' }];
    return filled && !encloses ? [{ path: ['clear', index, 'filled'], reason: 'a polygon needs three points' }] : [];
  });
}

function whileEmpty({ scatter }: CheckedRecipe): Finding[] {
  const isGiven = {
    budget: scatter.budget !== DEFAULT_BUDGET,
    detail: scatter.detail !== undefined,
    defaults: !scatter.enabled && !scatter.defaults,
    ...Object.fromEntries(
      ([...RULE_LEVELS, 'masks', 'clear'] as const).map((key) => [
        key,
        !scatter.enabled && Object.keys(scatter[key]).length > 0,
      ]),
    ),
  };
  const reason = scatter.enabled ? 'no asset is switched on' : 'scatter.enabled is false';
  return Object.entries(isGiven).flatMap(([key, given]) => (given ? [{ path: [key], reason }] : []));
}

/** The keys under `scatter` that a recipe gives to no effect. */
export function ineffectiveScatterKeys(recipe: CheckedRecipe, catalogue: Catalogue): Finding[] {
  const findings = [
    ...(catalogue.entries.length === 0 ? whileEmpty(recipe) : []),
    ...(recipe.scatter.enabled ? [inNodes, inMasks, inClearings].flatMap((find) => find(recipe, catalogue)) : []),
  ];
  return findings.map(({ path, reason }) => ({ path: ['scatter', ...path], reason }));
}
