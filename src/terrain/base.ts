import * as z from 'zod';
import { createGrid, type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { clamp, lerp } from '../core/maths.js';
import { flag, share } from '../core/parameter.js';
import { type Source, sampleSource } from '../core/source.js';
import type { Context, Operator } from '../graph/operator.js';
import { field, scalar, WIDEST_BLEND } from '../graph/ports.js';

/** Each takes the ground so far and the layer, and gives the result and how much of the ground's own detail is left in it. */
const BLENDS = {
  add: { mix: (under: number, over: number): number => under + over, kept: (): number => 1 },
  subtract: { mix: (under: number, over: number): number => under - over, kept: (): number => 1 },
  multiply: {
    mix: (under: number, over: number): number => under * over,
    kept: (_: number, over: number): number => over,
  },
  max: { mix: Math.max, kept: (under: number, over: number): number => Number(under >= over) },
  min: { mix: Math.min, kept: (under: number, over: number): number => Number(under <= over) },
  replace: { mix: (_: number, over: number): number => over, kept: (): number => 0 },
};

/** kernels/steps/blend.ts knows them by their places here. */
export const BLEND_NAMES = ['add', 'subtract', 'multiply', 'max', 'min', 'replace'] as const;

const HEIGHT_LIMIT: number = 100_000;

export const layerOptions = {
  blend: z.enum(BLEND_NAMES).default('add').describe('How the layer joins those before it.'),
  opacity: share('How much of the layer is used.').default(1),
  eroded: flag(
    'If false, this layer and those after it are laid on the eroded ground, with all their samples. Default: false for a file that is not first and does not multiply, unless erosion.enabled switches on erosion that would be off.',
  ).optional(),
};

/** How many of a base's layers come before erosion. */
export function erodedLayerCount(layers: readonly { readonly eroded?: boolean }[]): number {
  const kept = layers.findIndex(({ eroded }, index) => index > 0 && eroded === false);
  return kept < 0 ? layers.length : kept;
}

export interface BaseLayer extends z.output<z.ZodObject<typeof layerOptions>> {
  readonly source: Source;
  /** `key` changes whenever the mask does. */
  readonly mask?: { readonly key: unknown; over(ground: Grid, context: Context): Promise<Grid> };
}

export interface Base {
  base: Grid;
  /** Its highest ground, before any sketch. */
  summit: number;
  /** How much of the first layer's detail the later ones leave; null for all. */
  firstLayerShare: Grid | null;
  firstLayer: Grid;
}

/** The opened sources of a recipe's `base`. */
interface Stack {
  readonly layers: readonly BaseLayer[];
}

export const base: Operator<Stack, object, Base> = {
  id: 'base',
  parameters: z.custom<Stack>(),
  inputs: {},
  outputs: {
    // Seams are mixed widely at first, so that erosion has little left to mend.
    base: field('m', { symmetry: { seam: 0.14 }, locks: { hint: 'base', widening: WIDEST_BLEND, isGround: true } }),
    summit: scalar('m'),
    firstLayer: field('m'),
    firstLayerShare: field(''),
  },
  reach: () => 'world',
  async run({ layers }, _, context): Promise<Base> {
    const { window, pool, progress, warn } = context;
    let heights = createGrid(window.columns, window.rows);
    let firstLayer: Grid | null = null;
    let firstLayerShare: Grid | null = null;
    for (const [index, layer] of layers.entries()) {
      await progress(index / layers.length);
      const over = await sampleSource(layer.source, window, pool);
      const mask = layer.mask && (await layer.mask.over(heights, context));
      const weight = (i: number): number => layer.opacity * (mask ? mask.data[i] : 1);
      const under = heights.data;
      if (index === 0 && !mask && layer.opacity === 1) {
        heights = over;
        continue;
      }
      // The first layer has nothing to blend with.
      const { mix, kept } = BLENDS[index === 0 ? 'replace' : layer.blend];
      firstLayer ??= index === 0 ? over : heights;
      const before: Grid | null = firstLayerShare;
      firstLayerShare = mapGrid(over, (value, i) =>
        index === 0 ? weight(i) : (before?.data[i] ?? 1) * lerp(1, kept(under[i], value), weight(i)),
      );
      heights = mapGrid(over, (value, i) =>
        clamp(lerp(under[i], mix(under[i], value), weight(i)), -HEIGHT_LIMIT, HEIGHT_LIMIT),
      );
    }
    const range = rangeOf(heights.data);
    if (range.some((height) => Math.abs(height) >= HEIGHT_LIMIT))
      warn(`The base was clipped to ${HEIGHT_LIMIT} m above and below zero.`, 'heights-clipped');
    return {
      base: heights,
      summit: range[1],
      firstLayer: firstLayer ?? heights,
      firstLayerShare,
    };
  },
};
