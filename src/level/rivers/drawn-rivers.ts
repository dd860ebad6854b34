import { distance, evenly, type Point, relaxed } from '../../core/geometry.js';
import { type Grid, mapGrid } from '../../core/grid.js';
import { lerp, smoothstep } from '../../core/maths.js';
import { forSamplesNear, placeOf, sampleAt, valueAt, type Window } from '../../core/window.js';
import { type Frame, HEIGHT, type Operator } from '../../graph/operator.js';
import { type Drainage, drain, openOutlets } from '../../water/drainage.js';
import { depthOf, dischargeOf, type Spring } from '../../water/rivers.js';
import { findSea } from '../../water/sea.js';
import { water } from '../../water/water.js';
import { curveThrough } from '../roads/curve.js';
import { banksOf, cutValley, LEAST_FALL, SIDE_SLOPE, type Valley } from './valley-cut.js';

export interface DrawnRiver {
  readonly label: string;
  readonly points: readonly Point[];
  readonly width: number;
}

type Grounds = Record<'height' | 'base', Grid>;
type Valleys = { height: Grid; springs: readonly Spring[] };

export function courseOf({ points }: DrawnRiver, { spacing }: Window): Point[] {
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
  let cell = sampleAt(window, at);
  while (receivers[cell] !== cell && data[cell] > floor - 2 * LEAST_FALL * window.spacing * way.length) {
    cell = receivers[cell];
    way.push(placeOf(window, cell));
  }
  return way.length > 1 ? evenly(relaxed(way, 3), window.spacing / 2).slice(1) : [];
}

interface CutRiver extends Valley {
  readonly width: number;
  /** Whether it ends where others start, none of which has taken its water yet. */
  isOpenEnded: boolean;
}

/** The share of its depth by which a river's surface lies below its valley's floor. */
const SURFACE_SINKS = 0.25;
/** In metres: land that erosion has drowned counts as lying up to this far above the sea. */
const REGAINED = 1;
/** In cells: how far a dam reaches beyond an arm's floor, and how far the spring lies below it. */
const [DAM_CELLS, SPRING_CELLS] = [3, 2];

/** The river that a course starts on, other than at its source, and the index of that place. */
function forkOf(
  head: Point,
  rivers: readonly CutRiver[],
  spacing: number,
): { parent: CutRiver; point: number } | undefined {
  for (const parent of rivers) {
    const gaps = parent.course.map((at) => distance(at, head));
    const point = gaps.indexOf(gaps.reduce((least, gap) => Math.min(least, gap)));
    if (gaps[point] <= parent.width + spacing && gaps[0] > parent.width + spacing) return { parent, point };
  }
  return undefined;
}

/** Undefined if it never gets clear of the river that it leaves. */
function armOf(course: readonly Point[], width: number, half: number, parent: CutRiver, window: Window): Spring['arm'] {
  const { spacing } = window;
  const radius = half + DAM_CELLS * spacing;
  const clear = course.findIndex((at) =>
    parent.course.every((other) => distance(at, other) > parent.half + radius + spacing),
  );
  const spring = course.findIndex(
    (at, i) => i > clear && distance(at, course[clear] ?? at) > radius + SPRING_CELLS * spacing,
  );
  if (clear < 0 || spring < 0) return undefined;
  const dam: number[] = [];
  forSamplesNear(window, course[clear], course[clear], radius, (sample) => dam.push(sample));
  return { way: course.slice(0, spring + 1), width, dam };
}

/**
 * Cuts a valley along each river, from its higher end, with banks where it skirts a hillside, and gives the springs.
 * The water stage then finds the river as it does any other, so tributaries join it and it runs on to the sea.
 */
