import type { Codecs } from '../core/host.js';
import { rasterTileJob } from './raster-tiles.js';
import { BUILT_IN_TARGETS } from './targets/built-in.js';
import { loadTarget } from './targets/target-code.js';
import { windowTileJob } from './targets/window-tiles.js';
import type { TileContext, TileJob, TileResult } from './tiling.js';

export interface TileOrder {
  readonly job: string;
  readonly params: unknown;
}

function ofTarget(id: string): Promise<TileJob | undefined> | undefined {
  return Object.hasOwn(BUILT_IN_TARGETS, id) ? loadTarget({ id }).then(({ tileJob }) => tileJob) : undefined;
}

/** The order may have come from another machine, so it is checked. */
export async function runTileJob(
  { job, params }: TileOrder,
  context: TileContext,
  codecs: Codecs,
): Promise<TileResult> {
  const found = [rasterTileJob, windowTileJob].find(({ name }) => name === job) ?? (await ofTarget(job));
  const checked = found?.params.safeParse(params);
  if (!found || !checked?.success) throw new Error('the job is not one that Verdure makes');
  return found.run(context, checked.data as never, codecs);
}
