import { boxOf, distance, type Point } from '../../core/geometry.js';
import { valueAt, type Window, windowOn } from '../../core/window.js';
import { BRIDGE, footingAfter, type Infrastructure, placesOf, type Way } from '../infrastructure.js';
import type { FinishedGround, LevelGround } from '../survey.js';
import { planningSpacing } from './alignment.js';

const CHUNK = 64;
/** Another raster's samples fall elsewhere, so a bed is eased before it quite reaches its grade. */
const WATCHED_SHARE = 0.95;

/** A place on a way, and the rise over run there. */
export type Gradient = { at: Point; grade: number };

/** The rise over run from each station of a way to the next, on a raster of the finished ground; bridges aside. */
export function gradesOn(way: Way, spacing: number, survey: (window: Window) => FinishedGround): Gradient[] {
  const places = placesOf(way);
  const levels: number[] = [];
  for (let first = 0; first < places.length; first += CHUNK) {
    const chunk = places.slice(first, first + CHUNK);
    const { window, heights } = survey(windowOn(boxOf(chunk), spacing));
    levels.push(...chunk.map((at) => valueAt(window, heights, at)));
  }
  return places
    .slice(1)
    .map((at, i) => ({ at, grade: Math.abs(levels[i + 1] - levels[i]) / (distance(places[i], at) || Infinity) }))
    .filter((_, i) => footingAfter(way, i) !== BRIDGE);
}

export function steepPlaces(land: LevelGround, infrastructure: Infrastructure, way: Way): Gradient[] {
  const all = gradesOn(way, planningSpacing(land, way.width), (window) => land.survey(window, infrastructure));
  return all.filter(({ grade }) => grade > WATCHED_SHARE * way.grade);
}
