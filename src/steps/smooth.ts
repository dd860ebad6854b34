import * as z from 'zod';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import { BLURRING, blurredGround } from './common/blurring.js';
import { length } from './common/keys.js';

export const smooth = defineStep({
  id: 'smooth',
  description: 'Rounds off crests and fills creases.',
  parameters: z.strictObject({ radius: length('Forms narrower than about this are lost.', 0.1).default(50) }),
  inputs: HEIGHT,
  outputs: HEIGHT,
  ...BLURRING,
  run: ({ radius }, _, context) => ({ height: { data: blurredGround(radius, context) } }),
});
