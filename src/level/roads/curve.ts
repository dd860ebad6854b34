import { type Box, distance, evenly, type Point, relaxed } from '../../core/geometry.js';
import { PlaceIndex } from './place-index.js';

/** A smooth curve through the points, at steps of about `step`. Uneven gaps between them make it no wilder. */
export function curveThrough(given: readonly Point[], step: number): Point[] {
  const points = given.filter((point, i) => i === 0 || distance(given[i - 1], point) > 0);
  const gaps = points.slice(1).map((point, i) => distance(points[i], point));
  const directions = points.map((_, i) =>
    [0, 1].map((axis) => {
      const [before, after] = [Math.max(0, i - 1), Math.min(gaps.length - 1, i)].map(
        (gap) => (points[gap + 1]?.[axis] - points[gap]?.[axis]) / gaps[gap],
      );
      return (before + after) / 2;
    }),
  );
  const line = gaps.flatMap((gap, i) => {
    const pieces = Math.ceil((2 * gap) / step);
    // A long straight keeps straight until it nears a tight bend.
    const [out, into] = [gaps[i - 1], gaps[i + 1]].map((other = gap) => Math.min(gap, 2 * other));
    return Array.from({ length: pieces }, (_, piece): Point => {
      const t = piece / pieces;
      const [x, y] = [0, 1].map(
        (axis) =>
          points[i][axis] +
          (points[i + 1][axis] - points[i][axis]) * t * t * (3 - 2 * t) +
          t * (1 - t) * ((1 - t) * out * directions[i][axis] - t * into * directions[i + 1][axis]),
      );
      return [x, y];
    });
  });
  return evenly([...line, points[points.length - 1]], step);
}

const OPENING_ROUNDS = 8;

/** Pushes apart stretches that double back within `gap` of each other. */
function opened(line: readonly Point[], step: number, gap: number): Point[] | null {
  const index = new PlaceIndex(line, gap);
  let isTight = false;
  const moved = line.map((at, i): Point => {
    let [push, east, north] = [0, 0, 0];
    for (const other of index.near(at)) {
      const apart = distance(at, line[other]);
      // Round the bend itself, two points can be no farther apart than on a circle of that width.
      const shortfall = Math.min(gap, 0.6 * Math.abs(i - other) * step) - apart;
      if (shortfall <= push || apart === 0) continue;
      [push, east, north] = [shortfall, (at[0] - line[other][0]) / apart, (at[1] - line[other][1]) / apart];
    }
    isTight ||= push > 0.03 * gap;
    return i === 0 || i === line.length - 1 ? at : [at[0] + 0.7 * push * east, at[1] + 0.7 * push * north];
  });
  return isTight ? moved : null;
}

/** Rounds a line's corners over about `radius`, and opens its hairpins until their legs are `gap` apart. */
export function roundBends(line: readonly Point[], step: number, radius: number, gap: number): Point[] {
  const passes = Math.ceil((radius * radius) / (step * step));
  const soft = relaxed(line, 2 * passes);
  // Smoothing pulls bends in, so what a second smoothing would take away is given back.
  const softer = relaxed(soft, 2 * passes);
  const restored = soft.map(([x, y], i): Point => [1.8 * x - 0.8 * softer[i][0], 1.8 * y - 0.8 * softer[i][1]]);
  let result = evenly(restored, step);
  for (let round = 0; round < OPENING_ROUNDS; round++) {
    const pushes = opened(result, step, gap)?.map(([x, y], i): Point => [x - result[i][0], y - result[i][1]]);
    if (!pushes) break;
    const moved = relaxed(pushes, 3).map(([east, north], i): Point => [result[i][0] + east, result[i][1] + north]);
    result = evenly(moved, step);
  }
  return result;
}

/** The parts of a line that lie in a box. */
export function clipped(points: readonly Point[], box: Box): Point[][] {
  const parts: Point[][] = [];
  for (let i = 1, isOpen = false; i < points.length; i++) {
    const [from, to] = [points[i - 1], points[i]];
    let [enters, leaves] = [0, 1];
    for (const axis of [0, 1]) {
      const run = to[axis] - from[axis];
      const [a, b] = [box[axis], box[axis + 2]].map((edge) => (edge - from[axis]) / run);
      if (run !== 0) [enters, leaves] = [Math.max(enters, Math.min(a, b)), Math.min(leaves, Math.max(a, b))];
      else if (from[axis] < box[axis] || from[axis] > box[axis + 2]) leaves = -1;
    }
    const at = (share: number): Point => [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
    if (enters < leaves && !isOpen) parts.push([at(enters)]);
    if (enters < leaves) parts[parts.length - 1].push(leaves === 1 ? to : at(leaves));
    isOpen = enters < leaves && leaves === 1;
  }
  return parts.filter((part) => part.some((point) => distance(point, part[0]) > 0));
}

/** The first and last index of each run of set flags. */
export function runsOf(flags: readonly boolean[]): [number, number][] {
  const runs: [number, number][] = [];
  for (const [i, isSet] of flags.entries()) {
    if (isSet && flags[i - 1]) runs[runs.length - 1][1] = i;
    else if (isSet) runs.push([i, i]);
  }
  return runs;
}
