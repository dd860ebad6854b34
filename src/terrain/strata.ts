import * as z from 'zod';
import { defineLoop, type Floats, inBands, type RowLoop } from '../core/bands.js';
import type { Grid } from '../core/grid.js';
import { random } from '../core/hash.js';
import { smoothstep } from '../core/maths.js';
import { resize } from '../core/resample.js';
import { coarser } from '../core/window.js';
import { field, plain } from '../graph/ports.js';
import { erodeSchema } from './erosion-schema.js';
import { type Bedrock, dipOver } from './geology.js';
import {
  allValuesOn,
  defineProcess,
  evenField,
  HARDNESS_PORT,
  HEIGHT_PORT,
  type HeightLayer,
  type Process,
  UPLIFT_PORT,
} from './process.js';

interface Inputs extends HeightLayer {
  readonly bedrock: Bedrock;
  readonly hardness: Grid;
  readonly uplift: Grid;
  /** 0 to 1: where hard and soft beds alternate. */
  readonly bedding: Grid;
}

interface Outputs extends HeightLayer {
  /** How much the hard beds stand out. Scree leaves their cliffs standing. */
  readonly ledges: Grid;
}

const schema = z.strictObject({ amount: erodeSchema.shape.strata });

/** In valley scales. */
export const BED_THICKNESS: number = 0.2;
/** Samples across the map that hold the beds' gentle dip. */
const DIP_RESOLUTION = 257;
/** Ledges start in rock of the first hardness, and are whole from the second. */
const SOFT_ROCK = 0.6;
export const HARD_ROCK: number = 1.05;
/** Between these uplifts ledges lose this share, since steep ranges crumble too fast to keep them. */
const [HILLS, RANGES, LOSS_IN_RANGES] = [0.25, 0.6, 0.85];
/** Shares of the full step. Above the first, benches would not drain; below the second, nothing shows. */
const [MOST_STEPPED, LEAST_STEPPED] = [0.97, 0.01];
/** In beds: the height above the sea over which the steps fade in, so that the coast keeps its line. */
const SHORE_FADE = 0.4;
/** A bed's draw from 0 to 1 is eased between these, so that over half of the beds are fully hard and none is missing. */
const [SOFT_DRAW, HARD_DRAW] = [-0.25, 0.45];
/** Shares of the run through a bed: the shortest talus, what chance adds to it, and the cliff. */
const [TALUS_RUN, TALUS_SPREAD, CLIFF_RUN] = [0.2, 0.3, 0.08];
/** Shares of the rise through a bed. The talus is concave: it has an even part and one that grows. */
const [TALUS_EVEN, TALUS_GROWING, CLIFF_FOOT, CLIFF_RISE, CLIFF_TOP, BENCH_RISE] = [0.25, 0.3, 0.55, 0.37, 0.92, 0.08];

/** From 0 to 1 through one bed: a concave talus up to `foot`, the cliff, and the nearly level top. */
function bedProfile(t: number, foot: number): number {
  const brink = foot + CLIFF_RUN;
  if (t < foot) return ((TALUS_EVEN + (TALUS_GROWING * t) / foot) * t) / foot;
  if (t < brink) return CLIFF_FOOT + (CLIFF_RISE * (t - foot)) / (brink - foot);
  return CLIFF_TOP + (BENCH_RISE * (t - brink)) / (1 - brink);
}

export const strataLoop: RowLoop<
  Floats<'height' | 'dips' | 'bedding' | 'hardness' | 'uplift'> & { amount: number; bedrock: Bedrock },
  Floats<'stepped' | 'ledges'>
> = defineLoop({
  name: 'strata',
  outputs: { stepped: Float32Array, ledges: Float32Array },
  fill(
    { height, dips, bedding, hardness, uplift, amount, bedrock: { seed, scale } },
    { stepped, ledges },
    { first, end },
  ) {
    const thickness = BED_THICKNESS * scale;
    for (let i = first; i < end; i++) {
      const lasting = 1 - LOSS_IN_RANGES * smoothstep(HILLS, RANGES, uplift[i]);
      ledges[i] = amount * bedding[i] * smoothstep(SOFT_ROCK, HARD_ROCK, hardness[i]) * lasting;
      stepped[i] = height[i];
      const share = Math.min(ledges[i], MOST_STEPPED) * smoothstep(0, SHORE_FADE * thickness, height[i]);
      if (share < LEAST_STEPPED) continue;
      const level = (height[i] + dips[i]) / thickness;
      const bed = Math.floor(level);
      const resistance = smoothstep(SOFT_DRAW, HARD_DRAW, random(seed, bed, 2));
      const foot = TALUS_RUN + TALUS_SPREAD * random(seed, bed, 1);
      stepped[i] += share * resistance * thickness * (bedProfile(level - bed, foot) - level + bed);
    }
  },
});

/** Slopes settle in proportion to hardness, so each hard bed becomes a cliff with a bench or a mesa's top above it. */
export const strata: Process<typeof schema, Inputs, Outputs> = defineProcess({
  id: 'strata',
  parameters: schema,
  inputs: {
    height: HEIGHT_PORT,
    bedrock: plain<Bedrock>('bedrock'),
    hardness: HARDNESS_PORT,
    uplift: UPLIFT_PORT,
    bedding: evenField('', 1),
  },
  outputs: { height: HEIGHT_PORT, ledges: field<Grid>('') },
  reach: () => 'world',
  run({ amount }, { height, bedrock, bedding, hardness, uplift }: Inputs, { window }): Outputs {
    const dips = resize(dipOver(coarser(window, DIP_RESOLUTION), bedrock), window);
    const fields = allValuesOn({ height, dips, bedding, hardness, uplift }, window);
    const { stepped, ledges } = inBands(strataLoop, { ...fields, amount, bedrock }, window);
    return {
      height: { ...height, data: stepped },
      ledges: { columns: height.columns, rows: height.rows, data: ledges },
    };
  },
});