function cutValleys(
  { height: ground, base }: Grounds,
  rivers: readonly DrawnRiver[],
  { window, seaLevel }: Frame,
): Valleys {
  const { spacing } = window;
  const springs: Spring[] = [];
  const drainage = drain(ground, openOutlets(ground, findSea(ground, seaLevel)), 1);
  // Erosion sinks the coast, which would turn a low valley into an inlet.
  const heightAt = (at: Point): number => {
    const height = valueAt(window, ground.data, at);
    return height > seaLevel ? height : Math.max(height, Math.min(valueAt(window, base.data, at), seaLevel + REGAINED));
  };
  // Per sample, for all rivers at once, so that their order does not matter.
  const [ceilings, banks] = [Infinity, -Infinity].map((value) => new Float32Array(ground.data.length).fill(value));
  const courses = rivers.map((river) => {
    const drawn = courseOf(river, window);
    return { river, drawn: heightAt(drawn[0]) < heightAt(drawn[drawn.length - 1]) ? drawn.reverse() : drawn };
  });
  const touches = (at: Point, other: Point, { width }: DrawnRiver): boolean => distance(at, other) <= width + spacing;
  const done: CutRiver[] = [];
  // An arm is no wider than the river that it leaves, whose floor it starts from.
  for (const { river, drawn } of courses.sort((a, b) => b.river.width - a.river.width)) {
    const fork = forkOf(drawn[0], done, spacing);
    const highest = fork ? fork.parent.floors[fork.point] - SURFACE_SINKS * depthOf(fork.parent.width) : Infinity;
    const sink = depthOf(river.width) + 0.03 * spacing;
    const floorsAlong = (line: readonly Point[]): number[] =>
      floorsOf(
        line.map((at) => Math.min(heightAt(at), Math.max(highest, seaLevel + 0.1) + sink)),
        distance(line[0], line[1]),
        sink,
        seaLevel,
      );
    // A valley that ended below the ground round it would only hold a lake.
    const last = drawn.length - 1;
    const goesOn = courses.some(
      (other) =>
        other.drawn !== drawn && other.river.width <= river.width && touches(drawn[last], other.drawn[0], river),
    );
    const outflow = goesOn ? [] : outflowFrom(drawn[last], floorsAlong(drawn)[last], ground, drainage, window);
    const course = [...drawn, ...outflow];
    const [floors, half] = [floorsAlong(course), Math.max(0.9 * river.width, 0.8 * spacing)];
    cutValley(ceilings, ground.data, window, { course, floors, half });
    const [crest, foot] = banksOf(half, window);
    // Its far end stays open.
    for (let i = 1; (drawn.length - i) * (spacing / 2) > half + 4 * spacing && floors[i] > seaLevel; i++) {
      forSamplesNear(window, course[i - 1], course[i], crest + foot, (sample, away, along) => {
        const [floor, own] = [lerp(floors[i - 1], floors[i], along), ground.data[sample]];
        const beyond = Math.max(0, away - half);
        // A bank gives way to the ground, or on a hillside steeper than itself it would end in a wall.
        const hold = smoothstep(crest + foot, crest, away);
        const bank = lerp(own, floor + sink - SIDE_SLOPE * Math.max(0, beyond - 2 * spacing), hold);
        if (hold > 0 && Math.max(own, base.data[sample]) > seaLevel) banks[sample] = Math.max(banks[sample], bank);
      });
    }
    done.push({ course: drawn, floors, half, width: river.width, isOpenEnded: goesOn });
    const discharge = 0.05 * dischargeOf(river.width);
    // The first arm from a river's very end only carries it on.
    const carriesOn = fork?.parent.isOpenEnded && touches(drawn[0], fork.parent.course.at(-1) as Point, river);
    if (fork && carriesOn) fork.parent.isOpenEnded = false;
    const arm = fork && !carriesOn && armOf(drawn, river.width, half, fork.parent, window);
    if (arm) {
      springs.push({ cell: sampleAt(window, arm.way[arm.way.length - 1]), discharge, isDrawn: true, arm });
      continue;
    }
    // From the very first cell, water could as well run off the edge of the map behind it.
    const cell = sampleAt(window, drawn[Math.min(drawn.length >> 1, Math.ceil((2 * half) / spacing) + 2)]);
    springs.push({ cell, discharge, isDrawn: true });
  }
  return { height: mapGrid(ground, (own, i) => Math.min(Math.max(own, banks[i]), ceilings[i])), springs };
}

/** Runs before erosion, which then dissects the valleys' sides, and again after, so that nothing dams them. */
export const drawnValleys: Operator<readonly DrawnRiver[], Grounds, Valleys> = {
  id: 'drawn rivers',
  inputs: { ...HEIGHT, base: HEIGHT.height },
  outputs: { ...HEIGHT, springs: water.inputs.springs },
  run: (rivers, grounds, frame) => cutValleys(grounds, rivers, frame),
};
