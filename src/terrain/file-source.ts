import * as z from 'zod';
import { fingerprintOfSamples } from '../core/fingerprint.js';
import { resize, windowOf } from '../core/resample.js';
import type { Source, SourceContext } from '../core/source.js';
import type { Size, Window } from '../core/window.js';
import { type Ground, type GroundOptions, groundOptions, loadGround } from '../formats/ground.js';
import { defineSource, type OpenContext } from '../graph/registry.js';
import { quilt } from './quilt.js';

/** The extent of a file that gives none, in a world of this size. */
const UNSCALED_EXAMPLE = 0.25;

/** As a base or mask the file is stretched over the world; as an example it keeps its own scale. */
export function gridSource(
  { grid, size: ownSize, credits }: Parameters<OpenContext['fromGrid']>[0],
  { role, size, seed }: SourceContext,
): Source {
  const cell = (UNSCALED_EXAMPLE * Math.max(...size)) / Math.max(grid.columns, grid.rows);
  const exampleSize: Size = ownSize ?? [cell * grid.columns, cell * grid.rows];
  const covering = (window: Window): Float32Array => {
    const [columns, rows] = size.map((side) => Math.max(1, Math.round(side / window.spacing)) + 1);
    const averaged = columns * 1.3 < grid.columns && rows * 1.3 < grid.rows ? resize(grid, { columns, rows }) : grid;
    return windowOf(averaged, size, window).data;
  };
  return {
    fingerprint: `${grid.columns}:${ownSize}:${fingerprintOfSamples(grid.data)}`,
    credits,
    sample: role === 'example' ? (window): Float32Array => quilt(grid, exampleSize, size, seed, window) : covering,
  };
}

/** Reads a file once, however many sources name it. @internal */
export function groundOf(
  options: GroundOptions,
  { host, recall }: Pick<OpenContext, 'host' | 'recall'>,
): Promise<Ground> {
  const identity = Object.keys(groundOptions).map((name) => options[name as keyof GroundOptions]);
  return recall(identity, () => loadGround(options, host));
}

export const fileSource = defineSource({
  id: 'file',
  description: 'An elevation file or a heightmap.',
  parameters: z.strictObject(groundOptions),
  async open(options, context): Promise<Source> {
    // The zeros round a mask are its black, whatever their shape.
    const ground = await groundOf(context.role === 'mask' ? { removeCollar: false, ...options } : options, context);
    // A mask needs no scale, so the hint to give a picture one would only mislead.
    for (const { message, code } of ground.warnings)
      if (context.role !== 'mask' || code !== 'height-range-assumed') context.warn(message, code);
    return context.fromGrid(ground);
  },
});
