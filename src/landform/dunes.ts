import { createGrid, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { atan2, cos, hypot, lerp, sin, smoothstep, TAU } from '../core/maths.js';
import { smoothNoiseGrid } from '../core/noise.js';
import { blur, resize, slopeOf } from '../core/resample.js';
import { coarser, type Window } from '../core/window.js';

export interface Dunes {
  readonly heights: Grid;
  /** 0 to 1: how much of the ground is sand sea. */
  readonly sand: Grid;
}

export interface DuneField {
  readonly seed: number;
  readonly window: Window;
  readonly scale: number;
  readonly amount: number;
  /** Where the climate allows dunes, on a coarse grid that `wind` shares. */
  readonly desert: Grid;
  readonly wind: { readonly east: Grid; readonly north: Grid };
}

const WINDWARD_SHARE = 0.72;

/** A long back to the wind, a sharp brink, and a short slip face. */
function profile(phase: number): number {
  const t = phase - Math.floor(phase);
  if (t < WINDWARD_SHARE) return smoothstep(0, 1.25 * WINDWARD_SHARE, t) / smoothstep(0, 1.25, 1);
  const left = (1 - t) / (1 - WINDWARD_SHARE);
  return left * (0.55 + 0.45 * left);
}

/** Buries level desert under sand, with crests across the desert's mean wind. Heights count from the sea. */
export function raiseDunes(heights: Grid, { seed, window, scale, amount, desert, wind }: DuneField): Dunes {
  if (amount === 0 || rangeOf(desert.data)[1] < 0.05) return { heights, sand: createGrid(2, 2) };
  const [east, north] = [wind.east, wind.north].map(({ data }) =>
    data.reduce((sum, speed, i) => sum + speed * desert.data[i], 0),
  );
  const speed = hypot(east, north);
  const [towardsX, towardsY] = speed > 1e-6 ? [east / speed, north / speed] : [1, 0];
  const wavelength = Math.max(0.55 * scale, 10 * window.spacing);
  const noise = (over: Window, salt: number, lengths: number, octaves: number): Float32Array =>
    smoothNoiseGrid(over, { seed: hash(seed, salt), wavelength: lengths * wavelength, octaves, gain: 0.42 }).data;

  const coarse = coarser(window, 257);
  const ground = resize(heights, coarse);
  const slopes = blur(slopeOf(ground, coarse.spacing), (0.35 * scale) / coarse.spacing).data;
  const patches = noise(coarse, 0, 22, 5);
  const cover = mapGrid(
    resize(desert, coarse, 'linear'),
    (share, i) => smoothstep(0.35, 0.9, share) * smoothstep(0.11, 0.02, slopes[i] + 0.05 * patches[i]),
  );
  const sand = resize(cover, window, 'linear');
  const buried = blur(heights, (0.3 * wavelength) / window.spacing).data;
  const [sway, otherSway, takeover, size] = [
    noise(window, 1, 7, 3),
    noise(window, 2, 7, 3),
    noise(window, 3, 8, 1),
    noise(window, 4, 3, 1),
  ];
  const raised = mapGrid(heights, (height, i) => {
    const share = sand.data[i] * smoothstep(0, 0.01 * scale, height);
    if (share === 0) return height;
    const along =
      (((i % window.columns) * towardsX - Math.floor(i / window.columns) * towardsY) * window.spacing) / wavelength;
    // The sum of two trains of waves has one phase, whose crests fork and end wherever the trains cancel.
    const [first, second] = [TAU * (along + 0.5 * sway[i]), TAU * (1.15 * along + 0.5 * otherSway[i])];
    const lead = smoothstep(-0.7, 0.7, takeover[i]);
    const [x, y] = [lerp(cos(first), cos(second), lead), lerp(sin(first), sin(second), lead)];
    const dune = profile(atan2(y, x) / TAU) * smoothstep(0, 0.6, hypot(x, y)) * (0.85 + 0.3 * size[i]);
    return height + share * (0.8 * (buried[i] - height) + amount * 0.12 * wavelength * dune);
  });
  return { heights: raised, sand };
}
