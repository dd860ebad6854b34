import type { Window } from '../core/window.js';
import type { Pyramid } from '../landform/pyramid.js';
import { applyPatch, type Patch } from '../sculpt/patch.js';

/** What was done to the ground after erosion. */
export interface Edits {
  /** One for each stroke; null where it changed nothing. */
  readonly patches: readonly (Patch | null)[];
}

/** Detail and strokes: the heights before water cuts into them. Strokes read these, so no river ever alters one. */
export function groundIn({ patches }: Edits, window: Window, pyramid: Pyramid): Float32Array {
  const heights = pyramid.heights(window);
  for (const patch of patches) if (patch) applyPatch(patch, heights, window);
  return heights;
}
