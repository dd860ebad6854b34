import { z } from 'zod';
import { createGrid, type Grid } from '../core/grid.js';
import type { Stage } from '../core/stage.js';
import { forSamplesNearRivers } from '../water/carve.js';
import type { Water } from '../water/water.js';
import { bankOf } from './river-index.js';

/** In metres, on the simulation grid. */
export interface WaterDistance {
  freshDistance: Grid;
  coastDistance: Grid;
}

const FAR = 9_000_000;
export const NO_WATER: WaterDistance = { freshDistance: createGrid(2, 2, FAR), coastDistance: createGrid(2, 2, FAR) };

/** Two sweeps of a chamfer over the eight neighbours, in place. Its weights keep it within 4% of the straight line. */
function spread({ columns, data }: Grid, spacing: number): void {
  const [straight, diagonal] = [0.96 * spacing, 1.358 * spacing];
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

/** Still water is taken to reach the first dry sample, since nothing is placed nearer to it. */
export const waterDistance: Stage<unknown, Pick<Water, 'rivers' | 'shores'>, WaterDistance> = {
  name: 'banks',
  schema: z.unknown(),
  reads: ['rivers', 'shores'],
  writes: ['freshDistance', 'coastDistance'],
  async run(_, { rivers, shores }, { window }): Promise<WaterDistance> {
    const { columns, rows, spacing } = window;
    const [coastDistance, freshDistance] = [0, 1].map(() => createGrid(columns, rows, FAR));
    for (let i = 0; i < shores.wet.length; i++)
      if (shores.wet[i]) (shores.wet[i] === 1 ? coastDistance : freshDistance).data[i] = -spacing;
    forSamplesNearRivers(
      rivers,
      window,
      (width) => width / 2 + 1.5 * spacing,
      (sample, distance, point) => {
        const beyond = distance - bankOf(rivers.points[point + 3], spacing);
        freshDistance.data[sample] = Math.min(freshDistance.data[sample], beyond);
      },
    );
    spread(coastDistance, spacing);
    spread(freshDistance, spacing);
    return { freshDistance, coastDistance };
  },
};
