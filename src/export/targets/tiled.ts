import { InputError } from '../../core/errors.js';
import { bilinear } from '../../core/grid.js';
import { windowOver } from '../../core/window.js';
import type { Output } from '../output.js';
import { MAX_TILES, type TileJob, type Tiler } from '../tiling.js';
import type { Delivery } from './delivery.js';
import { Dressing } from './dressing.js';
import { type Part, passSpacing, type Sheet, wholeOf } from './sheet.js';
import { writeSheet } from './sheet-files.js';
import { boundsOfPart, type TargetTile } from './target-tile.js';
import type { Water } from './water-mesh.js';

/** A tile is sampled and meshed whole. */
export const MOST_TILE_CELLS: number = 4096;
export const WATER_SHARE: number = 0.1;
const NOWHERE: Output = { create: async () => ({ write: async () => undefined, close: async () => undefined }) };

export interface Tiled {
  readonly parts: readonly Part[];
  readonly folders: readonly string[];
  readonly triangles: number;
  readonly water: Water;
}

export function noteTileSize({ target, session }: Delivery, { cells }: Tiler, used: number, rule: string): void {
  if (used !== cells) session.warn(`${target}: its tiles are ${used} a side in place of ${cells}, as ${rule}.`);
}

/** An engine's rule may halve the tile that was asked for, which must not end a build whose own tiles are made. */
export function checkTileCount({ target }: Delivery, count: number): void {
  const most = 4 * MAX_TILES;
  if (count > most)
    throw new InputError(
      `${target}: that makes ${count} tiles, and the limit is ${most}. Lower targets.${target}.resolution, or raise --tile.`,
    );
}

/** Shores are settled on the simulation grid, so one water mesh from there serves all the tiles. */
export async function waterOf(delivery: Delivery, finest: number): Promise<Water> {
  const { columns, rows, spacing } = windowOver(delivery.size, delivery.plan.recipe.simulation);
  const sheet: Sheet = { columns, rows, spacing: [spacing, spacing] };
  const quiet = { ...delivery, output: NOWHERE };
  const { metres, pools } = await writeSheet(quiet, sheet, wholeOf(sheet), { metres: true }, '', [1 - WATER_SHARE, 1]);
  const grid = { columns, rows, data: metres };
  const dressing = new Dressing(delivery.terrain.waters.rivers, delivery.stock.flora, sheet, finest);
  return dressing.add(wholeOf(sheet), (column, row) => bilinear(grid, column, row), pools);
}

/** Writes a sheet as tiles that lie `step` samples apart, row by row from the north-west. */
export async function writeTiled(
  delivery: Delivery,
  tiler: Tiler,
  job: TileJob<TargetTile, number>,
  sheet: Sheet,
  step: readonly [number, number],
  error: number = 0,
): Promise<Tiled> {
  const [across, down] = [sheet.columns, sheet.rows].map((count, axis) => Math.ceil((count - 1) / step[axis]));
  checkTileCount(delivery, across * down);
  const tasks = Array.from({ length: across * down }, (_, index) => {
    const [x, y] = [index % across, Math.floor(index / across)];
    const [name, column, row] = [`x${x}_y${y}`, x * step[0], y * step[1]];
    const part = {
      column,
      row,
      columns: Math.min(step[0] + 1, sheet.columns - column),
      rows: Math.min(step[1] + 1, sheet.rows - row),
    };
    const params: TargetTile = { name, sheet, part, step, error, roster: delivery.stock.flora.roster };
    return {
      id: `${delivery.target}/${name}`,
      bounds: boundsOfPart(sheet, part, delivery.size),
      spacing: Math.max(...sheet.spacing),
      params,
    };
  });
  const triangles = await tiler.make(job, tasks, (share) => delivery.progress((1 - WATER_SHARE) * share));
  return {
    parts: tasks.map(({ params }) => params.part),
    folders: tasks.map(({ params }) => `${params.name}/`),
    triangles: triangles.reduce((sum, count) => sum + count, 0),
    water: await waterOf(delivery, passSpacing(sheet)),
  };
}
