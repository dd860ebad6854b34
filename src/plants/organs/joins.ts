// Where wood joins the ground and other wood: the roots at a trunk's foot, and the collar at a limb's base.
import { random } from '../../core/hash.js';
import { clamp, lerp, smoothstep } from '../../core/maths.js';
import { circleOf } from '../mesh/circle.js';
import type { Organ } from './organ.js';

/** The heights of a foot's rings, in radii, at the two finest levels. The first lie under ground, and show on a slope. */
export const FOOT_RINGS: readonly (readonly number[])[] = [
  [-3.6, -0.8, -0.15, 0.12, 0.4, 0.8, 1.4, 2.3],
  [-3.6, -0.1, 0.7],
];
/** The depth, in radii, below which roots go down and no further out. */
const WIDEST_ROOT = 1.4;
/** Roots stand at whole sixteenths of a turn, where every level that has roots has a vertex. */
export const ROOT_PLACES = 16;

function rootsOf(seed: number, sides: number): Float64Array {
  const roots = new Float64Array(sides + 1);
  for (let place = 0; place < ROOT_PLACES - 1; place += 2 + Math.floor(2.4 * random(seed, place, 11))) {
    const strength = 0.45 + 0.7 * random(seed, place, 12);
    for (let side = 0; side <= sides; side++) {
      const gap = Math.abs(
        (((side * ROOT_PLACES) / sides - place + 1.5 * ROOT_PLACES) % ROOT_PLACES) - ROOT_PLACES / 2,
      );
      roots[side] = Math.max(roots[side], strength * smoothstep(1.15, 0, gap));
    }
  }
  return roots;
}

/** The places of `spans` + 1 rings from `first` to the tip. */
function evenFrom(first: number, spans: number): number[] {
  const stations: number[] = [];
  for (let ring = 0; ring <= spans; ring++) stations.push(lerp(first, 1, ring / spans));
  return stations;
}

/** Gives a trunk its rings and roots. `slenderness` is its full radius over its full length. */
export function addFoot(
  trunk: Organ,
  { flare, buttress, stain }: Record<'flare' | 'buttress' | 'stain', number>,
  slenderness: number,
  footRings: readonly number[],
  spans: number,
): void {
  const stature = (1 + flare) / 1.5;
  const radius = clamp(slenderness, 1e-4, 0.12 / stature);
  const ground = Math.min(0.9 * radius, 0.1);
  const low = footRings.map((height) => ground + radius * height * (height > 0 ? stature : 1));
  trunk.stations = [...low, ...evenFrom(low[low.length - 1], spans).slice(1)];
  const heights = trunk.stations.map((along) => (along - ground) / radius);
  const fading = (rate: number): number[] =>
    heights.map((height) => {
      const fade = 1 + (rate * height) / stature;
      return height < 0 ? 1 - 0.8 * rate * Math.max(height, -WIDEST_ROOT) : 1 / (fade * fade);
    });
  trunk.foot = {
    swell: fading(0.45).map((share) => 0.45 * flare * share),
    reach: fading(1.1).map((share) => (Math.min(flare, 3 * buttress) * 0.8 + 2 * buttress) * share),
    roots: rootsOf(trunk.seed, trunk.skin.sides),
    heights,
    stain,
  };
}

/** For each ring of a collar: its radius across and along the parent, and its distance from the parent, in radii of the limb. */
const COLLAR_RINGS = [1.4, 1.85, 0, 1.14, 1.3, 0.3, 1.02, 1.06, 1.1];
export const COLLAR_RING_COUNT = 3;
/** A collar starts a little inside its parent, whose flat faces lie within its circle. */
const EMBEDDED = 0.88;
/** The most of a limb that its collar may take. */
const LONGEST_COLLAR = 0.4;

/** What `shapeCollar` reads: the limb's radius and length, and its parent's radius. */
export const collarSizes: Float64Array = new Float64Array(3);

/** Writes x, y and z of each vertex of a limb's collar, in the limb's frame. Its first ring lies on the parent's surface. */
export function shapeCollar({ qx, qy, qz, qw, skin: { sides } }: Organ, points: Float64Array): void {
  const circle = circleOf(sides);
  const radius = collarSizes[0],
    parent = EMBEDDED * collarSizes[2];
  // The parent's axis, as the limb sees it.
  const ax = 2 * (qx * qy + qw * qz),
    ay = 1 - 2 * (qx * qx + qz * qz),
    az = 2 * (qy * qz - qw * qx);
  const slant = Math.max(0.06, 1 - ay * ay);
  for (let ring = 0, out = 0; ring < COLLAR_RINGS.length; ring += 3) {
    const across = Math.max(radius, Math.min(COLLAR_RINGS[ring] * radius, 0.97 * parent));
    for (let side = 0; side <= sides; side++, out += 3) {
      const toward = circle[2 * side] * ax + circle[2 * side + 1] * az;
      const reach = across + ((COLLAR_RINGS[ring + 1] * radius - across) * toward * toward) / slant;
      const lead = ay * reach * toward;
      const square = lead * lead - slant * (reach * reach * (1 - toward * toward) - parent * parent);
      const exit = (lead + Math.sqrt(Math.max(0, square))) / slant;
      points[out] = circle[2 * side] * reach;
      points[out + 1] = Math.min(exit + COLLAR_RINGS[ring + 2] * radius, LONGEST_COLLAR * collarSizes[1]);
      points[out + 2] = circle[2 * side + 1] * reach;
    }
  }
}

/** Room for the widest collar. */
export const collarPoints: Float64Array = new Float64Array(3 * COLLAR_RING_COUNT * 33);

/** Gives a limb its rings and collar, from its full-grown sizes and its parent's. */
export function addCollar(
  limb: Organ,
  radius: number,
  length: number,
  parentRadius: number,
  girth: number,
  spans: number,
): void {
  collarSizes[0] = radius;
  collarSizes[1] = length;
  collarSizes[2] = parentRadius * girth;
  shapeCollar(limb, collarPoints);
  const along = new Float64Array(COLLAR_RING_COUNT * (limb.skin.sides + 1));
  let furthest = 0;
  for (let vertex = 0; vertex < along.length; vertex++) {
    along[vertex] = collarPoints[3 * vertex + 1] / (length + 1e-9);
    furthest = Math.max(furthest, along[vertex]);
  }
  limb.collar = { girth, along };
  limb.stations = evenFrom(furthest, spans);
  // The collar sways and is shaded as the limb's base is.
  limb.stations.splice(0, 1, 0, 0, 0);
}
