import * as z from 'zod';
import { lengthOf, type Point } from '../core/geometry.js';
import { seedFor } from '../core/hash.js';
import { pointSchema, quantity, share, wholeNumber } from '../core/parameter.js';
import type { Size } from '../core/window.js';

/** Cells of a stroke's own lattice to its radius. */
export const CELLS: number = 16;
export const MAX_STEPS: number = 8000;
export const MAX_POINTS: number = 4000;
export const MAX_STROKES: number = 10_000;
const MAX_RADII = 1000;

const measure = z.enum(['straight', 'geodesic']);

export const strokeSchema = z
  .strictObject({
    brush: z
      .enum(['grow', 'wander', 'path'])
      .describe('grow widens from a point, wander takes a random walk from one, and path travels through its points.'),
    points: z
      .array(pointSchema)
      .min(1)
      .max(MAX_POINTS)
      .describe('[x, y] of the press, and for a path of each point after.'),
    action: z
      .enum(['raise', 'lower', 'smooth', 'flatten'])
      .describe('What the swarm does to the ground.')
      .default('raise'),
    radius: quantity('m', 0.5, 100_000, 'About how far to each side it reaches. Default: 4% of the world.').optional(),
    strength: quantity(
      'm',
      -20_000,
      20_000,
      'About how high a ridge or how deep a valley is; below 0, the other of the two. For smooth and flatten, the most that a height changes. Default: a third of the radius, or no limit.',
    ).optional(),
    swarm: wholeNumber(1, 1000, 'Agents. More of them branch into more spurs or side valleys.').default(60),
    cohesion: share('How closely the swarm keeps together and to its course.').default(0.5),
    route: measure.describe('How a path goes from each point to the next.').default('straight'),
    falloff: measure
      .describe('Whether spread and falloff are measured on the map or over the ground.')
      .default('straight'),
    climb: quantity('', 0, 20, 'How much heights count in geodesic distance; 1 is the true surface.').default(3),
    level: quantity(
      'm',
      -100_000,
      100_000,
      'The height to flatten to. Default: the ground at the first point.',
    ).optional(),
    seed: wholeNumber(0, 0xffffffff, "The swarm's randomness. Default: from the first point.").optional(),
    steps: wholeNumber(1, MAX_STEPS, 'How long grow is held, or wander walks. Default: 48.').optional(),
  })
  .superRefine(({ points, radius, brush }, context) => {
    const fault = brush === 'path' && radius !== undefined ? lengthFault(points, radius) : undefined;
    if (fault) context.addIssue({ code: 'custom', path: ['points'], message: fault });
  });

/** One use of a swarm brush, as a recipe holds it. Lengths are in metres. */
export type Stroke = z.input<typeof strokeSchema>;
export type CheckedStroke = z.output<typeof strokeSchema>;
export type ResolvedStroke = CheckedStroke & { radius: number; strength: number; seed: number };

export function lengthFault(points: readonly Point[], radius: number): string | undefined {
  const length = lengthOf(points);
  if (length <= MAX_RADII * radius) return undefined;
  return `a path may be ${MAX_RADII} times as long as its radius, but this one is ${Math.round(length)} m long with a radius of ${radius} m; split it or widen it`;
}

/** Whether a stroke adds height or takes it away, rather than drawing the ground towards another surface. */
export function isShaping({ action }: CheckedStroke): boolean {
  return action === 'raise' || action === 'lower';
}

/** Fills in the defaults. None depends on the stroke's place in the list or on the world's seed, so it keeps its form. */
export function resolveStroke(stroke: CheckedStroke, size: Size): ResolvedStroke {
  const radius = stroke.radius ?? Math.min(100_000, 0.04 * Math.min(...size));
  const strength = stroke.strength ?? (isShaping(stroke) ? radius / 3 : Infinity);
  const opposite = stroke.action === 'raise' ? 'lower' : 'raise';
  return {
    ...stroke,
    action: strength < 0 && isShaping(stroke) ? opposite : stroke.action,
    radius,
    strength: Math.abs(strength),
    seed: stroke.seed ?? seedFor(0, stroke.points[0].join()),
  };
}
