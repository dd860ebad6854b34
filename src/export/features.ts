import { type Infrastructure, roadsOf } from '../level/infrastructure.js';
import { POINT, type Rivers } from '../water/rivers.js';
import type { Terrain } from '../world/terrain.js';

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
  readonly kind: 'road' | 'river' | 'bridge' | 'ford';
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

/** Each road whole, with its bridges and fords again by themselves, for whatever is to be built on them. */
function roadSplines(infrastructure: Infrastructure): Spline[] {
  return infrastructure.ways.flatMap((way) => {
    const stretches = roadsOf({ sites: [], ways: [way] });
    const splineOf = (kind: Spline['kind'], points: (typeof stretches)[number]['points']): Spline => ({
      name: kind === 'road' ? way.name : `${way.name} ${kind}`,
      kind,
      points: points.map((point) => [...point, way.width] as const),
    });
    const whole = stretches.flatMap(({ points }, index) => points.slice(index > 0 ? 1 : 0));
    const crossings = stretches.flatMap(({ kind, points }) =>
      kind === 'bridge' || kind === 'ford' ? [splineOf(kind, points)] : [],
    );
    return way.isRamp ? crossings : [splineOf('road', whole), ...crossings];
  });
}

export function featuresOf({ infrastructure, waters }: Terrain): Features {
  return {
    markers: infrastructure?.sites.map(({ name, x, y, z, radius }) => ({ name, kind: 'site', x, y, z, radius })) ?? [],
    splines: [...(infrastructure ? roadSplines(infrastructure) : []), ...riverSplines(waters.rivers)],
  };
}
