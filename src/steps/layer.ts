import * as z from 'zod';
import { flag } from '../core/parameter.js';
import { type Size, valueAt } from '../core/window.js';
import { sourceParameter } from '../graph/operands.js';
import { HEIGHT } from '../graph/operator.js';
import { defineStep } from '../graph/registry.js';
import { blendKeys } from './common/blending.js';
import { atKey, length, middleOf, rotationKey, sizeKey } from './common/keys.js';
import { lay, OUTLINES, type Placement, sizeFor } from './common/laying.js';
import { Turned } from './common/turned.js';

/** As shares of the map's side, and of the layer's shorter side. */
const [UNSCALED_FILE, USUAL_FALLOFF] = [0.25, 0.1];

const parameters = z.strictObject({
  source: sourceParameter('The heights to lay on the ground.').prefault({ type: 'patch', height: 100 }),
  ...blendKeys,
  at: atKey,
  size: sizeKey("Of its longer side, or [width, height]. Default: the whole map, or with at, a file's own size."),
  rotation: rotationKey,
  outline: z.enum(OUTLINES).default('square').describe('The shape of its edge.'),
  falloff: length('Width of its soft edge. Default: a tenth of its size, or none if it covers the map.').optional(),
  onGround: flag('Whether its heights count from the ground at its middle, rather than from zero.').default(false),
});

interface Surveyed {
  /** Null where it covers the map as a base does. */
  readonly size: Size | null;
  readonly hasEdge: boolean;
  readonly ground: number;
}

function placementOf(layer: z.output<typeof parameters>, { size, hasEdge }: Surveyed, map: Size): Placement | null {
  if (!size) return null;
  const { outline, falloff = USUAL_FALLOFF * Math.min(...size) } = layer;
  return {
    axes: new Turned(middleOf(layer.at, map), layer.rotation),
    size,
    edge: hasEdge ? { outline, falloff } : null,
  };
}

export const layer = defineStep({
  id: 'layer',
  description: 'Lays any source on the ground, with all its samples, placed, turned and scaled.',
  parameters,
  inputs: HEIGHT,
  outputs: HEIGHT,
  reach: () => 'point',
  survey({ source, at, size, rotation, outline, falloff, onGround, blend }, inputs, { window, size: map }): Surveyed {
    const { own } = source;
    const isAbsolute = !onGround || !['max', 'min', 'replace'].includes(blend);
    const ground = isAbsolute ? 0 : valueAt(window, inputs.height.data, middleOf(at, map));
    const stated = size ?? (at && own ? (own.size ?? UNSCALED_FILE * Math.max(...map)) : undefined);
    const hasEdge = stated !== undefined || Boolean(falloff) || outline === 'round' || Boolean(own && rotation);
    const isPlaced = hasEdge || at || rotation;
    return { size: isPlaced ? sizeFor(stated ?? map, source, map) : null, hasEdge, ground };
  },
  bounds(own, { size, cell, surveyed }) {
    const placement = placementOf(own, surveyed, size);
    // A sample on the very edge must not be lost to rounding.
    const [across, along] = (placement?.size ?? size).map((side) => side / 2 + 1e-3 * cell);
    return placement?.edge ? placement.axes.boxOf(across, along) : null;
  },
  run(own, { height }, { window, size, surveyed }) {
    const { blend, scale, offset, fillet } = own;
    const blending = { blend, scale, offset: offset + surveyed.ground, fillet };
    lay(height.data, window, own.source, placementOf(own, surveyed, size), blending, size);
    return { height };
  },
});
