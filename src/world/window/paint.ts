import { grow } from '../../core/window.js';
import { keepBiomes, keepPaint } from '../../level/locks/paint.js';
import { paintInfrastructure } from '../../level/roads/road-cover.js';
import { type Mask, type MaskGround, maskMargin } from '../../masks/mask.js';
import { groundBiomes, type Painted, paintGround } from '../../materials/paint.js';
import { namesOf } from '../../materials/paint-layers.js';
import { MARGIN, type Shaped } from '../../water/shaped-window.js';
import type { ShapedTerrain } from '../terrain.js';
import { pyramidOf } from './ground.js';
import { shapeWindow } from './window-pass.js';

/** The ground that masks read for a shaped window. Only a blur reads past its margin. */
export function groundFor(terrain: ShapedTerrain, shaped: Shaped, masks: readonly (Mask | null)[]): MaskGround {
  const margin = Math.max(0, ...masks.map((mask) => (mask ? maskMargin(mask, shaped.window.spacing) : 0)));
  // The outer samples of the margin are not final, since they lack what lies beyond them.
  return margin <= 1 ? shaped : shapeWindow(terrain, grow(shaped.window, margin - MARGIN), pyramidOf(terrain));
}

/** The biomes and paint layers of a shaped window, without its margin: the ground's own, then roads, sites and locks. */
export function paintWindow(terrain: ShapedTerrain, shaped: Shaped): Painted {
  const ground = groundFor(terrain, shaped, [terrain.biomeMask, terrain.paintMask]);
  const [painted, inner] = [paintGround(terrain, { shaped, ground }), grow(shaped.window, -MARGIN)];
  const names = namesOf(terrain.materials);
  if (terrain.infrastructure) paintInfrastructure(terrain.infrastructure, painted.layers, names, inner);
  for (const lock of terrain.locks) keepPaint(painted, names, inner, lock);
  return painted;
}

/** Just its biomes. */
export function windowBiomes(terrain: ShapedTerrain, shaped: Shaped): Uint8Array {
  const biomes = groundBiomes(terrain, { shaped, ground: groundFor(terrain, shaped, [terrain.biomeMask]) });
  for (const lock of terrain.locks) keepBiomes(biomes, grow(shaped.window, -MARGIN), lock);
  return biomes;
}
