import * as z from 'zod';
import { createGrid, type Grid } from '../core/grid.js';
import type { Job } from '../core/pool.js';
import type { CacheEntry } from '../graph/cache.js';
import type { Operator } from '../graph/operator.js';
import { field } from '../graph/ports.js';
import { jobOf, type OperatorRequest } from '../graph/scheduler.js';
import { forSamplesNearRivers } from '../water/near-rivers.js';
import { type Water, water } from '../water/water.js';
import { MEASURES } from './asset-rules.js';
import { bankOf, EXACT_REACH } from './river-index.js';
import type { Rules } from './rules.js';

/** In metres, on the simulation grid. */
export interface WaterDistance {
  freshDistance: Grid;
  coastDistance: Grid;
}

const FAR = 9_000_000;
export const NO_WATER: WaterDistance = { freshDistance: createGrid(2, 2, FAR), coastDistance: createGrid(2, 2, FAR) };

/** In cells: the lengths that a chamfer gives a straight and a diagonal move. */
const CHAMFER = [0.96, 1.358];
/** In cells beyond a bank, within which distances are measured exactly. */
const MEASURED_CELLS = 1.5;

/** Two sweeps of a chamfer over the eight neighbours, in place. Its weights keep it within 4% of the straight line. */
function spread({ columns, data }: Grid, spacing: number): void {
  const [straight, diagonal] = CHAMFER.map((cells) => cells * spacing);
  for (const step of [1, -1]) {
    const behind = step * columns;
    for (let row = 0, i = step > 0 ? 0 : data.length - 1; row < data.length / columns; row++) {
      for (let column = 0; column < columns; column++, i += step) {
        let least = data[i];
        if (column > 0 && data[i - step] + straight < least) least = data[i - step] + straight;
        if (row > 0) {
          if (data[i - behind] + straight < least) least = data[i - behind] + straight;
          if (column > 0 && data[i - behind - step] + diagonal < least) least = data[i - behind - step] + diagonal;
          if (column < columns - 1 && data[i - behind + step] + diagonal < least)
            least = data[i - behind + step] + diagonal;
        }
        data[i] = least;
      }
    }
  }
}

/** The greatest distance to water that any rule tells from a greater one. */
export function furthestAsked({ assets }: Rules): number {
  const bounds = assets.flatMap(({ limits, footprint, scale }) => [
    footprint * scale[1],
    ...limits
      .filter(({ measure }) => ['water', 'freshWater', 'coast'].includes(MEASURES[measure]))
      .flatMap(({ least, greatest }) => [least, greatest]),
  ]);
  return Math.max(EXACT_REACH, ...bounds.filter((bound) => bound < FAR));
}

/**
 * Still water is taken to reach the first dry sample, since nothing is placed nearer to it. Distances stop a little beyond
 * the parameter, so that a change to the water changes them only near it.
 */
export const waterDistance: Operator<number, Pick<Water, 'rivers' | 'shores'>, WaterDistance> = {
  id: 'banks',
  parameters: z.number(),
  inputs: { rivers: water.outputs.rivers, shores: water.outputs.shores },
  outputs: { freshDistance: field('m'), coastDistance: field('m') },
  reach: (furthest) => ({ metres: furthest, samples: 2 }),
  async run(furthest, { rivers, shores }, { window }): Promise<WaterDistance> {
    const { columns, rows, spacing } = window;
    const [coastDistance, freshDistance] = [0, 1].map(() => createGrid(columns, rows, FAR));
    for (let i = 0; i < shores.wet.length; i++)
      if (shores.wet[i]) (shores.wet[i] === 1 ? coastDistance : freshDistance).data[i] = -spacing;
    forSamplesNearRivers(
      rivers,
      window,
      (width) => width / 2 + MEASURED_CELLS * spacing,
      (sample, distance, point) => {
        const beyond = distance - bankOf(rivers.points[point + 3], spacing);
        freshDistance.data[sample] = Math.min(freshDistance.data[sample], beyond);
      },
    );
    spread(coastDistance, spacing);
    spread(freshDistance, spacing);
    const cap = furthest + 2 * spacing;
    for (const { data } of [coastDistance, freshDistance])
      for (let i = 0; i < data.length; i++) if (data[i] > cap) data[i] = cap;
    return { freshDistance, coastDistance };
  },
};

export const waterDistanceJob: Job<OperatorRequest<number, Pick<Water, 'rivers' | 'shores'>>, CacheEntry> = jobOf(
  waterDistance,
);
