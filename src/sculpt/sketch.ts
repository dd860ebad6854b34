import * as z from 'zod';
import { boxOf, distance, type Point } from '../core/geometry.js';
import { type Grid, mapGrid, rangeOf } from '../core/grid.js';
import { seedFor } from '../core/hash.js';
import { clamp, lerp, smoothstep } from '../core/maths.js';
import { noiseGrid } from '../core/noise.js';
import { pointSchema, quantity, share } from '../core/parameter.js';
import { forSamplesNear, partIn, rowStart, sizeOf, type Window } from '../core/window.js';
import type { Operator } from '../graph/operator.js';
import { field } from '../graph/ports.js';
import { MAX_POINTS } from './stroke.js';

export const MAX_SKETCHES: number = 2000;

export const sketchSchema = z
  .strictObject({
    paint: z
      .enum(['land', 'sea', 'biome', 'fault'])
      .describe('What is painted; along a fault, a mountain range rises.'),
    points: z.array(pointSchema).min(1).max(MAX_POINTS).describe('One [x, y] for a dab, or more for a line.'),
    radius: quantity('m', 1, 2_000_000, 'Half its width. Default: 8% of the world.').optional(),
    height: quantity(
      'm',
      0,
      12_000,
      'How high the land or range rises, or how deep the sea is. Default: from the radius and the highest ground.',
    ).optional(),
    biome: z.string().min(1).max(60).describe('The biome to paint.').optional(),
    ragged: share('How far noise pushes its outline about.').default(0.5),
  })
  .superRefine(({ paint, biome }, context) => {
    if ((paint === 'biome') !== (biome !== undefined))
      context.addIssue({ code: 'custom', path: ['biome'], message: 'paint: biome and the key "biome" go together' });
  });

/** A mark made before climate and erosion run, as a recipe holds it. Lengths are in metres. */
export type Sketch = z.input<typeof sketchSchema>;
export type CheckedSketch = z.output<typeof sketchSchema>;

/** A mark on a grid. */
export interface Outline {
  readonly radius: number;
  readonly part: Window;
  readonly seed: number;
  /** For each sample of `part`, its distance from the mark's line in radii, pushed about by noise; at most `reach`. */
  readonly away: Float32Array;
}

/** Leaves out points that a mark of this radius would not show, since each costs a pass over its surroundings. */
function thinned(points: readonly Point[], radius: number): Point[] {
  const kept = [points[0]];
  for (const point of points) if (distance(kept[kept.length - 1], point) > radius / 5) kept.push(point);
  return [...kept, points[points.length - 1]];
}

export function radiusOf({ radius }: Pick<Sketch, 'radius'>, window: Window): number {
  return Math.max(radius ?? 0.08 * Math.min(...sizeOf(window)), 0.75 * window.spacing);
}

/** `summit` is the height of the base's highest ground above the sea. */
export function usualHeight(paint: Sketch['paint'], radius: number, summit: number): number {
  if (paint !== 'fault') return Math.min(0.08 * radius, 400);
  return Math.min(0.6 * radius, Math.max(0.8 * summit, 0.2 * radius), 5000);
}

export function outlineOf(mark: CheckedSketch, window: Window, reach: number): Outline | null {
  const radius = radiusOf(mark, window);
  const farthest = (reach + 0.6 * mark.ragged) * radius;
  const part = partIn(window, boxOf(mark.points, farthest));
  if (!part) return null;
  const distances = new Float32Array(part.columns * part.rows).fill(Infinity);
  const points = thinned(mark.points, radius);
  for (let i = 1; i < points.length; i++) {
    forSamplesNear(part, points[i - 1], points[i], farthest, (sample, away) => {
      if (away < distances[sample]) distances[sample] = away;
    });
  }
  // The outline is the user's, so it stays when the world's seed changes.
  const seed = seedFor(0, points[0].join());
  const push = noiseGrid(part, { seed, wavelength: 2.2 * radius, octaves: 6, gain: 0.6 }).data;
  const away = distances.map((metres, i) =>
    Math.min(reach, metres / radius + 0.6 * mark.ragged * clamp(push[i], -1, 1) * smoothstep(0, radius, metres)),
  );
  return { radius, part, seed, away };
}

/** Calls `visit` with the index in `window`, and that in the outline, of each of the outline's samples. */
export function forOutline(window: Window, { part }: Outline, visit: (sample: number, own: number) => void): void {
  for (let row = 0, own = 0; row < part.rows; row++) {
    for (let at = rowStart(window, part, row), end = at + part.columns; at < end; at++) visit(at, own++);
  }
}

const REACH = 2;

/** Heights count from sea level. `summit` is the highest that the base has. */
function drawMark(heights: Float32Array, window: Window, mark: CheckedSketch, summit: number): boolean {
  const outline = outlineOf(mark, window, REACH);
  if (!outline) return false;
  const { radius, part, seed } = outline;
  const isFault = mark.paint === 'fault';
  const height = mark.height ?? usualHeight(mark.paint, radius, summit);
  const crags = noiseGrid(part, {
    seed: seed + 1,
    wavelength: 1.6 * radius,
    octaves: 5,
    style: isFault ? 'ridged' : 'fbm',
  });
  forOutline(window, outline, (sample, own) => {
    const [away, ground] = [outline.away[own], heights[sample]];
    const full = height * (0.8 + 0.25 * clamp(crags.data[own], -1.5, 1));
    if (isFault) {
      const rise = Math.max(0, 1 - away / REACH);
      // The range stands on the sea's floor only where it has lifted that to the surface.
      heights[sample] = ground + full * rise * rise + Math.max(0, -ground) * smoothstep(1.6, 0.7, away);
      return;
    }
    // The coast lies one radius out, and the mark fades into the old ground beyond it.
    const inside = 1 - away;
    const shape = full * (inside > 0 ? inside * (0.6 + 0.4 * inside) : 0.6 * inside);
    const wanted = mark.paint === 'land' ? Math.max(ground, shape) : Math.min(ground, -shape);
    heights[sample] = lerp(ground, wanted, smoothstep(REACH, 1, away));
  });
  return true;
}

/** Draws land, sea and faults into the base, which erosion then reads as uplift. */
export const sketch: Operator<readonly CheckedSketch[], { base: Grid }, { base: Grid }> = {
  id: 'sketch',
  parameters: z.array(sketchSchema),
  inputs: { base: field('m') },
  outputs: { base: field('m', { symmetry: { seam: 0.02 } }) },
  reach: () => 'world',
  async run(marks, { base }, { window, seaLevel, progress, warn }): Promise<{ base: Grid }> {
    const before = mapGrid(base, (height) => height - seaLevel).data;
    const heights = before.slice();
    const summit = rangeOf(heights)[1];
    for (const [index, mark] of marks.entries()) {
      if (index % 16 === 15) await progress(index / marks.length);
      if (!drawMark(heights, window, mark, summit))
        warn(`The ${mark.paint} sketched at [${mark.points[0].join(', ')}] lies outside the map.`, 'no-effect');
    }
    return { base: mapGrid(base, (own, i) => (heights[i] === before[i] ? own : heights[i] + seaLevel)) };
  },
};
