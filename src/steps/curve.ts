import * as z from 'zod';
import type { Point } from '../core/geometry.js';
import { rangeOf } from '../core/grid.js';
import { exp, lerp } from '../core/maths.js';
import { quantity } from '../core/parameter.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import { withStepKernels } from './common/kernels.js';
import { elevation } from './common/keys.js';

const MOST_PAIRS = 64;
/** A bend is drawn through this many pairs. At its greatest, the slope at one end is e to this power times the other's. */
const BEND = { pairs: 9, exponent: 4 };

/** The lowest and the highest land, or ground of any kind if none is land. */
export function landRange(heights: Float32Array, seaLevel: number): [number, number] {
  const [least, high] = rangeOf(heights);
  return [high > seaLevel ? Math.max(least, seaLevel) : least, high];
}

export function bent(bend: number, low: number, high: number): Point[] {
  const power = BEND.exponent * bend;
  return Array.from({ length: BEND.pairs }, (_, index): Point => {
    const share = index / (BEND.pairs - 1);
    return [lerp(low, high, share), lerp(low, high, power ? (exp(power * share) - 1) / (exp(power) - 1) : share)];
  });
}

/** Cubics, as `curveRun` takes them, that never overshoot the pairs (Fritsch and Butland 1984). Beyond the ends, the ground moves with the end. */
function piecesThrough(pairs: readonly Point[]): number[] {
  const widths = pairs.slice(1).map(([from], i) => from - pairs[i][0]);
  const slopes = widths.map((width, i) => (pairs[i + 1][1] - pairs[i][1]) / width);
  const tangents = pairs.map((_, i) => {
    if (i === 0 || i === slopes.length) return slopes[Math.min(i, slopes.length - 1)];
    const [before, after] = [widths[i - 1] + 2 * widths[i], 2 * widths[i - 1] + widths[i]];
    return slopes[i - 1] * slopes[i] > 0 ? (before + after) / (before / slopes[i - 1] + after / slopes[i]) : 0;
  });
  const cubics = widths.flatMap((width, i) => [
    ...pairs[i],
    tangents[i],
    (3 * slopes[i] - 2 * tangents[i] - tangents[i + 1]) / width,
    (tangents[i] + tangents[i + 1] - 2 * slopes[i]) / (width * width),
  ]);
  return [...pairs[0], 1, 0, 0, ...cubics, ...pairs[pairs.length - 1], 1, 0, 0];
}

function moveAlong(curve: readonly number[], data: Float32Array): Float32Array {
  withStepKernels((kernels) => {
    const [pieces, heights] = [kernels.put(Float32Array.from(curve)), kernels.put(data)];
    kernels.call.curveRun(heights, data.length, pieces, curve.length);
    data.set(kernels.f32(heights, data.length));
  });
  return data;
}

/** What some heights become, for an editor's graph. The pairs must rise. */
export function heightCurve(pairs: readonly Point[], heights: Float32Array): Float32Array {
  return moveAlong(piecesThrough(pairs), heights.slice());
}

export const curve = defineStep({
  id: 'curve',
  description: 'Moves each height to another along a curve: lower plains, taller peaks, or a plateau.',
  parameters: z.strictObject({
    heights: z
      .array(z.tuple([elevation('As it is.'), elevation('As it becomes.')]))
      .min(1)
      .max(MOST_PAIRS)
      .refine(
        (pairs) => new Set(pairs.map(([from]) => from)).size === pairs.length,
        'two pairs start at the same height',
      )
      .describe('Pairs of an old and a new height. Ground beyond the first or the last moves with it.')
      .optional(),
    bend: quantity(
      '',
      -1,
      1,
      'Without heights: above 0 it widens the lowland and steepens the peaks, and below 0 it swells the land to a plateau.',
    ).default(0.3),
  }),
  inputs: HEIGHT,
  outputs: HEIGHT,
  reach: () => 'point',
  survey({ heights, bend }, inputs, { seaLevel }): number[] {
    if (heights) return piecesThrough(heights.toSorted(([a], [b]) => a - b));
    const [low, high] = landRange(inputs.height.data, seaLevel);
    return piecesThrough(high > low ? bent(bend, low, high) : [[0, 0]]);
  },
  run(_, { height }, { surveyed }) {
    moveAlong(surveyed, height.data);
    return { height };
  },
});
