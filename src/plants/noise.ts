import { random } from '../core/hash.js';
import { withPlantKernels } from './kernels.js';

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

/** Adds `weight` times `noise` at each pixel's middle to a picture. It works each row of cells out once, so it is far quicker. */
export function addNoise(
  picture: Float32Array,
  width: number,
  weight: number,
  across: number,
  along: number,
  layer: number,
): void {
  const height = picture.length / width;
  withPlantKernels((kernels) => {
    const [values, lattice, lines] = [kernels.put(picture), kernels.put(LATTICE), kernels.floats(along * width)];
    const lineAt = (row: number): number => lines + 4 * width * (row % along);
    for (let row = 0; row < along; row++)
      kernels.call.noiseLine(lineAt(row), width, lattice, across, row, layer, weight);
    for (let y = 0; y < height; y++) {
      const place = ((y + 0.5) / height) * along;
      const row = Math.floor(place);
      kernels.call.addNoiseRow(values + 4 * width * y, width, lineAt(row), lineAt(row + 1), place - row);
    }
    picture.set(kernels.f32(values, picture.length));
  });
}

/** The same for `cloud`. */
export function addCloud(...[picture, width, weight, across, along, layer]: Parameters<typeof addNoise>): void {
  for (const [octave, share] of OCTAVE_WEIGHTS.entries()) {
    const scale = 1 + octave * octave;
    addNoise(picture, width, weight * share, scale * across, scale * along, layer + octave);
  }
}

export interface Cell {
  /** The distance to the nearest site, and how much further the second nearest is, in cells. */
  distance: number;
  edge: number;
  /** The nearest site's own number from 0 to 1. */
  value: number;
}

const found: Cell = { distance: 0.5, edge: 0.5, value: 0.5 };

/** The sites of nine cells, as x, y and value; then the middle cell, and the counts that they belong to. */
const [COLUMN, ROW, ACROSS, ALONG] = [27, 28, 29, 30];
/** A painter stays in one cell for many pixels, of each of its few grids. */
const neighbourhoods = [0, 1, 2, 3].map(() => new Float64Array(31).fill(Number.NaN));

function gatherSites(sites: Float64Array): void {
  for (let site = 0; site < 9; site++) {
    const column = sites[COLUMN] - 1 + (site % 3);
    const row = sites[ROW] - 1 + Math.floor(site / 3);
    const i = wrapped(column, sites[ACROSS]);
    const j = wrapped(row, sites[ALONG]);
    sites[3 * site] = column + speck(i, j);
    sites[3 * site + 1] = row + speck(i + 101, j + 57);
    sites[3 * site + 2] = speck(i + 53, j + 171);
  }
}

/** Tiling cellular noise. The result is reused by the next call. */
export function cellularNoise(u: number, v: number, across: number, along: number): Readonly<Cell> {
  const x = u * across,
    y = v * along;
  const column = Math.floor(x),
    row = Math.floor(y);
  const sites = neighbourhoods[across & 3];
  if (sites[COLUMN] !== column || sites[ROW] !== row || sites[ACROSS] !== across || sites[ALONG] !== along) {
    sites[COLUMN] = column;
    sites[ROW] = row;
    sites[ACROSS] = across;
    sites[ALONG] = along;
    gatherSites(sites);
  }
  let nearest = 9,
    second = 9,
    closest = 0;
  for (let at = 0; at < COLUMN; at += 3) {
    const dx = sites[at] - x,
      dy = sites[at + 1] - y;
    const squared = dx * dx + dy * dy;
    if (squared >= second) continue;
    second = squared < nearest ? nearest : squared;
    if (squared >= nearest) continue;
    nearest = squared;
    closest = at;
  }
  found.value = sites[closest + 2];
  found.distance = Math.sqrt(nearest);
  found.edge = Math.sqrt(second) - found.distance;
  return found;
}
