import { type InputError, keyError } from '../core/errors.js';
import { boxOf } from '../core/geometry.js';
import { forSamplesNear, windowOn } from '../core/window.js';
import type { Operator } from '../graph/operator.js';
import { plain } from '../graph/ports.js';
import { PLINTH } from '../level/infrastructure.js';
import { arrangementOf, clearingsOf, placedIn } from '../scatter/arrangement.js';
import { spendBudget } from '../scatter/budget.js';
import type { HabitatLayers } from '../scatter/habitat.js';
import type { Rules } from '../scatter/rules.js';
import { type Built, buildInfrastructure } from './infrastructure-stage.js';
import type { ShapedTerrain, Terrain } from './terrain.js';
import { placerOf } from './window/placement.js';
import { surveyOf } from './window/window-pass.js';

export const MAX_PLINTHS: number = 20_000;

export function tooManyPlinths(count: string): InputError {
  const problem = `at most ${MAX_PLINTHS} instances may level the ground, but ${count} do. Lower their density.`;
  return keyError(['scatter'], problem);
}

type Clearances = Pick<Terrain, 'infrastructure'> & Pick<Rules, 'clearings'>;

/** What was built, and where placement keeps clear: there, and where the recipe says. */
export const clearances: Operator<Rules, Built, Clearances> = {
  id: 'clearances',
  inputs: buildInfrastructure.outputs,
  outputs: {
    infrastructure: plain<Clearances['infrastructure']>('infrastructure'),
    clearings: plain<Clearances['clearings']>('clearings'),
  },
  isCached: false,
  run: (rules, { built }) => ({
    infrastructure: built?.infrastructure ?? null,
    clearings: [...rules.clearings, ...(built ? clearingsOf(rules, built.infrastructure) : [])],
  }),
};

/** How the terrain's sites, roads, symmetry and locks bear on placement, if it has any. */
export function arranged(
  rules: Rules,
  { infrastructure, symmetry, locks }: ShapedTerrain,
): HabitatLayers['arrangement'] {
  const locked = locks.map(({ box }) => box);
  const isPlain = !infrastructure && !symmetry && locks.length === 0;
  return isPlain ? undefined : arrangementOf(rules, infrastructure, symmetry, locked);
}

/** The level ground under each instance of the assets that ask for it. */
export function plinthsOf(terrain: Terrain): Float64Array | null {
  const { rules, budget } = terrain.scatter;
  const levels = rules.classes.map((_, kind) => rules.assets.some((asset) => asset.class === kind && asset.levels));
  if (!levels.includes(true)) return null;
  const placer = placerOf(terrain);
  const cuts = spendBudget(placer, budget).cuts.map((cut, kind) => (levels[kind] ? cut : 0));
  const placed = placedIn(placer.place([0, 0, ...terrain.size], cuts));
  const standing = placed.filter(({ asset }) => rules.assets[asset].levels);
  if (standing.length > MAX_PLINTHS) throw tooManyPlinths(`${standing.length}`);
  const plinths = new Float64Array(PLINTH * standing.length);
  for (const [index, { x, y, asset, scale }] of standing.entries()) {
    const radius = Math.max(0.5, rules.assets[asset].footprint * scale);
    const { window, heights } = surveyOf(terrain, windowOn(boxOf([[x, y]], radius), radius / 3));
    const under: number[] = [];
    forSamplesNear(window, [x, y], [x, y], radius, (sample) => under.push(heights[sample]));
    const z = Math.fround(under.reduce((sum, height) => sum + height) / under.length);
    plinths.set([x, y, z, radius, Math.max(radius / 2, 2 * (Math.max(...under) - Math.min(...under)))], PLINTH * index);
  }
  return plinths;
}

/** The assets in locked areas that this one lacks, unless it places nothing at all. */
export function lostAssets({ locks, scatter: { rules } }: Terrain): string[] {
  const names = rules.assets.map(({ name }) => name);
  const olds = locks.flatMap(({ instances }) => instances.names);
  return names.length > 0 ? [...new Set(olds)].filter((name) => !names.includes(name)) : [];
}
