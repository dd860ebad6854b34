import * as z from 'zod';
import { formulaParameter } from '../graph/operands.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';

export const formula = defineStep({
  id: 'formula',
  description: 'Gives the ground the heights of a formula.',
  parameters: z.strictObject({
    height: formulaParameter('The new height in metres, such as "height + 5 * noise(200)".').prefault('height'),
  }),
  inputs: HEIGHT,
  outputs: HEIGHT,
  reach: () => 'point',
  run: ({ height }) => ({ height: { data: height } }),
});
