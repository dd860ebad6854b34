// A drawn river that starts on another is an arm of it. Water is traced to one outlet only, so an arm is traced as a river
// of its own, from a spring below a dam that only the tracing sees, and is then joined to the river that it leaves.
import { distance, type Point } from '../../core/geometry.js';
import { lerp } from '../../core/maths.js';
import type { RiverPoint, RiverReach } from '../../water/reaches.js';
import { depthOf, RIVER_ENDS, type Spring } from '../../water/rivers.js';

const STUB_POINTS = 4;

function nearestIn(reaches: readonly RiverReach[], at: Point): { reach: number; point: number; away: number } {
  let nearest = { reach: -1, point: -1, away: Infinity };
  for (const [reach, { points }] of reaches.entries()) {
    for (const [point, [x, y]] of points.entries()) {
      const away = distance([x, y], at);
      if (away < nearest.away) nearest = { reach, point, away };
    }
  }
  return nearest;
}

/** Adds a reach along each arm's way, from the river that it leaves to where it was traced from. */
export function withArmsJoined(
  traced: readonly RiverReach[],
  springs: readonly Spring[],
  spacing: number,
): RiverReach[] {
  const reaches = [...traced];
  for (const { arm, discharge } of springs) {
    if (!arm) continue;
    const { way, width } = arm;
    const [from, to] = [way[0], way[way.length - 1]].map((end) => nearestIn(reaches, end));
    // One of the two may lie in a lake or the sea.
    if (Math.max(from.away, to.away) > 2 * (width + spacing)) continue;
    const own = reaches[to.reach];
    // A reach is split only where more than a stub would lie above the join.
    const at = to.point < STUB_POINTS ? 0 : Math.min(to.point, own.points.length - 2);
    const [start, end] = [reaches[from.reach].points[from.point], own.points[at]];
    const top = Math.max(start[2], end[2]);
    const between = way
      .slice(0, -1)
      .map((place, i): RiverPoint => [...place, lerp(top, end[2], i / way.length), width, depthOf(width)]);
    const intoRiver = RIVER_ENDS.indexOf('river');
    const above = at > 0 ? [{ ...own, points: own.points.slice(0, at + 1), end: intoRiver }] : [];
    reaches.splice(
      to.reach,
      1,
      ...above,
      { points: [...between, end], discharge, end: intoRiver },
      { ...own, points: own.points.slice(at) },
    );
  }
  return reaches;
}
