import type { Grid } from '../../core/grid.js';
import { axesIn, interpolateAt, windowOf } from '../../core/resample.js';
import { takeGrid, withKernels } from '../../core/terrain-kernels.js';
import { coverAt, grow, type Window } from '../../core/window.js';
import type { GroundReader } from '../../graph/operands.js';
import { type Distance, NO_DISTANCE, totalOf } from '../../graph/operator.js';
import { field, type Port } from '../../graph/ports.js';
import type { Relief } from '../../terrain/detail.js';
import type { Pyramid } from '../../terrain/pyramid.js';
import { HeldGround } from '../steps/held-ground.js';
import { MOST_MARGIN, StepRunner, type StepSetting } from '../steps/run.js';
import type { StepUse } from '../steps/use.js';

export interface WindowStep {
  readonly use: StepUse;
  readonly surveyed: unknown;
}

/** The steps that the window pass repeats on its own, finer ground; plain data. */
export interface WindowSteps {
  readonly list: readonly WindowStep[];
  readonly seaLevel: number;
  /** In metres: what symmetry, drawn rivers and locks did to the simulation grid after the steps. */
  readonly laterChange: Grid | null;
}

/** `unstepped` is the simulation grid before those steps, which detail is built on. */
export const STEP_PORTS: { readonly steps: Port<WindowSteps | null>; readonly unstepped: Port<Grid | null> } = {
  steps: { kind: 'steps', unit: '', fallback: null },
  unstepped: field<Grid | null>('m', { fallback: null }),
};

/** Samples of a coarser lattice that rounding and cubic interpolation add. It is at most twice as coarse as the simulation grid. */
const COARSE_SAMPLES = 4;

function reachOf({ reach, steps }: StepUse, cell: number): Distance {
  const inner = Object.values(steps).map((use) => reachOf(use, cell));
  if (typeof reach === 'string') return totalOf(inner);
  const { metres, samples = 0 } = reach;
  return totalOf([...inner, { metres: metres + 2 * cell * (samples + COARSE_SAMPLES), samples: samples + 1 }]);
}

export function stepsReach(steps: WindowSteps | null, { spacing }: Relief): Distance {
  return steps ? totalOf(steps.list.map(({ use }) => reachOf(use, spacing))) : NO_DISTANCE;
}

function afterStep(before: GroundReader, { use, surveyed }: WindowStep, setting: StepSetting): GroundReader {
  const runner = new StepRunner(use, setting);
  return (window): Float32Array => {
    let { spacing } = window;
    while (runner.margin(spacing) > MOST_MARGIN) spacing *= 2;
    if (spacing === window.spacing) return runner.now(window, before, surveyed).heights;
    const coarse = coverAt(window, spacing);
    const ground = new HeldGround(before, grow(coarse, runner.margin(spacing)));
    const { heights } = runner.now(coarse, ground.read, surveyed);
    const change = { ...coarse, data: ground.read(coarse).map((height, i) => heights[i] - height) };
    const fine = withKernels((kernels) =>
      takeGrid(kernels, interpolateAt(kernels, change, ...axesIn(coarse, window), 'cubic'), window),
    );
    return before(window).map((height, i) => height + fine.data[i]);
  };
}

/** Detail, and then the steps. */
export function steppedGround(
  steps: WindowSteps | null,
  { size, spacing: cell }: Relief,
  window: Window,
  pyramid: Pyramid,
): Float32Array {
  if (!steps) return pyramid.heights(window);
  const { list, seaLevel, laterChange } = steps;
  const setting = { seaLevel, size, cell, isSimulation: false };
  const detailed: GroundReader = (part) => pyramid.heights(part);
  const heights = list.reduce((before, step) => afterStep(before, step, setting), detailed)(window);
  const change = laterChange && windowOf(laterChange, size, window).data;
  if (change) for (let i = 0; i < heights.length; i++) heights[i] += change[i];
  return heights;
}
