import type { Codecs } from '../core/host.js';
import type { Job } from '../core/pool.js';
import { rasterTileJob } from './raster-tiles.js';
import { targetTileJob } from './targets/target-tile.js';
import type { TileContext, TileJob, TileResult } from './tiling.js';

export const TILE_JOBS: readonly TileJob[] = [rasterTileJob, targetTileJob];

export interface TileOrder {
  readonly job: string;
  readonly params: unknown;
}

/** Runs any of them on a thread. */
export const anyTileJob: Job<TileOrder & { context: TileContext }, TileResult> = {
  name: 'any tile',
  async run({ job, params, context }, codecs: Codecs): Promise<TileResult> {
    const found = TILE_JOBS.find(({ name }) => name === job);
    const checked = found?.params.safeParse(params);
    if (!found || !checked?.success) throw new Error('the job is not one that Verdure makes');
    return found.run(context, checked.data as never, codecs);
  },
};
