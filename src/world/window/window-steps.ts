import type { Grid } from '../../core/grid.js';
import { axesIn, interpolateAt, windowOf } from '../../core/resample.js';
import { takeGrid, withKernels } from '../../core/terrain-kernels.js';
import { coverAt, cropped, grow, type Window } from '../../core/window.js';
import { type BoundedReach, type Distance, marginOf } from '../../graph/operator.js';
import { field, type Ports, plain } from '../../graph/ports.js';
import { codeOf, type OperatorRef } from '../../graph/registry.js';
import { StepRun, type StepUse } from '../../graph/step.js';
import type { Relief } from '../../terrain/detail.js';
import type { Pyramid } from '../../terrain/pyramid.js';
import { BUILT_IN } from '../recipe/built-in.js';

export interface WindowStep extends StepUse {
  readonly ref: OperatorRef;
  readonly reach: BoundedReach;
  /** What it reads besides the ground, and its mask. */
  readonly layers: Readonly<Record<string, Grid | number | null>>;
}

/** The steps that the window pass repeats on its own, finer ground; plain data. */
export interface WindowSteps {
  readonly list: readonly WindowStep[];
  readonly seaLevel: number;
  /** In metres: what symmetry, drawn rivers and locks did to the simulation grid after the steps. */
  readonly laterChange: Grid | null;
}

/** `unstepped` is the simulation grid before those steps, which detail is built on. */
export const STEP_PORTS: Ports<{ steps: WindowSteps | null; unstepped: Grid | null }> = {
  steps: plain<WindowSteps | null>('steps', { fallback: null }),
  unstepped: field<Grid | null>('m', { fallback: null }),
};

/** In samples. A step that would need a wider margin runs on a coarser lattice, and its change is interpolated. */
export const MOST_MARGIN: number = 64;
/** Samples of such a lattice that rounding and cubic interpolation add. It is at most twice as coarse as the simulation grid. */
const COARSE_SAMPLES = 4;

export function stepsReach(steps: WindowSteps | null, { spacing }: Relief): Distance {
  let [metres, samples] = [0, 0];
  for (const { reach } of steps?.list ?? []) {
    if (reach === 'point') continue;
    metres += reach.metres + 2 * spacing * ((reach.samples ?? 0) + COARSE_SAMPLES);
    samples += (reach.samples ?? 0) + 1;
  }
  return { metres, samples };
}

/** Detail, and then the steps. */
export function steppedGround(
  steps: WindowSteps | null,
  { size }: Relief,
  window: Window,
  pyramid: Pyramid,
): Float32Array {
  if (!steps) return pyramid.heights(window);
  const { list, seaLevel, laterChange } = steps;
  const after = (count: number, part: Window): Float32Array => {
    if (count === 0) return pyramid.heights(part);
    const use = list[count - 1];
    let { spacing } = part;
    while (marginOf(use.reach, spacing) > MOST_MARGIN) spacing *= 2;
    const own = spacing === part.spacing ? part : coverAt(part, spacing);
    const wider = grow(own, marginOf(use.reach, spacing));
    const ground = after(count - 1, wider);
    const frame = { seed: use.seed, seaLevel, size, window: own };
    const run = new StepRun(codeOf('steps', use.ref, BUILT_IN.steps), use, use.layers, frame, wider, ground);
    const { data } = run.now().height as Grid;
    if (own === part) return data;
    const change = { ...own, data: cropped(ground, wider, own).map((height, i) => data[i] - height) };
    const fine = withKernels((kernels) =>
      takeGrid(kernels, interpolateAt(kernels, change, ...axesIn(own, part), 'cubic'), part),
    );
    return after(count - 1, part).map((height, i) => height + fine.data[i]);
  };
  const heights = after(list.length, window);
  const change = laterChange && windowOf(laterChange, size, window).data;
  if (change) for (let i = 0; i < heights.length; i++) heights[i] += change[i];
  return heights;
}
