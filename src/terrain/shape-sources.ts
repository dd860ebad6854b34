import * as z from 'zod';
import { boxOf } from '../core/geometry.js';
import { smoothstep } from '../core/maths.js';
import { pointSchema, quantity } from '../core/parameter.js';
import type { Source, SourceContext } from '../core/source.js';
import { forSamplesNear, type Size, type Window } from '../core/window.js';
import { defineSource } from '../graph/registry.js';

const height = quantity('m', -20000, 20000, 'Height of the shape.');

const patchOptions = {
  points: z
    .array(pointSchema)
    .min(1)
    .max(200)
    .optional()
    .describe('One [x, y] for a disc, or more for a band along a line. Default: the middle of the map.'),
  radius: quantity('m', 0, 1e7, 'How far from the points it has its full height.').default(0),
  falloff: quantity(
    'm',
    0,
    1e7,
    'Further distance over which it eases to 0. Default: a fifth of the world.',
  ).optional(),
  height: height.default(1),
};

export function sampleFlat({ height }: { readonly height: number }, { columns, rows }: Window): Float32Array {
  return new Float32Array(columns * rows).fill(height);
}

export const flatSource = defineSource({
  id: 'flat',
  description: 'One height everywhere.',
  parameters: z.strictObject({ height: height.default(0) }),
  open: ({ height }) => ({
    sample: (window) => sampleFlat({ height }, window),
    portable: () => ({ kind: 'flat', data: { height } }),
  }),
});

export function usualPatch(size: Size): { points: [number, number][]; falloff: number } {
  return { points: [[size[0] / 2, size[1] / 2]], falloff: Math.min(...size) / 5 };
}

type PatchOptions = z.output<z.ZodObject<typeof patchOptions>>;

export function samplePatch({ points, radius, falloff, height }: Required<PatchOptions>, window: Window): Float32Array {
  const reach = radius + falloff;
  const distances = new Float32Array(window.columns * window.rows).fill(Infinity);
  for (let index = Math.min(1, points.length - 1); index < points.length; index++)
    forSamplesNear(window, points[Math.max(0, index - 1)], points[index], reach + window.spacing, (sample, away) => {
      distances[sample] = Math.min(distances[sample], away);
    });
  return distances.map((distance) => height * (1 - smoothstep(radius, reach, distance)));
}

/** A hill, plateau or ridge; or, as a mask, a place. */
function openPatch({ radius, height, ...options }: PatchOptions, { size }: SourceContext): Source {
  const usual = usualPatch(size);
  const data = { radius, height, points: options.points ?? usual.points, falloff: options.falloff ?? usual.falloff };
  const box = boxOf(data.points, radius + data.falloff);
  return { sample: (window) => samplePatch(data, window), portable: () => ({ kind: 'patch', data, box }) };
}

export const patchSource = defineSource({
  id: 'patch',
  description: 'A smooth disc, or a band along a line.',
  parameters: z.strictObject(patchOptions),
  open: openPatch,
});
