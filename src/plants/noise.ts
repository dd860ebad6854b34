import { random } from '../core/hash.js';

const SIDE = 128;
const LATTICE = new Float32Array(SIDE * SIDE).map((_, index) => random(5, index));

/** A fixed number from 0 to 1 for each pair of whole numbers. */
export function speck(x: number, y: number): number {
  return LATTICE[(x & (SIDE - 1)) + SIDE * (y & (SIDE - 1))];
}

function wrapped(value: number, period: number): number {
  return value >= 0 && value < period ? value : ((value % period) + period) % period;
}

/** Smooth noise from 0 to 1 with `across` by `along` cells in the unit square, over which it tiles. */
export function noise(u: number, v: number, across: number, along: number, layer: number = 0): number {
  const x = u * across,
    y = v * along;
  const column = Math.floor(x) | 0,
    row = Math.floor(y) | 0;
  const s = (x - column) * (x - column) * (3 - 2 * (x - column));
  const t = (y - row) * (y - row) * (3 - 2 * (y - row));
  const west = wrapped(column, across) + 37 * layer,
    east = wrapped(column + 1, across) + 37 * layer;
  const low = wrapped(row, along) + 91 * layer,
    high = wrapped(row + 1, along) + 91 * layer;
  const first = speck(west, low),
    third = speck(west, high);
  const below = first + (speck(east, low) - first) * s;
  return below + (third + (speck(east, high) - third) * s - below) * t;
}

const OCTAVE_WEIGHTS = [0.54, 0.3, 0.16];

/** Three octaves of `noise`. */
export function cloud(u: number, v: number, across: number, along: number, layer: number = 0): number {
  let sum = 0;
  // A loop, since compilers copy each call into every caller.
  for (let octave = 0; octave < 3; octave++) {
    const scale = 1 + octave * octave;
    sum += OCTAVE_WEIGHTS[octave] * noise(u, v, scale * across, scale * along, layer + octave);
  }
  return sum;
}

export interface Cell {
  /** The distance to the nearest site, and how much further the second nearest is, in cells. */
  distance: number;
  edge: number;
  /** The nearest site's own number from 0 to 1. */
  value: number;
}

const found: Cell = { distance: 0, edge: 0, value: 0 };

/** Tiling cellular noise. The result is reused by the next call. */
export function cells(u: number, v: number, across: number, along: number): Readonly<Cell> {
  const x = u * across,
    y = v * along;
  let nearest = 9,
    second = 9;
  for (let row = (Math.floor(y) - 1) | 0; row <= y + 1; row++) {
    for (let column = (Math.floor(x) - 1) | 0; column <= x + 1; column++) {
      const i = wrapped(column, across),
        j = wrapped(row, along);
      const dx = column + speck(i, j) - x,
        dy = row + speck(i + 101, j + 57) - y;
      const squared = dx * dx + dy * dy;
      second = Math.min(second, Math.max(nearest, squared));
      if (squared >= nearest) continue;
      nearest = squared;
      found.value = speck(i + 53, j + 171);
    }
  }
  found.distance = Math.sqrt(nearest);
  found.edge = Math.sqrt(second) - found.distance;
  return found;
}
