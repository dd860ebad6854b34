import * as z from 'zod';
import type { Grid } from '../core/grid.js';
import { hash } from '../core/hash.js';
import { powerOfTwo } from '../core/maths.js';
import { quantity } from '../core/parameter.js';
import { axesIn, interpolateAt, windowAt } from '../core/resample.js';
import { type TerrainKernels, withKernels } from '../core/terrain-kernels.js';
import { copyPart, grow, type Size, type Window } from '../core/window.js';
import type { Original } from '../water/water.js';
import { cutGullies, GULLY_MARGIN } from './gullies.js';
import { fineSurfaces } from './slopes/fine-surfaces.js';

export const detailSchema = z.strictObject({
  roughness: quantity('', 0, 3, 'Bumps finer than the simulation grid.').default(1),
  gullies: quantity(
    '',
    0,
    3,
    'Gullies and spurs finer than the simulation grid. Default: 1, or 0 if erosion is switched off and no step is `weather`.',
  ).optional(),
});

/** What the pyramid of detail is built on; plain data. */
export interface Relief {
  readonly seed: number;
  readonly size: Size;
  /** The spacing of level 0, the simulation grid. */
  readonly spacing: number;
  /** Level 0, less the file's part if there is an `original`. */
  readonly heights: Grid;
  readonly original: Omit<Original, 'rest'> | null;
  readonly flow: Grid;
  readonly vigour: Grid;
  readonly ledges: Grid;
  readonly dips: Grid;
  /** Null where erosion has not told rock from soil. `strike` is a compass bearing. */
  readonly outcrop: { readonly bareRock: Grid; readonly beds: Grid; readonly strike: number } | null;
  readonly roughness: number;
  readonly gullies: number;
  readonly strata: number;
}

/** A window of one level. `flow` counts the cells that drain through each, and is carried to the next level. */
export interface Block {
  readonly window: Window;
  readonly heights: Float32Array;
  readonly flow: Float32Array;
}

/** The finest spacing of the file under the relief; only levels well below it add anything. */
export function originalSpacing({ original }: Relief): number {
  return original
    ? Math.min(original.size[0] / (original.grid.columns - 1), original.size[1] / (original.grid.rows - 1))
    : Infinity;
}

/** Adds `sign` times the file's part of the ground to the heights at `address`. */
export function addOriginal(
  kernels: TerrainKernels,
  address: number,
  { original, size }: Relief,
  window: Window,
  sign: number,
): void {
  if (!original) return;
  kernels.scope(() => {
    const [file, share] = [
      windowAt(kernels, original.grid, original.size, window, 'cubic'),
      windowAt(kernels, original.share, size, window, 'linear'),
    ];
    kernels.call.addProduct(address, file, share, sign, window.columns * window.rows);
  });
}

function erodeBlock(
  kernels: TerrainKernels,
  heights: number,
  flow: number,
  relief: Relief,
  level: number,
  window: Window,
): void {
  const field = (grid: Grid): number => windowAt(kernels, grid, relief.size, window, 'linear');
  // The eye reads the finest level first, so each cuts a little less than the one before.
  const gullying = {
    seed: hash(relief.seed, level),
    roughness: relief.roughness,
    depth: relief.gullies * (0.4 + 0.7 / level),
  };
  const { outcrop } = relief;
  const count = window.columns * window.rows;
  const given = field(relief.vigour);
  const fine =
    outcrop &&
    !kernels.call.isAllZero(given, count) &&
    fineSurfaces(
      kernels,
      window,
      { heights, vigour: given, bareRock: field(outcrop.bareRock), beds: field(outcrop.beds) },
      { ...gullying, strike: outcrop.strike },
    );
  cutGullies(kernels, window, { heights, flow, vigour: fine ? fine.vigour : given }, gullying, (ground) => {
    if (fine) kernels.call.addScaled(ground, ground, fine.change, 1, count);
    if (relief.strata === 0) return;
    const thickness = (4.2 * relief.spacing) / powerOfTwo(level);
    kernels.call.terrace(
      ground,
      field(relief.dips),
      field(relief.ledges),
      count,
      thickness,
      Math.min(0.8, 0.55 * relief.strata),
    );
  });
}

/** Fills the part `part` of `into`, at `level`, from a block of the level before that covers it and its margin. */
export function refineBlock(relief: Relief, level: number, parent: Block, part: Window, into: Block): void {
  withKernels((kernels) => {
    const window = grow(part, GULLY_MARGIN);
    const axes = axesIn(parent.window, window);
    const heights = interpolateAt(kernels, { ...parent.window, data: parent.heights }, ...axes, 'cubic');
    const flow = interpolateAt(kernels, { ...parent.window, data: parent.flow }, ...axes, 'linear');
    if (window.spacing < 0.75 * originalSpacing(relief)) {
      addOriginal(kernels, heights, relief, window, 1);
      erodeBlock(kernels, heights, flow, relief, level, window);
      addOriginal(kernels, heights, relief, window, -1);
    }
    const count = window.columns * window.rows;
    copyOverlap({ window, heights: kernels.f32(heights, count), flow: kernels.f32(flow, count) }, into, part);
  });
}

/** Copies the samples of `part`, which both blocks cover. */
export function copyOverlap(from: Block, to: Block, part: Window): void {
  copyPart(from.heights, from.window, to.heights, to.window, part);
  copyPart(from.flow, from.window, to.flow, to.window, part);
}
