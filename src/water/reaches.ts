import { boxOf, joined, NOWHERE } from '../core/geometry.js';
import { bankReach, POINT, type Rivers } from './rivers.js';

/** x, y, the surface's height, width and depth. */
export type RiverPoint = [number, number, number, number, number];

/** One reach of a river, in a form that is easy to edit. */
export interface RiverReach {
  readonly points: RiverPoint[];
  readonly discharge: number;
  readonly end: number;
}

/** Names for the places of its head and its foot, which are equal where two reaches meet. */
export function endsOf({ points }: RiverReach): string[] {
  return [points[0], points[points.length - 1]].map(([x, y]) => `${x} ${y}`);
}

export function pointsOf(values: Float32Array): RiverPoint[] {
  return Array.from(
    { length: values.length / POINT },
    (_, i) => [...values.subarray(POINT * i, POINT * (i + 1))] as RiverPoint,
  );
}

export function reachesOf({ points, starts, discharges, ends }: Rivers): RiverReach[] {
  return Array.from(discharges, (discharge, reach) => ({
    points: pointsOf(points.subarray(POINT * starts[reach], POINT * starts[reach + 1])),
    discharge,
    end: ends[reach],
  }));
}

export function riversOf(reaches: readonly RiverReach[]): Rivers {
  const starts = new Int32Array(reaches.length + 1);
  for (const [index, { points }] of reaches.entries()) starts[index + 1] = starts[index] + points.length;
  const boundsOf = ({ points }: RiverReach): readonly number[] =>
    points.reduce((box, [x, y, , width]) => joined(box, boxOf([[x, y]], bankReach(width))), NOWHERE);
  return {
    points: Float32Array.from(reaches.flatMap(({ points }) => points.flat())),
    starts,
    bounds: Float32Array.from(reaches.flatMap(boundsOf)),
    discharges: Float32Array.from(reaches, ({ discharge }) => discharge),
    ends: Uint8Array.from(reaches, ({ end }) => end),
  };
}
