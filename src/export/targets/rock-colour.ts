// Bare rock has no plants to break it up, so its colour must: beds, patches, bleached ribs and stained hollows.
import { random, seedFor } from '../../core/hash.js';
import { clamp, lerp } from '../../core/maths.js';
import { smoothNoiseGrid } from '../../core/noise.js';
import { windowOf } from '../../core/resample.js';
import { grow } from '../../core/window.js';
import { MARGIN, type Shaped } from '../../water/shaped-window.js';
import type { Terrain } from '../../world/terrain.js';

export interface RockLooks {
  /** About 1, and under 1.65. */
  readonly brightness: Float32Array;
  /** From 0, grey, to 1, buff. */
  readonly warmth: Float32Array;
}

/** In cells of the simulation grid. */
const [THIN_BED, THICK_BED, PATCH] = [1.1, 4.3, 70];

/** From -0.5 to 0.5 at a level that is counted in beds. Each bed is even, and turns into the next at its top. */
function bedAt(seed: number, level: number): number {
  const bed = Math.floor(level);
  return lerp(random(seed, bed), random(seed, bed + 1), Math.max(0, 2 * (level - bed) - 1)) - 0.5;
}

/** For the samples inside the margin that have any `rock`. */
export function rockLooks({ relief, size, seed }: Terrain, shaped: Shaped, rock: Uint8Array): RockLooks {
  const [brightness, warmth] = [0, 1].map(() => new Float32Array(rock.length));
  const { heights } = shaped;
  const window = grow(shaped.window, -MARGIN);
  const { spacing, columns, rows, west, north } = window;
  const own = seedFor(seed, 'rock colour');
  const dips = windowOf(relief.dips, size, window, 'linear').data;
  const patches = smoothNoiseGrid(window, {
    seed: own,
    wavelength: PATCH * relief.spacing,
    octaves: 4,
    gain: 0.6,
  }).data;
  const pitch = shaped.window.columns;
  for (let row = 0, i = 0; row < rows; row++) {
    for (let column = 0, at = (row + MARGIN) * pitch + MARGIN; column < columns; column++, at++, i++) {
      if (rock[i] === 0) continue;
      const left = heights[at - 1];
      const right = heights[at + 1];
      const above = heights[at - pitch];
      const below = heights[at + pitch];
      const convexity = (4 * heights[at] - left - right - above - below) / spacing;
      const rise = ((right - left) * (right - left) + (above - below) * (above - below)) / (4 * spacing * spacing);
      const level = (heights[at] + dips[i]) / relief.spacing + 2 * patches[i];
      const thick = bedAt(own + 1, level / THICK_BED);
      const beds = (0.2 * bedAt(own, level / THIN_BED) + 0.14 * thick) * clamp(1 + patches[i], 0.2, 1.5);
      const grain = 0.14 * (random(own, west + column, north - row) - 0.5);
      const weathering = clamp(0.6 * convexity, -0.36, 0.16) - (0.3 * rise) / (1 + rise);
      brightness[i] = 1.14 + beds + grain + weathering;
      warmth[i] = clamp(0.45 + 0.6 * patches[i] + 0.35 * thick, 0, 1);
    }
  }
  return { brightness, warmth };
}
