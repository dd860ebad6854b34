import type { Place } from '../viewport/viewport.js';

export type Point = [number, number];

const MOST_DOTS = 600;

/** A place with as many digits as a mark of this radius can show, which keeps the recipe short. */
export function pointAt({ x, y }: Place, radius: number): Point {
  const decimals = Math.max(0, Math.ceil(Math.log10(30 / radius)));
  return [Number(x.toFixed(decimals)), Number(y.toFixed(decimals))];
}

export function apart([ax, ay]: readonly number[], [bx, by]: readonly number[]): number {
  return Math.hypot(bx - ax, by - ay);
}

export function lengthOf(points: readonly (readonly number[])[]): number {
  return points.reduce((sum, point, index) => sum + (index > 0 ? apart(points[index - 1], point) : 0), 0);
}

/** Dots along a line, for the markers. */
export function dotted(points: readonly (readonly number[])[], radius: number): Float32Array {
  const gap = Math.max(radius / 4, lengthOf(points) / MOST_DOTS);
  const dots = points.flatMap((to, index) => {
    const from = points[Math.max(0, index - 1)];
    const count = Math.max(1, Math.round(apart(from, to) / gap));
    return Array.from(
      { length: 2 * count },
      (_, i) => from[i & 1] + ((to[i & 1] - from[i & 1]) * ((i >> 1) + 1)) / count,
    );
  });
  return Float32Array.from(dots);
}
