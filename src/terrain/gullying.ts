import * as z from 'zod';
import { type Grid, mapGrid } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { smoothNoiseGrid } from '../core/noise.js';
import { DRAINED_PORTS, type Drained, outletsOf } from './catchment.js';
import { erodeSchema, valleyScale } from './erosion-schema.js';
import { gullyGrid } from './gullies.js';
import { defineProcess, evenField, HEIGHT_PORT, type HeightLayer, type Process, SCALE, valuesOn } from './process.js';

interface Inputs extends Pick<Drained, 'height' | 'outlets'> {
  /** A factor on the parameter of that name. */
  readonly dissection: Grid;
}

const schema = z.strictObject({ scale: SCALE, dissection: erodeSchema.shape.dissection });

/** The noise that makes some slopes more gullied than others. Its wavelength is in valley scales. */
const PATCHES = { salt: 0, wavelength: 2.5, octaves: 2, gain: 0.6 };
/** Factors on the gullies' depth: the least, the mean, and what that noise adds. */
const [LEAST_VIGOUR, MEAN_VIGOUR, VIGOUR_SPREAD] = [0.25, 0.95, 0.75];
/** Factors on the bumps that start the gullies and on their depth. Streams have roughened this ground already. */
const CUT = { roughness: 0.8, depth: 1.15 };

/** Cuts gullies a few samples wide down the slopes, and leaves the larger forms. */
export const gullying: Process<typeof schema, Inputs, HeightLayer> = defineProcess({
  id: 'gullying',
  parameters: schema,
  inputs: { height: HEIGHT_PORT, outlets: DRAINED_PORTS.outlets, dissection: evenField('', 1) },
  outputs: { height: HEIGHT_PORT },
  reach: () => 'world',
  run(parameters, inputs: Inputs, { window, size, seed }): HeightLayer {
    const scale = valleyScale(parameters, size);
    const outlets = inputs.outlets ?? outletsOf(inputs.height, window.spacing, scale);
    const dissection = valuesOn(inputs.dissection, window);
    const patches = smoothNoiseGrid(window, {
      ...PATCHES,
      seed: hash(seed, window.columns, PATCHES.salt),
      wavelength: PATCHES.wavelength * scale,
    }).data;
    const vigour = mapGrid(inputs.height, (_, i) => {
      const patch = Math.max(LEAST_VIGOUR, MEAN_VIGOUR + VIGOUR_SPREAD * patches[i]);
      return outlets[i] ? 0 : Math.sqrt(parameters.dissection * dissection[i]) * patch;
    });
    return { height: gullyGrid(inputs.height, vigour, window, { seed: hash(seed, window.columns), ...CUT }) };
  },
});
