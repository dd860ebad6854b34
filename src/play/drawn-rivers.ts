import { distance, evenly, type Point, relaxed } from '../core/geometry.js';
import { bilinear, type Grid } from '../core/grid.js';
import { clamp, lerp, smoothstep } from '../core/maths.js';
import type { Window } from '../core/window.js';
import { forSamplesNear, placeOf, sampleAt } from '../core/window.js';
import { type Drainage, drain, openOutlets } from '../water/drainage.js';
import { type RiverPoint, reachesOf, riversOf } from '../water/reaches.js';
import { depthOf, dischargeOf, type Rivers, type Spring } from '../water/rivers.js';
import { findSea } from '../water/sea.js';
import { curveThrough } from './curve.js';

export interface DrawnRiver {
  readonly label: string;
  readonly points: readonly Point[];
  readonly width: number;
}

const LEAST_FALL = 0.002;
const SIDE_SLOPE = 0.45;

function courseOf({ points }: DrawnRiver, { spacing }: Window): Point[] {
  return curveThrough(points, spacing / 2);
}

/** The height of a valley's floor at each point of a course: never above the ground, and falling all the way. */
function floorsOf(ground: readonly number[], step: number, sink: number, seaLevel: number): number[] {
  const floors: number[] = [];
  for (const [i, height] of ground.entries()) {
    const falling = Math.min(height - sink, (floors[i - 1] ?? Infinity) - LEAST_FALL * step);
    // Below the sea it would be an inlet, so on land it keeps just enough height to get there.
    const lowest = Math.min(height, seaLevel + 0.1 + 0.1 * LEAST_FALL * step * (ground.length - i));
    floors.push(Math.min(floors[i - 1] ?? Infinity, Math.max(falling, lowest)));
  }
  return floors;
}

/** The way that water takes from a place, until it finds ground below `floor`. */
function outflowFrom(at: Point, floor: number, { data }: Grid, { receivers }: Drainage, window: Window): Point[] {
  const way = [at];
  for (
    let cell = sampleAt(window, at);
    receivers[cell] !== cell && data[cell] > floor - 2 * LEAST_FALL * window.spacing * way.length;
  ) {
    cell = receivers[cell];
    way.push(placeOf(window, cell));
  }
  return way.length > 1 ? evenly(relaxed(way, 3), window.spacing / 2).slice(1) : [];
}

/**
 * Cuts a valley along each river, from its higher end, with banks where it skirts a hillside, and gives the springs.
 * The water stage then finds the river as it does any other, so tributaries join it and it runs on to the sea.
 */
