import { boxOf, distance, evenly, footOn, type Point, placeText, shared } from '../../core/geometry.js';
import type { Warn } from '../../core/warnings.js';
import { placeOf, windowOn } from '../../core/window.js';
import { type RiverPoint, type RiverReach, reachesOf, riversOf } from '../../water/reaches.js';
import { POINT, RIVER_ENDS, type Rivers } from '../../water/rivers.js';
import { type Infrastructure, LAND, placesOf, type Way } from '../infrastructure.js';
import type { LevelGround } from '../survey.js';
import { diversionReach } from './diversions.js';

/** A mouth this many cells from its water has reached it. */
const NEAR_CELLS = 1;
const SEARCH_CELLS = 8;
const LEVEL_SLACK = 0.06;

/** A pad, or a station of a way: the ground that no river may cross, and how far off it may change a mouth. */
interface Mound {
  readonly at: Point;
  readonly radius: number;
  readonly reach: number;
}

function moundsOf({ sites, ways }: Infrastructure, widestRiver: number, spacing: number): Mound[] {
  const pads: Mound[] = sites.map(({ x, y, radius, blend }) => ({
    at: [x, y],
    radius,
    reach: Math.max(radius + blend, diversionReach(radius, widestRiver, spacing)),
  }));
  // A crossing lets water through, but may have a bed and banks too.
  const radiusOf = ({ footings, width }: Way, i: number): number => (footings[i] === LAND ? width / 2 : -Infinity);
  const stationsOf = (way: Way): Mound[] =>
    placesOf(way).map((at, i) => ({ at, radius: radiusOf(way, i), reach: way.width + way.reach }));
  return [...pads, ...ways.flatMap(stationsOf)];
}

/** The way from a mouth to the nearest water of its level; empty if it is there already, and null if none is left. */
function wayOut(
  [x, y, level, width]: RiverPoint,
  infrastructure: Infrastructure,
  mounds: readonly Mound[],
  land: LevelGround,
): Point[] | null {
  const { spacing, size } = land;
  const mouth: Point = [x, y];
  const waterWithin = (reach: number): Point[] => {
    const box = shared(boxOf([mouth], reach), [0, 0, ...size]);
    if (!box) return [];
    const { window, water } = land.survey(windowOn(box, spacing), infrastructure);
    const places: Point[] = [];
    for (let sample = 0; sample < water.length; sample++)
      if (Math.abs(water[sample] - level) < LEVEL_SLACK) places.push(placeOf(window, sample));
    return places;
  };
  const reaches = mounds.filter(({ at, reach }) => distance(mouth, at) < reach + 2 * spacing);
  const over = reaches.reduce((most, { reach }) => Math.max(most, reach + 2 * spacing), 0);
  if (over === 0 || waterWithin(2 * spacing).some((place) => distance(mouth, place) <= NEAR_CELLS * spacing)) return [];
  const around = 2 * over + SEARCH_CELLS * spacing;
  const near = mounds.filter(({ at, radius }) => distance(mouth, at) < 2 * around + radius);
  let [nearest, least] = [mouth, Infinity];
  for (const place of waterWithin(around)) {
    const away = distance(mouth, place);
    if (away < least && !near.some(({ at, radius }) => distance(footOn(mouth, place, at), at) < radius + width))
      [nearest, least] = [place, away];
  }
  return least < Infinity ? evenly([mouth, nearest], spacing / 4).slice(1) : null;
}

/** A bank may fill the water that a river ran into, or a diversion lead it ashore, so it runs on. `land` has no rivers. */
export function reopenMouths(rivers: Rivers, infrastructure: Infrastructure, land: LevelGround, warn: Warn): Rivers {
  const widest = rivers.points.reduce((most, value, i) => (i % POINT === 3 ? Math.max(most, value) : most), 0);
  const mounds = moundsOf(infrastructure, widest, land.spacing);
  let dry: Point | undefined;
  const reaches = reachesOf(rivers).map((reach): RiverReach => {
    const mouth = reach.points[reach.points.length - 1];
    const way = ['sea', 'lake'].includes(RIVER_ENDS[reach.end]) ? wayOut(mouth, infrastructure, mounds, land) : [];
    const [x, y, ...rest] = mouth;
    if (!way) dry ??= [x, y];
    return { ...reach, points: [...reach.points, ...(way ?? []).map((place): RiverPoint => [...place, ...rest])] };
  });
  if (dry)
    warn(
      `A site or a road fills the water that a river ran into near ${placeText(dry)}. Move it, or give the site less blend.`,
      'river-blocked',
    );
  const count = reaches.reduce((sum, { points }) => sum + points.length, 0);
  return count > rivers.starts[reaches.length] ? riversOf(reaches) : rivers;
}
