import * as z from 'zod';
import { rangeOf } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { smoothNoiseGrid } from '../core/noise.js';
import { quantity, wholeNumber } from '../core/parameter.js';
import { rowStart, type Window } from '../core/window.js';
import type { GroundReader } from '../graph/operands.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import { withStepKernels } from './common/kernels.js';
import { length } from './common/keys.js';

/** In amounts. At a much shorter wavelength the ground folds over itself. */
const USUAL_WAVELENGTH = 20;
const GAIN = 0.35;
/** Cubic interpolation reads this many samples further. */
const TAPS = 2;
/** A part is halved while the ground that it comes from is this many times as large, down to this many samples. */
const [MOST_SPREAD, LEAST_PART] = [3, 4096];

/** How many samples east and south each sample of `window` comes from. */
interface Push {
  readonly window: Window;
  readonly easts: Float32Array;
  readonly souths: Float32Array;
}

function originOf(part: Window, { window, easts, souths }: Push): Window {
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let row = 0; row < part.rows; row++) {
    const first = rowStart(window, part, row);
    const [across, down] = [easts, souths].map((values) => rangeOf(values.subarray(first, first + part.columns)));
    [left, right] = [Math.min(left, across[0]), Math.max(right, across[1])];
    [top, bottom] = [Math.min(top, row + Math.floor(down[0])), Math.max(bottom, row + Math.ceil(down[1]))];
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
  const heights = ground(origin);
  withStepKernels((kernels) => {
    const { columns } = part;
    const [source, line, easts, souths] = [kernels.put(heights), ...[0, 1, 2].map(() => kernels.floats(columns))];
    for (let row = 0; row < part.rows; row++) {
      const first = rowStart(push.window, part, row);
      kernels.f32(easts, columns).set(push.easts.subarray(first, first + columns));
      kernels.f32(souths, columns).set(push.souths.subarray(first, first + columns));
      const [left, top] = [part.west - origin.west, origin.north - part.north + row];
      kernels.call.sampleDisplaced(line, columns, source, origin.columns, left, top, easts, souths);
      out.set(kernels.f32(line, columns), first);
    }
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
    const [easts, souths] = [0, 1].map((axis) => {
      const { data } = smoothNoiseGrid(window, { seed: hash(seed, axis), wavelength, octaves, gain: GAIN });
      for (let i = 0; i < data.length; i++) {
        const swing = 1.5 * data[i];
        data[i] = (furthest * (weights ? weights[i] : 1) * swing) / Math.sqrt(1 + swing * swing);
      }
      return data;
    });
    const data = new Float32Array(easts.length);
    fillPart(data, window, { window, easts, souths }, ground);
    return { height: { data } };
  },
});
