import { type Box, boxOf, type Point, shared, widened } from '../core/geometry.js';

/** A level, dry pad. */
export interface Site {
  readonly name: string;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly radius: number;
}

export interface Pad extends Site {
  /** The name of the recipe's entry that it came from. */
  readonly entry: string;
  readonly blend: number;
  /** The material that it takes, if the world has one of this name. */
  readonly layer: string;
}

// Values per station of a way.
export const STATION: number = 6;
export const Z: number = 2;
/** How much of the ground is left as it was: 0, but towards 1 at the ends of a ramp. */
export const FADE: number = 3;
/** At a ford, the water's surface; at any crossing, the width of the river. */
export const LEVEL: number = 4;
export const RIVER_WIDTH: number = 5;

// What lies under a station.
export const LAND: number = 0;
export const FORD: number = 1;
export const BRIDGE: number = 2;

/** A road, or a ramp that `connect` cut. */
export interface Way {
  readonly name: string;
  readonly isRamp: boolean;
  readonly width: number;
  /** Rise over run. */
  readonly grade: number;
  readonly layer: string;
  /** How far beyond the bed its cuttings and embankments reach. */
  readonly reach: number;
  /** The deepest water on its fords. */
  readonly wade: number;
  /** Holds its stations. */
  readonly box: Box;
  /** x and y first. */
  readonly stations: Float64Array;
  readonly footings: Uint8Array;
}

/** Values per plinth, the level ground under a building: x, y, z, its radius, and the width of its bank. */
export const PLINTH: number = 5;

/** All that was built on the ground; plain data. */
export interface Infrastructure {
  readonly sites: readonly Pad[];
  readonly ways: readonly Way[];
  /** These come after placement, which never reads them. */
  readonly plinths?: Float64Array;
}

/** Those that reach into a box. */
export function sitesIn<Own extends Pick<Site, 'x' | 'y' | 'radius'>>(sites: readonly Own[], box: Box): Own[] {
  return sites.filter(({ x, y, radius }) => shared(box, boxOf([[x, y]], radius)));
}

export function placesOf({ stations, footings }: Way): Point[] {
  return Array.from(footings, (_, i) => [stations[STATION * i], stations[STATION * i + 1]]);
}

/** The stretch after a station is a bridge or a ford if either of its ends is. */
export function footingAfter({ footings }: Pick<Way, 'footings'>, station: number): number {
  return Math.max(footings[station], footings[station + 1]);
}

/** Half the width of the bed, which takes in all four samples round any place on the centre line, and its verge. */
export function bedOf(width: number, spacing: number): { half: number; verge: number } {
  return { half: Math.max(width / 2, Math.SQRT2 * spacing), verge: Math.max(width / 3, spacing) };
}

/** A stretch of road between its junctions with water. */
export interface Road {
  readonly name: string;
  /** A ramp is what `connect` cut. On a bridge the points are those of the deck, and the ground is left as it was. */
  readonly kind: 'road' | 'ramp' | 'ford' | 'bridge';
  readonly width: number;
  /** The steepest that it may be, in per cent. */
  readonly grade: number;
  readonly points: readonly (readonly [number, number, number])[];
}

export function roadsOf({ ways }: Infrastructure): Road[] {
  return ways.flatMap((way) => {
    const roads: (Road & { points: [number, number, number][] })[] = [];
    const pointAt = (station: number): [number, number, number] => {
      const [x, y, z] = way.stations.subarray(STATION * station);
      return [x, y, z];
    };
    for (let station = 0; station < way.footings.length - 1; station++) {
      const kind = ([way.isRamp ? 'ramp' : 'road', 'ford', 'bridge'] as const)[footingAfter(way, station)];
      const grade = Math.round(1e4 * way.grade) / 100;
      if (roads.at(-1)?.kind !== kind)
        roads.push({ name: way.name, kind, width: way.width, grade, points: [pointAt(station)] });
      roads[roads.length - 1].points.push(pointAt(station + 1));
    }
    return roads;
  });
}

/** A pad's paint fades out at this many times its radius. */
export const PAINT_SPREAD: number = 1.3;
/** In metres: round a pad, a river's valley is opened at most this far from its banks. */
export const VALLEY_REACH: number = 40;

/** All the ground that a pad shapes or paints, on samples up to `spacing` apart. */
export function padReach({ x, y, radius, blend }: Pad, spacing: number): Box {
  return boxOf([[x, y]], Math.max(radius + spacing + blend, PAINT_SPREAD * radius));
}

/** The same for a way. */
export function wayReach({ box, width, reach }: Way, spacing: number): Box {
  const { half, verge } = bedOf(width, spacing);
  return widened(box, half + verge + reach);
}
