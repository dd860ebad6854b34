import { defineLoop, type Floats, inBands, type RowLoop } from '../core/bands.js';
import { withFields } from '../core/fields.js';
import { type Grid, mapGrid } from '../core/grid.js';
import { random, seedFor } from '../core/hash.js';
import { smoothNoiseGrid } from '../core/noise.js';
import type { Window } from '../core/window.js';

/** The rock of a world, which all its stages share. */
export interface Bedrock {
  readonly seed: number;
  /** Typical spacing of side valleys, in metres. */
  readonly scale: number;
  readonly contrast: number;
}

/** Half of the hardness's logarithm, about, for each unit of noise at a contrast of 1. */
const HARDNESS_SPREAD = 0.21;

export const hardnessLoop: RowLoop<Floats<'belts'> & { contrast: number }, Floats<'hardness'>> = defineLoop({
  name: 'hardness',
  outputs: { hardness: Float32Array },
  fill({ belts, contrast }, { hardness }, { first, end }) {
    for (let i = first; i < end; i++) {
      const half = HARDNESS_SPREAD * contrast * belts[i];
      const root = half + Math.sqrt(1 + half * half);
      hardness[i] = root * root;
    }
  },
});

/** About 1, from 0.5 to 2: folded belts of hard and soft rock, with all the detail that the window can hold. */
export function hardnessOver(window: Window, { seed, scale, contrast }: Bedrock): Grid {
  const wavelength = 7 * scale;
  let octaves = 1;
  for (let length = wavelength; length > 20 * window.spacing && octaves < 9; length /= 2) octaves++;
  const direction = 180 * random(seed, 7);
  const belts = {
    seed: seedFor(seed, 'belts'),
    wavelength,
    octaves,
    gain: 0.6,
    warp: 0.2,
    stretch: 2,
    direction,
  };
  const { hardness } = withFields(() =>
    inBands(hardnessLoop, { belts: smoothNoiseGrid(window, belts).data, contrast }, window),
  );
  return { columns: window.columns, rows: window.rows, data: hardness };
}

/** How far the beds lie above or below level, in metres: they dip gently, and are cut by the valleys. */
export function dipOver(window: Window, { seed, scale }: Bedrock): Grid {
  const folds = smoothNoiseGrid(window, { seed: seedFor(seed, 'dip'), wavelength: 16 * scale, octaves: 4, gain: 0.35 });
  return mapGrid(folds, (value) => 0.07 * scale * value);
}
