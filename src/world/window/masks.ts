import { grow } from '../../core/window.js';
import { type Mask, type MaskGround, maskMargin } from '../../masks/mask.js';
import { CARVE_MARGIN } from '../../water/carve.js';
import { MARGIN, type Shaped } from '../../water/shaped-window.js';
import type { ShapedTerrain } from '../terrain.js';
import { shapeWindow } from './window-pass.js';

/** The samples of a shaped window's margin that carving has finished. */
const FINISHED = MARGIN - CARVE_MARGIN;

/** The final ground that masks read for a shaped window without its margin. Only a blur of the ground needs it shaped anew. */
export function finalGround(
  terrain: ShapedTerrain,
  masks: Mask | readonly (Mask | null)[],
  shaped: Shaped,
): MaskGround {
  const margins = [masks].flat().map((mask) => (mask ? maskMargin(mask, shaped.window.spacing) : 0));
  const missing = Math.max(...margins) - FINISHED;
  return missing > 0 ? shapeWindow(terrain, grow(shaped.window, missing - MARGIN)) : shaped;
}
