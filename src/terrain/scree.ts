import * as z from 'zod';
import { defineLoop, type Floats, inBands, type RowLoop } from '../core/bands.js';
import { type Grid, mapGrid } from '../core/grid.js';
import { RADIANS_PER_DEGREE, tan } from '../core/maths.js';
import { wholeNumber } from '../core/parameter.js';
import { erodeSchema } from './erosion-schema.js';
import { slide } from './hillslope.js';
import { allValuesOn, evenField, HEIGHT_PORT, type HeightLayer, type Process } from './process.js';

interface Inputs extends HeightLayer {
  readonly hardness: Grid;
  /** How much hard beds stand out, as `strata` gives it. */
  readonly ledges: Grid;
}

interface Outputs extends HeightLayer {
  /** The metres that have fallen on each place. */
  readonly scree: Grid;
}

/** Enough to put a foot under each cliff, and too few to bury it. */
export const SCREE_STEPS: number = 6;

const schema = z.strictObject({
  restAngle: erodeSchema.shape.restAngle,
  steps: wholeNumber(1, 10000, 'How many samples far the scree can fall.').default(SCREE_STEPS),
});

/** Factors on the slope of rest: for solid rock of hardness 1, and what a whole ledge adds. */
const [ROCK_STRENGTH, LEDGE_STRENGTH] = [1.25, 5];

/** Each cell's greatest stable rise to the next, where `rest` is that of loose scree. */
export const restsLoop: RowLoop<Floats<'hardness' | 'ledges'> & { rest: number }, Floats<'rests'>> = defineLoop({
  name: 'rests',
  outputs: { rests: Float32Array },
  fill({ hardness, ledges, rest }, { rests }, { first, end }) {
    for (let i = first; i < end; i++)
      rests[i] = rest * Math.max(1, ROCK_STRENGTH * hardness[i] * hardness[i] + LEDGE_STRENGTH * ledges[i]);
  },
});

/** All but the hardest rock slides to its angle of rest, above the sea or under it. The ground keeps its mass. */
export const scree: Process<typeof schema, Inputs, Outputs> = {
  id: 'scree',
  parameters: schema,
  // With no hardness given, all is loose.
  inputs: { height: HEIGHT_PORT, hardness: evenField('', 0), ledges: evenField('', 0) },
  outputs: { height: HEIGHT_PORT, scree: HEIGHT_PORT },
  reach: ({ steps }) => ({ metres: 0, samples: steps }),
  run({ restAngle, steps }, inputs, { window }): Outputs {
    const fields = allValuesOn({ hardness: inputs.hardness, ledges: inputs.ledges }, window);
    const rest = tan(restAngle * RADIANS_PER_DEGREE) * window.spacing;
    const height = slide(inputs.height, inBands(restsLoop, { ...fields, rest }, window).rests, steps);
    return { height, scree: mapGrid(height, (fallen, i) => Math.max(0, fallen - inputs.height.data[i])) };
  },
};
