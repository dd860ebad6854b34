import { boxOf, distance, evenly, footOn, type Point, placeText, shared } from '../core/geometry.js';
import { placeOf, windowOn } from '../core/window.js';
import { type Reach, type RiverPoint, reachesOf, riversOf } from '../water/reaches.js';
import { RIVER_ENDS, type Rivers } from '../water/rivers.js';
import type { Land } from './survey.js';
import type { Pad } from './works.js';

/** A mouth this many cells from its water has reached it. */
const NEAR_CELLS = 1;
const SEARCH_CELLS = 8;
const LEVEL_SLACK = 0.06;

/** The way from a mouth to the nearest water of its level; empty if it is there already, and null if none is left. */
function wayOut([x, y, level, width]: RiverPoint, pads: readonly Pad[], land: Land): Point[] | null {
  const { spacing, size } = land;
  const mouth: Point = [x, y];
  const reaches = pads.map(({ radius, blend }) => radius + blend + 2 * spacing);
  const over = reaches.filter((reach, i) => distance(mouth, [pads[i].x, pads[i].y]) < reach);
  const box =
    over.length > 0 && shared(boxOf([mouth], 2 * Math.max(...over) + SEARCH_CELLS * spacing), [0, 0, ...size]);
  if (!box) return [];
  const { window, water } = land.survey(windowOn(box, spacing), { sites: pads, ways: [] });
  let [nearest, least] = [mouth, Infinity];
  for (let sample = 0; sample < water.length; sample++) {
    if (!(Math.abs(water[sample] - level) < LEVEL_SLACK)) continue;
    const place = placeOf(window, sample);
    const away = distance(mouth, place);
    if (away <= NEAR_CELLS * spacing) return [];
    if (
      away < least &&
      !pads.some(({ x, y, radius }) => distance(footOn(mouth, place, [x, y]), [x, y]) < radius + width)
    )
      [nearest, least] = [place, away];
  }
  return least < Infinity ? evenly([mouth, nearest], spacing / 4).slice(1) : null;
}

/** The bank of a pad may fill the water that a river ran into, so the river runs on. `land` has no rivers. */
export function reopenMouths(
  rivers: Rivers,
  pads: readonly Pad[],
  land: Land,
  warn: (message: string) => void,
): Rivers {
  let dry: Point | undefined;
  const reaches = reachesOf(rivers).map((reach): Reach => {
    const mouth = reach.points[reach.points.length - 1];
    const way = ['sea', 'lake'].includes(RIVER_ENDS[reach.end]) ? wayOut(mouth, pads, land) : [];
    const [x, y, ...rest] = mouth;
    if (!way) dry ??= [x, y];
    return { ...reach, points: [...reach.points, ...(way ?? []).map((place): RiverPoint => [...place, ...rest])] };
  });
  if (dry)
    warn(`A site fills the water that a river ran into near ${placeText(dry)}. Move the site, or give it less blend.`);
  const count = reaches.reduce((sum, { points }) => sum + points.length, 0);
  return count > rivers.starts[reaches.length] ? riversOf(reaches) : rivers;
}
