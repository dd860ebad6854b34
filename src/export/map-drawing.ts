import type { Grid } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { clamp, smoothstep } from '../core/maths.js';
import { windowOf } from '../core/resample.js';
import type { Window } from '../core/window.js';
import { forSamplesNearRivers } from '../water/carve.js';
import { CHART_COLUMNS, chartColumn, chartRow } from '../world/cover.js';
import { MARGIN, paintWindow, shapeWindow } from '../world/window-pass.js';
import type { Terrain } from '../world/world-pass.js';

export interface Scene {
  readonly shadow: Grid;
  readonly sky: Grid;
  /** About 0.5 at a shore and 1 in open water. */
  readonly offshore: Grid;
  /** Typical spacing of side valleys, in metres. */
  readonly scale: number;
}

/** The sun stands in the north-west, this many metres up for each metre away. */
export const SUN_RISE: number = 0.75;
const SUN_UP = SUN_RISE / Math.sqrt(1 + SUN_RISE * SUN_RISE);
const SUN_ASIDE = Math.SQRT1_2 / Math.sqrt(1 + SUN_RISE * SUN_RISE);

// Red, green and blue, from 0 to 255.
const SAND = [220, 192, 140];
const DIRT = [172, 136, 96];
const GRAVEL = [158, 150, 136];
const GREY_ROCK = [128, 122, 110];
const RED_ROCK = [168, 118, 84];
const SNOW = [240, 243, 248];
const STRAW = [186, 168, 108];
const MEADOW = [150, 172, 84];
const SUNLIGHT = [1.04, 0.98, 0.86];
const SKYLIGHT = [0.36, 0.42, 0.52];
const SHALLOWS = [96, 184, 186];
const SHELF = [40, 122, 160];
const DEEP = [19, 56, 104];
const FRESH = [74, 146, 186];

/** How much of each pixel rivers cover. One too narrow for the pixels is drawn as a faint line. */
function riverCoverage({ waters }: Terrain, window: Window): Float32Array {
  const { rivers } = waters;
  const { spacing } = window;
  const coverage = new Float32Array(window.columns * window.rows);
  forSamplesNearRivers(
    rivers,
    window,
    (width) => width / 2 + 1.3 * spacing,
    (sample, distance, point) => {
      const pixels = rivers.points[point + 3] / spacing;
      const opacity = Math.min(1, 0.42 + 0.8 * pixels);
      coverage[sample] = Math.max(
        coverage[sample],
        opacity * clamp(Math.max(pixels, 1.3) / 2 + 0.5 - distance / spacing, 0, 1),
      );
    },
  );
  return coverage;
}

