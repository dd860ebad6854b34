import * as z from 'zod';
import { hash } from '../core/hash.js';
import { hypot, powerOfTwo } from '../core/maths.js';
import { type Noise, noiseGrid } from '../core/noise.js';
import { quantity, wholeNumber } from '../core/parameter.js';
import { axesIn, interpolateAt } from '../core/resample.js';
import { withKernels } from '../core/terrain-kernels.js';
import { coverAt, rowStart, type Window } from '../core/window.js';
import type { GroundReader } from '../graph/operands.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import { type StepKernels, withStepKernels } from './common/kernels.js';
import { length } from './common/keys.js';

/** In amounts. At a much shorter wavelength the ground folds over itself. */
const USUAL_WAVELENGTH = 20;
const [GAIN, SWING, SAMPLES_PER_WAVE] = [0.35, 1.5, 8];
/** Cubic interpolation reads this many samples further. */
const TAPS = 2;
/** A part is halved while the ground that it comes from is this many times as large, down to this many samples. */
const [MOST_SPREAD, LEAST_PART] = [3, 4096];

/** The addresses of how many samples east and south each sample of `window` comes from. */
interface Push {
  readonly kernels: StepKernels;
  readonly window: Window;
  readonly easts: number;
  readonly souths: number;
}

function originOf(part: Window, { kernels, window, easts, souths }: Push): Window {
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  const address = kernels.floats(4);
  const ranges = kernels.f32(address, 4);
  for (let row = 0; row < part.rows; row++) {
    const first = 4 * rowStart(window, part, row);
    kernels.call.rangeOfRun(address, easts + first, part.columns);
    kernels.call.rangeOfRun(address + 8, souths + first, part.columns);
    [left, right] = [Math.min(left, ranges[0]), Math.max(right, ranges[1])];
    [top, bottom] = [Math.min(top, row + Math.floor(ranges[2])), Math.max(bottom, row + Math.ceil(ranges[3]))];
  }
  return {
    spacing: part.spacing,
    west: part.west + Math.floor(left) - TAPS,
    north: part.north - top + TAPS,
    columns: part.columns + Math.ceil(right) - Math.floor(left) + 2 * TAPS,
    rows: bottom - top + 1 + 2 * TAPS,
  };
}

function halves(part: Window): Window[] {
  const [columns, rows] = [part.columns >> 1, part.rows >> 1];
  return part.columns > part.rows
    ? [
        { ...part, columns },
        { ...part, west: part.west + columns, columns: part.columns - columns },
      ]
    : [
        { ...part, rows },
        { ...part, north: part.north - rows, rows: part.rows - rows },
      ];
}

/** Reads only the ground that a part comes from, so a long push costs no wide margin. */
function fillPart(out: Float32Array, part: Window, push: Push, ground: GroundReader): void {
  const [origin, count] = [originOf(part, push), part.columns * part.rows];
  if (count > LEAST_PART && origin.columns * origin.rows > MOST_SPREAD * count) {
    for (const half of halves(part)) fillPart(out, half, push, ground);
    return;
  }
  const [{ kernels, easts, souths }, heights, { columns }] = [push, ground(origin), part];
  kernels.scope(() => {
    const [source, line] = [kernels.put(heights), kernels.floats(columns)];
    for (let row = 0; row < part.rows; row++) {
      const first = rowStart(push.window, part, row);
      const [left, top] = [part.west - origin.west, origin.north - part.north + row];
      kernels.call.sampleDisplaced(
        line,
        columns,
        source,
        origin.columns,
        left,
        top,
        easts + 4 * first,
        souths + 4 * first,
      );
      out.set(kernels.f32(line, columns), first);
    }
  });
}

/** Up to `furthest` either way. The noise is worked out no more finely than its last octave needs, and the same for all finer windows. */
function swingsAt(kernels: StepKernels, window: Window, noise: Noise, furthest: number): number {
  const spacing = noise.wavelength / powerOfTwo(noise.octaves - 1) / SAMPLES_PER_WAVE;
  const lattice = spacing > window.spacing ? coverAt(window, spacing) : window;
  const { data } = noiseGrid(lattice, noise);
  for (let i = 0; i < data.length; i++) data[i] = (furthest * SWING * data[i]) / hypot(1, SWING * data[i]);
  if (lattice === window) return kernels.put(data);
  // Straight from one memory to the other, since an array between them costs more than the interpolation.
  return withKernels((terrain) => {
    const address = interpolateAt(terrain, { ...lattice, data }, ...axesIn(lattice, window), 'cubic');
    return kernels.put(terrain.f32(address, window.columns * window.rows));
  });
}

export const warp = defineStep({
  id: 'warp',
  description: 'Pushes the ground sideways with noise, so that straight and round forms wander.',
  parameters: z.strictObject({
    amount: quantity('m', 0, 100_000, 'The furthest that the ground moves east or north.').default(60),
    wavelength: length(`Of the largest bends. Default: ${USUAL_WAVELENGTH} times the amount.`, 0.1).optional(),
    octaves: wholeNumber(1, 8, 'How many sizes of bend there are, each half of the last.').default(3),
  }),
  inputs: HEIGHT,
  outputs: HEIGHT,
  // A mask shortens the push. Mixing by it would show the ground twice.
  isSelfMasked: true,
  reach: ({ amount }) => ({ metres: amount, samples: TAPS + 1 }),
  margin: () => 0,
  run({ amount, wavelength = USUAL_WAVELENGTH * amount, octaves }, _, { window, seed, weights, ground }) {
    if (amount === 0) return { height: { data: ground(window) } };
    const furthest = amount / window.spacing;
    const data = new Float32Array(window.columns * window.rows);
    withStepKernels((kernels) => {
      const [easts, souths] = [0, 1].map((axis) => {
        const address = swingsAt(
          kernels,
          window,
          { seed: hash(seed, axis), wavelength, octaves, gain: GAIN },
          furthest,
        );
        const swings = kernels.f32(address, data.length);
        if (weights) for (let i = 0; i < swings.length; i++) swings[i] *= weights[i];
        return address;
      });
      fillPart(data, window, { kernels, window, easts, souths }, ground);
    });
    return { height: { data } };
  },
});
