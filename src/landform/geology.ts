import { type Grid, mapGrid } from '../core/grid.js';
import { random, seedFor } from '../core/hash.js';
import { smoothstep } from '../core/maths.js';
import { smoothNoiseGrid } from '../core/noise.js';
import { resize } from '../core/resample.js';
import { coarser, type Window } from '../core/window.js';

/** The rock of a world, which all its stages share. */
export interface Bedrock {
  readonly seed: number;
  /** Typical spacing of side valleys, in metres. */
  readonly scale: number;
  readonly contrast: number;
}

/** About 1, from 0.5 to 2: folded belts of hard and soft rock, with all the detail that the window can hold. */
export function hardnessOver(window: Window, { seed, scale, contrast }: Bedrock): Grid {
  const wavelength = 7 * scale;
  let octaves = 1;
  for (let length = wavelength; length > 20 * window.spacing && octaves < 9; length /= 2) octaves++;
  const direction = 180 * random(seed, 7);
  const belts = smoothNoiseGrid(window, {
    seed: seedFor(seed, 'belts'),
    wavelength,
    octaves,
    gain: 0.6,
    warp: 0.2,
    stretch: 2,
    direction,
  });
  return mapGrid(belts, (value) => {
    const half = 0.21 * contrast * value;
    const root = half + Math.sqrt(1 + half * half);
    return root * root;
  });
}

/** How far the beds lie above or below level, in metres: they dip gently, and are cut by the valleys. */
export function dipOver(window: Window, { seed, scale }: Bedrock): Grid {
  const folds = smoothNoiseGrid(window, { seed: seedFor(seed, 'dip'), wavelength: 16 * scale, octaves: 4, gain: 0.35 });
  return mapGrid(folds, (value) => 0.07 * scale * value);
}

/** From 0 to 1 through one bed: a concave talus up to `foot`, the cliff, and the nearly level top. */
function stepped(t: number, foot: number): number {
  const brink = foot + 0.08;
  if (t < foot) return ((0.25 + (0.3 * t) / foot) * t) / foot;
  return t < brink ? 0.55 + (0.37 * (t - foot)) / (brink - foot) : 0.92 + (0.08 * (t - brink)) / (1 - brink);
}

/**
 * Steps the ground where `amount` says that hard and soft beds alternate. Slopes settle in proportion to
 * hardness, so each hard bed becomes a cliff with a bench or a mesa's top above it. Heights count from the sea.
 */
export function exposeStrata(heights: Grid, window: Window, amount: Grid, bedrock: Bedrock): Grid {
  const thickness = 0.2 * bedrock.scale;
  const dips = resize(dipOver(coarser(window, 257), bedrock), window).data;
  return mapGrid(heights, (height, i) => {
    const share = Math.min(amount.data[i], 0.97) * smoothstep(0, 0.4 * thickness, height);
    if (share < 0.01) return height;
    const level = (height + dips[i]) / thickness;
    const bed = Math.floor(level);
    const hardness = smoothstep(-0.25, 0.45, random(bedrock.seed, bed, 2));
    return (
      height +
      share * hardness * thickness * (stepped(level - bed, 0.2 + 0.3 * random(bedrock.seed, bed, 1)) - level + bed)
    );
  });
}
