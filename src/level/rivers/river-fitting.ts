import { distance, evenly, footOn, type Point } from '../../core/geometry.js';
import { lerp, smoothstep } from '../../core/maths.js';
import { boxOfWindow, forSamplesNear, type Window } from '../../core/window.js';
import type { Operator } from '../../graph/operator.js';
import { endsOf, type RiverPoint, reachesOf, riversOf } from '../../water/reaches.js';
import { depthOf, RIVER_ENDS, type Rivers, type Spring } from '../../water/rivers.js';
import { water } from '../../water/water.js';
import { courseOf, type DrawnRiver } from './drawn-rivers.js';
import { withArmsJoined } from './forks.js';

function nearestTo(at: Point, places: readonly Point[]): Point {
  return places.reduce((best, place) => (distance(place, at) < distance(best, at) ? place : best));
}

/** A curve that runs near the map's edge draws a mouth there inland, so the river runs on to the edge again. */
function wayBackToEdge([x, y, ...rest]: RiverPoint, window: Window): RiverPoint[] {
  const [west, south, east, north] = boxOfWindow(window);
  const feet: Point[] = [
    [west, y],
    [east, y],
    [x, south],
    [x, north],
  ];
  const edge = nearestTo([x, y], feet);
  if (distance(edge, [x, y]) <= window.spacing) return [];
  return evenly([[x, y], edge], window.spacing / 4)
    .slice(1)
    .map((place) => [...place, ...rest]);
}

/** Brings what was traced on the grid onto the drawn curves, and gives it their widths. */
export function followCurves(
  traced: Rivers,
  drawn: readonly DrawnRiver[],
  springs: readonly Spring[],
  window: Window,
): Rivers {
  const count = window.columns * window.rows;
  const [gaps, owners] = [new Float32Array(count).fill(Infinity), new Int32Array(count).fill(-1)];
  const stretches = drawn.flatMap((river) =>
    courseOf(river, window).map((to, i, course) => ({ river, from: course[Math.max(0, i - 1)], to })),
  );
  const holdOf = ({ width }: DrawnRiver): number => 1.2 * window.spacing + 0.9 * width;
  for (const [index, { river, from, to }] of stretches.entries()) {
    forSamplesNear(window, from, to, 2 * holdOf(river) + window.spacing, (sample, away) => {
      if (away < gaps[sample]) [gaps[sample], owners[sample]] = [away, index];
    });
  }
  // A point moves by its place alone, so reaches that met still meet.
  const follow = (point: RiverPoint): { moved: RiverPoint; river?: DrawnRiver } => {
    const [x, y, z, width, depth] = point;
    const owner =
      owners[(window.north - Math.round(y / window.spacing)) * window.columns + Math.round(x / window.spacing)];
    if (!(owner >= 0)) return { moved: point };
    const { river } = stretches[owner];
    const feet = stretches.slice(Math.max(0, owner - 4), owner + 5).map(({ from, to }) => footOn(from, to, [x, y]));
    const foot = nearestTo([x, y], feet);
    const pull = smoothstep(2 * holdOf(river), holdOf(river), distance(foot, [x, y]));
    const moved: RiverPoint = [lerp(x, foot[0], pull), lerp(y, foot[1], pull), z, width, depth];
    return { moved, river: pull === 1 ? river : undefined };
  };
  // Reaches come upstream first, so a width is handed on to all that the drawn river feeds.
  const handedOn = new Map<string, number>();
  const traces = reachesOf(traced);
  const feet = new Set(traces.map((reach) => endsOf(reach)[1]));
  const ends = drawn.flatMap(({ points }) => [points[0], points[points.length - 1]]);
  const reaches = traces.map((reach) => {
    const followed = reach.points.map(follow);
    const [head, foot] = endsOf(reach);
    let least = handedOn.get(head) ?? 0;
    const held = followed.slice(0, 24).map(({ river }) => river?.width ?? 0);
    if (held.length === 24 || RIVER_ENDS[reach.end] !== 'river') least = Math.max(least, Math.min(...held));
    handedOn.set(foot, Math.max(least, handedOn.get(foot) ?? 0));
    const points = followed.map(
      ({ moved: [x, y, z, width, depth] }): RiverPoint =>
        width < least ? [x, y, z, least, depthOf(least)] : [x, y, z, width, depth],
    );
    if (RIVER_ENDS[reach.end] === 'edge') points.push(...wayBackToEdge(points[points.length - 1], window));
    // A spring lies a little way along from where the curve begins.
    const [x, y, ...rest] = points[0];
    const isSpring = least > 0 && !feet.has(head);
    const source = isSpring && ends.find((end) => distance(end, [x, y]) < 4 * window.spacing + 1.2 * least);
    return { ...reach, points: source ? [[...source, ...rest] as RiverPoint, ...points] : points };
  });
  return riversOf(withArmsJoined(reaches, springs, window.spacing));
}

export const drawnCourses: Operator<
  readonly DrawnRiver[],
  { rivers: Rivers; springs: readonly Spring[] },
  { rivers: Rivers }
> = {
  id: 'drawn courses',
  inputs: { rivers: { ...water.outputs.rivers, isRaw: true }, springs: water.inputs.springs },
  outputs: { rivers: water.outputs.rivers },
  run: (drawn, { rivers, springs }, { window }) => ({ rivers: followCurves(rivers, drawn, springs, window) }),
};
