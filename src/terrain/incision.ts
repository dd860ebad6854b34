import * as z from 'zod';
import { defineLoop, type Floats, inBands, type RowLoop } from '../core/bands.js';
import { withFields } from '../core/fields.js';
import { createGrid, type Grid } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { RADIANS_PER_DEGREE, tan } from '../core/maths.js';
import { quantity, wholeNumber } from '../core/parameter.js';
import { field } from '../graph/ports.js';
import { DRAINED_PORTS, type Drained, outletsOf, weightedAreas } from './catchment.js';
import { erodeSchema, valleyScale } from './erosion-schema.js';
import {
  allValuesOn,
  defineProcess,
  evenField,
  HARDNESS_PORT,
  HEIGHT_PORT,
  type HeightLayer,
  type Process,
  SCALE,
  UPLIFT_PORT,
} from './process.js';
import { ALLUVIAL, GULLYING, hillsideSlope, incise } from './stream-power.js';

interface Inputs extends Drained {
  readonly hardness: Grid;
  readonly uplift: Grid;
  /** A factor on the parameter of that name. */
  readonly dissection: Grid;
  /** What `creepRate` gives, place by place. With null it follows from the parameter `creep`. */
  readonly creepRates: Grid | null;
}

const schema = z.strictObject({
  scale: SCALE,
  steps: wholeNumber(1, 1000, 'How many times the streams are found and cut.').default(5),
  gradient: quantity('', 0.1, 3, 'Factor on the slope at which rivers stop cutting.').default(0.6),
  steepness: erodeSchema.shape.steepness,
  dissection: erodeSchema.shape.dissection,
  creep: erodeSchema.shape.creep,
});

/** The uplift of a step, as a share of a hillside's rise over one cell. */
const RISE_PER_STEP = 0.2;
/** Shares of the gullying: what undissected ground has, and what each unit of dissection adds. */
const [LEAST_GULLYING, GULLYING_PER_DISSECTION] = [0.35, 0.9];
/** In valley scales: D dt / dx a step, at a `creep` of 1. */
const CREEP_LENGTH = 0.0005;
/** The share of that creep which mountains have, whose soil is thin. */
const MOUNTAIN_CREEP = 0.6;
/** Uplifts. Soil deepens as uplift slows: the first adds the whole creep again, and the second bounds that on plains. */
const [DEEP_SOIL_UPLIFT, PLAINS_UPLIFT] = [0.012, 0.003];
/** D dt / dx² a step, a little below where the diffusion becomes unstable. */
const FASTEST_CREEP = 0.25;
/** Random weights keep streams off the grid's directions; at this weight of a diagonal, valleys favour neither kind. */
const JITTER = { amount: 0.95, diagonal: 0.6 };

/** D dt / dx² a step, for a `creep` parameter. */
export function creepRate(creep: number, scale: number, spacing: number): number {
  return (CREEP_LENGTH * creep * scale) / spacing;
}

/** The terms of the stream-power law at each place. */
export const incisionLoop: RowLoop<
  Floats<'height' | 'hardness' | 'uplift' | 'dissection' | 'creepRates'> & {
    parameters: z.output<typeof schema>;
    spacing: number;
  },
  Floats<'land' | 'uplift' | 'steepness' | 'hillside' | 'gullying' | 'creep'>
> = defineLoop({
  name: 'incision',
  outputs: {
    land: Float32Array,
    uplift: Float32Array,
    steepness: Float32Array,
    hillside: Float32Array,
    gullying: Float32Array,
    creep: Float32Array,
  },
  fill({ height, hardness, uplift, dissection, creepRates, parameters, spacing }, law, { first, end }) {
    const limit = tan(parameters.steepness * RADIANS_PER_DEGREE);
    const perDissection = GULLYING_PER_DISSECTION * parameters.dissection;
    for (let i = first; i < end; i++) {
      const slope = hillsideSlope(uplift[i], limit);
      const soil = MOUNTAIN_CREEP + DEEP_SOIL_UPLIFT / (uplift[i] + PLAINS_UPLIFT);
      law.hillside[i] = slope * hardness[i];
      law.uplift[i] = RISE_PER_STEP * spacing * slope;
      law.gullying[i] = (GULLYING * (LEAST_GULLYING + perDissection * dissection[i])) / hardness[i];
      law.steepness[i] = uplift[i] * parameters.gradient * hardness[i];
      law.creep[i] = Math.min(FASTEST_CREEP, creepRates[i] * soil);
      law.land[i] = Math.max(0, height[i]);
    }
  },
});

/** Streams cut the land towards the slopes at which they keep pace with its uplift. The sea floor stays as it is. */
export const incision: Process<typeof schema, Inputs, HeightLayer> = defineProcess({
  id: 'incision',
  parameters: schema,
  inputs: {
    ...DRAINED_PORTS,
    hardness: HARDNESS_PORT,
    uplift: UPLIFT_PORT,
    dissection: evenField('', 1),
    creepRates: field<Grid | null>('', { fallback: null }),
  },
  outputs: { height: HEIGHT_PORT },
  reach: () => 'world',
  run(parameters, inputs: Inputs, { window, size, seed }): HeightLayer {
    const { spacing } = window;
    const scale = valleyScale(parameters, size);
    const heights = inputs.height.data;
    const { land, ...rates } = withFields(() => {
      const { height, hardness, uplift, dissection } = inputs;
      const creepRates = inputs.creepRates ?? createGrid(2, 2, creepRate(parameters.creep, scale, spacing));
      const fields = allValuesOn({ height, hardness, uplift, dissection, creepRates }, window);
      return inBands(incisionLoop, { ...fields, parameters, spacing }, window);
    });
    const height = incise(
      { ...inputs.height, data: land },
      {
        ...rates,
        spacing,
        steps: parameters.steps,
        alluvial: ALLUVIAL,
        rain: weightedAreas(inputs.precipitation, window, scale),
        outlets: inputs.outlets ?? outletsOf(inputs.height, spacing, scale),
        jitter: { seed: hash(seed, window.columns), ...JITTER },
      },
    );
    for (let i = 0; i < heights.length; i++) if (heights[i] < 0) height.data[i] = heights[i];
    return { height };
  },
});
