import type { PlantDescription } from '../description.js';
import { speck } from '../noise.js';
import { COLLAR_RING_COUNT, collarPoints, collarSizes, shapeCollar } from '../organs/joins.js';
import type { Collar, Foot, Organ } from '../organs/organ.js';
import { findSeat, seat } from '../seat.js';
import type { PlantGeometry } from './buffers.js';
import { circleOf } from './circle.js';
import { loadedRing, loadRing, loadTints } from './sweep.js';

/** How far a stem's surface strays from a circle, as a share of its radius. */
const LUMPS = 0.13;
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
  const at = Math.max(0, stations[station]);
  seat[7] = at;
  findSeat(description, index);
  for (let i = 0; i < 7; i++) pose[i] = seat[i];
  loadRing(description, organ, stations, station, pose, 0);
  const { emerged } = description.state;
  // Roots go on below the first joint.
  const below = (stations[station] - at) * organ.length * emerged;
  for (let axis = 0; axis < 3; axis++) ring[12 + axis] += ring[3 + axis] * below;
  let joint = along.length - 2;
  while (joint > 0 && along[joint] > at) joint--;
  const share = (at - along[joint]) / (along[joint + 1] - along[joint]);
  girth[0] = (bole[joint] + (bole[joint + 1] - bole[joint]) * share) * organ.width * emerged;
  if (station === stations.length - 1) girth[0] *= 0.3;
}

function writeCollar(description: PlantDescription, index: number, geometry: PlantGeometry, first: number): void {
  const { organs } = description.info;
  const { positions, colours } = geometry;
  const organ = organs[index];
  const { emerged } = description.state;
  loadStation(description, index, 0);
  collarSizes[0] = girth[0];
  collarSizes[1] = organ.length * emerged;
  collarSizes[2] = organs[organ.parent].width * (organ.collar as Collar).girth * emerged;
  shapeCollar(organ, collarPoints);
  const count = 3 * (organ.skin.sides + 1);
  for (let at = 0, out = 3 * first; at < COLLAR_RING_COUNT * count; at += 3) {
    for (let axis = 0; axis < 3; axis++, out++) {
      positions[out] =
        ring[12 + axis] +
        ring[axis] * collarPoints[at] +
        ring[3 + axis] * collarPoints[at + 1] +
        ring[6 + axis] * collarPoints[at + 2];
      colours[out] = ring[9 + axis] * (at >= count && at < 2 * count ? 0.82 : 1);
    }
  }
}

/** The first ring of a collar takes its parent's normals, so that light runs from one to the other with no crease. */
function weldCollar(
  description: PlantDescription,
  organ: Organ,
  { positions, normals }: PlantGeometry,
  first: number,
): void {
  seat[7] = organ.at;
  findSeat(description, organ.parent);
  const ax = 2 * (seat[3] * seat[4] - seat[6] * seat[5]),
    ay = 1 - 2 * (seat[3] * seat[3] + seat[5] * seat[5]),
    az = 2 * (seat[4] * seat[5] + seat[6] * seat[3]);
  for (let out = 3 * first; out <= 3 * (first + organ.skin.sides); out += 3) {
    const x = positions[out] - seat[0],
      y = positions[out + 1] - seat[1],
      z = positions[out + 2] - seat[2];
    const up = x * ax + y * ay + z * az;
    const nx = x - up * ax,
      ny = y - up * ay,
      nz = z - up * az;
    const size = Math.sqrt(nx * nx + ny * ny + nz * nz);
    if (size < 1e-6) continue;
    normals[out] = nx / size;
    normals[out + 1] = ny / size;
    normals[out + 2] = nz / size;
  }
}

function writeStation(organ: Organ, station: number, { positions, colours }: PlantGeometry, first: number): void {
  const { sides } = organ.skin;
  const { foot, seed } = organ;
  const circle = circleOf(sides);
  const swell = foot ? foot.swell[station] : 0,
    reach = foot ? foot.reach[station] + 0.05 : 0;
  // Swellings run round the stem in one, two and three waves, and drift along it.
  const drift = (organ.stations as number[])[station] * 9 + 8;
  const [row, part] = [drift | 0, drift - (drift | 0)];
  const oval = LUMPS * (speck(seed, row) * (1 - part) + speck(seed, row + 1) * part - 0.5);
  const skew = LUMPS * (speck(seed + 1, row) * (1 - part) + speck(seed + 1, row + 1) * part - 0.5);
  for (let side = 0, out = 3 * first; side <= sides; side++, out += 3) {
    const s = circle[2 * side],
      c = circle[2 * side + 1];
    const chance = speck(seed + (side < sides ? side : 0), station) - 0.5;
    const root = foot ? foot.roots[side] : 0;
    const lump = 2 * oval * (c * c - 0.5) + 1.5 * skew * s * (3 - 4 * s * s) + 0.03 * chance;
    const radius = girth[0] * (1 + swell + reach * root + lump);
    positions[out] = ring[12] + (ring[0] * s + ring[6] * c) * radius;
    positions[out + 1] = ring[13] + (ring[1] * s + ring[7] * c) * radius;
    positions[out + 2] = ring[14] + (ring[2] * s + ring[8] * c) * radius;
    const light = Math.min(1, 0.92 + 1.1 * lump);
    colours[out] = ring[9] * light;
    colours[out + 1] = ring[10] * light;
    colours[out + 2] = ring[11] * light;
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
  if (organ.collar) writeCollar(description, index, geometry, first);
  for (let station = organ.collar ? COLLAR_RING_COUNT : 0; station < rings; station++) {
    loadStation(description, index, station);
    writeStation(organ, station, geometry, first + station * (sides + 1));
  }
  shadeRings(geometry, first, sides, rings);
  if (organ.collar) weldCollar(description, organ, geometry, first);
  if (organ.foot) weatherFoot(organ.foot, organ.seed, geometry, first);
}
