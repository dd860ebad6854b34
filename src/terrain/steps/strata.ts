import * as z from 'zod';
import { inBands } from '../../core/bands.js';
import { quantity, share } from '../../core/parameter.js';
import { HEIGHT } from '../../graph/operator.js';
import { defineStep } from '../../graph/registry.js';
import { dipOver } from '../geology.js';
import { raisedBy } from '../process.js';
import { BED_THICKNESS, HARD_ROCK, strataLoop } from '../strata.js';

export const strataStep = defineStep({
  id: 'strata',
  description: 'Hard beds of rock stand out as cliff bands, each with a bench above it and a talus below.',
  parameters: z.object({
    thickness: quantity('m', 0.5, 2000, 'Of one bed.').default(60),
    amount: share('How strongly the beds stand out.').default(0.9),
    folding: quantity('', 0, 10, 'How far the beds rise and fall; 0 for level.').default(1),
  }),
  inputs: HEIGHT,
  outputs: HEIGHT,
  reach: () => 'point',
  run({ thickness, amount, folding }, { height }, { window, seed, seaLevel }) {
    const bedrock = { seed, scale: thickness / BED_THICKNESS, contrast: 0 };
    const even = (value: number): Float32Array => new Float32Array(height.data.length).fill(value);
    const dips = dipOver(window, bedrock).data.map((metres) => folding * metres);
    const rock = { dips, bedding: even(1), hardness: even(HARD_ROCK), uplift: even(0), amount, bedrock };
    const { stepped } = inBands(strataLoop, { height: raisedBy(height, -seaLevel).data, ...rock }, window);
    return { height: raisedBy({ ...height, data: stepped }, seaLevel) };
  },
});