export function cutValleys(
  ground: Grid,
  window: Window,
  rivers: readonly DrawnRiver[],
  seaLevel: number,
): { eroded: Grid; springs: Spring[] } {
  const { spacing } = window;
  const eroded = { ...ground, data: ground.data.slice() };
  const springs: Spring[] = [];
  const drainage = drain(ground, openOutlets(ground, findSea(ground, seaLevel)), 1);
  const heightAt = ([x, y]: Point): number => bilinear(ground, x / spacing, window.north - y / spacing);
  // Per sample, for all rivers at once, so that their order does not matter.
  const [ceilings, banks] = [Infinity, -Infinity].map((value) => new Float32Array(ground.data.length).fill(value));
  for (const river of rivers) {
    const drawn = courseOf(river, window);
    const sink = depthOf(river.width) + 0.03 * spacing;
    const floorsAlong = (line: readonly Point[]): number[] =>
      floorsOf(line.map(heightAt), distance(line[0], line[1]), sink, seaLevel);
    if (heightAt(drawn[0]) < heightAt(drawn[drawn.length - 1])) drawn.reverse();
    // A valley that ended below the ground round it would only hold a lake.
    const course = [
      ...drawn,
      ...outflowFrom(drawn[drawn.length - 1], floorsAlong(drawn)[drawn.length - 1], ground, drainage, window),
    ];
    const [heights, floors] = [course.map(heightAt), floorsAlong(course)];
    const half = Math.max(0.9 * river.width, 0.8 * spacing);
    const [crest, foot] = [half + 2.5 * spacing, half + 3 * spacing];
    for (let i = 1; i < course.length; i++) {
      const reach = crest + foot + (3 * (heights[i] - floors[i])) / SIDE_SLOPE;
      // Its far end stays open.
      const isBanked = floors[i] > seaLevel && (drawn.length - i) * (spacing / 2) > half + 4 * spacing;
      forSamplesNear(window, course[i - 1], course[i], reach, (sample, away, along) => {
        const [floor, own] = [lerp(floors[i - 1], floors[i], along), ground.data[sample]];
        const beyond = Math.max(0, away - half);
        const side = floor + 0.02 * away + SIDE_SLOPE * (Math.sqrt(beyond * beyond + half * half) - half);
        ceilings[sample] = Math.min(
          ceilings[sample],
          lerp(Math.max(own, side), side, smoothstep(reach, 0.5 * reach, away)),
        );
        // A bank gives way to the ground, or on a hillside steeper than itself it would end in a wall.
        const hold = smoothstep(crest + foot, crest, away);
        const bank = lerp(own, floor + sink - SIDE_SLOPE * Math.max(0, beyond - 2 * spacing), hold);
        if (isBanked && hold > 0 && own > seaLevel) banks[sample] = Math.max(banks[sample], bank);
      });
    }
    // From the very first cell, water could as well run off the edge of the map behind it.
    const cell = sampleAt(window, drawn[Math.min(drawn.length >> 1, Math.ceil((2 * half) / spacing) + 2)]);
    springs.push({ cell, discharge: 0.05 * dischargeOf(river.width) });
  }
  for (let i = 0; i < ceilings.length; i++) {
    eroded.data[i] = Math.min(Math.max(ground.data[i], banks[i]), ceilings[i]);
  }
  return { eroded, springs };
}

/** Brings what was traced on the grid onto the drawn curves, and gives it their widths. */
export function followCurves(traced: Rivers, drawn: readonly DrawnRiver[], window: Window): Rivers {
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
    const feet = stretches.slice(Math.max(0, owner - 4), owner + 5).map(({ from, to }): Point => {
      const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
      const along = clamp(((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy || 1), 0, 1);
      return [from[0] + along * dx, from[1] + along * dy];
    });
    const foot = feet.reduce((best, own) => (distance(own, [x, y]) < distance(best, [x, y]) ? own : best));
    const pull = smoothstep(2 * holdOf(river), holdOf(river), distance(foot, [x, y]));
    return {
      moved: [lerp(x, foot[0], pull), lerp(y, foot[1], pull), z, width, depth],
      river: pull === 1 ? river : undefined,
    };
  };
  // Reaches come upstream first, so a width is handed on to all that the drawn river feeds.
  const handedOn = new Map<string, number>();
  const traces = reachesOf(traced);
  const feet = new Set(traces.map(({ points }) => points[points.length - 1].slice(0, 2).join()));
  const ends = drawn.flatMap(({ points }) => [points[0], points[points.length - 1]]);
  const reaches = traces.map((reach) => {
    const followed = reach.points.map(follow);
    let least = handedOn.get(reach.points[0].slice(0, 2).join()) ?? 0;
    const held = followed.slice(0, 24).map(({ river }) => river?.width ?? 0);
    if (held.length === 24 || reach.end !== 0) least = Math.max(least, Math.min(...held));
    const foot = reach.points[reach.points.length - 1].slice(0, 2).join();
    handedOn.set(foot, Math.max(least, handedOn.get(foot) ?? 0));
    const points = followed.map(
      ({ moved: [x, y, z, width, depth] }): RiverPoint =>
        width < least ? [x, y, z, least, depthOf(least)] : [x, y, z, width, depth],
    );
    // A spring lies a little way along from where the curve begins.
    const [x, y, ...rest] = points[0];
    const source =
      least === 0 || feet.has(reach.points[0].slice(0, 2).join())
        ? undefined
        : ends.find((end) => distance(end, [x, y]) < 4 * window.spacing + 1.2 * least);
    return { ...reach, points: source ? [[...source, ...rest] as RiverPoint, ...points] : points };
  });
  return riversOf(reaches);
}
