import { exp, hypot, sin, TAU } from '../../core/maths.js';
import { type Agar, FLOOR } from './agar.js';
import { STRAIN_LIST } from './strains.js';

/** What lives on each pixel of a dish. */
export interface Growth {
  readonly seed: number;
  readonly size: number;
  readonly agar: Agar;
  /** The strain, counted from 1; its thickness; and the hour when it came. */
  readonly strains: Uint8Array;
  readonly mass: Float32Array;
  readonly born: Float32Array;
  /** How far bacteria have got in taking a bare pixel, from 0 to 1. */
  readonly filling: Float32Array;
  /** Unevenness of the medium, from about -1 to 1. */
  readonly grain: Float32Array;
  /** Bacteria that have bare pixels beside them. */
  front: number[];
}

/** Thickening is slow, so each pixel is attended to only once in this many hours. */
const TURN = 3;
const HOURS_A_RING = 24;

export function isOnFloor(x: number, y: number): boolean {
  return hypot(x - 0.5, y - 0.5) < FLOOR;
}

/** A bare pixel fills at a rate that grows with the length of the front beside it, which keeps colonies round. */
export function spreadFronts(growth: Growth, hour: number): void {
  const { size, agar, strains, mass, born, filling, grain } = growth;
  const steps = [-1, 1, -size, size, -size - 1, -size + 1, size - 1, size + 1];
  const rounds = Math.ceil(size / 256);
  for (let round = 0; round < rounds; round++) {
    const [still, taken]: number[][] = [[], []];
    for (const cell of growth.front) {
      const strain = STRAIN_LIST[strains[cell] - 1];
      const [x, y] = [(cell % size) / size, Math.floor(cell / size) / size];
      if (!strain || !isOnFloor(x, y)) continue;
      const push = ((strain.speed * size) / rounds) * agar.vigourAt(x, y) * exp(1.6 * strain.wander * grain[cell]);
      let open = false;
      for (const [index, step] of steps.entries()) {
        const next = cell + step;
        if (strains[next] !== 0) continue;
        open = true;
        if (filling[next] >= 1) continue;
        filling[next] += push * (index < 4 ? 0.34 : 0.28);
        if (filling[next] >= 1) taken.push(next, strains[cell]);
      }
      if (open) still.push(cell);
    }
    for (let index = 0; index < taken.length; index += 2) {
      const cell = taken[index];
      [strains[cell], mass[cell], born[cell], filling[cell]] = [taken[index + 1], 0.1, hour + round / rounds, 0];
      still.push(cell);
    }
    growth.front = still;
  }
}

/** All growth thickens while there is food, most where it came by day, and dies back under poison. */
export function thicken({ size, agar, strains, mass, born, grain }: Growth, hour: number): void {
  const daylight = Float32Array.from({ length: 4 * HOURS_A_RING }, (_, step) => sin((TAU * step) / (4 * HOURS_A_RING)));
  for (let cell = hour % TURN; cell < strains.length; cell += TURN) {
    if (strains[cell] === 0) continue;
    const { appetite, rings, wander } = STRAIN_LIST[strains[cell] - 1];
    const x = (cell % size) / size;
    const y = Math.floor(cell / size) / size;
    const poison = agar.poisonAt(x, y);
    if (poison > 0.15) {
      mass[cell] *= Math.max(0.3, 1 - 0.6 * poison);
      if (mass[cell] < 0.03) [strains[cell], mass[cell]] = [0, 0];
      continue;
    }
    const rhythm =
      1 + 1.6 * rings * daylight[Math.floor(4 * born[cell]) % daylight.length] + 0.35 * wander * grain[cell];
    const gain = 0.0042 * TURN * rhythm * (0.7 + 0.6 * agar.vigourAt(x, y)) * Math.max(0, 1 - mass[cell] / 3);
    mass[cell] += gain;
    agar.eat(x, y, (appetite * gain) / strains.length);
  }
}
