import { grow } from '../../core/window.js';
import { keepBiomes, keepPaint } from '../../level/locks/paint.js';
import { paintInfrastructure } from '../../level/roads/road-cover.js';
import { groundBiomes, type Painted, paintGround } from '../../materials/paint.js';
import { namesOf } from '../../materials/paint-layers.js';
import { MARGIN, type Shaped } from '../../water/shaped-window.js';
import type { ShapedTerrain } from '../terrain.js';
import { finalGround } from './masks.js';

/** The biomes and paint layers of a shaped window, without its margin: the ground's own, then roads, sites and locks. */
export function paintWindow(terrain: ShapedTerrain, shaped: Shaped): Painted {
  const ground = finalGround(terrain, [terrain.biomeMask, terrain.paintMask], shaped);
  const [painted, inner] = [paintGround(terrain, { shaped, ground }), grow(shaped.window, -MARGIN)];
  const names = namesOf(terrain.materials);
  if (terrain.infrastructure) paintInfrastructure(terrain.infrastructure, painted.layers, names, inner);
  for (const lock of terrain.locks) keepPaint(painted, names, inner, lock);
  return painted;
}

/** Just its biomes. */
export function windowBiomes(terrain: ShapedTerrain, shaped: Shaped): Uint8Array {
  const biomes = groundBiomes(terrain, { shaped, ground: finalGround(terrain, [terrain.biomeMask], shaped) });
  for (const lock of terrain.locks) keepBiomes(biomes, grow(shaped.window, -MARGIN), lock);
  return biomes;
}
