import * as z from 'zod';
import type { Grid } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { RADIANS_PER_DEGREE, smoothstep, tan } from '../core/maths.js';
import { smoothNoiseGrid } from '../core/noise.js';
import { quantity, share } from '../core/parameter.js';
import { blur, slopeOf, windowOf } from '../core/resample.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import { withStepKernels } from './common/kernels.js';
import { middleOf } from './common/keys.js';
import { Turned } from './common/turned.js';

/** Bays and spurs along a riser; the wavelength is in steps, and they are whole from `slope` up. */
const BAYS = { wavelength: 9, octaves: 5, gain: 0.42, swing: 1.5, slope: 0.45 };
/** Tilted terraces start and are whole where the slope, blurred over `cells`, is this many times their dip. */
const STEEP = { cells: 2, dips: [1, 2.5] } as const;

export const terrace = defineStep({
  id: 'terrace',
  description: 'Cuts slopes into level treads with steep risers between them.',
  parameters: z.object({
    step: quantity('m', 0.1, 5000, 'Height from one tread to the next, counted from sea level.').default(20),
    riser: quantity('', 0.02, 1, 'The share of each terrace that its riser takes.').default(0.3),
    sharpness: share('From a rounded riser to a cliff with a crisp lip and a slope at its foot.').default(0),
    uneven: share('How much the terraces differ in height and steepness, as beds of rock do.').default(0),
    ragged: share('How far each riser wanders in bays and spurs.').default(0),
    tilt: quantity('°', 0, 60, 'How steeply the treads dip. Ground that is less steep is left alone.').default(0),
    direction: quantity('°', -360, 360, 'The bearing towards which they dip.').default(0),
  }),
  inputs: HEIGHT,
  outputs: HEIGHT,
  reach: () => 'point',
  // Dipping treads and wandering risers would both dam gentle ground, so they fade out by its slope.
  survey: ({ tilt, ragged }, inputs, { cell }): Grid | null =>
    tilt > 0 || ragged > 0 ? blur(slopeOf(inputs.height, cell), STEEP.cells) : null,
  run(
    { step, riser, sharpness, uneven, ragged, tilt, direction },
    { height },
    { window, size, seaLevel, seed, surveyed, weights: mask },
  ) {
    const { data } = height;
    const { columns, rows, west, north, spacing } = window;
    const [axes, dip] = [new Turned(middleOf(undefined, size), direction), tan(tilt * RADIANS_PER_DEGREE)];
    const slopes = surveyed && windowOf(surveyed, size, window, 'linear').data;
    const [firsts, seconds] = [1, 2].map((salt) => {
      if (!slopes || ragged === 0) return null;
      const noise = smoothNoiseGrid(window, {
        ...BAYS,
        seed: hash(seed, salt),
        wavelength: BAYS.wavelength * step,
      }).data;
      for (let i = 0; i < noise.length; i++) noise[i] *= Math.min(1, slopes[i] / BAYS.slope);
      return noise;
    });
    const steep = dip > 0 && slopes?.map((slope) => smoothstep(STEEP.dips[0], STEEP.dips[1], slope / dip));
    withStepKernels((kernels) => {
      const [line, wanted] = [kernels.floats(columns), mask ? kernels.floats(columns) : 0];
      const others = [firsts, seconds, steep].map((values) => (values ? kernels.put(values) : 0));
      const [view, dipEast] = [kernels.f32(line, columns), -dip * axes.sine * spacing];
      for (let row = 0; row < rows; row++) {
        const [first, second, weights] = others.map((address) => address && address + 4 * row * columns);
        const datum = seaLevel - dip * axes.along(0, (north - row) * spacing);
        const shape = [step, riser, sharpness, uneven, seed] as const;
        view.set(data.subarray(row * columns, (row + 1) * columns));
        if (mask) kernels.f32(wanted, columns).set(mask.subarray(row * columns, (row + 1) * columns));
        kernels.call.terraceRun(
          line,
          columns,
          west,
          datum,
          dipEast,
          ...shape,
          first,
          second,
          BAYS.swing * ragged,
          weights,
          wanted,
        );
        data.set(view, row * columns);
      }
    });
    return { height };
  },
});
