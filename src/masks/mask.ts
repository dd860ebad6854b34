import type { RecipePath } from '../core/errors.js';
import type { Grid } from '../core/grid.js';
import type { Noise } from '../core/noise.js';
import type { Portable } from '../core/source.js';
import type { Size, Window } from '../core/window.js';
import type { Program } from '../formula/program.js';
import { type Distance, NO_DISTANCE } from '../graph/operator.js';
import { type Port, plain } from '../graph/ports.js';
import { blurMargin } from './blur.js';
import type { BrushStroke } from './painted.js';

/** The inputs that need nothing from the world pass. The caller supplies those that are `given`. */
export type SimpleInput =
  | { readonly kind: 'height' }
  | { readonly kind: 'given'; readonly name: string }
  | { readonly kind: 'noise'; readonly noise: Noise }
  | { readonly kind: 'strokes'; readonly strokes: readonly BrushStroke[]; readonly under: number };

export interface SourceInput {
  readonly kind: 'source';
  readonly source: Portable;
  /** The values that give 0 and 1. If they are the same, it gives 1 from there up. */
  readonly between: readonly [number, number];
  readonly invert: boolean;
}

/** In metres. Near `lines`, which are stretches of x, y, x, y and half a width, it is measured to them and not read from the grid. */
export interface DistanceInput {
  readonly kind: 'distance';
  readonly grid: Grid;
  readonly lines: Float32Array;
}

export type MaskInput =
  | SimpleInput
  | SourceInput
  | DistanceInput
  | { readonly kind: 'field'; readonly grid: Grid }
  | { readonly kind: 'number'; readonly value: number }
  | { readonly kind: 'blur'; readonly metres: number; readonly mask: Mask };

/** One or more formulas, with all that they read but the ground; plain data. */
export interface Mask {
  readonly program: Program;
  readonly inputs: readonly MaskInput[];
  /** The key of the recipe that each output comes from. */
  readonly paths: readonly RecipePath[];
  /** Whether its one output is its one input, a source. */
  readonly isSource?: boolean;
  /** Of the map, which its grids span. */
  readonly size: Size;
}

/** The ground that a mask reads. */
export interface MaskGround {
  readonly window: Window;
  readonly heights: Float32Array;
}

export const MASK_PORT: Port<Mask> = plain<Mask>('mask');
export const OPTIONAL_MASK_PORT: Port<Mask | null> = plain<Mask | null>('mask', { fallback: null });

export function readsGround({ inputs }: Mask): boolean {
  return inputs.some((input) => input.kind === 'height' || (input.kind === 'blur' && readsGround(input.mask)));
}

/** 1 if it reads the heights beside a sample, as a slope does. */
export function stencilOf({ program }: Mask): number {
  return Number(program.instructions.some(([kind, , east, south]) => kind === 'load' && (east || south)));
}

/** The samples of ground that a mask reads round a window of this spacing. */
export function maskMargin(mask: Mask, spacing: number): number {
  const blurs = mask.inputs.map((input) =>
    input.kind === 'blur' && readsGround(input.mask)
      ? blurMargin(input.metres, spacing) + maskMargin(input.mask, spacing)
      : 0,
  );
  return Math.max(stencilOf(mask), ...blurs);
}

/** How far from a place it reads the ground and its grids, at any spacing. */
export function maskReach(mask: Mask | null): Distance {
  if (!mask) return NO_DISTANCE;
  let [metres, samples] = [0, stencilOf(mask)];
  for (const input of mask.inputs) {
    if (input.kind !== 'blur') continue;
    const inner = maskReach(input.mask);
    [metres, samples] = [Math.max(metres, input.metres + inner.metres), Math.max(samples, 2 + inner.samples)];
  }
  return { metres, samples };
}
