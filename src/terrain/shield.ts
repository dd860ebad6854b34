import * as z from 'zod';
import type { Grid } from '../core/grid.js';
import type { Operator } from '../graph/operator.js';
import { field } from '../graph/ports.js';
import { type Mask, sampleMask } from './base.js';

/** Writes 1 where erosion must not act. */
export const shield: Operator<Mask | null, object, { shield: Grid | null }> = {
  id: 'shield',
  parameters: z.custom<Mask | null>(),
  inputs: {},
  outputs: { shield: field('') },
  reach: () => 'world',
  run: async (mask, _, { window, pool }) => ({ shield: mask && (await sampleMask(mask, window, pool)) }),
};
