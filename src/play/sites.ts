import { InputError } from '../core/errors.js';
import { boxOf, distance, type Point, placeText, shared } from '../core/geometry.js';
import { random } from '../core/hash.js';
import { RADIANS_PER_DEGREE, tan } from '../core/maths.js';
import { blur, slopeOf } from '../core/resample.js';
import { forSamplesNear, placeOf, windowOn, windowOver } from '../core/window.js';
import { MAX_SITES, type SiteRecipe, SURFACES } from './schema.js';
import { distancesTo, type Land, regionsOf, withRivers } from './survey.js';
import { imagesOf } from './symmetry.js';
import type { Pad } from './works.js';

/** A site whose height is still to be settled. */
interface Plot {
  readonly recipe: SiteRecipe;
  readonly index: number;
  readonly at: Point;
  /** The plot that it is an image of, or itself. */
  readonly source: Point;
}

const FREEBOARD = 0.5;
const USUAL_SLOPE = 12;
const SEARCH_RESOLUTION = 513;
/** A site this near the image of another is that image. */
const SAME_PLACE = 0.5;

export function entryName({ name }: SiteRecipe): string {
  return name ?? 'site';
}

function labelOf(recipe: SiteRecipe, index: number): string {
  return `sites[${index}] (${entryName(recipe)})`;
}

function checkCount(total: number): void {
  if (total > MAX_SITES)
    throw new InputError(`sites: a world has at most ${MAX_SITES} sites, but these make ${total}.`);
}

/** Refuses what can be seen to be wrong before any ground is made. */
export function checkSites(sites: readonly SiteRecipe[], size: readonly number[], players: number): void {
  // The images of a placed site may be listed, or be the site itself, so they are counted once they are known.
  checkCount(sites.reduce((sum, { at, count = 1 }) => sum + (at ? 1 : players * count), 0));
  for (const [index, site] of sites.entries()) {
    if (site.at?.some((value, axis) => value < 0 || value > size[axis]))
      throw new InputError(
        `${labelOf(site, index)}: it lies at [${site.at.join(', ')}], outside the map, which runs from [0, 0] to ${placeText(size as Point)}.`,
      );
  }
}

/** Candidates that pass every rule, best first; or what stands in the way. */
function candidatesFor(
  land: Land,
  recipe: SiteRecipe,
  seed: number,
): { places: Point[]; obstacle: string; area: number } {
  const { radius, biomes, altitude, nearWater } = recipe;
  const window = windowOver(
    land.size,
    Math.min(SEARCH_RESOLUTION, Math.round(Math.max(...land.size) / land.spacing) + 1),
  );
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
  const rules: [string, (sample: number) => boolean][] = [
    [`dry over a radius of ${radius} m`, (i) => toWater[i] > 1.2 * radius && isInside(placeOf(window, i))],
    [`in ${biomes?.join(' or ')}`, (i) => !biomeAt || biomes.includes(biomeAt(i) as string)],
    [
      `from ${altitude?.join(' to ')} m high`,
      (i) => !altitude || (heights[i] >= altitude[0] && heights[i] <= altitude[1]),
    ],
    [
      `within ${nearWater} m of water`,
      (i) =>
        nearWater === undefined ||
        toWater[i] <= radius + Math.max(nearWater - window.spacing, 0.2 * radius + window.spacing),
    ],
    [`under ${recipe.slope ?? USUAL_SLOPE}° of slope`, (i) => slopes[i] <= steepest],
  ];
  let samples = [...heights.keys()];
  for (const [index, [wanted, holds]] of rules.entries()) {
    samples = samples.filter(holds);
    if (samples.length === 0)
      return {
        places: [],
        obstacle: `no place ${index > 0 ? 'that meets its other rules ' : ''}is ${wanted}`,
        area: 0,
      };
  }
  // Gentle ground comes first, and the main land before islets that no road could reach.
  const costs = slopes.map(
    (slope, i) => slope / (steepest || 1) + 0.6 * random(seed, i) + 3 * (1 - areas[islands[i]] / largest),
  );
  samples.sort((a, b) => costs[a] - costs[b] || a - b);
  return {
    places: samples.map((i) => placeOf(window, i)),
    obstacle: '',
    area: largest * window.spacing * window.spacing,
  };
}

