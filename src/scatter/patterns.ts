import { exp } from '../core/maths.js';
import type { AssetRules } from './asset-rules.js';

/** A quick hash of a cell. Its halves serve as two draws. */
export function cellHash(seed: number, column: number, row: number): number {
  return hashInRow(rowHash(seed, row), column);
}

/** The two steps of `cellHash`, for loops that share the first along a row. */
export function rowHash(seed: number, row: number): number {
  return redraw((seed + Math.imul(row, 0x85ebca6b)) | 0);
}

export function hashInRow(row: number, column: number): number {
  return redraw(Math.imul(column, 0x9e3779b1) ^ row);
}

/** An unrelated hash from another. */
export function redraw(value: number): number {
  let x = Math.imul(value ^ (value >>> 16) ^ 0x68e31da4, 0x7feb352d);
  x = Math.imul(x ^ (x >>> 15), 0x846ca68b);
  return x ^ (x >>> 16);
}

/** The two halves of a hash, each between 0 and 1. */
export function high(bits: number): number {
  return ((bits >>> 16) + 0.5) / 65536;
}

export function low(bits: number): number {
  return ((bits & 0xffff) + 0.5) / 65536;
}

function valueNoise(seed: number, u: number, v: number): number {
  const column = Math.floor(u);
  const row = Math.floor(v);
  const east = (u - column) * (u - column) * (3 - 2 * (u - column));
  const north = (v - row) * (v - row) * (3 - 2 * (v - row));
  const lower = high(cellHash(seed, column, row)) * (1 - east) + high(cellHash(seed, column + 1, row)) * east;
  const upper = high(cellHash(seed, column, row + 1)) * (1 - east) + high(cellHash(seed, column + 1, row + 1)) * east;
  return lower + (upper - lower) * north;
}

/** From 0 to 1, changing over about `size` metres. Two lattices at an angle hide each other's axes. */
export function smoothField(seed: number, size: number, x: number, y: number): number {
  const broad = valueNoise(seed, (0.8 * x + 0.6 * y) / size, (0.8 * y - 0.6 * x) / size);
  return 0.65 * broad + 0.35 * valueNoise(seed + 1, (2.1 * x - 0.6 * y) / size, (2.1 * y + 0.6 * x) / size);
}

/** The draw that a stand shares. Each dart asks from a little way off, which frays the stands' borders. */
export function standDraw(seed: number, size: number, x: number, y: number, bits: number): number {
  const u = (0.92 * x + 0.39 * y) / size + 0.8 * high(bits);
  const row = Math.floor((0.92 * y - 0.39 * x) / size + 0.8 * low(bits));
  return high(cellHash(seed, Math.floor(u + high(redraw(seed + row))), row));
}

/** About the share of the ground that clusters cover, by their radius over their spacing. */
export function clusterCoverage(reach: number): number {
  const discs = 0.653 * Math.PI * reach * reach;
  return 1 - exp(-discs * (1 + 0.3 * discs));
}

export function isInCluster(
  { seed, radius, spacing }: NonNullable<AssetRules['cluster']>,
  x: number,
  y: number,
): boolean {
  const u = x / spacing;
  const v = y / spacing;
  const reach = radius / spacing;
  for (let row = Math.floor(v - reach); row <= v + reach; row++) {
    for (let column = Math.floor(u - reach); column <= u + reach; column++) {
      const bits = cellHash(seed, column, row);
      const east = column + high(bits) - u;
      const north = row + low(bits) - v;
      const own = reach * (0.6 + 0.4 * high(redraw(bits)));
      if (east * east + north * north < own * own) return true;
    }
  }
  return false;
}
