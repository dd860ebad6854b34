import type { Skeleton } from './seat.js';

const SIDE = 10;
const CELLS = SIDE * SIDE * SIDE;
const STEPS = [1, SIDE, SIDE * SIDE];
/** Cells between the outermost shoots and the grid's edge. */
const MARGIN = 1.6;

const density = new Float32Array(CELLS);
const blurred = new Float32Array(CELLS);

function blur(): void {
  for (let axis = 0; axis < 3; axis++) {
    const step = STEPS[axis];
    // The margins are empty, so reading across the end of a row adds nothing.
    for (let cell = 0; cell < CELLS; cell++) {
      blurred[cell] =
        0.5 * density[cell] +
        0.25 * ((cell >= step ? density[cell - step] : 0) + (cell + step < CELLS ? density[cell + step] : 0));
    }
    density.set(blurred);
  }
}

/**
 * A coarse field of how a crown takes light. Cards borrow its normals, so that they shade as one rounded mass,
 * and its openness, so that the inside and underside are dark. It comes from the skeleton, so all levels agree.
 */
export class CrownLight {
  /** For each cell: the way out of the foliage, and how open it is to the sky from 0 to 1. */
  readonly field: Float32Array = new Float32Array(4 * CELLS);
  /** The grid's corner, then its cells per metre on each axis. */
  readonly frame: Float64Array = new Float64Array(6);
  /** Write a position here and call `sample`, which puts the field's four numbers in its place. */
  readonly probe: Float64Array = new Float64Array(4);

  measure(description: Skeleton): void {
    this.enclose(description);
    this.gather(description);
    blur();
    const { field, frame } = this;
    let sum = 1e-9;
    let squares = 1e-9;
    for (let cell = 0; cell < CELLS; cell++) {
      sum += density[cell];
      squares += density[cell] * density[cell];
    }
    // One over the density that a typical leaf finds itself in.
    const unit = sum / squares;
    const metres = 3 / (frame[3] + frame[4] + frame[5]);
    for (let z = 0; z < SIDE; z++) {
      for (let x = 0; x < SIDE; x++) {
        let above = 0;
        for (let y = SIDE - 1; y >= 0; y--) {
          const cell = x + SIDE * (y + SIDE * z);
          const here = density[cell] * unit;
          const east = density[x > 0 ? cell - 1 : cell] - density[x < SIDE - 1 ? cell + 1 : cell];
          const up = density[y > 0 ? cell - SIDE : cell] - density[y < SIDE - 1 ? cell + SIDE : cell];
          const south = density[z > 0 ? cell - SIDE * SIDE : cell] - density[z < SIDE - 1 ? cell + SIDE * SIDE : cell];
          const slope = (unit * metres) / (0.25 + here);
          field[4 * cell] = east * slope * frame[3] + 0.12 * (x - 4.5);
          field[4 * cell + 1] = up * slope * frame[4] + 0.06 * (y - 4.5);
          field[4 * cell + 2] = south * slope * frame[5] + 0.12 * (z - 4.5);
          field[4 * cell + 3] = 1 / (1 + 0.9 * here * here + 0.45 * above);
          above = 0.75 * above + here;
        }
      }
    }
  }

  sample(): void {
    const { field, frame, probe } = this;
    const x = Math.min(SIDE - 1.001, Math.max(0, (probe[0] - frame[0]) * frame[3]));
    const y = Math.min(SIDE - 1.001, Math.max(0, (probe[1] - frame[1]) * frame[4]));
    const z = Math.min(SIDE - 1.001, Math.max(0, (probe[2] - frame[2]) * frame[5]));
    const u = x - (x | 0),
      v = y - (y | 0),
      w = z - (z | 0);
    const corner = 4 * ((x | 0) + SIDE * ((y | 0) + SIDE * (z | 0)));
    const a = (1 - v) * (1 - w),
      b = v * (1 - w),
      c = (1 - v) * w,
      d = v * w;
    for (let i = 0, at = corner; i < 4; i++, at++) {
      const west = a * field[at] + b * field[at + 40] + c * field[at + 400] + d * field[at + 440];
      const east = a * field[at + 4] + b * field[at + 44] + c * field[at + 404] + d * field[at + 444];
      probe[i] = west + (east - west) * u;
    }
  }

  private enclose({ info, joints, firstJoints }: Skeleton): void {
    for (let axis = 0; axis < 3; axis++) {
      let least = Infinity;
      let greatest = -Infinity;
      for (let index = 0; index < firstJoints.length; index++) {
        if (!info.organs[index].leafy) continue;
        const tip = (index + 1 < firstJoints.length ? firstJoints[index + 1] : joints.length) - 7;
        least = Math.min(least, joints[tip + axis], joints[firstJoints[index] + axis]);
        greatest = Math.max(greatest, joints[tip + axis], joints[firstJoints[index] + axis]);
      }
      const cell = (greatest - least + 0.01) / (SIDE - 1 - 2 * MARGIN);
      this.frame[axis] = least - 0.005 - MARGIN * cell;
      this.frame[axis + 3] = 1 / cell;
    }
  }

  private gather({ info, joints, firstJoints }: Skeleton): void {
    const { frame } = this;
    density.fill(0);
    for (let index = 0; index < firstJoints.length; index++) {
      const { leafy, length } = info.organs[index];
      if (!leafy) continue;
      const base = firstJoints[index];
      const tip = (index + 1 < firstJoints.length ? firstJoints[index + 1] : joints.length) - 7;
      const x = (0.25 * joints[base] + 0.75 * joints[tip] - frame[0]) * frame[3];
      const y = (0.25 * joints[base + 1] + 0.75 * joints[tip + 1] - frame[1]) * frame[4];
      const z = (0.25 * joints[base + 2] + 0.75 * joints[tip + 2] - frame[2]) * frame[5];
      const u = x - (x | 0),
        v = y - (y | 0),
        w = z - (z | 0);
      const corner = (x | 0) + SIDE * ((y | 0) + SIDE * (z | 0));
      for (let i = 0; i < 8; i++) {
        const weight = (i & 1 ? u : 1 - u) * (i & 2 ? v : 1 - v) * (i & 4 ? w : 1 - w);
        density[corner + (i & 1) + (i & 2 ? SIDE : 0) + (i & 4 ? SIDE * SIDE : 0)] += weight * length;
      }
    }
  }
}
