import * as z from 'zod';
import { mapGrid } from '../../core/grid.js';
import { quantity } from '../../core/parameter.js';
import { HEIGHT } from '../../graph/operator.js';
import { defineStep } from '../../graph/registry.js';
import { lowGround, nearSea } from '../../water/sea.js';
import { COAST_WIDTH, coastal } from '../coast.js';
import { valleyScale } from '../erosion-schema.js';

export const coastStep = defineStep({
  id: 'coast',
  description: "Sinks the land near the sea, which floods the valleys' mouths and leaves the spurs as headlands.",
  parameters: z.object({
    depth: quantity('m', 0, 2000, 'How far the shore sinks.').default(20),
    distance: quantity('m', 1, 100_000, 'How far inland that fades. Default: from the size of the world.').optional(),
  }),
  inputs: HEIGHT,
  outputs: HEIGHT,
  reach: () => 'world',
  run({ depth, distance }, { height }, { window, size, seaLevel }) {
    const cells = (distance ?? COAST_WIDTH * valleyScale({}, size)) / window.spacing;
    const near = nearSea(lowGround(height, seaLevel), window, cells).data;
    return { height: mapGrid(height, (own, i) => own - depth * coastal(near[i])) };
  },
});
