import type { Placer } from '../scatter/placer.js';
import type { Trace } from '../scatter/trace.js';
import type { Terrain } from '../world/terrain.js';
import { placerOf } from '../world/window/placement.js';

/** Each job gets its own copy of a terrain, so a stamp tells a thread that it has met this one before. */
export interface StampedTerrain extends Terrain {
  readonly stamp?: number;
  /** Of the tile that is being made. */
  readonly trace?: Trace;
}

let stamps = 0;
let held: { stamp?: number; placer: Placer } | undefined;

export function stamped(terrain: Terrain): StampedTerrain {
  return { ...terrain, stamp: ++stamps };
}

/** This thread's placer, with the ground that earlier jobs of the same build read. It is good until the next call. */
export function threadPlacer(terrain: StampedTerrain): Placer {
  const { stamp, trace } = terrain;
  if (stamp === undefined) return placerOf(terrain, undefined, trace);
  if (held?.stamp !== stamp) held = { stamp, placer: placerOf(terrain) };
  // A fate remembered from another tile would be missing from this one's trace.
  return trace ? placerOf(terrain, undefined, trace, held.placer) : held.placer;
}

export function releasePlacer(): void {
  held = undefined;
}
