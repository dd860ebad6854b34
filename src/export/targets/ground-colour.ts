import { withKernels } from '../../core/terrain-kernels.js';
import { grow } from '../../core/window.js';
import { GroundColours } from '../../materials/colours.js';
import type { Painted } from '../../materials/paint.js';
import { MARGIN, type Shaped } from '../../water/shaped-window.js';
import type { Terrain } from '../../world/terrain.js';
import { drawStreams } from '../../world/window/surface-maps.js';
import { rockLooks } from './rock-colour.js';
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
  const window = grow(shaped.window, -MARGIN);
  const streams = drawStreams(terrain, window);
  const dry = withKernels((kernels) => {
    const ground = new GroundColours(kernels, terrain, window, kernels.put(heights), painted);
    return ground.bytes(ground.mixed());
  });
  const rock =
    painted.layers[terrain.materials.findIndex(({ name }) => name === 'rock')] ?? new Uint8Array(heights.length);
  const { brightness } = rockLooks(terrain, shaped, rock);
  const bands = [0, 1, 2].map(() => new Uint8Array(heights.length));
  for (let i = 0; i < heights.length; i++) {
    const depth = water[i] - heights[i];
    const wet = depth >= 0 ? 0.65 : streams[i] / 320;
    const deep = depth >= 0 ? depth / (depth + MURK) : 0;
    for (let band = 0; band < 3; band++) {
      const own = Math.min(255, dry[3 * i + band] * (1 + ((brightness[i] - 1) * rock[i]) / 255));
      const near = own + (SHALLOWS[band] - own) * wet;
      bands[band][i] = near + (DEEP_WATER[band] - near) * deep;
    }
  }
  return bands;
}
