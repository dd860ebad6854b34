// The flat faces that a stone is broken into. They are found on a ball, which is stretched to the stone's size later.
import { random } from '../../core/hash.js';
import { cos, hypot, sin, TAU } from '../../core/maths.js';

export type Point = readonly [number, number, number];
/** A unit normal, and the distance from the middle. */
export type Plane = readonly [number, number, number, number];

/** The triangle between one edge of a face and the face's middle. Its edge runs anticlockwise, seen from outside. */
export interface Wedge {
  readonly plane: Plane;
  readonly from: Point;
  readonly to: Point;
  readonly middle: Point;
}

/** No corner lies further than this from the middle. */
const WIDEST = 3;

function depthOf([x, y, z]: Point, plane: Plane): number {
  return x * plane[0] + y * plane[1] + z * plane[2] - plane[3];
}

export function between(from: Point, to: Point, share: number): Point {
  return [
    from[0] + (to[0] - from[0]) * share,
    from[1] + (to[1] - from[1]) * share,
    from[2] + (to[2] - from[2]) * share,
  ];
}

export function planesOf(seed: number, count: number): Plane[] {
  return Array.from({ length: count }, (_, index) => {
    const y = 1 - (2 * (index + random(seed, index))) / count;
    const turn = TAU * (0.382 * index + 0.3 * random(seed, index, 1));
    const flat = Math.sqrt(1 - y * y);
    return [flat * cos(turn), y, flat * sin(turn), 0.6 + 0.28 * random(seed, index, 2)];
  });
}

/** Two unit vectors in a plane, which turn anticlockwise about its normal. The first is level. */
export function axesOf([x, y, z]: Point | Plane): [Point, Point] {
  const flat = hypot(x, z);
  const [east, south] = flat > 1e-9 ? [z / flat, -x / flat] : [1, 0];
  return [
    [east, 0, south],
    [y * south, z * east - x * south, -y * east],
  ];
}

/** What the other planes leave of one. */
function outlineOf(plane: Plane, planes: readonly Plane[]): Point[] {
  const [right, up] = axesOf(plane);
  const corner = (a: number, b: number): Point =>
    [0, 1, 2].map((axis) => plane[axis] * plane[3] + WIDEST * (a * right[axis] + b * up[axis])) as unknown as Point;
  let outline = [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)];
  for (const other of planes) {
    if (other === plane) continue;
    const kept: Point[] = [];
    for (let index = 0; index < outline.length; index++) {
      const [point, next] = [outline[index], outline[(index + 1) % outline.length]];
      const [here, there] = [depthOf(point, other), depthOf(next, other)];
      if (here <= 0) kept.push(point);
      if (here <= 0 !== there <= 0) kept.push(between(point, next, here / (here - there)));
    }
    outline = kept;
  }
  return outline;
}

/** The same planes, and `count` more that knock off corners. */
export function withChips(planes: readonly Plane[], seed: number, count: number): Plane[] {
  const corners = planes.flatMap((plane) => outlineOf(plane, planes));
  const chips = planesOf(seed + 1, count).map(([x, y, z], index): Plane => {
    const furthest = corners.reduce((most, corner) => Math.max(most, depthOf(corner, [x, y, z, 0])), 0);
    return [x, y, z, Math.min(1.08, furthest * (0.85 + 0.12 * random(seed, index, 3)))];
  });
  return [...planes, ...chips];
}

export function wedgesOf(planes: readonly Plane[]): Wedge[] {
  return planes.flatMap((plane) => {
    const outline = outlineOf(plane, planes);
    const middle = outline.reduce((mean, point, index) => between(mean, point, 1 / (index + 1)), [0, 0, 0]);
    return outline.map((from, index) => ({ plane, from, to: outline[(index + 1) % outline.length], middle }));
  });
}
