import type { Codecs } from '../core/host.js';
import { rasterTileJob } from './raster-tiles.js';
import { pyramidBlockJob } from './targets/pyramid-block.js';
import { targetTileJob } from './targets/target-tile.js';
import type { TileContext, TileJob, TileResult } from './tiling.js';

const TILE_JOBS: readonly TileJob[] = [rasterTileJob, targetTileJob, pyramidBlockJob];

export interface TileOrder {
  readonly job: string;
  readonly params: unknown;
}

/** The order may have come from another machine, so it is checked. */
export async function runTileJob(
  { job, params }: TileOrder,
  context: TileContext,
  codecs: Codecs,
): Promise<TileResult> {
  const found = TILE_JOBS.find(({ name }) => name === job);
  const checked = found?.params.safeParse(params);
  if (!found || !checked?.success) throw new Error('the job is not one that Verdure makes');
  return found.run(context, checked.data as never, codecs);
}
