import * as z from 'zod';
import { type Box, boxOf, joined, NOWHERE } from '../core/geometry.js';
import { hash } from '../core/hash.js';
import { share } from '../core/parameter.js';
import { copyPart, cropped, partIn, type Size, valueAt, type Window } from '../core/window.js';
import {
  bare,
  type GroundReader,
  type InnerStep,
  type PlacedStep,
  sourceParameter,
  stepParameter,
} from '../graph/operands.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import { blendKeys } from './common/blending.js';
import { edgeWeights, lay, type Placement, sizeFor } from './common/laying.js';
import { type Stamp, scattered, scatterKeys } from './common/scattering.js';
import { Turned } from './common/turned.js';

/** The greatest size as a share of the map, where the step has none of its own, and the least as a share of that. */
const USUAL_SIZES = { most: 0.08, least: 0.25 };
/** A step with a place but no bounds is cut off this many of its sizes across. */
const UNBOUNDED_SPAN = 3;

const parameters = z
  .strictObject({
    step: stepParameter(
      'The step that each stamp is, as the largest one has it. Its place and size are set for it.',
    ).prefault({ op: 'crater' }),
    source: sourceParameter(
      'In place of a step: heights to lay, with all that would cover the map shrunk to a stamp.',
    ).optional(),
    ...scatterKeys,
    ...blendKeys,
    softness: share(
      'The share of its radius over which a source, or a step with no place of its own, fades out.',
    ).default(0.5),
  })
  .refine(({ count, density }) => count === undefined || density === undefined, {
    message: 'give count or density, not both',
    path: ['density'],
  })
  .refine(({ sizes }) => !sizes || sizes[0] <= sizes[1], { message: 'the least size comes first', path: ['sizes'] });

type Stamps = z.output<typeof parameters>;

interface Placed extends Stamp {
  readonly bounds: Box;
  /** What its step surveyed, or the ground under a source's middle. */
  readonly surveyed: unknown;
  /** Whether it fades out at the edge of its bounds, having none of its own. */
  readonly fades: boolean;
}

interface Surveyed {
  readonly stamps: readonly Placed[];
  readonly largest: number;
  readonly bounds: Box;
}

function ownSize({ shape, parameters: { size, radius } }: InnerStep): number | undefined {
  if (!('at' in shape)) return undefined;
  return size !== undefined
    ? Math.max(...([size].flat() as number[]))
    : radius === undefined
      ? undefined
      : 2 * (radius as number);
}

/** Gives the step as each stamp has it: at its place, turned, and with all its lengths in proportion. */
function placer(step: InnerStep, largest: number, seed: number): (stamp: Stamp) => PlacedStep {
  const { shape, parameters: own } = step;
  const lengths = Object.keys(shape).filter((key) => {
    const meta = bare(shape[key]).meta();
    return 'at' in shape && typeof own[key] === 'number' && meta?.unit === 'm' && !meta.isElevation;
  });
  const stated = ownSize(step);
  return ({ x, y, size, rotation, id }): PlacedStep => {
    const changes: Record<string, unknown> = {};
    for (const key of lengths) changes[key] = ((own[key] as number) * size) / largest;
    if ('at' in shape) changes.at = [x, y];
    if ('rotation' in shape) changes.rotation = ((own.rotation as number) ?? 0) + rotation;
    if (stated && Array.isArray(own.size)) changes.size = own.size.map((side) => (side * size) / stated);
    else if ('at' in shape)
      changes['radius' in shape && own.size === undefined ? 'radius' : 'size'] =
        'radius' in shape && own.size === undefined ? size / 2 : size;
    return step.placed(changes, hash(seed, id));
  };
}

function placementOf({ x, y, rotation }: Stamp, size: Size, softness: number): Placement {
  const edge = { outline: 'round', falloff: (softness * Math.min(...size)) / 2 } as const;
  return { axes: new Turned([x, y], rotation), size, edge };
}

/** Changes `heights`, which lie on `window`. A step that reads round a place reads `before`, whatever stamps came since. */
function press(
  heights: Float32Array,
  window: Window,
  stamp: Placed,
  placed: PlacedStep,
  { step, softness }: Stamps,
  before: GroundReader,
): void {
  const part = partIn(window, stamp.bounds);
  if (!part) return;
  const now: GroundReader = (within) => cropped(heights, window, within);
  const read = step.isPointwise ? now : before;
  const changed = placed.run(part, read, stamp.surveyed);
  if (stamp.fades || !step.isPointwise) {
    const side = stamp.bounds[2] - stamp.bounds[0];
    const weights = stamp.fades ? edgeWeights(placementOf(stamp, [side, side], softness), part) : null;
    const [old, own] = [read(part), now(part)];
    for (let i = 0; i < own.length; i++) changed[i] = own[i] + (changed[i] - old[i]) * (weights ? weights[i] : 1);
  }
  copyPart(changed, part, heights, window, part);
}

export const stamps = defineStep({
  id: 'stamps',
  description: 'Scatters a step or a source over the ground, in many sizes.',
  parameters,
  inputs: HEIGHT,
  outputs: HEIGHT,
  reach: () => 'point',
  survey(own, { height }, context): Surveyed {
    const { source, step, blend } = own;
    const { window, size: map, seed } = context;
    const usual = (source ? undefined : ownSize(step)) ?? USUAL_SIZES.most * Math.min(...map);
    const { sizes = [USUAL_SIZES.least * usual, usual] } = own;
    const place = placer(step, sizes[1], seed);
    const list = scattered(own, sizes, context).map((stamp): Placed => {
      const at = [stamp.x, stamp.y] as const;
      if (source) {
        const ground = ['max', 'min', 'replace'].includes(blend) ? valueAt(window, height.data, at) : 0;
        return { ...stamp, bounds: boxOf([at], stamp.size / 2), surveyed: ground, fades: true };
      }
      const placed = place(stamp);
      const surveyed = placed.survey(height);
      const bounds = placed.bounds(surveyed);
      const span = stamp.size * ('at' in step.shape ? UNBOUNDED_SPAN : 1);
      const result = { ...stamp, bounds: bounds ?? boxOf([at], span / 2), surveyed, fades: !bounds };
      // The next one may lie on this one, so it must find the ground that this leaves.
      if (step.isPointwise && bounds) press(height.data, window, result, placed, own, () => height.data);
      return result;
    });
    return { stamps: list, largest: sizes[1], bounds: list.reduce((box, { bounds }) => joined(box, bounds), NOWHERE) };
  },
  bounds: (_, { surveyed }) => surveyed.bounds,
  run(own, { height }, { window, size: map, seed, surveyed: { stamps: list, largest }, ground }) {
    const { source, step, blend, scale, offset, fillet, softness } = own;
    const place = placer(step, largest, seed);
    for (const stamp of list) {
      const part = partIn(window, stamp.bounds);
      if (!part) continue;
      if (!source) {
        press(height.data, window, stamp, place(stamp), own, ground);
        continue;
      }
      const [heights, factor] = [cropped(height.data, window, part), blend === 'multiply' ? 1 : stamp.size / largest];
      const blending = {
        blend,
        scale: scale * factor,
        offset: offset * factor + (stamp.surveyed as number),
        fillet: fillet * factor,
      };
      lay(heights, part, source, placementOf(stamp, sizeFor(stamp.size, source, map), softness), blending, map);
      copyPart(heights, part, height.data, window, part);
    }
    return { height };
  },
});
