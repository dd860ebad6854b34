// Masks that are painted with a brush. The strokes stay in the recipe, so they are sharp at any resolution.
import * as z from 'zod';
import { boxOf, type Point } from '../core/geometry.js';
import { clamp, smoothstep } from '../core/maths.js';
import { flag, pointSchema, quantity, share } from '../core/parameter.js';
import { isMapping } from '../core/plain-data.js';
import type { Window } from '../core/window.js';

export const MAX_BRUSH_STROKES: number = 5000;
export const MAX_BRUSH_POINTS: number = 1000;

const brushStrokeSchema = z.strictObject({
  points: z.array(pointSchema).min(1).max(MAX_BRUSH_POINTS).describe('The [x, y] that the brush passed through.'),
  radius: quantity('m', 0.01, 1e7, 'How far from its line it reaches.'),
  softness: share('The share of the radius over which it fades out.').default(0.5),
  strength: share('How far it takes the mask towards 1, or with erase towards 0.').default(1),
  erase: flag('Takes away from the mask.').default(false),
});

export type BrushStroke = z.output<typeof brushStrokeSchema>;

/** All of a painted mask but what it is painted over. */
export const paintedShape = {
  type: z.literal('painted').describe('Strokes of a brush, over any other mask.'),
  strokes: z.array(brushStrokeSchema).max(MAX_BRUSH_STROKES).describe('In the order of painting.').default([]),
};

/** As a checked recipe holds it. */
export interface PaintedMask {
  readonly type: 'painted';
  readonly over?: string | number | { readonly type: string };
  readonly strokes: readonly BrushStroke[];
}

export function isPainted(mask: unknown): mask is PaintedMask {
  return isMapping(mask) && mask.type === 'painted';
}

/** The first and last column, and then row, of a window that lie within `radius` of the box round some points. */
function samplesNear(points: readonly Point[], radius: number, window: Window): [number, number, number, number] {
  const { spacing, west, north, columns, rows } = window;
  const [left, bottom, right, top] = boxOf(points, radius);
  return [
    Math.max(0, Math.floor(left / spacing) - west),
    Math.min(columns - 1, Math.ceil(right / spacing) - west),
    Math.max(0, north - Math.ceil(top / spacing)),
    Math.min(rows - 1, north - Math.floor(bottom / spacing)),
  ];
}

function paintStroke(values: Float32Array, window: Window, stroke: BrushStroke): void {
  const { spacing, west, north, columns } = window;
  const { points, radius, softness, strength, erase } = stroke;
  const [left, right, top, bottom] = samplesNear(points, radius, window);
  if (left > right || top > bottom) return;
  const width = right - left + 1;
  const squares = new Float64Array(width * (bottom - top + 1)).fill(Infinity);
  for (let index = Math.min(1, points.length - 1); index < points.length; index++) {
    const ends = [points[Math.max(0, index - 1)], points[index]];
    const [[ax, ay], [bx, by]] = ends;
    const [dx, dy] = [bx - ax, by - ay];
    const length = dx * dx + dy * dy || 1;
    const [first, last, upper, lower] = samplesNear(ends, radius, window);
    for (let row = upper; row <= lower; row++) {
      const y = (north - row) * spacing - ay;
      for (let column = first, at = (row - top) * width + first - left; column <= last; column++, at++) {
        const x = (west + column) * spacing - ax;
        const along = clamp((x * dx + y * dy) / length, 0, 1);
        const east = x - along * dx;
        const up = y - along * dy;
        squares[at] = Math.min(squares[at], east * east + up * up);
      }
    }
  }
  const [core, goal] = [radius * (1 - softness), erase ? 0 : 1];
  for (let row = top, at = 0; row <= bottom; row++) {
    for (let i = row * columns + left; i <= row * columns + right; i++, at++) {
      const away = Math.sqrt(squares[at]);
      if (away >= radius) continue;
      values[i] += (goal - values[i]) * strength * (away <= core ? 1 : 1 - smoothstep(core, radius, away));
    }
  }
}

/** Paints on a window's values, in place. A stroke that crosses itself counts once. */
export function paintStrokes(values: Float32Array, window: Window, strokes: readonly BrushStroke[]): Float32Array {
  for (const stroke of strokes) paintStroke(values, window, stroke);
  return values;
}
