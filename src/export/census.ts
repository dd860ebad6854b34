import type { Job } from '../core/pool.js';
import { type Budget, spendBudget } from '../scatter/budget.js';
import { findName, type Place } from '../scatter/catalogue.js';
import { DEFAULT_BUDGET, type PlacementRecipe } from '../scatter/schema.js';
import { findShortfalls, type Shortfall } from '../scatter/shortfalls.js';
import type { Plan } from '../world/plan.js';
import type { Terrain } from '../world/world-pass.js';
import { densityFiles } from './density-maps.js';
import { threadPlacer } from './thread-placer.js';

export interface Survey extends Budget {
  readonly shortfalls: readonly Shortfall[];
}

type Nodes = Pick<PlacementRecipe, 'classes' | 'groups' | 'assets'>;

function isWritten(nodes: Nodes, [level, name]: Place): boolean {
  return findName(String(name), Object.keys(nodes[level as keyof Nodes])) !== undefined;
}

export const surveyJob: Job<{ terrain: Terrain; recipe: Nodes & Pick<PlacementRecipe, 'budget'> }, Survey> = {
  name: 'survey',
  run({ terrain, recipe }): Survey {
    const placer = threadPlacer(terrain);
    const written = placer.rules.assets.map(({ name, class: kind }) =>
      [
        ['assets', name],
        ['classes', placer.rules.classes[kind].name],
      ].some((place) => isWritten(recipe, place)),
    );
    const shortfalls = findShortfalls(
      placer,
      ({ giver, members }) => isWritten(recipe, giver) || members.some((asset) => written[asset]),
    );
    return { ...spendBudget(placer, recipe.budget), shortfalls };
  },
};

function roughly(count: number): string {
  return Number(count.toPrecision(2)).toLocaleString('en-US', { maximumSignificantDigits: 2 });
}

function countsByClass({ scatter: { rules } }: Plan, counts: readonly number[]): number[] {
  return rules.classes.map((_, kind) =>
    rules.assets.reduce((sum, asset, index) => sum + (asset.class === kind ? counts[index] : 0), 0),
  );
}

/** What a user should hear of a placement, given the instances of each asset. */
export function placementWarnings(plan: Plan, { cuts, full, shortfalls }: Survey, counts: readonly number[]): string[] {
  const { rules, assets } = plan.scatter;
  const recipe = plan.recipe.scatter;
  const warnings = shortfalls.map(
    ({ giver, asked, reached }) =>
      `scatter.${giver.join('.')}: the density reached is about ${roughly(reached)} a hectare, not ${roughly(asked)}; its spacing and rules leave room for no more.`,
  );
  const totals = countsByClass(plan, counts);
  const thinned = rules.classes.flatMap(({ name, groundCover }, kind) => {
    const isWorthSaying =
      cuts[kind] < 1 && full[kind] > 0 && (!groundCover || cuts[kind] > 0 || recipe.budget !== DEFAULT_BUDGET);
    return isWorthSaying ? [`${name} to ${totals[kind].toLocaleString('en-US')} of about ${roughly(full[kind])}`] : [];
  });
  if (thinned.length > 0)
    warnings.push(
      `scatter.budget (${recipe.budget}) thinned ${thinned.join(', ')}. The maps in density/ show them all; raise the budget for more instances.`,
    );
  for (const [index, { entry }] of assets.entries()) {
    if (counts[index] > 0 || !isWritten(recipe, ['assets', entry.name]) || recipe.budget === 0) continue;
    const cause =
      cuts[rules.assets[index].class] < 1
        ? 'scatter.budget thins its class'
        : 'no ground meets its rules, or its density is too low for this world';
    warnings.push(`scatter.assets.${entry.name}: none was placed, so the density reached is 0: ${cause}.`);
  }
  return warnings;
}

/** The part of world.json that tells of placement. */
export function describePlacement(
  plan: Plan,
  { cuts, full }: Survey,
  counts: readonly number[],
  meshes: readonly string[][],
): object {
  const { rules, assets } = plan.scatter;
  const [totals, densities] = [countsByClass(plan, counts), densityFiles(rules)];
  return {
    instances: totals.reduce((sum, count) => sum + count, 0),
    classes: rules.classes.map(({ name, groundCover }, kind) => ({
      name,
      groundCover,
      instances: totals[kind],
      thinned: cuts[kind] < 1,
      atFullDensity: cuts[kind] < 1 ? Number(full[kind].toPrecision(2)) : totals[kind],
      densityMap: `${densities[kind].file}.png`,
      peakDensity: densities[kind].peak,
    })),
    assets: assets.flatMap(({ entry }, index) =>
      counts[index] > 0
        ? [{ name: entry.name, class: entry.class, instances: counts[index], meshes: meshes[index] }]
        : [],
    ),
  };
}
