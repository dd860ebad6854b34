import { type Box, shared, widened } from '../../core/geometry.js';
import { boxOfWindow, partIn, type Window } from '../../core/window.js';
import type { HabitatTile } from '../../scatter/habitat.js';
import { type Patch, patchedAt } from '../../sculpt/patch.js';
import { tileWindows } from '../../sculpt/sparse-layers.js';

const FINEST_LEVEL = 8;
/** Cells along a side of the buckets into which a window's patches are sorted. */
const BUCKET = 2;

/** Under a stroke too small for the lattice, rules read ground fine enough to show it. */
export function finerUnderStrokes(patches: readonly (Patch | null)[], window: Window): HabitatTile['finer'] {
  const extent = boxOfWindow(window);
  const across = Math.ceil(window.columns / BUCKET);
  const indexOf = (metres: number, axis: number): number =>
    Math.floor((metres - extent[axis]) / (BUCKET * window.spacing));
  // A long stroke's box holds far more ground than it touches, and every dart asks.
  const buckets = new Map<number, Patch[]>();
  const add = (patch: Patch, [west, south, east, north]: Box): void => {
    for (let row = indexOf(south, 1); row <= indexOf(north, 1); row++) {
      for (let key = row * across + indexOf(west, 0); key <= row * across + indexOf(east, 0); key++) {
        const bucket = buckets.get(key) ?? [];
        if (bucket.at(-1) !== patch) buckets.set(key, [...bucket, patch]);
      }
    }
  };
  for (const patch of patches) {
    if (!patch || window.spacing <= 3 * patch.spacing || !partIn(window, widened(patch.box, window.spacing))) continue;
    for (const tile of tileWindows(patch.tiles, patch.spacing)) {
      const part = shared(widened(boxOfWindow(tile), patch.spacing), extent);
      if (part) add(patch, part);
    }
  }
  if (buckets.size === 0) return null;
  return (x, y): number => {
    let level = 0;
    for (const patch of buckets.get(indexOf(y, 1) * across + indexOf(x, 0)) ?? []) {
      if (Math.abs(patchedAt(patch, x, y, patch.level + 1) - patch.level - 1) < 0.01) continue;
      while (level < FINEST_LEVEL && window.spacing / (1 << level) > 3 * patch.spacing) level++;
    }
    return level;
  };
}
