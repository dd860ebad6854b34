import { cos, sin, TAU } from '../../core/maths.js';
import { LINEAR } from '../colour.js';
import { JOINT, type PlantDescription } from '../description.js';
import type { PlantGeometry } from './buffers.js';

// These run for every vertex of every frame. They pass no fractions between functions, since that would allocate.

const circles: Float64Array[] = [];

/** The sine and cosine at each corner of a ring, with the first repeated at the end. */
export function circleOf(sides: number): Float64Array {
  circles[sides] ??= new Float64Array(2 * sides + 2);
  const circle = circles[sides];
  if (circle[1] === 1) return circle;
  for (let side = 0; side <= sides; side++) {
    circle[2 * side] = sin((TAU * (side % sides)) / sides);
    circle[2 * side + 1] = cos((TAU * (side % sides)) / sides);
  }
  return circle;
}

/** One joint's axes X, Y and Z, then its colour. */
const ring = new Float64Array(12);

function loadRing({ info, state, joints, firstJoints, crown }: PlantDescription, index: number, joint: number): void {
  const organ = info.organs[index];
  const at = firstJoints[index] + joint * JOINT;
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
  const along = Math.min(1, Math.max(0, organ.profile.along[joint]));
  let light = 1 - organ.shade * (1 - along) * (1 - along);
  if (crown !== undefined && info.sprays !== undefined) {
    for (let axis = 0; axis < 3; axis++) crown.probe[axis] = joints[at + axis];
    crown.sample();
    light *= 1 - 0.7 * info.sprays.shade * (1 - crown.probe[3]);
  }
  // Wilting drains green and blue, which leaves a tired brown.
  const wilt = organ.skin.material * state.wilt;
  const tipward = Math.min(1, 1.6 * along);
  for (let channel = 0, shift = 16; channel < 3; channel++, shift -= 8) {
    const base = LINEAR[(organ.tint >> shift) & 255];
    ring[9 + channel] =
      (base + (LINEAR[(organ.tipTint >> shift) & 255] - base) * tipward) * light * (1 - wilt * (0.05 + 0.3 * channel));
  }
}

export function sweepTube(description: PlantDescription, index: number, geometry: PlantGeometry, first: number): void {
  const { positions, normals, colours } = geometry;
  const { joints, state } = description;
  const organ = description.info.organs[index];
  const { along, width, ribs } = organ.profile;
  const { sides, stride } = organ.skin;
  const circle = circleOf(sides);
  const last = along.length - 1;
  const thin = 1 - organ.flatten;
  let out = 3 * first;
  for (let step = 0; step < last + stride; step += stride) {
    const joint = Math.min(step, last);
    loadRing(description, index, joint);
    const at = description.firstJoints[index] + joint * JOINT;
    const before = Math.max(0, joint - 1),
      after = Math.min(last, joint + 1);
    const run = (along[after] - along[before]) * organ.length + 1e-9;
    const narrowing = (width[before] - width[after]) * organ.width;
    const radius = width[joint] * organ.width * state.emerged;
    const rib = ribs === undefined || sides < 8 || sides & 1 ? 0 : ribs[joint];
    for (let side = 0; side <= sides; side++, out += 3) {
      const s = circle[2 * side],
        c = circle[2 * side + 1];
      const hollow = side & 1 ? rib : 0;
      const x = s * radius * (1 - hollow),
        z = c * radius * thin * (1 - hollow);
      const nx = s * run * thin,
        ny = narrowing * thin,
        nz = c * run;
      const unit = 1 / Math.sqrt(nx * nx + ny * ny + nz * nz);
      const light = 1 - Math.min(0.6, 2.2 * hollow);
      for (let axis = 0; axis < 3; axis++) {
        positions[out + axis] = joints[at + axis] + ring[axis] * x + ring[6 + axis] * z;
        normals[out + axis] = (ring[axis] * nx + ring[3 + axis] * ny + ring[6 + axis] * nz) * unit;
        colours[out + axis] = ring[9 + axis] * light;
      }
    }
  }
}

export function sweepBlade(description: PlantDescription, index: number, geometry: PlantGeometry, first: number): void {
  const { positions, normals, colours } = geometry;
  const { joints, state } = description;
  const organ = description.info.organs[index];
  const { along, width } = organ.profile;
  const { sides } = organ.skin;
  const half = organ.width * state.emerged;
  const cup = 0.5 * organ.cup * (1 + 0.25 * state.wilt);
  const fold = Math.min(1.2, Math.max(-1.2, organ.fold));
  const phase = (organ.seed & 255) / 256;
  const waveSlope = (organ.ruffle * organ.ruffleCount * organ.width * 4) / (organ.length + 1e-9);
  let out = 3 * first;
  for (let joint = 0; joint < along.length; joint++) {
    loadRing(description, index, joint);
    const at = description.firstJoints[index] + joint * JOINT;
    for (let side = 0; side <= sides; side++, out += 3) {
      const across = ((2 * side) / sides - 1) * width[joint];
      const reach = Math.abs(across);
      // The tangent of half an angle gives a true arc and a unit normal without trigonometry.
      const arc = cup * across;
      const stretch = 1 + (arc * arc) / 12;
      const tangent = 0.5 * arc * stretch;
      const round = 1 / (1 + tangent * tangent);
      const cycle = 2 * ((along[joint] * organ.ruffleCount + phase + 0.42 * across + 1) % 1) - 1;
      const wave = 4 * cycle * (1 - Math.abs(cycle));
      const lift = organ.ruffle * wave * (reach * reach + 0.5 * along[joint] * along[joint] * reach);
      let nx = -2 * tangent * round,
        nz = (1 - tangent * tangent) * round;
      const x = half * (across * stretch * round * (1 - 0.35 * fold * fold) + lift * nx);
      const z = half * (across * stretch * round * tangent + 0.9 * reach * fold + lift * nz);
      const tilt = Math.sign(across) * (fold + organ.ruffle * wave * 2 * reach);
      const leaned = nx - tilt * nz;
      nz += tilt * nx;
      nx = leaned;
      const ny = -waveSlope * (1 - 2 * Math.abs(cycle)) * reach * reach;
      let wx = ring[0] * nx + ring[3] * ny + ring[6] * nz;
      let wy = ring[1] * nx + ring[4] * ny + ring[7] * nz;
      let wz = ring[2] * nx + ring[5] * ny + ring[8] * nz;
      if (organ.upward > 0) wy = Math.abs(wy) + organ.upward;
      const unit = 1 / Math.sqrt(wx * wx + wy * wy + wz * wz);
      wx *= unit;
      wy *= unit;
      wz *= unit;
      normals[out] = wx;
      normals[out + 1] = wy;
      normals[out + 2] = wz;
      for (let axis = 0; axis < 3; axis++) {
        positions[out + axis] = joints[at + axis] + ring[axis] * x + ring[6 + axis] * z;
        colours[out + axis] = ring[9 + axis];
      }
    }
  }
}
