import { CLIMATE_RESOLUTION } from '../../climate/climate.js';
import { type Grid, mapGrid, rangeOf } from '../../core/grid.js';
import { smoothstep } from '../../core/maths.js';
import { resize } from '../../core/resample.js';
import { coarser } from '../../core/window.js';
import type { Operator } from '../../graph/operator.js';
import { field } from '../../graph/ports.js';

/** As shares of the relief. Smaller changes leave the climate exactly as it was, and with it all the land far from them. */
const FELT_CHANGE = [0.02, 0.04] as const;

/** The land that the climate meets, with what the steps changed. */
export const steppedLand: Operator<null, Record<'raised' | 'before' | 'eroded', Grid>, { land: Grid }> = {
  id: 'stepped land',
  inputs: { raised: field('m'), before: field('m'), eroded: field('m') },
  outputs: { land: field('m') },
  isCached: false,
  run(_, layers, { window }): { land: Grid } {
    const coarse = coarser(window, CLIMATE_RESOLUTION);
    const [raised, before, after] = [layers.raised, layers.before, layers.eroded].map((grid) => resize(grid, coarse));
    const [low, high] = rangeOf(after.data);
    const land = mapGrid(raised, (height, i) => {
      const change = Math.abs(after.data[i] - before.data[i]);
      // The uplifted land has no valleys yet. Where the steps rule the ground, that difference no longer counts.
      const uncut = height - before.data[i];
      const stepped = after.data[i] + Math.sign(uncut) * Math.max(0, Math.abs(uncut) - change);
      return height + (stepped - height) * smoothstep(...FELT_CHANGE, change / (high - low || 1));
    });
    return { land };
  },
};
