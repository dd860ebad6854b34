import { lerp, smoothstep } from '../../core/maths.js';
import type { PlantDescription } from '../description.js';
import { cloud, noise, speck } from '../noise.js';
import { BREAK_RINGS, COLLAR_RING_COUNT } from '../organs/joins.js';
import type { Foot, Organ } from '../organs/organ.js';
import { findSeat, seat } from '../seat.js';
import type { PlantGeometry } from './buffers.js';
import { circleOf } from './circle.js';
import { blendCollar, collarEnd, writeCollar } from './collar.js';
import { loadedRing, loadRing, loadTints } from './sweep.js';

/** How far a stem's surface strays from a circle, as a share of its radius. */
const LUMPS = 0.2;
/** How far crooked wood strays from its skeleton between joints, in radii. */
const GNARL = 0.36;
const BURRS = 0.14;
/** What is left of red, green and blue on the rotten wood of a break, and under moss. */
const ROT = [1, 0.82, 0.55];
const MOSS = [0.42, 0.62, 0.2];
/** What the damp and the moss at a trunk's foot take from red, green and blue, and the height of that in radii. */
const DAMP = [0.42, 0.3, 0.55];
const DAMP_HEIGHT = 2.2;
/** The height in radii of the dark, cracked bark at the foot of a tree whose bark is otherwise smooth. */
const STAIN_HEIGHT = 7;

const ring = loadedRing;
const pose = new Float32Array(7);
/** The radius of the ring that was last loaded. */
const girth = new Float64Array(1);

function loadStation(description: PlantDescription, index: number, station: number): void {
  const organ = description.info.organs[index];
  const stations = organ.stations as number[];
  const { along, bole = organ.profile.width } = organ.profile;
  const at = organ.parentGirth > 0 && station === 0 ? 0 : Math.min(1, Math.max(0, stations[station]));
  seat[7] = at;
  findSeat(description, index);
  for (let i = 0; i < 7; i++) pose[i] = seat[i];
  loadRing(description, organ, stations, station, pose, 0);
  const { emerged } = description.state;
  // Roots go on below the first joint.
  const below = organ.foot ? Math.min(0, stations[station]) * organ.length * emerged : 0;
  for (let axis = 0; axis < 3; axis++) ring[12 + axis] += ring[3 + axis] * below;
  let joint = along.length - 2;
  while (joint > 0 && along[joint] > at) joint--;
  const share = (at - along[joint]) / (along[joint + 1] - along[joint]);
  girth[0] = (bole[joint] + (bole[joint + 1] - bole[joint]) * share) * organ.width * emerged;
  if (station === stations.length - 1 && organ.breaks === 0) girth[0] *= 0.3;
}

function writeStation(organ: Organ, station: number, { positions, colours }: PlantGeometry, first: number): void {
  const { sides } = organ.skin;
  const { foot, seed } = organ;
  const circle = circleOf(sides);
  const swell = foot ? foot.swell[station] : 0,
    reach = foot ? foot.reach[station] + 0.05 : 0;
  // Swellings run round the stem in one, two and three waves, and drift along it.
  const drift = Math.min(1, (organ.stations as number[])[station]) * 13 + 16;
  const [row, part] = [drift | 0, drift - (drift | 0)];
  const oval = LUMPS * (speck(seed, row) * (1 - part) + speck(seed, row + 1) * part - 0.5);
  const skew = LUMPS * (speck(seed + 1, row) * (1 - part) + speck(seed + 1, row + 1) * part - 0.5);
  const metres = (organ.stations as number[])[station] * organ.length;
  const gnarl = foot || station < COLLAR_RING_COUNT ? 0 : GNARL * Math.min(1, organ.wander) * girth[0];
  const [right, forward] = [gnarl * (speck(seed + 2, row) - 0.5), gnarl * (speck(seed + 3, row) - 0.5)];
  for (let axis = 0; axis < 3; axis++) ring[12 + axis] += ring[axis] * right + ring[6 + axis] * forward;
  for (let side = 0, out = 3 * first; side <= sides; side++, out += 3) {
    const s = circle[2 * side],
      c = circle[2 * side + 1];
    const chance = speck(seed + (side < sides ? side : 0), station) - 0.5;
    const root = foot ? foot.roots[side] : 0;
    const lump = 2 * oval * (c * c - 0.5) + 1.5 * skew * s * (3 - 4 * s * s) + 0.05 * chance;
    // A trunk has burrs and flutes too, and streaks of algae.
    const burr = foot ? noise(side / sides, metres / 16, 7, 29, seed & 15) - 0.5 : 0;
    const radius = girth[0] * (1 + swell + reach * root + lump + BURRS * burr * (1 + 2 * Math.abs(burr)));
    positions[out] = ring[12] + (ring[0] * s + ring[6] * c) * radius;
    positions[out + 1] = ring[13] + (ring[1] * s + ring[7] * c) * radius;
    positions[out + 2] = ring[14] + (ring[2] * s + ring[8] * c) * radius;
    const light = Math.min(1, 0.92 + 1.1 * lump);
    const streak = foot ? Math.max(0, 1.8 * noise(side / sides, metres / 16, 5, 13, 3) - 0.8 - burr) : 0;
    for (let channel = 0; channel < 3; channel++)
      colours[out + channel] = ring[9 + channel] * light * (1 - Math.min(1, streak) * DAMP[channel]);
  }
}

/**
 * Tears the ring that was last written into splinters. `depth` counts rings in from the rim of the break, and `way`
 * is 1 at the tip and -1 at the base.
 */
