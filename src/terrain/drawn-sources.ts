// Curves and polygons, as masks or as shapes of ground.
import * as z from 'zod';
import { type Box, boxOf, distance, type Point, shared } from '../core/geometry.js';
import { clamp, hypot, lerp, smoothstep } from '../core/maths.js';
import { type Noise, noiseGrid } from '../core/noise.js';
import { flag, pointSchema, quantity, share } from '../core/parameter.js';
import type { Source, SourceContext } from '../core/source.js';
import { boxOfWindow, type Size, type Window } from '../core/window.js';
import { defineSource } from '../graph/registry.js';

const MAX_POINTS = 1000;
/** A smooth line has this many straight stretches between two points, or fewer where it would pass the total. */
const STRETCHES = { each: 16, total: 4000 };
/** Samples on the side of a block, for which the stretches that may be nearest are picked out together. */
const BLOCK = 24;
/** The largest lobes of a ragged edge are this many times longer than deep. */
const RAGGED = { wavelength: 5, octaves: 5, gain: 0.58 };
/** As a share of the map's shorter side. */
const USUAL_FALLOFF = 0.02;
/** As shares of the map's sides. */
const USUAL_LINE = [
  [0.3, 0.45],
  [0.45, 0.55],
  [0.55, 0.45],
  [0.7, 0.55],
];
const USUAL_RING = [
  [0.38, 0.4],
  [0.62, 0.38],
  [0.6, 0.6],
  [0.4, 0.62],
];

/** Each takes the share of the falloff that is left, from 0 at its foot to 1. */
const PROFILES = {
  smooth: (left: number): number => smoothstep(0, 1, left),
  straight: (left: number): number => left,
  round: (left: number): number => Math.sqrt(left * (2 - left)),
  peaked: (left: number): number => left * left,
};

function sharedOptions(least: number): {
  points: z.ZodOptional<z.ZodArray<typeof pointSchema>>;
  smooth: z.ZodDefault<z.ZodBoolean>;
} {
  return {
    points: z
      .array(pointSchema)
      .min(least)
      .max(MAX_POINTS)
      .optional()
      .describe('The [x, y] that it passes through. Default: some in the middle of the map.'),
    smooth: flag('Whether it bends smoothly through its points; if not, it has corners.').default(true),
  };
}

const edgeOptions = {
  falloff: quantity(
    'm',
    0,
    1e7,
    'Distance beyond its edge over which it falls to 0. Default: 2% of the world.',
  ).optional(),
  profile: z
    .union([z.enum(['smooth', 'straight', 'round', 'peaked']), z.array(share('A share of its height.')).min(2).max(64)])
    .describe('The shape of that fall, or a list of its values from the edge outwards.')
    .default('smooth'),
  ragged: quantity('m', 0, 1e6, 'How far noise pushes its edge in and out.').default(0),
  height: quantity('m', -20000, 20000, 'Height of the shape. As a mask it is always 1.').default(1),
};

/** Plain data. */
export interface Drawing extends Pick<z.output<z.ZodObject<typeof edgeOptions>>, 'profile' | 'ragged' | 'height'> {
  /** The x and y of each corner. A polygon ends where it began. */
  readonly line: Float64Array;
  readonly isFilled: boolean;
  readonly halfWidth: number;
  readonly falloff: number;
  readonly noise: Noise;
  /** It is 0 beyond this. */
  readonly box: Box;
}

/** A centripetal Catmull-Rom spline, which neither loops nor overshoots between uneven points. */
export function splineThrough(given: readonly Point[], isClosed: boolean): Point[] {
  const points = given.filter((point, i) => (i === 0 && !isClosed) || distance(point, given.at(i - 1) as Point) > 0);
  const { length } = points;
  if (length < 3) return [...given, ...(isClosed ? [given[0]] : [])];
  const mixed = (a: Point, b: Point, part: number): Point => [lerp(a[0], b[0], part), lerp(a[1], b[1], part)];
  const at = (i: number): Point => {
    if (isClosed) return points[(i + length) % length];
    return i < 0 ? mixed(points[1], points[0], 2) : (points[i] ?? mixed(points[length - 2], points[length - 1], 2));
  };
  const count = Math.min(STRETCHES.each, Math.floor(STRETCHES.total / length));
  const line: Point[] = [points[0]];
  for (let i = 0; i < (isClosed ? length : length - 1); i++) {
    const [a, b, c, d] = [i - 1, i, i + 1, i + 2].map(at);
    const [before, span, after] = [distance(a, b), distance(b, c), distance(c, d)].map(Math.sqrt);
    for (let step = 1; step < count; step++) {
      const t = (span * step) / count;
      const [ab, bc, cd] = [mixed(a, b, 1 + t / before), mixed(b, c, t / span), mixed(c, d, (t - span) / after)];
      line.push(mixed(mixed(ab, bc, (t + before) / (before + span)), mixed(bc, cd, t / (span + after)), t / span));
    }
    line.push(c);
  }
  return line;
}

