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
import { banksOf, cutValley, LEAST_FALL, SIDE_SLOPE } from './valley-cut.js';

export interface DrawnRiver {
  readonly label: string;
  readonly points: readonly Point[];
  readonly width: number;
}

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

/**
 * Cuts a valley along each river, from its higher end, with banks where it skirts a hillside, and gives the springs.
 * The water stage then finds the river as it does any other, so tributaries join it and it runs on to the sea.
 */
function cutValleys(ground: Grid, rivers: readonly DrawnRiver[], { window, seaLevel }: Frame): Valleys {
  const { spacing } = window;
  const springs: Spring[] = [];
  const drainage = drain(ground, openOutlets(ground, findSea(ground, seaLevel)), 1);
  const heightAt = (at: Point): number => valueAt(window, ground.data, at);
  // Per sample, for all rivers at once, so that their order does not matter.
  const [ceilings, banks] = [Infinity, -Infinity].map((value) => new Float32Array(ground.data.length).fill(value));
  for (const river of rivers) {
    const drawn = courseOf(river, window);
    const sink = depthOf(river.width) + 0.03 * spacing;
    const floorsAlong = (line: readonly Point[]): number[] =>
      floorsOf(line.map(heightAt), distance(line[0], line[1]), sink, seaLevel);
    if (heightAt(drawn[0]) < heightAt(drawn[drawn.length - 1])) drawn.reverse();
    // A valley that ended below the ground round it would only hold a lake.
    const last = drawn.length - 1;
    const course = [...drawn, ...outflowFrom(drawn[last], floorsAlong(drawn)[last], ground, drainage, window)];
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
        if (hold > 0 && own > seaLevel) banks[sample] = Math.max(banks[sample], bank);
      });
    }
    // From the very first cell, water could as well run off the edge of the map behind it.
    const cell = sampleAt(window, drawn[Math.min(drawn.length >> 1, Math.ceil((2 * half) / spacing) + 2)]);
    springs.push({ cell, discharge: 0.05 * dischargeOf(river.width) });
  }
  return { height: mapGrid(ground, (own, i) => Math.min(Math.max(own, banks[i]), ceilings[i])), springs };
}

/** Runs before erosion, which then dissects the valleys' sides, and again after, so that nothing dams them. */
export const drawnValleys: Operator<readonly DrawnRiver[], { height: Grid }, Valleys> = {
  id: 'drawn rivers',
  inputs: HEIGHT,
  outputs: { ...HEIGHT, springs: water.inputs.springs },
  run: (rivers, { height }, frame) => cutValleys(height, rivers, frame),
};
