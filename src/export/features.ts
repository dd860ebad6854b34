import { POINT, type Rivers } from '../water/rivers.js';
import type { Terrain } from '../world/world-pass.js';

export interface Marker {
  readonly name: string;
  readonly kind: string;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly radius: number;
}

export interface Spline {
  readonly name: string;
  readonly kind: 'road' | 'river' | 'bridge';
  readonly points: readonly (readonly [x: number, y: number, z: number, width: number])[];
}

/** The places and lines that every engine target lists, in the world's metres. */
export interface Features {
  readonly markers: readonly Marker[];
  readonly splines: readonly Spline[];
}

function riverSplines({ points, starts }: Rivers): Spline[] {
  return Array.from({ length: starts.length - 1 }, (_, reach) => ({
    name: `river ${reach + 1}`,
    kind: 'river',
    points: Array.from({ length: starts[reach + 1] - starts[reach] }, (_, step) => {
      const at = POINT * (starts[reach] + step);
      return [points[at], points[at + 1], points[at + 2], points[at + 3]] as const;
    }),
  }));
}

export function featuresOf(terrain: Terrain): Features {
  return { markers: [], splines: riverSplines(terrain.waters.rivers) };
}
