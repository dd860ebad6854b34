import { clamp, hypot, lerp } from './maths.js';

/** East and north. */
export type Point = readonly [number, number];

/** West, south, east and north. */
export type Box = readonly [number, number, number, number];

export function distance(a: Point, b: Point): number {
  return hypot(b[0] - a[0], b[1] - a[1]);
}

export function lengthOf(points: readonly Point[]): number {
  return points.reduce((sum, point, i) => sum + (i > 0 ? distance(points[i - 1], point) : 0), 0);
}

export function boxOf(points: readonly Point[], margin: number = 0): Box {
  return points.reduce<Box>((box, [x, y]) => joined(box, [x - margin, y - margin, x + margin, y + margin]), NOWHERE);
}

export const NOWHERE: Box = [Infinity, Infinity, -Infinity, -Infinity];

export function joined(a: Box, b: Box): Box {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

export function shared(a: Box, b: Box): Box | null {
  const box: Box = [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
  return box[0] <= box[2] && box[1] <= box[3] ? box : null;
}

export function widened([west, south, east, north]: Box, margin: number): Box {
  return [west - margin, south - margin, east + margin, north + margin];
}

/** Points at equal steps of about `step` along a line, with both its ends. */
export function evenly(points: readonly Point[], step: number): Point[] {
  const length = lengthOf(points);
  const count = Math.max(1, Math.round(length / step));
  const result: Point[] = [points[0]];
  for (let i = 1, passed = 0; i < points.length; i++) {
    const [from, to] = [points[i - 1], points[i]];
    const span = distance(from, to);
    while (result.length < count && (result.length * length) / count < passed + span) {
      const share = ((result.length * length) / count - passed) / span;
      result.push([lerp(from[0], to[0], share), lerp(from[1], to[1], share)]);
    }
    passed += span;
  }
  return [...result, points[points.length - 1]];
}

/** Averages each inner point with its neighbours, `passes` times. */
export function relaxed(points: readonly Point[], passes: number): Point[] {
  let line = [...points];
  for (let pass = 0; pass < passes; pass++) {
    line = line.map((own, i, all): Point => {
      if (i === 0 || i === all.length - 1) return own;
      return [(all[i - 1][0] + 2 * own[0] + all[i + 1][0]) / 4, (all[i - 1][1] + 2 * own[1] + all[i + 1][1]) / 4];
    });
  }
  return line;
}

export function placeText([x, y]: Point): string {
  return `[${Math.round(x)}, ${Math.round(y)}]`;
}

/** The nearest point to `at` of the stretch from `from` to `to`. */
export function footOn([ax, ay]: Point, [bx, by]: Point, [x, y]: Point): Point {
  const [dx, dy] = [bx - ax, by - ay];
  const along = clamp(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return [ax + along * dx, ay + along * dy];
}

export function holds([west, south, east, north]: Box, [x, y]: Point): boolean {
  return x >= west && x <= east && y >= south && y <= north;
}
