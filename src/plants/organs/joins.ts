// Where wood joins the ground and other wood, and where it ends: a trunk's roots, a limb's collar, and a break.
import { random } from '../../core/hash.js';
import { clamp, lerp, smoothstep } from '../../core/maths.js';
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

/** The places of `spans` + 1 rings from `first` to the tip. With a `bias` they stand closest at the base, and with a negative one at the tip. */
export function ringsFrom(first: number, spans: number, bias: number = 0): number[] {
  const stations: number[] = [];
  for (let ring = 0; ring <= spans; ring++) stations.push(lerp(first, 1, (ring / spans) * lerp(1, ring / spans, bias)));
  return stations;
}

/** The most of a whole trunk, and of a broken one, that the foot's rings may take. */
const FOOT_SHARES = [0.28, 0.7];

/** Gives a trunk its rings and roots. `slenderness` is its full radius over its full length. */
export function addFoot(
  trunk: Organ,
  { flare, buttress, stain }: Record<'flare' | 'buttress' | 'stain', number>,
  slenderness: number,
  footRings: readonly number[],
  spans: number,
): void {
  const stature = (1 + flare) / 1.5;
  const radius = clamp(
    slenderness,
    1e-4,
    FOOT_SHARES[trunk.breaks] / (stature * Math.max(1, footRings[footRings.length - 1])),
  );
  const ground = Math.min(0.9 * radius, 0.1);
  const low = footRings.map((height) => ground + radius * height * (height > 0 ? stature : 1));
  trunk.stations = [...low, ...ringsFrom(low[low.length - 1], spans, 0.6).slice(1)];
  addBreaks(trunk, slenderness);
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

/** The rings that close a broken end: one of splinters within its rim, and its middle. */
export const BREAK_RINGS = 2;

/** Adds the rings of its broken ends. They lie past 0 and 1 by the distance that the bark's picture runs on. */
export function addBreaks({ stations = [], breaks }: Organ, slenderness: number): void {
  if (breaks > 0) stations.push(1 + 0.4 * slenderness, 1 + slenderness);
  if (breaks > 1) stations.unshift(-slenderness, -0.4 * slenderness);
}

/** For each ring of a collar: its place on the curve that leads out of the parent, and its radius in radii of the limb. */
export const COLLAR_RINGS: readonly number[] = [0, 1.3, 0.3, 1.27, 0.55, 1.2, 0.78, 1.1, 1, 1.02];
export const COLLAR_RING_COUNT = 5;
/** The most of a limb that its collar may take. */
const LONGEST_COLLAR = 0.4;

/** What `shapeCollar` reads, which is the limb's radius and length and its parent's radius; then what it writes. */
export const collarSizes: Float64Array = new Float64Array(9);
/** The parent's axis as the limb sees it; and the curve's run along that, its bend's place on the limb, and its end's. */
export const COLLAR = { axis: 3, lead: 6, bend: 7, end: 8 } as const;

/**
 * A limb's wood runs up inside its parent and turns out through the bark, so that the two meet at a glancing angle and
 * their furrows flow together. This finds that curve, in the limb's frame.
 */
export function shapeCollar({ qx, qy, qz, qw }: Organ): void {
  const radius = collarSizes[0],
    parent = collarSizes[2];
  const cosine = 1 - 2 * (qx * qx + qz * qz);
  const sine = Math.sqrt(Math.max(0.06, 1 - cosine * cosine));
  const end = Math.min((parent + 1.9 * radius) / sine, LONGEST_COLLAR * collarSizes[1]);
  collarSizes[3] = 2 * (qx * qy + qw * qz);
  collarSizes[4] = cosine;
  collarSizes[5] = 2 * (qy * qz - qw * qx);
  // A limb that stands square to its parent has no such curve, and only swells.
  collarSizes[6] = radius * Math.max(0.3, Math.min(3.6, 1.6 + 6 * cosine));
  collarSizes[7] = Math.min(0.6 * end, Math.max(0, 0.88 * parent - 1.3 * radius) / sine);
  collarSizes[8] = end;
}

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
  shapeCollar(limb);
  const [lead, bend, end] = [collarSizes[COLLAR.lead], collarSizes[COLLAR.bend], collarSizes[COLLAR.end]];
  const perMetre = 1 / (length + 1e-9);
  const stations: number[] = [];
  for (let ring = 0; ring < COLLAR_RING_COUNT - 1; ring++) {
    const t = COLLAR_RINGS[2 * ring];
    stations.push((bend + t * t * (end - bend) - (1 - t) * (1 - t) * lead) * perMetre);
  }
  const count = limb.breaks > 0 ? Math.max(1, Math.min(3, spans - BREAK_RINGS)) : spans;
  stations.push(...ringsFrom(end * perMetre, count, count > 6 ? 0.3 : -0.35));
  limb.parentGirth = girth;
  limb.stations = stations;
  addBreaks(limb, radius * perMetre);
}