function squaredTo(line: Float64Array, at: number, x: number, y: number): number {
  const dx = line[at + 2] - line[at];
  const dy = line[at + 3] - line[at + 1];
  const along = clamp(((x - line[at]) * dx + (y - line[at + 1]) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  const east = x - line[at] - along * dx;
  const north = y - line[at + 1] - along * dy;
  return east * east + north * north;
}

/** In metres from each sample to the line; any that is beyond `reach` may be Infinity. */
function distancesTo(line: Float64Array, window: Window, reach: number): Float32Array {
  const { columns, rows, spacing, west, north } = window;
  const distances = new Float32Array(columns * rows).fill(Infinity);
  const stretches = Array.from({ length: line.length / 2 - 1 }, (_, index) => 2 * index);
  for (let top = 0; top < rows; top += BLOCK) {
    for (let left = 0; left < columns; left += BLOCK) {
      const [right, bottom] = [Math.min(columns, left + BLOCK), Math.min(rows, top + BLOCK)];
      const [x, y] = [(west + (left + right) / 2) * spacing, (north - (top + bottom) / 2) * spacing];
      const radius = (spacing * hypot(right - left, bottom - top)) / 2;
      const away = stretches.map((at) => Math.sqrt(squaredTo(line, at, x, y)));
      const furthest = Math.min(reach, Math.min(...away) + radius) + radius + spacing;
      const near = stretches.filter((_, index) => away[index] <= furthest);
      for (let row = top; row < bottom && near.length > 0; row++) {
        for (let column = left; column < right; column++) {
          let least = Infinity;
          for (const at of near)
            least = Math.min(least, squaredTo(line, at, (west + column) * spacing, (north - row) * spacing));
          distances[row * columns + column] = Math.sqrt(least);
        }
      }
    }
  }
  return distances;
}

/** Makes the distances within a polygon negative, by the even-odd rule. */
function negateWithin(
  line: Float64Array,
  distances: Float32Array,
  { columns, rows, spacing, west, north }: Window,
): void {
  for (let row = 0; row < rows; row++) {
    const y = (north - row) * spacing;
    const crossings: number[] = [];
    for (let at = 0; at + 2 < line.length; at += 2)
      if (line[at + 1] > y !== line[at + 3] > y)
        crossings.push(lerp(line[at], line[at + 2], (y - line[at + 1]) / (line[at + 3] - line[at + 1])));
    const bounds = crossings.map((x) => clamp(Math.ceil(x / spacing) - west, 0, columns)).sort((a, b) => a - b);
    for (let pair = 0; pair < bounds.length; pair += 2)
      for (let column = bounds[pair]; column < bounds[pair + 1]; column++) distances[row * columns + column] *= -1;
  }
}

function profileOf(profile: Drawing['profile']): (left: number) => number {
  if (typeof profile === 'string') return PROFILES[profile];
  return (left): number => {
    const place = (1 - left) * (profile.length - 1);
    const index = Math.min(Math.floor(place), profile.length - 2);
    return lerp(profile[index], profile[index + 1], place - index);
  };
}

export function sampleDrawing(drawing: Drawing, window: Window): Float32Array {
  const { line, halfWidth, falloff, ragged, height } = drawing;
  if (!shared(drawing.box, boxOfWindow(window))) return new Float32Array(window.columns * window.rows);
  const values = distancesTo(line, window, halfWidth + falloff + ragged);
  if (drawing.isFilled) negateWithin(line, values, window);
  const pushes = ragged > 0 ? noiseGrid(window, drawing.noise).data : undefined;
  const profile = profileOf(drawing.profile);
  for (let i = 0; i < values.length; i++) {
    const beyond = values[i] - halfWidth + (pushes ? ragged * clamp(pushes[i], -1, 1) : 0);
    values[i] = beyond > falloff ? 0 : height * profile(beyond > 0 ? 1 - beyond / falloff : 1);
  }
  return values;
}

export function usualPoints([width, height]: Size, isClosed: boolean): [number, number][] {
  const shares = isClosed ? USUAL_RING : USUAL_LINE;
  return shares.map(([east, north]) => [Math.round(east * width), Math.round(north * height)]);
}

export function usualFalloff(size: Size): number {
  return USUAL_FALLOFF * Math.min(...size);
}

type Options = z.output<z.ZodObject<ReturnType<typeof sharedOptions> & typeof edgeOptions>>;

function openDrawing(
  options: Options,
  { seed, size }: SourceContext,
  halfWidth: number,
  kind: 'open' | 'closed' | 'filled',
): Source {
  const points = options.points ?? usualPoints(size, kind !== 'open');
  const { profile, ragged, height, falloff = usualFalloff(size) } = options;
  const corners = options.smooth
    ? splineThrough(points, kind !== 'open')
    : [...points, ...(kind === 'open' ? [] : [points[0]])];
  const drawing: Drawing = {
    ...{ profile, ragged, height, falloff, halfWidth },
    line: Float64Array.from(corners.flat()),
    isFilled: kind === 'filled',
    noise: { ...RAGGED, seed, wavelength: RAGGED.wavelength * ragged },
    box: boxOf(corners, halfWidth + falloff + ragged + 1),
  };
  return {
    fullRange: [0, height || 1],
    sample: (window) => sampleDrawing(drawing, window),
    portable: () => ({ kind: 'drawing', data: drawing, box: drawing.box }),
  };
}

export const curveSource = defineSource({
  id: 'curve',
  description: 'A band along a smooth line, with a profile and a ragged edge.',
  parameters: z.strictObject({
    ...sharedOptions(2),
    width: quantity('m', 0, 1e7, 'Of the band that has its full height.').default(0),
    closed: flag('Whether it is a ring.').default(false),
    ...edgeOptions,
  }),
  open: (options, context) => openDrawing(options, context, options.width / 2, options.closed ? 'closed' : 'open'),
});

export const polygonSource = defineSource({
  id: 'polygon',
  description: 'The area within a smooth outline, with a profile and a ragged edge.',
  parameters: z.strictObject({ ...sharedOptions(3), ...edgeOptions }),
  open: (options, context) => openDrawing(options, context, 0, 'filled'),
});
