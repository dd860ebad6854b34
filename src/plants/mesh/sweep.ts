import { LINEAR } from '../colour.js';
import type { PlantDescription } from '../description.js';
import type { Organ } from '../organs/organ.js';
import { JOINT } from '../seat.js';
import type { PlantGeometry } from './buffers.js';
import { circleOf } from './circle.js';

// These run for every vertex of every frame. They pass no fractions between functions, since that would allocate.

/** One joint's axes X, Y and Z, its colour, and its position. */
const ring: Float64Array = new Float64Array(15);
// An exported binding is slower to read than a module's own.
export const loadedRing: Float64Array = ring;
/** An organ's colour at its base, and what is added by its tip. */
const tints = new Float64Array(6);

export function loadTints({ state }: PlantDescription, organ: Organ): void {
  // Wilting drains green and blue, which leaves a tired brown.
  const wilt = organ.skin.material * state.wilt;
  for (let channel = 0, shift = 16; channel < 3; channel++, shift -= 8) {
    const health = 1 - wilt * (0.05 + 0.3 * channel);
    tints[channel] = LINEAR[(organ.tint >> shift) & 255] * health;
    tints[3 + channel] = LINEAR[(organ.tipTint >> shift) & 255] * health - tints[channel];
  }
}

/** Loads the ring at `places[joint]` along an organ, whose position and quaternion stand at `at` in `joints`. */
export function loadRing(
  { info, crown }: PlantDescription,
  organ: Organ,
  places: readonly number[],
  joint: number,
  joints: Float32Array,
  at: number,
): void {
  const x = joints[at + 3],
    y = joints[at + 4],
    z = joints[at + 5],
    w = joints[at + 6];
  ring[0] = 1 - 2 * (y * y + z * z);
  ring[1] = 2 * (x * y + w * z);
  ring[2] = 2 * (x * z - w * y);
  ring[3] = 2 * (x * y - w * z);
  ring[4] = 1 - 2 * (x * x + z * z);
  ring[5] = 2 * (y * z + w * x);
  ring[6] = 2 * (x * z + w * y);
  ring[7] = 2 * (y * z - w * x);
  ring[8] = 1 - 2 * (x * x + y * y);
  const place = places[joint];
  const along = place < 0 ? 0 : place > 1 ? 1 : place;
  let light = 1 - organ.shade * (1 - along) * (1 - along);
  if (crown !== undefined && info.sprays !== undefined) {
    for (let axis = 0; axis < 3; axis++) crown.probe[axis] = joints[at + axis];
    crown.sample();
    light *= 1 - 0.7 * info.sprays.shade * (1 - crown.probe[3]);
  }
  const tipward = along > 0.625 ? 1 : 1.6 * along;
  ring[9] = (tints[0] + tints[3] * tipward) * light;
  ring[10] = (tints[1] + tints[4] * tipward) * light;
  ring[11] = (tints[2] + tints[5] * tipward) * light;
  ring[12] = joints[at];
  ring[13] = joints[at + 1];
  ring[14] = joints[at + 2];
}

/** Each vertex of one ring in its joint's frame: x and z, the normal, and its share of light. */
const SECTION = 6;
let section = new Float64Array(64 * SECTION);

function writeRing({ positions, normals, colours }: PlantGeometry, first: number, sides: number): void {
  const xx = ring[0],
    xy = ring[1],
    xz = ring[2],
    yx = ring[3],
    yy = ring[4],
    yz = ring[5],
    zx = ring[6],
    zy = ring[7],
    zz = ring[8];
  const red = ring[9],
    green = ring[10],
    blue = ring[11],
    px = ring[12],
    py = ring[13],
    pz = ring[14];
  const local = section;
  for (let at = 0, out = 3 * first; at <= sides * SECTION; at += SECTION, out += 3) {
    const x = local[at],
      z = local[at + 1],
      nx = local[at + 2],
      ny = local[at + 3],
      nz = local[at + 4],
      light = local[at + 5];
    const unit = 1 / Math.sqrt(nx * nx + ny * ny + nz * nz);
    positions[out] = px + xx * x + zx * z;
    positions[out + 1] = py + xy * x + zy * z;
    positions[out + 2] = pz + xz * x + zz * z;
    normals[out] = (xx * nx + yx * ny + zx * nz) * unit;
    normals[out + 1] = (xy * nx + yy * ny + zy * nz) * unit;
    normals[out + 2] = (xz * nx + yz * ny + zz * nz) * unit;
    colours[out] = red * light;
    colours[out + 1] = green * light;
    colours[out + 2] = blue * light;
  }
}

