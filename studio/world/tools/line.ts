import { distance, lengthOf } from 'verdure/internal';
import type { MapPoint } from '../viewport/viewport.js';

export type LinePoint = [number, number];

const MOST_DOTS = 600;

/** A place with as many digits as a mark of this radius can show, which keeps the recipe short. */
export function pointAt({ x, y }: MapPoint, radius: number): LinePoint {
  const decimals = Math.max(0, Math.ceil(Math.log10(30 / radius)));
  return [Number(x.toFixed(decimals)), Number(y.toFixed(decimals))];
}

/** Dots along a line, for the markers. */
export function dotsAlong(line: readonly (readonly number[])[], radius: number): Float32Array {
  const points = line.map(([x, y]): LinePoint => [x, y]);
  const gap = Math.max(radius / 4, lengthOf(points) / MOST_DOTS);
  const dots = points.flatMap((to, index) => {
    const from = points[Math.max(0, index - 1)];
    const count = Math.max(1, Math.round(distance(from, to) / gap));
    return Array.from(
      { length: 2 * count },
      (_, i) => from[i & 1] + ((to[i & 1] - from[i & 1]) * ((i >> 1) + 1)) / count,
    );
  });
  return Float32Array.from(dots);
}
