// The colour of the sea and lakes by their depth, as one picture of the world.
import type { Codecs } from '../../core/host.js';
import { exp, lerp, smoothstep } from '../../core/maths.js';
import type { Job } from '../../core/pool.js';
import { type Size, type Window, windowOver } from '../../core/window.js';
import { encodePng } from '../../formats/png-writer.js';
import { withoutMargin } from '../../water/shaped-window.js';
import type { Terrain } from '../../world/terrain.js';
import { shapeWindow } from '../../world/window/window-pass.js';

export interface WaterLook {
  /** Colour and opacity, with a pixel for each of the window's samples. */
  readonly png: Uint8Array;
  readonly window: Window;
  /** The sea's level, if it lies all round the world. The picture's rim is then DEEP_WATER. */
  readonly openSea?: number;
}

// sRGB.
export const DEEP_WATER: readonly number[] = [20, 54, 92];
const SHALLOW_WATER = [30, 124, 130];
/** Metres of depth over which the colour and the clearness each fall to 1 / e of the way. */
const [DARKENING, CLOUDING] = [14, 6];
const LEAST_OPACITY = 0.5;
const MOST_PIXELS = 512;
/** Over this share of the shorter side, an open sea turns deep towards the world's edge. */
const OFFING = 0.05;
const [SEA, LAKE] = [1, 2];

function distanceToRim({ columns, rows }: Window, sample: number): number {
  const [column, row] = [sample % columns, Math.floor(sample / columns)];
  return Math.min(column, row, columns - 1 - column, rows - 1 - row);
}

export const waterLookJob: Job<{ terrain: Terrain; size: Size }, WaterLook> = {
  name: 'water look',
  run({ terrain, size }, codecs: Codecs): WaterLook {
    const { shores } = terrain.waters;
    const window = windowOver(size, Math.min(MOST_PIXELS, 2 * (Math.max(shores.columns, shores.rows) - 1)));
    const shaped = shapeWindow(terrain, window);
    const [heights, water] = [shaped.heights, shaped.water].map((values) => withoutMargin(values, shaped.window));
    const kinds = withoutMargin(shaped.kinds, shaped.window);
    const isOpen = kinds.every((kind, i) => kind === SEA || distanceToRim(window, i) > 0);
    const offing = 2 + OFFING * Math.min(window.columns, window.rows);
    const pixels = new Uint8Array(4 * kinds.length);
    for (let i = 0; i < kinds.length; i++) {
      const depth = kinds[i] === SEA || kinds[i] === LAKE ? water[i] - heights[i] : 0;
      const inshore = isOpen ? smoothstep(1, offing, distanceToRim(window, i)) : 1;
      const shallowness = inshore * exp(-depth / DARKENING);
      for (let band = 0; band < 3; band++)
        pixels[4 * i + band] = lerp(DEEP_WATER[band], SHALLOW_WATER[band], shallowness) + 0.5;
      pixels[4 * i + 3] = 255 * lerp(1, LEAST_OPACITY, inshore * exp(-depth / CLOUDING)) + 0.5;
    }
    const png = encodePng(pixels, { ...window, channels: 4, depth: 8 }, codecs);
    return { png, window, openSea: isOpen ? terrain.seaLevel : undefined };
  },
};
