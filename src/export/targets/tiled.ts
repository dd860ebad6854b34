import { InputError } from '../../core/errors.js';
import { bilinear } from '../../core/grid.js';
import { windowOver } from '../../core/window.js';
import { type Region, wholeOf } from '../../formats/raster.js';
import type { Output } from '../output.js';
import { MAX_TILES, type TileJob, type Tiler } from '../tiling.js';
import { Draper } from './draper.js';
import type { ExportContext } from './export-context.js';
import { writeGridRasters } from './grid-files.js';
import { passSpacing, type TargetGrid } from './target-grid.js';
import { boxOfPart, type TargetTile } from './target-tile.js';
import type { TargetWater } from './water-mesh.js';

/** A tile is sampled and meshed whole. */
export const MOST_TILE_CELLS: number = 4096;
export const WATER_SHARE: number = 0.1;
const NOWHERE: Output = { create: async () => ({ write: async () => undefined, close: async () => undefined }) };

export interface Tiled {
  readonly parts: readonly Region[];
  readonly folders: readonly string[];
  readonly triangles: number;
  readonly water: TargetWater;
}

export function noteTileSize({ target, session }: ExportContext, { cells }: Tiler, used: number, rule: string): void {
  if (used !== cells)
    session.warn(`${target}: its tiles are ${used} a side in place of ${cells}, as ${rule}.`, 'target-limit');
}

/** An engine's rule may halve the tile that was asked for, which must not end a build whose own tiles are made. */
export function checkTileCount({ target }: ExportContext, count: number): void {
  const most = 4 * MAX_TILES;
  if (count > most)
    throw new InputError(
      `${target}: that makes ${count} tiles, and the limit is ${most}. Lower targets.${target}.resolution, or raise --tile.`,
    );
}

/** Shores are settled on the simulation grid, so one water mesh from there serves all the tiles. */
export async function waterOf(exportContext: ExportContext, finest: number): Promise<TargetWater> {
  const { columns, rows, spacing } = windowOver(exportContext.size, exportContext.plan.recipe.simulation);
  const targetGrid: TargetGrid = { columns, rows, spacing: [spacing, spacing] };
  const quiet = { ...exportContext, output: NOWHERE };
  const { metres, pools } = await writeGridRasters(quiet, targetGrid, wholeOf(targetGrid), { metres: true }, '', [
    1 - WATER_SHARE,
    1,
  ]);
  const grid = { columns, rows, data: metres };
  const draper = new Draper(exportContext.terrain.waters.rivers, exportContext.sharedAssets.flora, targetGrid, finest);
  return draper.add(wholeOf(targetGrid), (column, row) => bilinear(grid, column, row), pools);
}

/** Writes a grid as tiles that lie `step` samples apart, row by row from the north-west. */
export async function writeTiled(
  exportContext: ExportContext,
  tiler: Tiler,
  job: TileJob<TargetTile, number>,
  targetGrid: TargetGrid,
  step: readonly [number, number],
  error: number = 0,
): Promise<Tiled> {
  const [across, down] = [targetGrid.columns, targetGrid.rows].map((count, axis) =>
    Math.ceil((count - 1) / step[axis]),
  );
  checkTileCount(exportContext, across * down);
  const tasks = Array.from({ length: across * down }, (_, index) => {
    const [x, y] = [index % across, Math.floor(index / across)];
    const [name, column, row] = [`x${x}_y${y}`, x * step[0], y * step[1]];
    const part = {
      column,
      row,
      columns: Math.min(step[0] + 1, targetGrid.columns - column),
      rows: Math.min(step[1] + 1, targetGrid.rows - row),
    };
    const params: TargetTile = { name, targetGrid, part, step, error, roster: exportContext.sharedAssets.flora.roster };
    return {
      id: `${exportContext.target}/${name}`,
      bounds: boxOfPart(targetGrid, part, exportContext.size),
      spacing: Math.max(...targetGrid.spacing),
      params,
    };
  });
  const triangles = await tiler.make(job, tasks, (share) => exportContext.progress((1 - WATER_SHARE) * share));
  return {
    parts: tasks.map(({ params }) => params.part),
    folders: tasks.map(({ params }) => `${params.name}/`),
    triangles: triangles.reduce((sum, count) => sum + count, 0),
    water: await waterOf(exportContext, passSpacing(targetGrid)),
  };
}
