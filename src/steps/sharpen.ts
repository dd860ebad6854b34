import * as z from 'zod';
import { quantity } from '../core/parameter.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import { BLURRING, blurredGround } from './common/blurring.js';
import { length } from './common/keys.js';

function addRelief(heights: Float32Array, blurred: Float32Array, share: number): void {
  for (let i = 0; i < heights.length; i++) heights[i] -= Math.fround(Math.fround(blurred[i] - heights[i]) * share);
}

export const sharpen = defineStep({
  id: 'sharpen',
  description: 'Raises crests and deepens creases.',
  parameters: z.strictObject({
    radius: length('Forms narrower than about this stand out more.', 0.1).default(50),
    amount: quantity('', 0, 10, 'How much of their relief is added.').default(1),
  }),
  inputs: HEIGHT,
  outputs: HEIGHT,
  ...BLURRING,
  run({ radius, amount }, { height }, context) {
    addRelief(height.data, blurredGround(radius, context), Math.fround(amount));
    return { height };
  },
});
