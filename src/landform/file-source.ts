import { fingerprintOfSamples } from '../core/fingerprint.js';
import { resize, windowOf } from '../core/resample.js';
import type { Source, SourceContext } from '../core/source.js';
import type { Size, Window } from '../core/window.js';
import type { Ground } from '../formats/ground.js';
import { quilt } from './quilt.js';

/** The extent of a file that gives none, in a world of this size. */
const UNSCALED_EXAMPLE = 0.25;

/** As a base or mask the file is stretched over the world; as an example it keeps its own scale. */
export function fileSource(
  { grid, size: ownSize, credits }: Pick<Ground, 'grid' | 'credits'> & Partial<Ground>,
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
