import { type InputError, keyError } from '../core/errors.js';
import { boxOf } from '../core/geometry.js';
import { forSamplesNear, windowOn } from '../core/window.js';
import { PLINTH } from '../level/infrastructure.js';
import { arrangementOf, clearingsOf, placedIn } from '../scatter/arrangement.js';
import { spendBudget } from '../scatter/budget.js';
import type { ShapedTerrain, Terrain } from './terrain.js';
import { placerOf } from './window/placement.js';
import { surveyOf } from './window/window-pass.js';

export const MAX_PLINTHS: number = 20_000;

export function tooManyPlinths(count: string): InputError {
  const problem = `at most ${MAX_PLINTHS} instances may level the ground, but ${count} do. Lower their density.`;
  return keyError(['scatter'], problem);
}

/** The rules and land of placement, with the terrain's sites, roads, symmetry and locks in them. */
export function arranged(
  scatter: Terrain['scatter'],
  { infrastructure, symmetry, locks }: ShapedTerrain,
): Terrain['scatter'] {
  const { rules, land } = scatter;
  if (!infrastructure && !symmetry && locks.length === 0) return scatter;
  const locked = locks.map(({ box }) => box);
  const arrangement = arrangementOf(rules, infrastructure, symmetry, locked);
  const clearings = [...rules.clearings, ...(infrastructure ? clearingsOf(rules, infrastructure) : [])];
  return { ...scatter, rules: { ...rules, clearings }, land: { ...land, arrangement } };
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
