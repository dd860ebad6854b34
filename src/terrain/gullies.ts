import type { Grid } from '../core/grid.js';
import { smoothstep } from '../core/maths.js';
import { noiseAt } from '../core/noise.js';
import { windowAt } from '../core/resample.js';
import { type TerrainKernels, withKernels } from '../core/terrain-kernels.js';
import { cropped, grow, sizeOf, type Window } from '../core/window.js';

export interface Gullying {
  readonly seed: number;
  readonly roughness: number;
  readonly depth: number;
}

/** Addresses of a block's layers. `flow` counts the cells that drain through each; `vigour` is about 1. */
export interface GullyLayers {
  readonly heights: number;
  readonly flow: number;
  readonly vigour: number;
}

const ROUNDS = 4;
const SWEEPS = 2;
/** One ring for the noise; per round, one for the shares, one a sweep and one for the cut; four for the smoothing. */
export const GULLY_MARGIN: number = 1 + ROUNDS * (SWEEPS + 2) + 4;

/**
 * Roughens the ground, lets water cut it, and keeps only the fine part of the change, in place.
 * Flow divides among all lower neighbours, so gullies follow the slope and not the grid.
 * `finish` may change the cut ground, at the address that it is given, before the broad part is taken out.
 */
export function cutGullies(
  kernels: TerrainKernels,
  window: Window,
  { heights, flow, vigour }: GullyLayers,
  { seed, roughness, depth }: Gullying,
  finish?: (ground: number) => void,
): void {
  const { call } = kernels;
  const { columns, spacing } = window;
  const count = columns * window.rows;
  // Most sea and sand is skipped; the full work would give the same bits there.
  if (call.isAllZero(vigour, count)) return void kernels.f32(flow, count).fill(0);
  const noise = noiseAt(kernels, window, { seed, wavelength: 9 * spacing, octaves: 1 });
  const shares = kernels.floats(count, 0);
  let [ground, spare, leaving, nextLeaving] = [0, 1, 2, 3].map(() => kernels.floats(count, 0));

  call.roughen(ground, heights, noise, vigour, columns, count, 0.4 * roughness, spacing);
  // Within a few metres, roots and creep heal a rill about as fast as it forms.
  const soilless = 0.3 + 0.7 * smoothstep(0, 5, spacing);
  const tiny = 1e-14 * spacing * spacing * spacing * spacing;
  for (let round = 0; round < ROUNDS && depth > 0; round++) {
    call.weighOutflow(shares, leaving, ground, flow, columns, count, tiny);
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      call.passFlow(flow, nextLeaving, leaving, shares, ground, columns, count, 0.97);
      [leaving, nextLeaving] = [nextLeaving, leaving];
    }
    call.cutGullies(spare, ground, flow, vigour, columns, count, 0.09, 0.11 * depth * soilless, 0.085);
    [ground, spare] = [spare, ground];
  }
  finish?.(ground);

  const change = ground;
  call.addScaled(change, ground, heights, -1, count);
  call.smoothRun(spare, change, 1, count);
  call.smoothRun(leaving, spare, 1, count);
  call.smoothRun(spare, leaving, columns, count);
  call.smoothRun(leaving, spare, columns, count);
  call.keepFine(heights, flow, change, leaving, vigour, count);
}

/** The same over a whole grid. */
export function gullyGrid(heights: Grid, vigour: Grid, window: Window, gullying: Gullying): Grid {
  return withKernels((kernels) => {
    const wider = grow(window, GULLY_MARGIN);
    const [ground, strength] = [heights, vigour].map((grid) =>
      windowAt(kernels, grid, sizeOf(window), wider, 'linear'),
    );
    const count = wider.columns * wider.rows;
    cutGullies(kernels, wider, { heights: ground, flow: kernels.floats(count, 6), vigour: strength }, gullying);
    return { ...heights, data: cropped(kernels.f32(ground, count), wider, window) };
  });
}
