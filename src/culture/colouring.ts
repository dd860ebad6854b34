// The colours of a plot's ground, three bytes a sample.
import type { Grid } from '../core/grid.js';
import { clamp, smoothstep } from '../core/maths.js';

/** One plot in one frame. */
export interface PlotFrame {
  /** From 0 to 1. */
  readonly heights: Grid;
  /** As it was scanned, three bytes a sample. */
  readonly colours: Uint8Array;
}

export type Colouring = 'own' | 'bands' | 'classes';

/** A plot's full height, over its longer side, as pictures of it show it. */
export const RELIEF: number = 0.06;
/** Ground below this height is under water. */
export const WATER_LEVEL: number = 0.035;

const BANDS = [
  [0, 38, 84, 122],
  [WATER_LEVEL - 0.002, 72, 140, 160],
  [WATER_LEVEL, 206, 194, 150],
  [0.06, 196, 186, 136],
  [0.09, 112, 148, 74],
  [0.28, 72, 116, 58],
  [0.48, 62, 92, 54],
  [0.62, 122, 112, 88],
  [1, 128, 124, 122],
];
const [ROCK, SNOW] = [
  [116, 106, 96],
  [246, 248, 252],
];
const STEPS = 1024;

const BAND_TABLE = Uint8Array.from({ length: 3 * (STEPS + 1) }, (_, at) => {
  const height = Math.floor(at / 3) / STEPS;
  const above = Math.max(
    1,
    BANDS.findIndex(([top]) => top >= height),
  );
  const [low, high, channel] = [BANDS[above - 1], BANDS[above], 1 + (at % 3)];
  return low[channel] + ((high[channel] - low[channel]) * (height - low[0])) / (high[0] - low[0]);
});

/** Water, sand, grass, forest and rock by height. Snow lies on high ground where it is not steep. */
export function bandColours({ columns, rows, data }: Grid): Uint8Array {
  const colours = new Uint8Array(3 * data.length);
  const gradient = (RELIEF * Math.max(columns, rows)) / 2;
  for (let row = 0, i = 0; row < rows; row++) {
    const [up, down] = [row > 0 ? columns : 0, row < rows - 1 ? columns : 0];
    for (let column = 0; column < columns; column++, i++) {
      const east = data[column < columns - 1 ? i + 1 : i] - data[column > 0 ? i - 1 : i];
      const south = data[i + down] - data[i - up];
      const slope = gradient * Math.sqrt(east * east + south * south);
      const rock = 0.8 * smoothstep(0.9, 2, slope) * smoothstep(0.12, 0.3, data[i]);
      const snow = smoothstep(0.69, 0.77, data[i]) * (1 - smoothstep(0.7, 1.5, slope));
      const band = 3 * Math.round(clamp(data[i], 0, 1) * STEPS);
      for (let channel = 0; channel < 3; channel++) {
        const bare = BAND_TABLE[band + channel] + (ROCK[channel] - BAND_TABLE[band + channel]) * rock;
        colours[3 * i + channel] = bare + (SNOW[channel] - bare) * snow;
      }
    }
  }
  return colours;
}
