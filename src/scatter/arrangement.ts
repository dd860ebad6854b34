import { type Box, boxOf, type Point, shared, widened } from '../core/geometry.js';
import { atan2, cos, RADIANS_PER_DEGREE, sin } from '../core/maths.js';
import type { Infrastructure, Site } from '../level/infrastructure.js';
import { nearestRoad, type Piece, piecesOf } from '../level/roads/nearest.js';
import { firstPart, inverseOf, type Symmetry, turned, turnedBox } from '../level/symmetry/symmetry.js';
import { type AssetRules, MEASURES } from './asset-rules.js';
import type { Clearing } from './clearings.js';
import type { Instances } from './instances.js';
import type { Rules } from './rules.js';

/** What a level's sites, roads, symmetry and locks mean for placement; plain data. */
export interface Arrangement {
  readonly symmetry: Symmetry | null;
  readonly locked: readonly Box[];
  /** For each asset, how far it keeps from a seam, beyond which stands what it cannot see. */
  readonly insets: readonly number[];
  /** Empty unless a rule seeks the nearest, however far it lies. Every tile then depends on them all. */
  readonly sites: readonly Pick<Site, 'x' | 'y'>[];
  readonly roads: readonly Piece[];
}

/** One instance, in a form that is easy to move. */
export type Placed = Record<Exclude<keyof Instances, 'count'>, number>;

/** Plants keep this far from the edge of a road, beyond their footprints. */
const SHOULDER = 0.3;

function reachOf({ footprint, scale }: AssetRules): number {
  return footprint * scale[1];
}

export function arrangementOf(
  { assets, gaps }: Rules,
  infrastructure: Infrastructure | null,
  symmetry: Symmetry | null,
  locked: readonly Box[],
): Arrangement {
  const own = assets.map((asset, a) => Math.max(gaps[a * assets.length + a] / 2, reachOf(asset), 0.01));
  // Of two that must keep apart, the larger gives way, since the many small ones would show a bare strip.
  const insets = own.map((inset, a) =>
    own.reduce((most, other, b) => (b > a ? Math.max(most, gaps[a * assets.length + b] - other) : most), inset),
  );
  const measures = assets.flatMap(({ limits }) => limits.map(({ measure }) => MEASURES[measure]));
  const seeksRoads = measures.includes('road') || assets.some(({ facesRoad }) => facesRoad);
  const roads = infrastructure && seeksRoads ? piecesOf(infrastructure).filter(({ isRamp }) => !isRamp) : [];
  const sites = infrastructure && measures.includes('site') ? infrastructure.sites.map(({ x, y }) => ({ x, y })) : [];
  return { symmetry, locked, insets, sites, roads };
}

/** Keeps everything off the ways, and off the pads all but what is placed by its distance from a site. */
export function clearingsOf({ assets }: Rules, infrastructure: Infrastructure): Clearing[] {
  const widest = assets.reduce((most, asset) => Math.max(most, reachOf(asset)), 0);
  const clearing = (points: readonly Point[], radius: number, kept: number[] | null): Clearing => ({
    ...{ points: points as Clearing['points'], radius, filled: false, assets: kept },
    bounds: boxOf(points, radius + widest),
    margins: assets.map(reachOf),
  });
  const wild = [...assets.keys()].filter(
    (asset) => !assets[asset].limits.some(({ measure }) => MEASURES[measure] === 'site'),
  );
  return [
    ...infrastructure.sites.map(({ x, y, radius }) => clearing([[x, y]], radius, wild)),
    ...piecesOf(infrastructure).map(({ points, half }) => clearing(points, half + SHOULDER, null)),
  ];
}

/** Whether darts may land there: in the first player's part, and outside the locks. */
export function isOwnGround({ symmetry, locked, insets }: Arrangement, asset: number, x: number, y: number): boolean {
  const inset = insets[asset];
  if (symmetry?.cuts[0] && x > symmetry.size[0] / 2 - inset) return false;
  if (symmetry?.cuts[1] && y > symmetry.size[1] / 2 - inset) return false;
  return locked.every((box) => x < box[0] - inset || y < box[1] - inset || x > box[2] + inset || y > box[3] + inset);
}

/** The place in the first player's part that another repeats. */
export function firstImage(symmetry: Symmetry | null, at: Point): Point {
  if (!symmetry) return at;
  const [, , east, north] = firstPart(symmetry);
  return symmetry.turns.map((turn) => turned(turn, symmetry.size, at)).find(([x, y]) => x <= east && y <= north) ?? at;
}

export function placedIn({ count, asset, variant, x, y, z, yaw, scale }: Instances): Placed[] {
  return Array.from({ length: count }, (_, i) => ({
    asset: asset[i],
    variant: variant[i],
    x: x[i],
    y: y[i],
    z: z[i],
    yaw: yaw[i],
    scale: scale[i],
  }));
}

export function instancesOf(given: Placed[]): Instances {
  const placed = given.sort((a, b) => b.y - a.y || a.x - b.x || a.asset - b.asset);
  const count = placed.length;
  const [x, y] = [0, 1].map(() => new Float64Array(count));
  const [z, yaw, scale] = [0, 1, 2].map(() => new Float32Array(count));
  const [asset, variant] = [new Uint16Array(count), new Uint8Array(count)];
  for (const [i, own] of placed.entries())
    [asset[i], variant[i], x[i], y[i], z[i], yaw[i], scale[i]] = [
      own.asset,
      own.variant,
      own.x,
      own.y,
      own.z,
      own.yaw,
      own.scale,
    ];
  return { count, asset, variant, x, y, z, yaw, scale };
}

/** At a yaw of 0 a model's front, glTF's +z, looks south. */
function yawTowards([east, north]: Point): number {
  return (Math.round(atan2(north, east) / RADIANS_PER_DEGREE) + 450) % 360;
}

export function faceRoads(instances: Instances, { roads }: Arrangement, assets: readonly AssetRules[]): Instances {
  const { count, asset, x, y, yaw } = instances;
  for (let i = 0; roads.length > 0 && i < count; i++)
    if (assets[asset[i]].facesRoad) yaw[i] = yawTowards(nearestRoad(roads, x[i], y[i]).towards);
  return instances;
}

/** For each player, the ground of the first player's part that is repeated within `bounds`, if any is. */
export function repeatedAreas(symmetry: Symmetry, bounds: Box): (Box | null)[] {
  return symmetry.turns.map((turn) =>
    shared(widened(turnedBox(inverseOf(turn), symmetry.size, bounds), 0.02), firstPart(symmetry)),
  );
}

/** Every player's instances within `bounds`, from those that `place` gives in the first player's part. */
export function repeated(symmetry: Symmetry, bounds: Box, place: (bounds: Box) => Instances): Placed[] {
  const { size, turns } = symmetry;
  return repeatedAreas(symmetry, bounds).flatMap((source, player) => {
    const turn = turns[player];
    const [a, b, c, d] = turn;
    const yaws = Array.from({ length: 360 }, (_, yaw) => {
      const [east, north] = [sin(yaw * RADIANS_PER_DEGREE), -cos(yaw * RADIANS_PER_DEGREE)];
      return yawTowards([a * east + b * north, c * east + d * north]);
    });
    return (source ? placedIn(place(source)) : []).filter((own) => {
      const [x, y] = turned(turn, size, [own.x, own.y]);
      [own.x, own.y, own.yaw] = [Math.round(100 * x) / 100, Math.round(100 * y) / 100, yaws[own.yaw]];
      return own.x >= bounds[0] && own.y >= bounds[1] && own.x < bounds[2] && own.y < bounds[3];
    });
  });
}
