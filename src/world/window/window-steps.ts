import type { Grid } from '../../core/grid.js';
import { windowAt, windowOf } from '../../core/resample.js';
import { takeGrid, withKernels } from '../../core/terrain-kernels.js';
import { grow, type Size, type Window } from '../../core/window.js';
import type { GroundReader } from '../../graph/operands.js';
import { type Distance, NO_DISTANCE, totalOf } from '../../graph/operator.js';
import { field, type Port } from '../../graph/ports.js';
import { maskReach } from '../../masks/mask.js';
import { addOriginal, type Relief } from '../../terrain/detail.js';
import type { Pyramid } from '../../terrain/pyramid.js';
import { HeldGround, unshared } from '../steps/held-ground.js';
import type { Reworking } from '../steps/reworking.js';
import { StepRunner, type StepSetting } from '../steps/run.js';
import type { StepUse } from '../steps/use.js';

export interface WindowStep {
  readonly use: StepUse;
  readonly surveyed: unknown;
}

/** The steps before the last one that reaches the whole world. Heights are in metres, on the simulation grid. */
export interface EarlierSteps extends Reworking {
  /** Steps that windows repeat, each run of them with the change that those after it made, which windows cannot. */
  readonly runs: readonly { readonly list: readonly WindowStep[]; readonly change: Grid }[];
  /** What all of them did together. */
  readonly rise: Grid;
}

/** The steps that the window pass repeats on its own, finer ground; plain data. */
export interface WindowSteps {
  readonly earlier: EarlierSteps | null;
  readonly list: readonly WindowStep[];
  readonly seaLevel: number;
  /** In metres: what symmetry, drawn rivers and locks did to the simulation grid after the steps. */
  readonly laterChange: Grid | null;
}

/** `unstepped` is the simulation grid before the steps of `list`, which detail is built on. */
export const STEP_PORTS: { readonly steps: Port<WindowSteps | null>; readonly unstepped: Port<Grid | null> } = {
  steps: { kind: 'steps', unit: '', fallback: null },
  unstepped: field<Grid | null>('m', { fallback: null }),
};

/** Samples of a coarser lattice that rounding and cubic interpolation add. It is at most twice as coarse as the simulation grid. */
const COARSE_SAMPLES = 4;
/** Detail is made this many samples beyond a window at once, since the earlier steps are likely to ask for them. */
const LIKELY_MARGIN = 8;

function reachOf({ reach, steps, masks }: StepUse, cell: number): Distance {
  const parts = [...Object.values(steps).map((use) => reachOf(use, cell)), ...Object.values(masks).map(maskReach)];
  if (typeof reach === 'string') return totalOf(parts);
  const { metres, samples = 0 } = reach;
  return totalOf([...parts, { metres: metres + 2 * cell * (samples + COARSE_SAMPLES), samples: samples + 1 }]);
}

export function allSteps({ earlier, list }: WindowSteps): WindowStep[] {
  return [...(earlier?.runs.flatMap((run) => run.list) ?? []), ...list];
}

export function stepsReach(steps: WindowSteps | null, { spacing }: Relief): Distance {
  if (!steps) return NO_DISTANCE;
  return totalOf(allSteps(steps).map(({ use }) => reachOf(use, spacing)));
}

function afterSteps(before: GroundReader, list: readonly WindowStep[], setting: StepSetting): GroundReader {
  return list.reduce((ground, { use, surveyed }): GroundReader => {
    const runner = new StepRunner(use, setting);
    return (window) => runner.heights(window, ground, surveyed);
  }, before);
}

function changedBy(before: GroundReader, change: Grid, size: Size): GroundReader {
  return (window): Float32Array => {
    const [heights, { data }] = [before(window), windowOf(change, size, window)];
    for (let i = 0; i < heights.length; i++) heights[i] += data[i];
    return heights;
  };
}

/** The simulation grid and any file under it, with no detail added. */
function undetailed(relief: Relief, window: Window): Float32Array {
  return withKernels((kernels) => {
    const address = windowAt(kernels, relief.heights, relief.size, window, 'cubic');
    addOriginal(kernels, address, relief, window, 1);
    return takeGrid(kernels, address, window).data;
  });
}

/**
 * Detail is built on the grid as the earlier steps left it. To make those steps sharp, their rise is taken off again,
 * and they run on the window. Where a later one renewed the surface, the detail goes on top of them and not under them.
 */
function afterEarlier(source: GroundReader, earlier: EarlierSteps, relief: Relief, setting: StepSetting): GroundReader {
  const { size } = relief;
  return (window): Float32Array => {
    const detailed = new HeldGround(source, grow(window, LIKELY_MARGIN));
    /** The ground with its detail, and the part of that detail that goes on top. */
    const split = (part: Window): Float32Array[] => {
      const [ground, top] = [detailed.read(part), undetailed(relief, part)];
      const renewed = windowOf(earlier.renewed, size, part, 'linear').data;
      for (let i = 0; i < top.length; i++) top[i] = renewed[i] * (ground[i] - top[i]);
      return [ground, top];
    };
    const first: GroundReader = (part) => {
      const [[ground, top], rise] = [split(part), windowOf(earlier.rise, size, part).data];
      for (let i = 0; i < ground.length; i++) ground[i] -= rise[i] + top[i];
      return ground;
    };
    const heights = earlier.runs.reduce(
      (before, { list, change }) => changedBy(afterSteps(before, list, setting), change, size),
      first,
    )(window);
    const [ground, top] = split(window);
    for (let i = 0; i < heights.length; i++) heights[i] += top[i];
    const erased = earlier.erased && windowOf(earlier.erased, size, window, 'linear').data;
    for (let i = 0; erased && i < heights.length; i++) heights[i] += erased[i] * (ground[i] - heights[i]);
    return heights;
  };
}

/** Detail, and then the steps. */
export function steppedGround(
  steps: WindowSteps | null,
  relief: Relief,
  window: Window,
  pyramid: Pyramid,
): Float32Array {
  if (!steps) return pyramid.heights(window);
  const { earlier, list, seaLevel, laterChange } = steps;
  const setting = { seaLevel, size: relief.size, cell: relief.spacing, isSimulation: false };
  const detailed: GroundReader = (part) => pyramid.heights(part);
  const stepped = afterSteps(earlier ? afterEarlier(detailed, earlier, relief, setting) : detailed, list, setting);
  return unshared((laterChange ? changedBy(stepped, laterChange, relief.size) : stepped)(window));
}
