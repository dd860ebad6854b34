import * as z from 'zod';
import { quantity } from '../../core/parameter.js';
import { BLEND_NAMES } from '../../terrain/base.js';
import { withStepKernels } from './kernels.js';
import { HIGHEST } from './keys.js';

export const blendKeys = {
  blend: z.enum(BLEND_NAMES).default('add').describe('How it joins the ground.'),
  scale: quantity('', -1e5, 1e5, "Factor on the source's heights.").default(1),
  offset: quantity('m', -HIGHEST, HIGHEST, 'Added to its heights.').default(0),
  fillet: quantity('m', 0, HIGHEST, 'With max or min: the height over which the crease is rounded off.').default(0),
};

export type Blending = z.output<z.ZodObject<typeof blendKeys>>;

export const REPLACING: Blending = { blend: 'replace', scale: 1, offset: 0, fillet: 0 };

/** Blocks of this many samples stay in the processor's cache. */
const BLOCK = 8192;

/** Joins `layer` to `heights`, which it changes. A weight of 1 leaves nothing of what the blend does not. */
export function blend(heights: Float32Array, layer: Float32Array, weights: Float32Array | null, how: Blending): void {
  const mode = BLEND_NAMES.indexOf(how.blend);
  for (let first = 0; first < heights.length; first += BLOCK) {
    const count = Math.min(BLOCK, heights.length - first);
    withStepKernels((kernels) => {
      const [under, over, shares] = [heights, layer, weights].map((values) =>
        values ? kernels.put(values.subarray(first, first + count)) : 0,
      );
      kernels.call.blendLayer(under, over, shares, count, mode, how.scale, how.offset, how.fillet);
      heights.set(kernels.f32(under, count), first);
    });
  }
}
