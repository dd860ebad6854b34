import { type Box, boxOf } from '../core/geometry.js';
import { clamp } from '../core/maths.js';
import type { ClearingRecipe } from './schema.js';

export interface Clearing extends Omit<ClearingRecipe, 'only'> {
  readonly bounds: Box;
  /** The assets kept out; null for all. */
  readonly assets: readonly number[] | null;
  /** For each asset, how much further it keeps off. */
  readonly margins?: readonly number[];
}

export function clearingOf({ points, radius, filled }: ClearingRecipe, assets?: readonly number[]): Clearing {
  return { points, radius, filled, bounds: boxOf(points, radius), assets: assets ?? null };
}

export function overlaps(a: Box, b: Box): boolean {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}

export function isCleared(
  { points, radius, filled, bounds, assets, margins }: Clearing,
  asset: number,
  x: number,
  y: number,
): boolean {
  if (x < bounds[0] || y < bounds[1] || x > bounds[2] || y > bounds[3] || (assets && !assets.includes(asset)))
    return false;
  const reach = radius + (margins?.[asset] ?? 0);
  let inside = false;
  for (let i = 0; i < points.length; i++) {
    const from = points[i];
    const to = points[i + 1] ?? (filled ? points[0] : from);
    const dx = to[0] - from[0];
    const dy = to[1] - from[1];
    const along = clamp(((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    const east = x - from[0] - along * dx;
    const north = y - from[1] - along * dy;
    if (east * east + north * north < reach * reach) return true;
    if (from[1] > y !== to[1] > y && x < from[0] + ((y - from[1]) * dx) / dy) inside = !inside;
  }
  return filled && inside;
}
