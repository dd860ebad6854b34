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

export function reachesOf({ points, starts, discharges, ends }: Rivers): RiverReach[] {
  return Array.from(discharges, (discharge, reach) => ({
    points: Array.from({ length: starts[reach + 1] - starts[reach] }, (_, i) => {
      const at = POINT * (starts[reach] + i);
      return [...points.subarray(at, at + POINT)] as RiverPoint;
    }),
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