function splinter(
  { skin: { sides }, seed }: Organ,
  depth: number,
  way: number,
  { positions, colours }: PlantGeometry,
  first: number,
): void {
  const circle = circleOf(sides);
  const kept = depth === 0 ? 1 : depth < BREAK_RINGS ? 0.72 : 0;
  for (let side = 0, out = 3 * first; side <= sides; side++) {
    // Coarser levels have some of the same splinters.
    const chance = speck(seed + Math.round((32 * (side % sides)) / sides), 40 + 3 * way + depth);
    // Wood tears on a slant, and leaves its longest splinters on the high side.
    const slant = 0.5 + 0.5 * circle[2 * side];
    const rise = way * girth[0] * (kept * (slant * (0.5 + 1.3 * chance * chance) + 0.35 * chance) - 0.3 * depth);
    for (let axis = 0; axis < 3; axis++, out++) {
      positions[out] = ring[12 + axis] + (positions[out] - ring[12 + axis]) * kept + ring[3 + axis] * rise;
      if (depth > 0) colours[out] = ROT[axis] * (depth < BREAK_RINGS ? 1 : 0.55);
    }
  }
}

/** Moss grows on what faces the sky, and the underside is damp. */
function weatherLog({ seed }: Organ, { positions, normals, colours }: PlantGeometry, first: number, end: number): void {
  for (let out = 3 * first; out < 3 * end; out += 3) {
    const patch = cloud(positions[out] / 8, positions[out + 2] / 4 + (seed & 63) / 64, 7, 7);
    const moss = smoothstep(0.75, 1.05, 0.5 * normals[out + 1] + 1.2 * patch);
    const light = 0.55 + 0.45 * smoothstep(-0.7, 0.3, normals[out + 1]);
    for (let channel = 0; channel < 3; channel++) colours[out + channel] *= light * lerp(1, MOSS[channel], moss);
  }
}

function weatherFoot(
  { heights, roots, reach, stain }: Foot,
  seed: number,
  { colours }: PlantGeometry,
  first: number,
): void {
  const sides = roots.length - 1;
  for (let station = 0, out = 3 * first; station < heights.length && heights[station] < 1.5 * STAIN_HEIGHT; station++) {
    for (let side = 0; side <= sides; side++) {
      const height = Math.max(0, heights[station]) * (0.65 + 0.7 * speck(seed + (side < sides ? side : 0), 77));
      const damp = Math.max(0, 1 - height / DAMP_HEIGHT);
      const hollow = 1 - 0.35 * Math.min(1, reach[station]) * Math.max(0, 1 - 1.5 * roots[side]);
      const light = hollow * (1 - stain * Math.min(1, Math.max(0, 1.6 - (1.6 * height) / STAIN_HEIGHT)));
      for (let channel = 0; channel < 3; channel++) colours[out++] *= light * (1 - damp * DAMP[channel]);
    }
  }
}

/** Each normal is square to the lines between the vertex's neighbours. A stem of no size has its normals straight up. */
function shadeRings({ positions, normals }: PlantGeometry, first: number, sides: number, rings: number): void {
  const row = 3 * (sides + 1);
  for (let station = 0, out = 3 * first; station < rings; station++) {
    const [down, up] = [station > 0 ? row : 0, station < rings - 1 ? row : 0];
    for (let side = 0; side <= sides; side++, out += 3) {
      const left = side > 0 ? out - 3 : out + row - 6,
        right = side < sides ? out + 3 : out - row + 6;
      const ux = positions[right] - positions[left],
        uy = positions[right + 1] - positions[left + 1],
        uz = positions[right + 2] - positions[left + 2];
      const vx = positions[out + up] - positions[out - down],
        vy = positions[out + up + 1] - positions[out - down + 1],
        vz = positions[out + up + 2] - positions[out - down + 2];
      const nx = uy * vz - uz * vy,
        ny = uz * vx - ux * vz + 1e-30,
        nz = ux * vy - uy * vx;
      const unit = 1 / Math.sqrt(nx * nx + ny * ny + nz * nz);
      normals[out] = nx * unit;
      normals[out + 1] = ny * unit;
      normals[out + 2] = nz * unit;
    }
  }
}

/** A trunk with its roots, or a limb with its collar: a tube whose rings stand where they are needed, not at its joints. */
export function sweepTimber(
  description: PlantDescription,
  index: number,
  geometry: PlantGeometry,
  first: number,
): void {
  const organ = description.info.organs[index];
  const { sides } = organ.skin;
  const rings = (organ.stations as number[]).length;
  loadTints(description, organ);
  const hasCollar = organ.parentGirth > 0;
  if (hasCollar) {
    loadStation(description, index, COLLAR_RING_COUNT - 1);
    for (let axis = 0; axis < 3; axis++) collarEnd[axis] = ring[12 + axis];
    loadStation(description, index, 0);
    writeCollar(description, index, geometry, first);
  }
  for (let station = hasCollar ? COLLAR_RING_COUNT - 1 : 0; station < rings; station++) {
    const start = first + station * (sides + 1);
    const [pastTip, pastBase] = [station - (rings - 1 - BREAK_RINGS), BREAK_RINGS - station];
    loadStation(description, index, station);
    writeStation(organ, station, geometry, start);
    if (organ.breaks > 0 && pastTip >= 0) splinter(organ, pastTip, 1, geometry, start);
    else if (organ.breaks > 1 && pastBase >= 0) splinter(organ, pastBase, -1, geometry, start);
  }
  shadeRings(geometry, first, sides, rings);
  if (hasCollar) blendCollar(organ, geometry, first);
  if (organ.foot) weatherFoot(organ.foot, organ.seed, geometry, first);
  if (organ.breaks > 1) weatherLog(organ, geometry, first, first + rings * (sides + 1));
}
