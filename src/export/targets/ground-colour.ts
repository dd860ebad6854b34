import { grow } from '../../core/window.js';
import { albedoOf } from '../../materials/albedo.js';
import type { Painted } from '../../materials/paint.js';
import { MARGIN, type Shaped } from '../../water/shaped-window.js';
import type { Terrain } from '../../world/terrain.js';
import { drawStreams } from '../../world/window/surface-maps.js';
import { DEEP_WATER } from './water-look.js';

const SHALLOWS = [70, 140, 146];
/** Water hides half of its bed at this depth, in metres. */
const MURK = 9;

/** The ground's red, green and blue as seen from above in even light, with water and streams over it. The arrays have no margin. */
export function groundColours(
  terrain: Terrain,
  shaped: Shaped,
  heights: Float32Array,
  water: Float32Array,
  painted: Painted,
): Uint8Array[] {
  const streams = drawStreams(terrain, grow(shaped.window, -MARGIN));
  const dry = albedoOf(terrain, shaped, painted);
  const bands = [0, 1, 2].map(() => new Uint8Array(heights.length));
  for (let i = 0; i < heights.length; i++) {
    const depth = water[i] - heights[i];
    const wet = depth >= 0 ? 0.65 : streams[i] / 320;
    const deep = depth >= 0 ? depth / (depth + MURK) : 0;
    for (let band = 0; band < 3; band++) {
      const own = dry[3 * i + band];
      const near = own + (SHALLOWS[band] - own) * wet;
      bands[band][i] = near + (DEEP_WATER[band] - near) * deep;
    }
  }
  return bands;
}
