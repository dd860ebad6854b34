// A blur of the ground that costs little at any width, and is the same on any lattice.
import type { Grid } from '../../core/grid.js';
import { blur, resampled, windowOf } from '../../core/resample.js';
import { coverAt, grow, type Window } from '../../core/window.js';
import type { Reach } from '../../graph/operator.js';
import type { Step, StepContext } from '../../graph/step.js';
import { SIGMA_PER_RADIUS } from '../../masks/blur.js';

/** In cells: a blur this wide leaves nothing that the simulation grid lacks, so it is made there. */
const WIDE_SIGMA = 1.5;
/** In samples: a narrower one is made on a lattice where it is no wider than this, and then reads this many all round. */
const [WIDEST_SIGMA, MARGIN] = [2.5, 7];
/** Samples of that lattice that rounding and cubic interpolation add. */
const COVER_SAMPLES = 3;

type Radius = { readonly radius: number };

function isWide(radius: number, cell: number): boolean {
  return SIGMA_PER_RADIUS * radius >= WIDE_SIGMA * cell;
}

function latticeFor(radius: number): number {
  return (SIGMA_PER_RADIUS * radius) / WIDEST_SIGMA;
}

/** The parts of a step that calls `blurredGround`. */
export const BLURRING: Required<Pick<Step<Radius, { height: Grid }, Grid | null>, 'reach' | 'margin' | 'survey'>> = {
  reach: ({ radius }, cell): Reach =>
    isWide(radius, cell) ? 'point' : { metres: (MARGIN + COVER_SAMPLES) * latticeFor(radius), samples: MARGIN },
  margin: ({ radius }, spacing, cell) => (isWide(radius, cell) || spacing < latticeFor(radius) ? 0 : MARGIN),
  survey({ radius }, inputs, { cell }): Grid | null {
    if (!isWide(radius, cell)) return null;
    const { columns, rows, data } = blur(inputs.height, (SIGMA_PER_RADIUS * radius) / cell);
    return { columns, rows, data };
  },
};

export function blurredGround(
  radius: number,
  { window, size, surveyed, ground }: StepContext<Grid | null>,
): Float32Array {
  if (surveyed) return windowOf(surveyed, size, window).data;
  const blurredOn = (part: Window): Grid =>
    blur({ ...part, data: ground(part) }, (SIGMA_PER_RADIUS * radius) / part.spacing);
  if (window.spacing >= latticeFor(radius)) return blurredOn(window).data;
  const coarse = grow(coverAt(window, latticeFor(radius)), MARGIN);
  return resampled(blurredOn(coarse).data, coarse, window);
}
