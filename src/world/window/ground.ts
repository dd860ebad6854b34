import { clamp, powerOfTwo } from '../../core/maths.js';
import { resampled } from '../../core/resample.js';
import { coverAt, type Size, type Window } from '../../core/window.js';
import type { Distance } from '../../graph/operator.js';
import { type Ports, plain } from '../../graph/ports.js';
import type { Lock } from '../../level/locks/area.js';
import { mixIn } from '../../level/locks/blend.js';
import { uncutIn } from '../../level/locks/samples.js';
import { applyForAll, folded } from '../../level/symmetry/folding.js';
import type { Symmetry } from '../../level/symmetry/symmetry.js';
import { applyPatch, type Patch } from '../../sculpt/patch.js';
import type { Relief } from '../../terrain/detail.js';
import { Pyramid } from '../../terrain/pyramid.js';
import { RELIEF_PORTS } from '../relief.js';
import { STEP_PORTS, steppedGround, type WindowSteps } from './window-steps.js';

/** The ground, and what was done to it after erosion. */
export interface Edits {
  readonly relief: Relief;
  readonly steps: WindowSteps | null;
  readonly symmetry: Symmetry | null;
  /** One for each stroke; null where it changed nothing. */
  readonly patches: readonly (Patch | null)[];
  readonly locks: readonly Lock[];
}

export const EDIT_PORTS: Ports<Edits> = {
  relief: RELIEF_PORTS.relief,
  steps: STEP_PORTS.steps,
  symmetry: plain<Edits['symmetry']>('symmetry'),
  patches: plain<Edits['patches']>('patches', { fallback: [] }),
  locks: plain<Edits['locks']>('locks'),
};

/** Detail is mixed over this many cells of the simulation grid to each side of a seam. */
const SEAM_CELLS = 3;
const EDGE_CELLS = 32;
const INTERPOLATED_CELLS = 3;

/** Symmetric ground is made on a lattice no coarser than the simulation grid. It reads the same round each of a window's images. */
export function symmetryReach({ symmetry, relief }: Edits): Distance {
  return { metres: symmetry ? INTERPOLATED_CELLS * relief.spacing : 0, samples: 0 };
}

const pyramids = new WeakMap<Relief, Pyramid>();

/** A pyramid that lasts as long as the relief does. */
export function pyramidOf({ relief }: Pick<Edits, 'relief'>): Pyramid {
  const pyramid = pyramids.get(relief) ?? new Pyramid(relief);
  pyramids.set(relief, pyramid);
  return pyramid;
}

/** A coarse window may reach far beyond the map, where the edge is only repeated. */
function nearMap({ spacing, west, north, columns, rows }: Window, size: Size): Window {
  const held = (index: number, axis: number): number =>
    clamp(index, -EDGE_CELLS, Math.round(size[axis] / spacing) + EDGE_CELLS);
  const [left, top] = [held(west, 0), held(north, 1)];
  return {
    spacing,
    west: left,
    north: top,
    columns: held(west + columns - 1, 0) - left + 1,
    rows: top - held(north - rows + 1, 1) + 1,
  };
}

function symmetricGround(
  { relief, steps, patches }: Edits,
  symmetry: Symmetry,
  window: Window,
  pyramid: Pyramid,
): Float32Array {
  // Only the simulation grid and its doublings have a sample at every sample's image.
  let level = 0;
  while (relief.spacing / powerOfTwo(level) > 1.0001 * window.spacing) level++;
  const spacing = relief.spacing / powerOfTwo(level);
  const cover = spacing === window.spacing ? window : coverAt(window, spacing);
  const lattice = spacing < 0.9999 * window.spacing && level === 0 ? nearMap(cover, relief.size) : cover;
  const data = folded(symmetry, SEAM_CELLS * relief.spacing, lattice, (part) =>
    steppedGround(steps, relief, part, pyramid),
  );
  for (const patch of patches) if (patch) applyForAll(symmetry, patch, data, lattice);
  return lattice === window ? data : resampled(data, lattice, window);
}

/** Detail, steps and strokes: the heights before water and roads cut in. Strokes read these, so neither ever alters one. */
export function groundIn(edits: Edits, window: Window, pyramid: Pyramid): Float32Array {
  const { relief, steps, symmetry, patches, locks } = edits;
  const heights = symmetry
    ? symmetricGround(edits, symmetry, window, pyramid)
    : steppedGround(steps, relief, window, pyramid);
  for (const patch of symmetry ? [] : patches) if (patch) applyPatch(patch, heights, window);
  for (const lock of locks) mixIn(heights, window, lock, 1, (part) => uncutIn(lock, part));
  return heights;
}
