import { random } from '../../core/hash.js';
import { windowOf } from '../../core/resample.js';
import type { Window } from '../../core/window.js';
import { looksOf } from '../../world/looks.js';
import type { Terrain } from '../../world/world-pass.js';

// sRGB. Grass, scrub and forest also take a share of the biome's own colour.
const SAND = [206, 182, 136];
const DIRT = [150, 118, 84];
const MEADOW = [132, 154, 78];
const STRAW = [170, 152, 98];
const GRAVEL = [146, 139, 124];
const GREY_ROCK = [116, 111, 103];
const RED_ROCK = [160, 112, 80];
const SNOW = [234, 238, 244];
const SHALLOWS = [70, 140, 146];
export const DEEP_WATER: readonly number[] = [20, 54, 92];
/** Water hides half of its bed at this depth, in metres. */
const MURK = 9;

/** How bright bare rock is: its beds follow the strata's dip, and each sample differs a little. */
function rockShades(
  { relief, size, seed }: Terrain,
  window: Window,
  heights: Float32Array,
  rock: Uint8Array,
): Float32Array {
  const dips = windowOf(relief.dips, size, window, 'linear').data;
  const shades = new Float32Array(heights.length);
  for (let i = 0; i < shades.length; i++) {
    if (rock[i] === 0) continue;
    const bed = random(seed, Math.floor((heights[i] + dips[i]) / (1.5 * relief.spacing)));
    const grain = random(seed, window.west + (i % window.columns), window.north - Math.floor(i / window.columns));
    shades[i] = 0.88 + 0.14 * bed + 0.1 * grain;
  }
  return shades;
}

/** The ground's red, green and blue as seen from above in even light, with water and streams over it. */
export function groundColours(
  terrain: Terrain,
  window: Window,
  heights: Float32Array,
  water: Float32Array,
  [sand, dirt, grass, scrub, forest, gravel, rock, snow]: readonly Uint8Array[],
): Uint8Array[] {
  const { tint, dryness, streams } = looksOf(terrain, window, heights);
  const shades = rockShades(terrain, window, heights, rock);
  const bands = [0, 1, 2].map(() => new Uint8Array(heights.length));
  for (let i = 0; i < heights.length; i++) {
    const green = (0.66 * forest[i] + 0.64 * grass[i] + 0.56 * scrub[i]) / 255;
    const stone = rock[i] * shades[i];
    const red = (stone * dryness[i]) / 255;
    const depth = water[i] - heights[i];
    const wet = depth >= 0 ? 0.65 : streams[i] / 320;
    const deep = depth >= 0 ? depth / (depth + MURK) : 0;
    for (let band = 0; band < 3; band++) {
      const loose = SAND[band] * sand[i] + DIRT[band] * dirt[i] + GRAVEL[band] * gravel[i] + SNOW[band] * snow[i];
      const bare = loose + GREY_ROCK[band] * (stone - red) + RED_ROCK[band] * red;
      const dry =
        green * tint[3 * i + band] + (bare + 0.32 * MEADOW[band] * grass[i] + 0.4 * STRAW[band] * scrub[i]) / 255;
      const near = dry + (SHALLOWS[band] - dry) * wet;
      bands[band][i] = near + (DEEP_WATER[band] - near) * deep;
    }
  }
  return bands;
}
