import type { Grid } from '../core/grid.js';
import { padded, takeGrid, withKernels } from '../core/terrain-kernels.js';
import { edgeCells, type Jitter, Router } from '../water/drainage.js';
import { relaxAt } from './hillslope.js';

/**
 * The ground tends to the slope S at which erosion matches uplift:
 * 1 / S² = A sqrt(1 + alluvial A) / steepness² + (1 + gullying sqrt(A)) / hillside²,
 * where A is the rain summed downstream.
 */
export interface Incision {
  readonly spacing: number;
  readonly steps: number;
  /** Metres a step. */
  readonly uplift: Float32Array;
  readonly steepness: Float32Array;
  readonly hillside: Float32Array;
  readonly gullying: Float32Array;
  readonly alluvial: number;
  readonly rain: Float32Array;
  /** Cells that stay as they are and take any water. */
  readonly outlets: Uint8Array;
  /** D dt / dx² a step, at most 0.3. */
  readonly creep: Float32Array;
  readonly jitter: Jitter;
}

/** Per square of the valley scale: large rivers run on their own sediment, and so are gentler still. */
export const ALLUVIAL: number = 1.2;
/** How fast a hillside's slope eases as it gathers water. */
export const GULLYING: number = 5;
/** The factor on the limit that the steepest ranges tend to, so that usual ones reach it. */
const STEEPEST_HILLSIDE = 1.2;
/** The uplift that keeps plains from being dead level, and the square of that at which hillsides stop steepening. */
const [LEAST_UPLIFT, SATURATION] = [0.003, 0.06];

/** Hillsides are gentle where uplift is slow, and reach their limit in mountains. */
export function hillsideSlope(uplift: number, limit: number): number {
  return (STEEPEST_HILLSIDE * limit * (uplift + LEAST_UPLIFT)) / Math.sqrt(uplift * uplift + SATURATION);
}

/** Runs the stream-power law with soil creep, finding the drainage anew at each step. */
export function incise(heights: Grid, law: Incision): Grid {
  const count = heights.data.length;
  return withKernels((kernels) => {
    const router = new Router(kernels, heights, law.outlets);
    const ground = kernels.put(heights.data);
    const [uplift, gullying] = [kernels.read(law.uplift), kernels.read(law.gullying)];
    const [area, erodibility, wear] = [0, 1, 2].map(() => kernels.floats(count));
    const [riverRates, hillRates, creepRates] = [erodibility, wear, area].map((address) => kernels.f32(address, count));
    for (let i = 0; i < count; i++) {
      const rise = law.uplift[i] / law.spacing;
      riverRates[i] = rise / law.steepness[i];
      hillRates[i] = rise / law.hillside[i];
      creepRates[i] = law.outlets[i] ? 0 : law.creep[i];
    }
    const creep = padded(kernels, area, heights);
    for (let step = 0; step < law.steps; step++) {
      kernels.f32(area, count).set(law.rain);
      router.route(ground, area, law.jitter);
      kernels.call.incise(
        ground,
        router.receivers,
        router.order,
        router.reach,
        area,
        uplift,
        erodibility,
        wear,
        gullying,
        law.alluvial,
        count,
      );
      relaxAt('creep', ground, creep, heights);
    }
    return takeGrid(kernels, ground, heights);
  });
}

/** The sea, and the edge cells that are lowest within `reach` cells along the edge: where valleys leave the map. */
export function valleyOutlets(heights: Grid, sea: Uint8Array, reach: number): Uint8Array {
  const outlets = sea.slice();
  const ring = edgeCells(heights);
  const span = Math.min(reach, ring.length);
  for (const [index, cell] of ring.entries()) {
    let lowest = true;
    for (let away = -span; lowest && away <= span; away++) {
      lowest = heights.data[cell] <= heights.data[ring[(index + away + ring.length) % ring.length]];
    }
    if (lowest) outlets[cell] = 1;
  }
  return outlets;
}
