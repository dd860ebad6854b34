import type { Job } from '../core/pool.js';
import { type Budget, spendBudget } from '../scatter/budget.js';
import { type RulePath, writtenAt } from '../scatter/catalogue.js';
import { DEFAULT_BUDGET, type PlacementRecipe } from '../scatter/schema.js';
import { type Trial, tryDensities } from '../scatter/trial.js';
import type { Plan } from '../world/plan/plan.js';
import { assetOf } from '../world/population.js';
import type { Terrain } from '../world/terrain.js';
import { densityFiles } from './density-maps.js';
import { threadPlacer } from './thread-placer.js';

export type PlacementEstimate = Budget & Trial;

type Nodes = Pick<PlacementRecipe, 'classes' | 'groups' | 'assets'>;

function isWritten(nodes: Nodes, place: RulePath): boolean {
  return writtenAt(nodes, place) !== undefined;
}

export const surveyJob: Job<{ terrain: Terrain; recipe: Nodes & Pick<PlacementRecipe, 'budget'> }, PlacementEstimate> =
  {
    name: 'survey',
    run({ terrain, recipe }): PlacementEstimate {
      const placer = threadPlacer(terrain);
      const written = placer.rules.assets.map(({ name, class: kind }) =>
        [
          ['assets', name],
          ['classes', placer.rules.classes[kind].name],
        ].some((place) => isWritten(recipe, place)),
      );
      const trial = tryDensities(
        placer,
        ({ giver, members }) => isWritten(recipe, giver) || members.some((asset) => written[asset]),
      );
      return { ...spendBudget(placer, recipe.budget), ...trial };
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

/** Whether an asset is ground cover that the budget leaves to the density maps. */
function isLeftToMaps({ scatter: { rules } }: Plan, { cuts }: PlacementEstimate, asset: number): boolean {
  const kind = rules.assets[asset].class;
  return rules.classes[kind].groundCover && cuts[kind] === 0;
}

/** For each asset, whether the build holds it: as instances, or as the recipe's own ground cover in the density maps. */
export function heldAssets(plan: Plan, survey: PlacementEstimate, counts: readonly number[]): boolean[] {
  const recipe = plan.recipe.scatter;
  return plan.scatter.assets.map(({ entry }, asset) => {
    const isOwn = recipe.budget !== 0 && isWritten(recipe, ['assets', entry.name]);
    return counts[asset] > 0 || (isOwn && isLeftToMaps(plan, survey, asset) && survey.seen.includes(asset));
  });
}

/** What a user should hear of a placement, given the instances of each asset. */
export function placementWarnings(plan: Plan, survey: PlacementEstimate, counts: readonly number[]): string[] {
  const { cuts, full, shortfalls } = survey;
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
  const held = heldAssets(plan, survey, counts);
  for (const [index, { entry }] of assets.entries()) {
    if (held[index] || !isWritten(recipe, ['assets', entry.name]) || recipe.budget === 0) continue;
    const cause = isLeftToMaps(plan, survey, index)
      ? 'scatter.budget leaves its class to the density maps, and no ground in a sample of them meets its rules'
      : cuts[rules.assets[index].class] < 1
        ? 'scatter.budget thins its class'
        : 'no ground meets its rules, or its density is too low for this world';
    warnings.push(`scatter.assets.${entry.name}: none was placed, so the density reached is 0: ${cause}.`);
  }
  return warnings;
}

/** The part of world.json that tells of placement. */
export function describePlacement(
  plan: Plan,
  survey: PlacementEstimate,
  counts: readonly number[],
  meshes: readonly string[][],
): object {
  const { cuts, full } = survey;
  const held = heldAssets(plan, survey, counts);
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
    assets: assets.flatMap(({ entry }, index) => {
      if (!held[index]) return [];
      const { variants, individuals } = rules.assets[index];
      const forms = assetOf(plan, index).variants.map(
        ({ form, crowding }) => form ?? (crowding ? 'crowded' : 'mature'),
      );
      return {
        name: entry.name,
        class: entry.class,
        instances: counts[index],
        meshes: meshes[index],
        ...(variants > individuals && { forms }),
      };
    }),
  };
}
