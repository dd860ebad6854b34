import * as z from 'zod';
import { mapGrid } from '../core/grid.js';
import { lerp, smoothstep } from '../core/maths.js';
import { quantity } from '../core/parameter.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';

/** The share of its own slope that a tread keeps, so that water runs off it and no coast moves. */
const TREAD_SLOPE = 0.04;

export const terrace = defineStep({
  id: 'terrace',
  description: 'Cuts slopes into level treads with steep risers between them.',
  parameters: z.object({
    step: quantity('m', 0.1, 5000, 'Height from one tread to the next, counted from sea level.').default(20),
    riser: quantity('', 0.02, 1, 'The share of each terrace that its riser takes.').default(0.3),
  }),
  inputs: HEIGHT,
  outputs: HEIGHT,
  reach: () => 'point',
  run: ({ step, riser }, { height }, { seaLevel }) => ({
    height: mapGrid(height, (own) => {
      const level = (own - seaLevel) / step;
      const below = Math.floor(level);
      const stepped = below + smoothstep(0.5 - riser / 2, 0.5 + riser / 2, level - below);
      return lerp(seaLevel + step * stepped, own, TREAD_SLOPE);
    }),
  }),
});
