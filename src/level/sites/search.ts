import { type ErrorCode, InputError } from '../../core/errors.js';
import { boxOf, distance, type Point, shared } from '../../core/geometry.js';
import { random } from '../../core/hash.js';
import { RADIANS_PER_DEGREE, tan } from '../../core/maths.js';
import { blur, slopeOf } from '../../core/resample.js';
import { placeOf, windowOver } from '../../core/window.js';
import { distancesTo, regionsOf } from '../regions.js';
import type { SiteRecipe } from '../schema.js';
import { type LevelGround, withRivers } from '../survey.js';
import { imagesOf } from '../symmetry/symmetry.js';

/** A site whose height is still to be settled. */
export interface PlannedSite {
  readonly recipe: SiteRecipe;
  readonly index: number;
  readonly at: Point;
  /** The plot that it is an image of, or itself. */
  readonly source: Point;
}

const USUAL_SLOPE = 12;

const SEARCH_RESOLUTION = 513;

export function entryName({ name }: Pick<SiteRecipe, 'name'>): string {
  return name ?? 'site';
}

export function siteError(site: SiteRecipe, index: number, problem: string, code: ErrorCode = 'cannot-place'): Error {
  return new InputError(`sites[${index}] (${entryName(site)}): ${problem}`, { code, recipePath: ['sites', index] });
}

/** The places that pass every rule, best first, and the area of the main land; or what stands in the way. */
type Candidates = { places?: Point[]; area?: number; obstacle?: string };

function candidatesFor(land: LevelGround, recipe: SiteRecipe, seed: number): Candidates {
  const { radius, biomes, altitude, nearWater } = recipe;
  const resolution = Math.round(Math.max(...land.size) / land.spacing) + 1;
  const window = windowOver(land.size, Math.min(SEARCH_RESOLUTION, resolution));
  const { heights, water, riverWidths } = withRivers(land.survey(window, null), land.rivers, 0.75 * window.spacing);
  const toWater = distancesTo(window, (i) => !Number.isNaN(water[i]));
  const slopes = blur(slopeOf({ ...window, data: heights }, window.spacing), (0.6 * radius) / window.spacing).data;
  const isLand = Uint8Array.from(water, (level, i) => Number(Number.isNaN(level) || riverWidths[i] > 0));
  const islands = regionsOf(window, isLand, isLand.keys());
  const areas: number[] = [];
  for (const island of islands) areas[island] = (areas[island] ?? 0) + Math.sign(island);
  const largest = areas.reduce((most, area) => Math.max(most, area), 0);
  const biomeAt = biomes && land.biomes(window);
  const steepest = tan((recipe.slope ?? USUAL_SLOPE) * RADIANS_PER_DEGREE);
  const isInside = (place: Point): boolean =>
    place.every((value, axis) => Math.min(value, land.size[axis] - value) >= 1.5 * radius) &&
    !land.locks.some(({ box }) => shared(box, boxOf([place], 2 * radius)));
  const [low, high] = altitude ?? [-Infinity, Infinity];
  const furthest = radius + Math.max((nearWater ?? Infinity) - window.spacing, 0.2 * radius + window.spacing);
  const rules: [string, (sample: number) => boolean][] = [
    [`dry over a radius of ${radius} m`, (i) => toWater[i] > 1.2 * radius && isInside(placeOf(window, i))],
    [`in ${biomes?.join(' or ')}`, (i) => !biomeAt || biomes.includes(biomeAt(i) as string)],
    [`from ${low} to ${high} m high`, (i) => heights[i] >= low && heights[i] <= high],
    [`within ${nearWater} m of water`, (i) => toWater[i] <= furthest],
    [`under ${recipe.slope ?? USUAL_SLOPE}° of slope`, (i) => slopes[i] <= steepest],
  ];
  let samples = [...heights.keys()];
  for (const [index, [wanted, holds]] of rules.entries()) {
    samples = samples.filter(holds);
    if (samples.length === 0)
      return { obstacle: `no place ${index > 0 ? 'that meets its other rules ' : ''}is ${wanted}` };
  }
  // Gentle ground comes first, and the main land before islets that no road could reach.
  const costs = slopes.map(
    (slope, i) => slope / (steepest || 1) + 0.6 * random(seed, i) + 3 * (1 - areas[islands[i]] / largest),
  );
  samples.sort((a, b) => costs[a] - costs[b] || a - b);
  return { places: samples.map((i) => placeOf(window, i)), area: largest * window.spacing * window.spacing };
}

export function findPlots(
  land: LevelGround,
  recipe: SiteRecipe,
  index: number,
  others: readonly PlannedSite[],
  total: number,
): PlannedSite[] {
  const { places = [], obstacle, area = 0 } = candidatesFor(land, recipe, land.seed + index);
  const count = recipe.count ?? 1;
  const pick = (spacing: number): PlannedSite[] => {
    const plots: PlannedSite[] = [];
    const isApart = (at: Point, other: PlannedSite): boolean =>
      distance(at, other.at) >=
      Math.max(spacing, other.recipe.spacing ?? 0, 1.5 * (recipe.radius + other.recipe.radius));
    for (const source of places) {
      if (plots.length === count * (land.symmetry?.turns.length ?? 1)) break;
      if (!others.every((other) => isApart(source, other)) || !plots.every((other) => isApart(source, other))) continue;
      const set = imagesOf(land.symmetry, [source]).map(([at]) => ({ recipe, index, at, source }));
      if (set.slice(1).every((image) => isApart(source, image))) plots.push(...set);
    }
    return plots;
  };
  const usual = [0.75, 0.55, 0.35, 0.15, 0].map((share) => share * Math.sqrt(area / total));
  let found = 0;
  for (const spacing of recipe.spacing === undefined ? usual : [recipe.spacing]) {
    const plots = pick(spacing);
    found = new Set(plots.map(({ source }) => source)).size;
    if (found === count) return plots;
  }
  const crowded = `the other places that meet its rules lie too near a site${recipe.spacing ? `, with a spacing of ${recipe.spacing} m` : ''}`;
  throw siteError(recipe, index, `only ${found} of ${count} could be placed: ${obstacle ?? crowded}.`);
}
