import type { Placer } from '../scatter/placer.js';
import type { Terrain } from '../world/terrain.js';
import { placerOf } from '../world/window/placement.js';

/** Each job gets its own copy of a terrain, so a stamp tells a thread that it has met this one before. */
export interface StampedTerrain extends Terrain {
  readonly stamp?: number;
}

let stamps = 0;
let held: { stamp?: number; placer: Placer } | undefined;

export function stamped(terrain: Terrain): StampedTerrain {
  return { ...terrain, stamp: ++stamps };
}

/** This thread's placer, with the ground that earlier jobs of the same build read. */
export function threadPlacer(terrain: StampedTerrain): Placer {
  if (terrain.stamp === undefined) return placerOf(terrain);
  if (held?.stamp !== terrain.stamp) held = { stamp: terrain.stamp, placer: placerOf(terrain) };
  return held.placer;
}

export function releasePlacer(): void {
  held = undefined;
}
