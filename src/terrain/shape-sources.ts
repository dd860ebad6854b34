import * as z from 'zod';
import { clamp, hypot, smoothstep } from '../core/maths.js';
import { pointSchema, quantity } from '../core/parameter.js';
import type { Source, SourceContext } from '../core/source.js';
import type { Size, Window } from '../core/window.js';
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

export const flatSource = defineSource({
  id: 'flat',
  description: 'One height everywhere.',
  parameters: z.strictObject({ height: height.default(0) }),
  open: (options) => ({ sample: ({ columns, rows }) => new Float32Array(columns * rows).fill(options.height) }),
});

export function usualPatch(size: Size): { points: [number, number][]; falloff: number } {
  return { points: [[size[0] / 2, size[1] / 2]], falloff: Math.min(...size) / 5 };
}

/** A hill, plateau or ridge; or, as a mask, a place. */
function openPatch(options: z.output<z.ZodObject<typeof patchOptions>>, { size }: SourceContext): Source {
  const usual = usualPatch(size);
  const points = options.points ?? usual.points;
  const reach = options.radius + (options.falloff ?? usual.falloff);
  return {
    sample({ columns, rows, spacing, west, north }: Window): Float32Array {
      const distances = new Float32Array(columns * rows).fill(Infinity);
      for (let index = Math.min(1, points.length - 1); index < points.length; index++) {
        const [[ax, ay], [bx, by]] = [points[Math.max(0, index - 1)], points[index]];
        const squared = (bx - ax) * (bx - ax) + (by - ay) * (by - ay) || 1;
        for (let row = 0, i = 0; row < rows; row++) {
          const y = (north - row) * spacing - ay;
          for (let column = 0; column < columns; column++, i++) {
            const x = (west + column) * spacing - ax;
            const along = clamp((x * (bx - ax) + y * (by - ay)) / squared, 0, 1);
            distances[i] = Math.min(distances[i], hypot(x - along * (bx - ax), y - along * (by - ay)));
          }
        }
      }
      return distances.map((distance) => options.height * (1 - smoothstep(options.radius, reach, distance)));
    },
  };
}

export const patchSource = defineSource({
  id: 'patch',
  description: 'A smooth disc, or a band along a line.',
  parameters: z.strictObject(patchOptions),
  open: openPatch,
});
