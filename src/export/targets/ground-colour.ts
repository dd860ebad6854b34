import { grow } from '../../core/window.js';
import { MARGIN, type Shaped } from '../../water/shaped-window.js';
import type { Terrain } from '../../world/terrain.js';
import { surfaceMapsOf } from '../../world/window/surface-maps.js';
import { rockLooks } from './rock-colour.js';
import { DEEP_WATER } from './water-look.js';

// sRGB. Grass, scrub and forest also take a share of the biome's own colour.
const SAND = [206, 182, 136];
const DIRT = [150, 118, 84];
const MEADOW = [132, 154, 78];
const STRAW = [170, 152, 98];
const GRAVEL = [146, 139, 124];
const GREY_ROCK = [98, 97, 94];
const BUFF_ROCK = [131, 117, 93];
const RED_ROCK = [140, 100, 72];
const SNOW = [234, 238, 244];
const SHALLOWS = [70, 140, 146];
/** Water hides half of its bed at this depth, in metres. */
const MURK = 9;

/** The ground's red, green and blue as seen from above in even light, with water and streams over it. The arrays have no margin. */
export function groundColours(
  terrain: Terrain,
  shaped: Shaped,
  heights: Float32Array,
  water: Float32Array,
  [sand, dirt, grass, scrub, forest, gravel, rock, snow]: readonly Uint8Array[],
): Uint8Array[] {
  const { tint, dryness, streams } = surfaceMapsOf(terrain, grow(shaped.window, -MARGIN), heights);
  const { brightness, warmth } = rockLooks(terrain, shaped, rock);
  const bands = [0, 1, 2].map(() => new Uint8Array(heights.length));
  for (let i = 0; i < heights.length; i++) {
    const green = (0.66 * forest[i] + 0.64 * grass[i] + 0.56 * scrub[i]) / 255;
    const stone = rock[i] * brightness[i];
    const red = (stone * dryness[i]) / 255;
    const buff = (stone - red) * warmth[i];
    const depth = water[i] - heights[i];
    const wet = depth >= 0 ? 0.65 : streams[i] / 320;
    const deep = depth >= 0 ? depth / (depth + MURK) : 0;
    for (let band = 0; band < 3; band++) {
      const loose = SAND[band] * sand[i] + DIRT[band] * dirt[i] + GRAVEL[band] * gravel[i] + SNOW[band] * snow[i];
      const bare = loose + GREY_ROCK[band] * (stone - red - buff) + BUFF_ROCK[band] * buff + RED_ROCK[band] * red;
      const dry =
        green * tint[3 * i + band] + (bare + 0.32 * MEADOW[band] * grass[i] + 0.4 * STRAW[band] * scrub[i]) / 255;
      const near = dry + (SHALLOWS[band] - dry) * wet;
      bands[band][i] = near + (DEEP_WATER[band] - near) * deep;
    }
  }
  return bands;
}
