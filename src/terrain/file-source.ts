import * as z from 'zod';
import { fingerprintOfSamples } from '../core/fingerprint.js';
import type { Grid } from '../core/grid.js';
import { keepRecent } from '../core/recent.js';
import { type Interpolation, resize, windowOf } from '../core/resample.js';
import type { Source, SourceContext } from '../core/source.js';
import type { Size, Window } from '../core/window.js';
import { type Ground, type GroundOptions, groundOptions, loadGround, loadMask } from '../formats/ground.js';
import { defineSource, type OpenContext } from '../graph/registry.js';
import { quilt } from './quilt.js';

/** The extent of a file that gives none, in a world of this size. */
const UNSCALED_EXAMPLE = 0.25;

/** Samples stretched over the world; plain data. */
export interface StretchedGrid {
  readonly columns: number;
  readonly rows: number;
  readonly samples: Float32Array;
  readonly fingerprint: string;
  /** Of the world, and of the ground that the samples themselves cover, where that is known. */
  readonly size: Size;
  readonly ownSize?: Size;
  /** Linear for a picture, whose black must stay black beside white. */
  readonly interpolation: Interpolation;
}

export function gridOver(
  { columns, rows, data }: Grid,
  size: Size,
  ownSize?: Size,
  interpolation: Interpolation = 'cubic',
): StretchedGrid {
  const fingerprint = `${columns}:${ownSize}:${fingerprintOfSamples(data)}`;
  return { columns, rows, samples: data, fingerprint, size, ownSize, interpolation };
}

/** A window this many times coarser than a grid reads it averaged. */
const AVERAGED_BEYOND = 1.3;
const KEPT_AVERAGES = 12;
/** Many windows of one spacing read each. */
const averages = new Map<string, Grid>();

export function sampleGrid(stretched: StretchedGrid, window: Window): Float32Array {
  const { size, fingerprint, interpolation } = stretched;
  let grid: Grid = { columns: stretched.columns, rows: stretched.rows, data: stretched.samples };
  const [columns, rows] = size.map((side) => Math.max(1, Math.round(side / window.spacing)) + 1);
  if (columns * AVERAGED_BEYOND < grid.columns && rows * AVERAGED_BEYOND < grid.rows) {
    const key = `${fingerprint} ${columns} ${rows}`;
    // A copy outlives any scope of fields.
    const averaged = averages.get(key) ?? { columns, rows, data: resize(grid, { columns, rows }).data.slice() };
    grid = keepRecent(averages, key, averaged, KEPT_AVERAGES);
  }
  return windowOf(grid, size, window, interpolation).data;
}

function stretchedSource(data: StretchedGrid): Source {
  return {
    fingerprint: data.fingerprint,
    sample: (window) => sampleGrid(data, window),
    portable: () => ({ kind: 'grid', data }),
  };
}

/** As a base or mask the file is stretched over the world; as an example it keeps its own scale. */
export function gridSource(
  { grid, size: ownSize, credits }: Parameters<OpenContext['fromGrid']>[0],
  { role, size, seed }: SourceContext,
): Source {
  const stretched = gridOver(grid, size, ownSize);
  if (role !== 'example') return { ...stretchedSource(stretched), credits };
  const cell = (UNSCALED_EXAMPLE * Math.max(...size)) / Math.max(grid.columns, grid.rows);
  const exampleSize: Size = ownSize ?? [cell * grid.columns, cell * grid.rows];
  return {
    fingerprint: stretched.fingerprint,
    credits,
    sample: (window) => quilt(grid, exampleSize, size, seed, window),
  };
}

function identityOf(options: GroundOptions): unknown[] {
  return Object.keys(groundOptions).map((name) => options[name as keyof GroundOptions]);
}

/** Reads a file once, however many sources name it. @internal */
export function groundOf(
  options: GroundOptions,
  { host, recall }: Pick<OpenContext, 'host' | 'recall'>,
): Promise<Ground> {
  return recall(identityOf(options), () => loadGround(options, host));
}

export const fileSource = defineSource({
  id: 'file',
  description: 'An elevation file or a heightmap.',
  parameters: z.strictObject(groundOptions),
  async open(options, context): Promise<Source> {
    const picture =
      context.role === 'mask' &&
      (await context.recall(['mask', identityOf(options)], () => loadMask(options, context.host)));
    if (picture)
      return {
        ...stretchedSource(gridOver(picture.grid, context.size, undefined, 'linear')),
        fullRange: picture.fullRange,
      };
    // The zeros round a mask are its black, whatever their shape.
    const ground = await groundOf(context.role === 'mask' ? { removeCollar: false, ...options } : options, context);
    for (const { message, code } of ground.warnings) context.warn(message, code);
    return context.fromGrid(ground);
  },
});
