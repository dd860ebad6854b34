import { keyError } from '../../core/errors.js';
import { boxOf, distance, type Point, placeText, shared } from '../../core/geometry.js';
import { forSamplesNear, windowOn } from '../../core/window.js';
import { type Pad, sitesIn } from '../infrastructure.js';
import { MAX_SITES, type SiteRecipe } from '../schema.js';
import { type LevelGround, type LockedInfrastructure, withRivers } from '../survey.js';
import { imagesOf } from '../symmetry/symmetry.js';
import { entryName, findPlots, type PlannedSite, siteError } from './search.js';

const FREEBOARD = 0.5;
/** A site this near the image of another is that image. */
const SAME_PLACE = 0.5;

function checkCount(total: number): void {
  if (total > MAX_SITES) throw keyError(['sites'], `a world has at most ${MAX_SITES} sites, but these make ${total}.`);
}

/** Refuses what can be seen to be wrong before any ground is made. */
export function checkSites(sites: readonly SiteRecipe[], size: readonly number[], players: number): void {
  // The images of a placed site may be listed, or be the site itself, so they are counted once they are known.
  checkCount(sites.reduce((sum, { at, count = 1 }) => sum + (at ? 1 : players * count), 0));
  for (const [index, site] of sites.entries()) {
    if (!site.at?.some((value, axis) => value < 0 || value > size[axis])) continue;
    const map = `the map, which runs from [0, 0] to ${placeText(size as Point)}`;
    throw siteError(site, index, `it lies at [${site.at.join(', ')}], outside ${map}.`, 'bad-recipe');
  }
}

/** The mean of the ground under a plot, the highest water by it, and how far its rim strays from any height. */
function measure(land: LevelGround, plot: PlannedSite): { mean: number; flood: number; rim: number[] } {
  const [{ source }, { radius }] = [plot, plot.recipe];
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
function settle(land: LevelGround, plots: readonly PlannedSite[]): Omit<Pad, 'name'>[] {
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
      throw siteError(recipe, index, 'it overlaps another site, so the two cannot have different heights.');
    if (z <= flood)
      throw siteError(
        recipe,
        index,
        `its height of ${given[0]} m is not above the water there, at ${flood.toFixed(1)} m.`,
      );
    const step = measures[own].rim.reduce((most, height) => Math.max(most, Math.abs(height - z)), 0);
    const blend = recipe.blend ?? Math.max(0.7 * recipe.radius, Math.min(5 * step, 2 * recipe.radius + 1.5 * step));
    return { entry: entryName(recipe), x, y, z, radius: recipe.radius, blend, layer: recipe.layer };
  });
}

function lockedPads({ locks }: LevelGround): LockedInfrastructure['sites'] {
  const pads = locks.flatMap(({ box, sites }) => sitesIn(sites, box));
  // Two locks may hold the same pad.
  return [...new Map(pads.map((pad) => [`${pad.x} ${pad.y}`, pad])).values()];
}

/** The sites that an entry's rules once found in what is now locked. */
function lockedPlots(land: LevelGround, recipe: SiteRecipe, index: number): PlannedSite[] {
  return lockedPads(land)
    .filter(({ entry }) => entry === entryName(recipe))
    .map(({ x, y, z, radius }) => ({ recipe: { ...recipe, radius, height: z }, index, at: [x, y], source: [x, y] }));
}

function withLockedHeight(land: LevelGround, plot: PlannedSite): PlannedSite {
  const { recipe, index, at } = plot;
  if (!land.locks.some(({ box }) => shared(box, boxOf([at], recipe.radius)))) return plot;
  const old = lockedPads(land).find(({ x, y, radius }) => distance(at, [x, y]) + recipe.radius <= radius + SAME_PLACE);
  if (old) return { ...plot, recipe: { ...recipe, height: old.z } };
  const problem = 'it reaches into a locked area, where no ground can be levelled. Move it, or unlock the area.';
  throw siteError(recipe, index, problem);
}

/** Places, levels and names the sites: first those with a place of their own, then those found by rules. */
export function planSites(land: LevelGround, recipes: readonly SiteRecipe[]): Pad[] {
  const plots: PlannedSite[] = [];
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
    for (const [i, image] of images.entries())
      if (images.slice(0, i).every((other) => distance(image, other) >= SAME_PLACE))
        plots.push({ recipe, index, at: image, source: at });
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
  return namePads(settle(land, plots));
}

/** The only pad of an entry has its name, and several are numbered. */
export function namePads<Own extends Pick<Pad, 'entry'>>(pads: readonly Own[]): (Own & Pick<Pad, 'name'>)[] {
  const names = new Set(pads.map(({ entry }) => entry));
  return pads.map((pad) => {
    if (pads.every((other) => other === pad || other.entry !== pad.entry)) return { ...pad, name: pad.entry };
    let number = 1;
    while (names.has(`${pad.entry}-${number}`)) number++;
    names.add(`${pad.entry}-${number}`);
    return { ...pad, name: `${pad.entry}-${number}` };
  });
}
