import * as z from 'zod';
import { NOWHERE } from '../core/geometry.js';
import { rangeOf } from '../core/grid.js';
import { clamp, smoothstep } from '../core/maths.js';
import { valueAt } from '../core/window.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import { DRY } from '../water/edits.js';
import { Area, areaKeys, statesArea } from './common/area.js';
import { elevation, length } from './common/keys.js';
import { samplesOf } from './common/samples.js';

/** The usual bank is this many times as wide as it is high, within these shares of the area's half width. It is
 * `steepness` times as steep as its mean, is `rounded` over a share of its width, and from the share `eased` on gives way. */
const BANK = { run: 2.5, least: 0.4, most: 6, steepness: 2.1, rounded: 0.08, eased: 0.4 };
/** In metres: an area that the coast runs through is levelled at least this far above the sea. */
const FREEBOARD = 1;

interface Surveyed {
  /** Null where it covers no ground. */
  readonly height: number | null;
  /** Null where its mask alone gives its shape. */
  readonly falloff: number | null;
  /** In metres: the most that the old ground differs from the level. */
  readonly relief?: number;
}

/** The heights where the mask is at least half of its greatest. */
function underMask(heights: Float32Array, weights: Float32Array): Float32Array {
  const half = rangeOf(weights)[1] / 2;
  return heights.filter((_, i) => weights[i] > half);
}

export const flatten = defineStep({
  id: 'flatten',
  description: 'Levels an area and keeps it dry: rivers go round it.',
  parameters: z.strictObject({
    height: elevation("Of the level ground. Default: the area's mean.").optional(),
    ...areaKeys,
    falloff: length('Width of the bank round the disc or rectangle. Default: as wide as the ground needs.').optional(),
  }),
  inputs: HEIGHT,
  outputs: { ...HEIGHT, dry: DRY },
  reach: () => 'point',
  survey(own, { height: { data } }, context): Surveyed {
    const { window, size, seaLevel, hasMask, label, warn } = context;
    const area = hasMask && !statesArea(own) ? null : new Area(own, size);
    const heights = area
      ? Float32Array.from(area.places(), (place) => valueAt(window, data, place))
      : underMask(data, context.weights as Float32Array);
    if (heights.length === 0 && own.height === undefined) {
      warn(`${label} has no effect: its mask is empty.`, 'no-effect');
      return { height: null, falloff: null };
    }
    const [low, high] = rangeOf(heights);
    const mean = heights.reduce((sum, each) => sum + each, 0) / heights.length;
    const level = own.height ?? (low <= seaLevel && high > seaLevel ? Math.max(mean, seaLevel + FREEBOARD) : mean);
    if (!area) return { height: level, falloff: null };
    const [relief, half] = [Math.max(high - level, level - low), Math.min(...area.halves)];
    return {
      height: level,
      relief,
      falloff: own.falloff ?? clamp(BANK.run * relief, BANK.least * half, BANK.most * half),
    };
  },
  bounds: (own, { size, cell, surveyed: { height: level, falloff } }) =>
    level === null ? NOWHERE : falloff === null ? null : new Area(own, size).bounds(falloff + cell),
  run(own, inputs, { window, size, cell, surveyed: { height: level, falloff, relief = 0 }, isSimulation }) {
    const filled = (value: number): { data: Float32Array } => ({
      data: new Float32Array(window.columns * window.rows).fill(value),
    });
    if (falloff === null) return { height: filled(level as number), dry: isSimulation ? filled(1) : undefined };
    const [area, { data }] = [new Area(own, size), inputs.height];
    const heights = samplesOf(window, (x, y, i) => {
      const beyond = area.beyond(x, y);
      if (beyond <= 0) return level as number;
      if (beyond >= falloff) return data[i];
      // Cut and fill: ground within the bank's own slope of the level keeps all of its detail.
      const most = (BANK.steepness * relief * beyond * beyond) / (falloff * (beyond + BANK.rounded * falloff));
      const banked = clamp(data[i], (level as number) - most, (level as number) + most);
      const kept = smoothstep(BANK.eased * falloff, falloff, beyond);
      return banked * (1 - kept) + data[i] * kept;
    });
    // Even an area that falls between the samples of the grid marks the nearest.
    const dry =
      isSimulation && samplesOf(window, (x, y) => (area.beyond(x, y) <= Math.SQRT1_2 * cell ? 1 : Number.NaN));
    return { height: { data: heights }, dry: dry ? { data: dry } : undefined };
  },
});