export function sweepTube(description: PlantDescription, index: number, geometry: PlantGeometry, first: number): void {
  const organ = description.info.organs[index];
  const { along, width, ribs } = organ.profile;
  const { sides, stride } = organ.skin;
  if (section.length <= sides * SECTION) section = new Float64Array((sides + 1) * SECTION);
  const local = section;
  const circle = circleOf(sides);
  const last = along.length - 1;
  const thin = 1 - organ.flatten;
  const ribbed = ribs !== undefined && sides >= 8 && (sides & 1) === 0;
  loadTints(description, organ);
  for (let step = 0, vertex = first; step < last + stride; step += stride, vertex += sides + 1) {
    const joint = step < last ? step : last;
    const before = joint > 0 ? joint - 1 : 0,
      after = joint < last ? joint + 1 : last;
    const run = (along[after] - along[before]) * organ.length + 1e-9;
    const narrowing = (width[before] - width[after]) * organ.width * thin;
    const radius = width[joint] * organ.width * description.state.emerged;
    const rib = ribbed ? ribs[joint] : 0;
    const inner = radius * (1 - rib);
    const innerLight = rib > 0.27 ? 0.4 : 1 - 2.2 * rib;
    for (let side = 0, at = 0; side <= sides; side++, at += SECTION) {
      const s = circle[2 * side],
        c = circle[2 * side + 1];
      const reach = side & 1 ? inner : radius;
      local[at] = s * reach;
      local[at + 1] = c * reach * thin;
      local[at + 2] = s * run * thin;
      local[at + 3] = narrowing;
      local[at + 4] = c * run;
      local[at + 5] = side & 1 ? innerLight : 1;
    }
    loadRing(description, organ, along, joint, description.joints, description.firstJoints[index] + joint * JOINT);
    writeRing(geometry, vertex, sides);
  }
}

function leanToSky({ normals }: PlantGeometry, first: number, end: number): void {
  for (let at = 3 * first; at < 3 * end; at += 3) {
    const up = Math.abs(normals[at + 1]) + 0.9;
    const unit = 1 / Math.sqrt(normals[at] * normals[at] + up * up + normals[at + 2] * normals[at + 2]);
    normals[at] *= unit;
    normals[at + 1] = up * unit;
    normals[at + 2] *= unit;
  }
}

export function sweepBlade(description: PlantDescription, index: number, geometry: PlantGeometry, first: number): void {
  const { state } = description;
  const organ = description.info.organs[index];
  const { along, width } = organ.profile;
  const { sides } = organ.skin;
  const { fold, ruffle } = organ;
  const local = section;
  const half = organ.width * state.emerged;
  const cup = 0.25 * organ.cup * (1 + 0.25 * state.wilt);
  const narrowed = 1 - 0.35 * fold * fold;
  const waveSlope = (ruffle * organ.ruffleCount * organ.width * 4) / (organ.length + 1e-9);
  loadTints(description, organ);
  for (let joint = 0; joint < along.length; joint++) {
    const phase = along[joint] * organ.ruffleCount + (organ.seed & 255) / 256 + 1;
    const tipward = 0.5 * along[joint] * along[joint];
    const step = width[joint] / sides;
    for (let side = 0, at = 0; side <= sides; side++, at += SECTION) {
      const across = (2 * side - sides) * step;
      const reach = Math.abs(across);
      // The tangent of half an angle gives a true arc and a unit normal without trigonometry.
      const halfArc = cup * across;
      const stretch = 1 + halfArc * halfArc * (1 / 3);
      const tangent = halfArc * stretch;
      const round = 1 / (1 + tangent * tangent);
      const chord = across * stretch * round;
      const nx = -2 * tangent * round,
        nz = 2 * round - 1;
      const turns = phase + 0.42 * across;
      const cycle = 2 * (turns - (turns | 0)) - 1;
      const wave = 4 * ruffle * cycle * (1 - Math.abs(cycle));
      const lift = wave * reach * (reach + tipward);
      const tilt = (2 * side < sides ? -fold : 2 * side > sides ? fold : 0) + 2 * wave * across;
      local[at] = half * (chord * narrowed + lift * nx);
      local[at + 1] = half * (chord * tangent + 0.9 * reach * fold + lift * nz);
      local[at + 2] = nx - tilt * nz;
      local[at + 3] = waveSlope * (2 * Math.abs(cycle) - 1) * reach * reach;
      local[at + 4] = nz + tilt * nx;
      local[at + 5] = 1;
    }
    loadRing(description, organ, along, joint, description.joints, description.firstJoints[index] + joint * JOINT);
    writeRing(geometry, first + joint * (sides + 1), sides);
  }
  if (organ.skyLit) leanToSky(geometry, first, first + along.length * (sides + 1));
}
