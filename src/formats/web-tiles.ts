import { TAU } from '../core/maths.js';
import { EQUATORIAL_RADIUS } from './geodesy.js';
import type { GeoTransform } from './raster.js';

/** The side of Web Mercator's square world. */
export const MERCATOR_SIDE: number = TAU * EQUATORIAL_RADIUS;

/** The frame of tile x, y (from the north-west) in Web Mercator metres. */
export function frameOfWebTile(zoom: number, x: number, y: number, pixels: number): GeoTransform {
  const step = MERCATOR_SIDE / (1 << zoom) / pixels;
  return {
    west: (x * pixels + 0.5) * step - MERCATOR_SIDE / 2,
    north: MERCATOR_SIDE / 2 - (y * pixels + 0.5) * step,
    stepX: step,
    stepY: step,
  };
}
