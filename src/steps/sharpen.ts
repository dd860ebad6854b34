import * as z from 'zod';
import { quantity } from '../core/parameter.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import { blend, REPLACING } from './common/blending.js';
import { BLURRING, blurredGround } from './common/blurring.js';
import { length } from './common/keys.js';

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
    const sunk = blurredGround(radius, context);
    blend(sunk, height.data, null, { ...REPLACING, blend: 'subtract' });
    blend(height.data, sunk, null, { ...REPLACING, blend: 'subtract', scale: amount });
    return { height };
  },
});
