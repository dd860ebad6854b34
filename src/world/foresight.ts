// Only a finished world can count its instances. A coarse draft of it can tell much sooner that there are far too many.
import { InputError } from '../core/errors.js';
import { windowOver } from '../core/window.js';
import type { AssetRules } from '../scatter/asset-rules.js';
import { spendBudget, tooManyInstances } from '../scatter/budget.js';
import { peakDensities } from '../scatter/density.js';
import { HECTARE } from '../scatter/layers.js';
import type { Placer } from '../scatter/placer.js';
import { MAX_INSTANCES } from '../scatter/schema.js';
import { MAX_PLINTHS, tooManyPlinths } from './arranging.js';
import { planLevel } from './plan/level-plan.js';
import type { Plan } from './plan/plan.js';
import type { Session } from './session.js';
import { placerOf } from './window/placement.js';
import { runWorldPass } from './world-pass.js';

const DRAFT_GRID = 129;
/** A draft's ground is not the true one, so its counts must pass a limit this many times over. */
const MARGIN = 3;
const SAMPLE = 2000;

/** The instances of some assets if the whole world were their best ground. */
function mostOf({ recipe: { size }, scatter: { rules } }: Plan, picks: (asset: AssetRules) => boolean): number {
  const mapOf = rules.assets.map((asset) => (picks(asset) ? 0 : -1));
  return (peakDensities(rules, mapOf, 1)[0] * size[0] * size[1]) / HECTARE;
}

async function draftPlacer(plan: Plan, session: Session): Promise<Placer> {
  const quiet: Session = { ...session, draft: true, cache: false, report: () => undefined, warn: () => undefined };
  const recipe = { ...plan.recipe, simulation: DRAFT_GRID };
  const window = windowOver(recipe.size, DRAFT_GRID);
  const biomes = plan.types.map(({ name }) => name);
  const level = await planLevel(recipe, window, plan.ground, biomes, quiet);
  return placerOf((await runWorldPass({ ...plan, recipe, window, level }, quiet)).terrain);
}

/** Each class's instances, times the share of a sample of them that levels the ground. */
function likelyPlinths(placer: Placer, cuts: readonly number[], full: readonly number[]): number {
  const { assets, classes } = placer.rules;
  let total = 0;
  for (const kind of new Set(assets.filter(({ levels }) => levels).map((asset) => asset.class))) {
    const sampleCuts = classes.map((_, other) => (other === kind ? Math.min(cuts[kind], SAMPLE / full[kind]) : 0));
    const { count, asset } = placer.place([0, 0, ...placer.land.size], sampleCuts);
    const levelling = asset.subarray(0, count).filter((index) => assets[index].levels).length;
    if (count > 0) total += (cuts[kind] * full[kind] * levelling) / count;
  }
  return total;
}

/** Refuses, before the world pass, a build that is far past the limit on instances or on those that level the ground. */
export async function refuseOvercrowding(plan: Plan, session: Session): Promise<void> {
  const { simulation, locks } = plan.recipe;
  const { budget } = plan.recipe.scatter;
  const mayOverflow = budget === 'none' && mostOf(plan, () => true) > MARGIN * MAX_INSTANCES;
  const levelling = mostOf(plan, ({ levels }) => levels);
  const mayOverlevel = Math.min(budget === 'none' ? Infinity : budget, levelling) > MARGIN * MAX_PLINTHS;
  // A draft has no locks, and a world as coarse as it answers as soon.
  if (!(mayOverflow || mayOverlevel) || locks.length > 0 || simulation <= DRAFT_GRID) return;
  // The true world reports any fault, which may be the coarse grid's alone.
  const placer = await draftPlacer(plan, session).catch((error) => {
    if (!(error instanceof InputError)) throw error;
  });
  if (!placer) return;
  const { cuts, full } = spendBudget(placer, budget === 'none' ? 0 : budget);
  const instances = full.reduce((sum, count) => sum + count, 0);
  if (mayOverflow && instances > MARGIN * MAX_INSTANCES) throw tooManyInstances(instances);
  const plinths = mayOverlevel ? likelyPlinths(placer, budget === 'none' ? cuts.map(() => 1) : cuts, full) : 0;
  if (plinths > MARGIN * MAX_PLINTHS) throw tooManyPlinths(`about ${Number(plinths.toPrecision(1))}`);
}