/** The red, green and blue of a window of the map. */
export function drawMap(terrain: Terrain, scene: Scene, window: Window): Uint8Array {
  const { cover, seaLevel } = terrain;
  const { colours } = cover;
  const { columns, rows, spacing } = window;
  const shaped = shapeWindow(terrain, window);
  const { heights, water, kinds } = shaped;
  const [sand, dirt, grass, scrub, forest, gravel, rock, snow] = paintWindow(terrain, shaped).layers;
  const fields = [scene.shadow, scene.sky, scene.offshore, cover.warmth, cover.rain, terrain.relief.dips];
  const [shadow, sky, offshore, warmth, rain, dips] = fields.map(
    (grid) => windowOf(grid, terrain.size, window, 'linear').data,
  );
  const rivers = riverCoverage(terrain, window);
  const stride = shaped.window.columns;
  const softness = 1.2 * Math.max(spacing, terrain.relief.spacing);
  const pixels = new Uint8ClampedArray(columns * rows * 3);

  for (let row = 0, i = 0; row < rows; row++) {
    for (let column = 0, at = (row + MARGIN) * stride + MARGIN; column < columns; column++, at++, i++) {
      const isStill = kinds[at] === 1 || kinds[at] === 2;
      const top = isStill ? water[at] : heights[at];
      const unshadowed = smoothstep(softness, -0.4 * softness, shadow[i] - top);
      const eastward = (heights[at + 1] - heights[at - 1]) / (2 * spacing);
      const northward = (heights[at - stride] - heights[at + stride]) / (2 * spacing);
      const upright = 1 / Math.sqrt(1 + eastward * eastward + northward * northward);
      const facing = (SUN_ASIDE * (eastward - northward) + SUN_UP) * upright;

      if (isStill) {
        // An elevation model gives water no depth, so distance from the shore stands in for it.
        const recorded = top - heights[at];
        const depth = recorded > 0.1 ? recorded / scene.scale : 0.16 * smoothstep(0.42, 1.25, offshore[i]);
        const deepening = kinds[at] === 1 ? depth / (depth + 0.012) : 0.45 + (0.55 * depth) / (depth + 0.006);
        const deep = (depth * depth) / (depth * depth + (kinds[at] === 1 ? 0.016 : 0.003));
        const light = 0.8 + 0.2 * unshadowed + 0.3 * (facing - SUN_UP) * (1 - deep);
        const clear = 0.55 * smoothstep(0.3, 0, deepening);
        for (let band = 0; band < 3; band++) {
          const near = SHALLOWS[band] + (SHELF[band] - SHALLOWS[band]) * deepening;
          pixels[3 * i + band] = (near + (DEEP[band] - near) * deep + (SAND[band] - near) * clear) * light;
        }
        continue;
      }

      const celsius = warmth[i] - cover.lapse * Math.max(0, top - seaLevel);
      const chartX = chartColumn(rain[i]);
      const chartY = chartRow(celsius);
      const [across, down] = [chartX % 1, chartY % 1];
      const entry = 3 * ((chartY | 0) * CHART_COLUMNS + (chartX | 0));
      const arid = smoothstep(650, 250, rain[i]) * smoothstep(2, 12, celsius);
      const bed = (top + dips[i]) / (0.028 * scene.scale);
      const bedShade = 1 + ((hash(terrain.seed, Math.floor(bed)) & 255) / 255 - 0.5) * (0.08 + 0.2 * arid);
      const canopy = 0.62 + (hash(terrain.seed, window.west + column, window.north - row) & 255) * (0.2 / 255);
      // The curve keeps contrast among the sunlit slopes, and cast shadows stay light enough to see into.
      const sun = Math.max(0, facing) * (0.55 + 0.75 * facing) * (0.3 + 0.7 * unshadowed);
      // Some light from the north keeps shadowed slopes readable.
      const ambient = (0.35 + 0.8 * sky[i]) * (0.62 + 0.38 * upright + 0.42 * (facing - SUN_UP * upright));
      for (let band = 0; band < 3; band++) {
        const upper = colours[entry + band] + (colours[entry + 3 + band] - colours[entry + band]) * across;
        const below = entry + 3 * CHART_COLUMNS + band;
        const tint = upper + (colours[below] + (colours[below + 3] - colours[below]) * across - upper) * down;
        const stone = (GREY_ROCK[band] + (RED_ROCK[band] - GREY_ROCK[band]) * arid) * bedShade;
        const plants =
          forest[i] * tint * canopy +
          grass[i] * (0.68 * tint + 0.32 * MEADOW[band]) +
          scrub[i] * (0.6 * tint + 0.4 * STRAW[band]);
        const ground =
          sand[i] * SAND[band] +
          dirt[i] * DIRT[band] +
          gravel[i] * (0.6 * GRAVEL[band] + 0.4 * stone) +
          rock[i] * stone +
          snow[i] * SNOW[band];
        // Light adds up linearly, and a square root is close enough to the screen's curve.
        const light = Math.sqrt(sun * SUNLIGHT[band] + Math.max(0.05, ambient) * SKYLIGHT[band] * 0.82);
        const land = ((plants + ground) / 255) * light * 1.06;
        pixels[3 * i + band] = land + (FRESH[band] * (0.8 + 0.3 * unshadowed) - land) * rivers[i];
      }
    }
  }
  return new Uint8Array(pixels.buffer);
}