function findPlots(land: Land, recipe: SiteRecipe, index: number, others: readonly Plot[], total: number): Plot[] {
  const { places, obstacle, area } = candidatesFor(land, recipe, land.seed + index);
  const count = recipe.count ?? 1;
  const pick = (spacing: number): Plot[] => {
    const plots: Plot[] = [];
    const isApart = (at: Point, other: Plot): boolean =>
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
  const spacings =
    recipe.spacing === undefined
      ? [0.75, 0.55, 0.35, 0.15, 0].map((share) => share * Math.sqrt(area / total))
      : [recipe.spacing];
  let found = 0;
  for (const spacing of spacings) {
    const plots = pick(spacing);
    found = new Set(plots.map(({ source }) => source)).size;
    if (found === count) return plots;
  }
  const crowded = `the other places that meet its rules lie too near a site${recipe.spacing ? `, with a spacing of ${recipe.spacing} m` : ''}`;
  throw new InputError(`${labelOf(recipe, index)}: only ${found} of ${count} could be placed: ${obstacle || crowded}.`);
}

/** The mean of the ground under a plot, the highest water by it, and how far its rim strays from any height. */
function measure(land: Land, { source, recipe: { radius } }: Plot): { mean: number; flood: number; rim: number[] } {
  const window = windowOn(boxOf([source], 1.5 * radius), radius / 12);
  const { heights, water } = withRivers(land.survey(window, null), land.rivers, window.spacing);
  const rim: number[] = [];
  let [sum, count, flood] = [0, 0, -Infinity];
  forSamplesNear(window, source, source, 1.5 * radius, (sample, away) => {
    if (away > 1.2 * radius) rim.push(heights[sample]);
    else if (water[sample] > flood) flood = water[sample];
    if (away > radius) return;
    sum += heights[sample];
    count++;
  });
  return { mean: sum / count, flood, rim };
}

/** Pads that touch take one height, or there would be a step between them. */
function settle(land: Land, plots: readonly Plot[]): Omit<Pad, 'name'>[] {
  const measures = plots.map((plot) => measure(land, plot));
  let groups = plots.map((_, index) => index);
  for (const [a, plot] of plots.entries()) {
    for (const [b, other] of plots.slice(0, a).entries()) {
      const touches = distance(plot.at, other.at) < 1.1 * (plot.recipe.radius + other.recipe.radius);
      const [from, to] = [groups[a], groups[b]];
      if (touches || plot.source === other.source) groups = groups.map((group) => (group === from ? to : group));
    }
  }
  return plots.map(({ recipe, index, at: [x, y] }, own) => {
    const members = [...plots.keys()].filter((other) => groups[other] === groups[own]);
    const given = members.map((member) => plots[member].recipe.height).filter((height) => height !== undefined);
    const flood = Math.max(...members.map((member) => measures[member].flood));
    const mean = members.reduce((sum, member) => sum + measures[member].mean, 0) / members.length;
    const z = Math.fround(given[0] ?? Math.max(mean, flood + FREEBOARD));
    if (given.some((height) => height !== given[0]))
      throw new InputError(
        `${labelOf(recipe, index)}: it overlaps another site, so the two cannot have different heights.`,
      );
    if (z <= flood)
      throw new InputError(
        `${labelOf(recipe, index)}: its height of ${given[0]} m is not above the water there, at ${flood.toFixed(1)} m.`,
      );
    const step = measures[own].rim.reduce((most, height) => Math.max(most, Math.abs(height - z)), 0);
    const blend = recipe.blend ?? Math.max(0.7 * recipe.radius, Math.min(5 * step, 2 * recipe.radius + 1.5 * step));
    return { entry: entryName(recipe), x, y, z, radius: recipe.radius, blend, layer: SURFACES.indexOf(recipe.layer) };
  });
}

function lockedPads({ locks }: Land): Pad[] {
  return [
    ...new Set(
      locks.flatMap(
        ({ box, works }) => works?.sites.filter(({ x, y, radius }) => shared(box, boxOf([[x, y]], radius))) ?? [],
      ),
    ),
  ];
}

/** The sites that an entry's rules once found in what is now locked. */
function lockedPlots(land: Land, recipe: SiteRecipe, index: number): Plot[] {
  return lockedPads(land)
    .filter(({ entry }) => entry === entryName(recipe))
    .map(({ x, y, z, radius }) => ({ recipe: { ...recipe, radius, height: z }, index, at: [x, y], source: [x, y] }));
}

function withLockedHeight(land: Land, plot: Plot): Plot {
  const { recipe, index, at } = plot;
  if (!land.locks.some(({ box }) => shared(box, boxOf([at], recipe.radius)))) return plot;
  const old = lockedPads(land).find(({ x, y, radius }) => distance(at, [x, y]) + recipe.radius <= radius + SAME_PLACE);
  if (old) return { ...plot, recipe: { ...recipe, height: old.z } };
  throw new InputError(
    `${labelOf(recipe, index)}: it reaches into a locked area, where no ground can be levelled. Move it, or unlock the area.`,
  );
}

/** Places, levels and names the sites: first those with a place of their own, then those found by rules. */
export function planSites(land: Land, recipes: readonly SiteRecipe[]): Pad[] {
  const plots: Plot[] = [];
  for (const [index, recipe] of recipes.entries()) {
    const { at } = recipe;
    if (!at) continue;
    const stands = plots.findIndex(
      (plot) => plot.at !== plot.source && distance(plot.at, at) < SAME_PLACE && plot.recipe.radius === recipe.radius,
    );
    if (stands >= 0) {
      plots[stands] = { ...plots[stands], index, recipe };
      continue;
    }
    const images = imagesOf(land.symmetry, [at]).map(([image], turn) => (turn === 0 ? at : image));
    const distinct = images.filter((image, i) =>
      images.slice(0, i).every((other) => distance(image, other) >= SAME_PLACE),
    );
    plots.push(...distinct.map((image) => ({ recipe, index, at: image, source: at })));
  }
  const players = land.symmetry?.turns.length ?? 1;
  const total = recipes.reduce((sum, { at, count = 1 }) => sum + (at ? 0 : players * count), plots.length);
  checkCount(total);
  for (const [own, plot] of plots.entries()) plots[own] = withLockedHeight(land, plot);
  for (const [index, recipe] of recipes.entries()) {
    if (recipe.at) continue;
    const kept = lockedPlots(land, recipe, index);
    const count = (recipe.count ?? 1) - Math.ceil(kept.length / players);
    plots.push(...kept);
    if (count > 0) plots.push(...findPlots(land, { ...recipe, count }, index, plots, total));
  }
  plots.sort((a, b) => a.index - b.index);
  const pads = settle(land, plots);
  const names = new Set(pads.map(({ entry }) => entry));
  return pads.map((pad) => {
    if (pads.every((other) => other === pad || other.entry !== pad.entry)) return { ...pad, name: pad.entry };
    let number = 1;
    while (names.has(`${pad.entry}-${number}`)) number++;
    names.add(`${pad.entry}-${number}`);
    return { ...pad, name: `${pad.entry}-${number}` };
  });
}
