// Runs a target's `tile` for each tile of the world.
import * as z from 'zod';
import type { Job } from '../../core/pool.js';
import { boxOfWindow, type Window, windowOver } from '../../core/window.js';
import { utf8 } from '../../formats/bytes.js';
import { refTo } from '../../graph/registry.js';
import { type Instances, instancesWithin, seatInstances } from '../../scatter/instances.js';
import { boxOfStrip } from '../../world/window/placement.js';
import { shapeWindow } from '../../world/window/window-pass.js';
import { worldWindowOf } from '../../world/world.js';
import { type Output, writeOutput } from '../output.js';
import { gridTileSchema } from '../raster-tiles.js';
import { threadPlacer } from '../thread-placer.js';
import { type TileContext, type TileJob, type TileResult, tilesOf } from '../tiling.js';
import type { AnyTarget, ExportContext } from './export-context.js';
import type { TilePlace } from './target.js';
import { loadTarget } from './target-code.js';
import { checkTileCount } from './tiled.js';

/** A build that has no tiles of its own cuts a target into these, so that memory does not grow with the output. */
const UNTILED_CELLS = 2048;

const paramsSchema = z.strictObject({
  target: z.strictObject({ id: z.string(), plugin: z.string().optional() }),
  parameters: z.record(z.string(), z.unknown()),
  tile: gridTileSchema,
});
type Params = z.output<typeof paramsSchema>;

export const windowTileJob: TileJob<Params, null> = {
  name: 'window',
  params: paramsSchema,
  facts: z.null(),
  async run({ terrain, cuts }, { target, parameters, tile: { name, window } }): Promise<TileResult<null>> {
    const { assets } = terrain.scatter.rules;
    const shaped = shapeWindow(terrain, window);
    const instances = (): Instances => {
      const own = boxOfStrip(window, boxOfWindow(window));
      const placed = instancesWithin(threadPlacer(terrain).place(own, cuts), own);
      seatInstances(placed, assets, shaped.window, shaped.heights);
      return placed;
    };
    const tile = { ...worldWindowOf(terrain, shaped), name, assets: assets.map((asset) => asset.name), instances };
    const written = await (await loadTarget(target)).tile?.(parameters, tile);
    const files = Object.entries(written ?? {}).map(([file, content]) => ({
      name: `${target.id}/${name}/${file}`,
      bytes: typeof content === 'string' ? utf8(content) : content,
    }));
    return { files, facts: null };
  },
};

export const untiledWindowJob: Job<{ context: TileContext; params: Params }, TileResult> = {
  name: 'window tile',
  run: ({ context, params }, codecs) => windowTileJob.run(context, params, codecs),
};

function placeOfTile(name: string, window: Window): TilePlace {
  const [x, y] = boxOfWindow(window);
  return { name, x, y, spacing: window.spacing, columns: window.columns, rows: window.rows };
}

/** `root` is the build's own folder. */
export async function writeWindowTiles(
  target: AnyTarget,
  parameters: Params['parameters'],
  exportContext: ExportContext,
  context: TileContext,
  root: Output,
): Promise<TilePlace[]> {
  const { plan, resolution, tiler, session, progress } = exportContext;
  const tiles = tilesOf(windowOver(plan.recipe.size, resolution), tiler?.cells ?? UNTILED_CELLS);
  checkTileCount(exportContext, tiles.length);
  const tasks = tiles.map((tile) => ({
    id: `${target.id}/${tile.name}`,
    bounds: boxOfWindow(tile.window),
    spacing: tile.window.spacing,
    params: { target: refTo(target), parameters, tile },
  }));
  if (tiler) await tiler.make(windowTileJob, tasks, progress);
  else {
    let done = 0;
    const inputs = tasks.map(({ params }) => ({ context, params }));
    for await (const { files } of session.pool.stream(untiledWindowJob, inputs)) {
      for (const { name, bytes } of files) await writeOutput(root, name, bytes);
      progress(++done / tasks.length);
    }
  }
  return tiles.map(({ name, window }) => placeOfTile(name, window));
}
