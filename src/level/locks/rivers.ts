// Within a lock the rivers are the old world's, and outside it the new one's. Here the two are cut and joined.
import { type Box, distance, holds, type Point } from '../../core/geometry.js';
import { lerp, smoothstep } from '../../core/maths.js';
import { type RiverPoint, type RiverReach, reachesOf, riversOf } from '../../water/reaches.js';
import { RIVER_ENDS, type Rivers } from '../../water/rivers.js';

/** A part of a reach, and whether a lock's edge cut its head and its foot. */
interface Piece extends RiverReach {
  readonly isCut: readonly [boolean, boolean];
}

const [JOINED, STOPPED] = [RIVER_ENDS.indexOf('river'), RIVER_ENDS.indexOf('lock')];
/** Two ends are of one river within this many widths and cells, since their meanders differ. */
const SAME_RIVER = 6;
/** A river that has nowhere to go dwindles to this share of its width. */
const TRICKLE = 0.2;

const placeOf = ([x, y]: RiverPoint): Point => [x, y];
const footOf = ({ points }: RiverReach): RiverPoint => points[points.length - 1];

/** Where a stretch leaves a box. */
function crossing(box: Box, inner: RiverPoint, outer: RiverPoint): RiverPoint {
  const shares = [0, 1].map((axis) => {
    const run = outer[axis] - inner[axis];
    return run === 0 ? 1 : (box[run > 0 ? axis + 2 : axis] - inner[axis]) / run;
  });
  return inner.map((value, field) => lerp(value, outer[field], Math.min(1, ...shares))) as RiverPoint;
}

function piecesOf(reaches: readonly RiverReach[], box: Box, isInside: boolean): Piece[] {
  return reaches.flatMap((reach) => {
    const pieces: Piece[] = [];
    let [points, isHeadCut] = [[] as RiverPoint[], false];
    for (const [i, point] of reach.points.entries()) {
      const [before, isWanted] = [reach.points[i - 1], holds(box, placeOf(point)) === isInside];
      if (i > 0 && isWanted !== points.length > 0) {
        points.push(holds(box, placeOf(point)) ? crossing(box, point, before) : crossing(box, before, point));
        if (!isWanted) pieces.push({ ...reach, points, end: STOPPED, isCut: [isHeadCut, true] });
        [points, isHeadCut] = [isWanted ? points : [], true];
      }
      if (isWanted) points.push(point);
    }
    return points.length > 1 ? [...pieces, { ...reach, points, isCut: [isHeadCut, false] }] : pieces;
  });
}

/** Moves the first point to `target`, and those after it less and less. The last stays, and so do all heights. */
function bent(points: readonly RiverPoint[], target: RiverPoint): RiverPoint[] {
  const [first] = points;
  const alongs = [0];
  for (let i = 1; i < points.length; i++)
    alongs.push(alongs[i - 1] + distance(placeOf(points[i - 1]), placeOf(points[i])));
  const wanted = 3 * distance(placeOf(first), placeOf(target)) + 12 * Math.max(first[3], target[3]);
  const length = Math.min(wanted, alongs[alongs.length - 1]);
  return points.map(([x, y, z, width, depth], i) => {
    if (i === 0) return [target[0], target[1], z, target[3], target[4]];
    const share = smoothstep(length, 0, alongs[i]);
    const [east, north] = [0, 1].map((axis) => share * (target[axis] - first[axis]));
    return [x + east, y + north, z, lerp(width, target[3], share), lerp(depth, target[4], share)];
  });
}

function withLevels(points: readonly RiverPoint[], change: (z: number) => number): RiverPoint[] {
  return points.map(([x, y, z, ...rest]) => [x, y, change(z), ...rest]);
}

function nearest(end: RiverPoint, others: readonly RiverPoint[], spacing: number): RiverPoint | undefined {
  const gap = (other: RiverPoint): number => distance(placeOf(end), placeOf(other));
  return others
    .filter((other) => gap(other) < SAME_RIVER * (spacing + Math.max(end[3], other[3])))
    .toSorted((a, b) => gap(a) - gap(b))[0];
}

/** Leads a new river into the old one that enters the lock near it. */
function ledIn(piece: Piece, entries: readonly RiverPoint[], spacing: number): Piece {
  const foot = footOf(piece);
  const entry = nearest(foot, entries, spacing);
  const target: RiverPoint = entry ?? [foot[0], foot[1], foot[2], TRICKLE * foot[3], TRICKLE * foot[4]];
  const points = bent(piece.points.toReversed(), target).reverse();
  if (!entry || points[0][2] < entry[2] || foot[2] < entry[2] - foot[4]) return { ...piece, points };
  return { ...piece, end: JOINED, points: [...withLevels(points.slice(0, -1), (z) => Math.max(z, entry[2])), entry] };
}

/** Starts a new river from the old one that leaves the lock near it. */
function ledOut(piece: Piece, exits: readonly RiverPoint[], spacing: number): Piece {
  const [head] = piece.points;
  const exit = nearest(head, exits, spacing);
  const points = bent(piece.points, exit ?? [head[0], head[1], head[2], TRICKLE * head[3], TRICKLE * head[4]]);
  if (!exit || footOf(piece)[2] > exit[2]) return { ...piece, points };
  return { ...piece, points: [exit, ...withLevels(points.slice(1), (z) => Math.min(z, exit[2]))] };
}

/** Where the old rivers leave a box. */
export function exitsOf(old: Rivers, box: Box): Point[] {
  return piecesOf(reachesOf(old), box, true)
    .filter(({ isCut }) => isCut[1])
    .map((piece) => placeOf(footOf(piece)));
}

/** The old rivers within the box, and the new ones outside it. `spacing` is that of the simulation grid. */
export function splicedRivers(rivers: Rivers, old: Rivers, box: Box, spacing: number): Rivers {
  const inner = piecesOf(reachesOf(old), box, true);
  const entries = inner.filter(({ isCut }) => isCut[0]).map(({ points }) => points[0]);
  const exits = inner.filter(({ isCut }) => isCut[1]).map(footOf);
  const outer = piecesOf(reachesOf(rivers), box, false)
    .map((piece) => (piece.isCut[1] ? ledIn(piece, entries, spacing) : piece))
    .map((piece) => (piece.isCut[0] ? ledOut(piece, exits, spacing) : piece));
  const heads = new Set(outer.map(({ points }) => points[0]));
  return riversOf([...outer, ...inner.map((piece) => (heads.has(footOf(piece)) ? { ...piece, end: JOINED } : piece))]);
}
