import { boxOf, distance, type Point } from '../../core/geometry.js';
import type { Window } from '../../core/window.js';
import { valueAt, windowOn } from '../../core/window.js';
import type { Land, Survey } from '../survey.js';
import { BRIDGE, footingAfter, placesOf, type Way, type Works } from '../works.js';
import { planningSpacing } from './alignment.js';

const CHUNK = 64;
/** Another raster's samples fall elsewhere, so a bed is eased before it quite reaches its grade. */
const WATCHED_SHARE = 0.95;

/** The rise over run from each station of a way to the next, on a raster of the finished ground; bridges aside. */
export function gradesOn(
  way: Way,
  spacing: number,
  survey: (window: Window) => Survey,
): { at: Point; grade: number }[] {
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

export function steepPlaces(land: Land, works: Works, way: Way): { at: Point; grade: number }[] {
  return gradesOn(way, planningSpacing(land, way.width), (window) => land.survey(window, works)).filter(
    ({ grade }) => grade > WATCHED_SHARE * way.grade,
  );
}
