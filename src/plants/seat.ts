import type { PlantInfo } from './info.js';

/** Where a plant's organs run. */
export interface Skeleton {
  readonly info: PlantInfo;
  readonly joints: Float32Array;
  /** For each organ, the offset of its first joint. */
  readonly firstJoints: Int32Array;
}

/** A joint is a position and a unit quaternion. */
export const JOINT = 7;

/** Write a place along an organ in the last slot; `findSeat` puts the position and quaternion there in the others. */
export const seat: Float64Array = new Float64Array(8);

/** It passes no fractions as arguments, since that would allocate. An `organ` of -1 is the ground. */
export function findSeat({ info, joints, firstJoints }: Skeleton, organ: number): void {
  if (organ < 0) {
    for (let i = 0; i < 6; i++) seat[i] = 0;
    seat[6] = 1;
    return;
  }
  const { along, curved } = info.organs[organ].profile;
  const at = seat[7];
  let joint = along.length - 2;
  while (joint > 0 && along[joint] > at) joint--;
  const span = along[joint + 1] - along[joint];
  const share = (at - along[joint]) / span;
  const from = firstJoints[organ] + joint * 7;
  for (let i = 0; i < 7; i++) seat[i] = joints[from + i] + (joints[from + 7 + i] - joints[from + i]) * share;
  const unit = 1 / Math.sqrt(seat[3] * seat[3] + seat[4] * seat[4] + seat[5] * seat[5] + seat[6] * seat[6]);
  for (let i = 3; i < 7; i++) seat[i] *= unit;
  if (curved !== true) return;
  // The parabola that leaves each joint in the joint's own direction.
  const dx = joints[from + 7] - joints[from],
    dy = joints[from + 8] - joints[from + 1],
    dz = joints[from + 9] - joints[from + 2];
  let bow = Math.sqrt(dx * dx + dy * dy + dz * dz) * share * (1 - share);
  for (let q = from + 3; q < from + 14; q += 7, bow = -bow) {
    seat[0] += bow * (joints[q] * joints[q + 1] - joints[q + 3] * joints[q + 2]);
    seat[1] -= bow * (joints[q] * joints[q] + joints[q + 2] * joints[q + 2]);
    seat[2] += bow * (joints[q + 1] * joints[q + 2] + joints[q + 3] * joints[q]);
  }
}
