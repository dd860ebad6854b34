import { type Grid, rangeOf } from '../core/grid.js';
import type { Codecs, RgbImage } from '../core/host.js';
import { clamp } from '../core/maths.js';
import type { Pool } from '../core/pool.js';
import { type CultureKernels, withCultureKernels } from './kernels.js';
import type { CultureSettings } from './options.js';
import { heightsAt, type PlotWork, plotJob } from './plot-job.js';
import { dishView, isWholeDish, type Plot } from './plots.js';
import { growthAt, growthCover, reachOf } from './relief.js';
import { bytesOfView, clipping, type DishPose, type DishWindow, UNMOVED } from './sampling.js';
import type { HeightScale } from './scale.js';
import { specimenOf } from './specimen.js';
import type { DishReference, Reading } from './tracking.js';

/** One frame, read. It holds the whole picture, so keep few. */
export interface Scan {
  readonly readings: readonly Reading[];
  /** From 0 to 1, on one scale for the whole sequence. */
  heights(plot: Plot): Grid;
  /** The same as 16-bit PNG files, in no set order. One call at a time for each pool. */
  eachPng(
    plots: readonly Plot[],
    pool: Pool,
    codecs: Codecs,
    use: (plot: Plot, png: Uint8Array) => unknown,
  ): Promise<void>;
  /** How densely each sample is overgrown, from 0 to 1. */
  cover(plot: Plot): Grid;
  /** The plot as it was scanned, three bytes a sample. */
  colours(plot: Plot): Uint8Array;
}

export interface Calibration {
  readonly references: readonly DishReference[];
  readonly scales: readonly HeightScale[];
  readonly settings: CultureSettings;
  /** How much whole dishes are raised, whose colonies are too small at that scale to reach far up. Default: 1. */
  readonly lift?: number;
  /** Of the added noise. */
  readonly seed: number;
}

/** Workers are sent the pixels under a plot in these. A plot that covers more is made on the calling thread. */
const clippings = new WeakMap<Pool, SharedArrayBuffer[]>();
const CLIPPING_BYTES = 1 << 23;
const [SUMMIT, MOST_LIFT] = [0.8, 3];

function gridOf({ columns, rows }: DishWindow, addressOf: (kernels: CultureKernels) => number): Grid {
  return withCultureKernels((kernels) => ({
    columns,
    rows,
    data: kernels.f32(addressOf(kernels), columns * rows).slice(),
  }));
}

/** The lift that brings the highest ground of this frame near the top of the scale. */
export function liftFor(
  picture: RgbImage,
  readings: readonly Reading[],
  { references, scales, settings }: Calibration,
): number {
  const summits = references.map(({ dish }, index) => {
    const view = dishView(dish, picture, 192, 192);
    const specimen = specimenOf(readings[index], dish, scales[index], view, settings.blur);
    return rangeOf(gridOf(view, (kernels) => growthAt(kernels, picture, specimen, view, settings.blur)).data)[1];
  });
  const highest = Math.max(...summits);
  return highest < 0.15 ? 1 : clamp((SUMMIT * (1 - highest)) / (highest * (1 - SUMMIT)), 1, MOST_LIFT);
}

export function scanOf(
  picture: RgbImage,
  readings: readonly Reading[],
  { references, scales, lift = 1, settings, seed }: Calibration,
): Scan {
  const poseOf = ({ dish }: Plot): DishPose => (settings.mapping === 'paper' ? UNMOVED : readings[dish].pose);
  const workOf = (plot: Plot): PlotWork => {
    const { dish, view } = plot;
    const specimen = specimenOf(readings[dish], references[dish].dish, scales[dish], view, settings.blur);
    return { picture, specimen, view, settings, seed, lift: isWholeDish(plot) ? lift : 1 };
  };
  return {
    readings,
    heights: (plot) => gridOf(plot.view, (kernels) => heightsAt(kernels, workOf(plot))),
    cover: (plot) => gridOf(plot.view, (kernels) => growthCover(kernels, picture, workOf(plot).specimen, plot.view)),
    colours: (plot) => bytesOfView(picture, plot.view, poseOf(plot)),
    async eachPng(
      plots: readonly Plot[],
      pool: Pool,
      codecs: Codecs,
      use: (plot: Plot, png: Uint8Array) => unknown,
    ): Promise<void> {
      const waiting = [...plots];
      const lane = async (buffer?: SharedArrayBuffer): Promise<void> => {
        for (let plot = waiting.shift(); plot; plot = waiting.shift()) {
          const work = workOf(plot);
          const part = buffer && clipping(picture, reachOf(plot.view, settings.blur), poseOf(plot), buffer);
          await use(plot, await (part ? pool.run(plotJob, { ...work, picture: part }) : plotJob.run(work, codecs)));
        }
      };
      const buffers =
        clippings.get(pool) ??
        Array.from({ length: pool.threads > 1 ? 2 * pool.threads : 0 }, () => new SharedArrayBuffer(CLIPPING_BYTES));
      clippings.set(pool, buffers);
      await Promise.all(buffers.length > 0 ? buffers.map(lane) : [lane()]);
    },
  };
}
