import { InputError } from '../core/errors.js';
import { windowOver } from '../core/window.js';
import type { BuildFolder } from '../disk/build-folder.js';
import { MAX_TILES, MAX_UNTILED_RESOLUTION, TILE_LIMITS, type TileContext, type Tiler } from '../export/tiling.js';
import type { Plan } from '../world/plan/plan.js';
import { parametersIn } from '../world/recipe/output-schema.js';
import type { Session } from '../world/session.js';
import { TileFolder } from './tile-folder.js';
import type { TileJournal } from './tile-journal.js';
import { openTiler, type TileCounts, type TileMaker } from './tiler.js';

export function checkTiling({ recipe }: Plan, tile: number | undefined, targets: readonly string[]): void {
  if (tile === undefined) {
    if (recipe.resolution <= MAX_UNTILED_RESOLUTION) return;
    throw new InputError(`a resolution above ${MAX_UNTILED_RESOLUTION} needs tiles; add --tile 2048`);
  }
  if (!Number.isInteger(tile) || tile < TILE_LIMITS[0] || tile > TILE_LIMITS[1])
    throw new InputError(`tile must be a whole number from ${TILE_LIMITS.join(' to ')}, but is ${tile}`);
  const finest = Math.max(
    recipe.resolution,
    ...targets.map((target) => parametersIn(recipe.targets, target).resolution ?? 0),
  );
  const { columns, rows } = windowOver(recipe.size, finest);
  const count = Math.ceil((columns - 1) / tile) * Math.ceil((rows - 1) / tile);
  if (count > MAX_TILES)
    throw new InputError(`tiles of ${tile} cells would be ${count}, and the limit is ${MAX_TILES}; make them larger`);
}

/** The tiles of one build. */
export class TiledBuild {
  readonly counts: TileCounts = { made: 0, kept: 0 };
  /** Of the step under way: its finished tiles, and all of them. */
  progress?: readonly [number, number];
  private readonly folder: TileFolder;

  constructor(
    private readonly cells: number,
    build: BuildFolder,
    journal: TileJournal,
    private readonly maker: TileMaker,
    private readonly session: Session,
  ) {
    this.folder = new TileFolder(build, journal);
  }

  tilerFor(context: TileContext): Tiler {
    const { cells, folder, maker, counts, session } = this;
    const onTiles = (progress?: readonly [number, number]): void => {
      this.progress = progress;
    };
    return openTiler(context, { cells, folder, maker, pool: session.pool, counts, signal: session.signal, onTiles });
  }

  /** Commits the build's other files too, and gives the names of all. */
  async commit(): Promise<string[]> {
    const { files, setAside } = await this.folder.commit();
    if (setAside.length > 0) {
      const others = setAside.length > 1 ? ` and ${setAside.length - 1} more` : '';
      this.session.warn(
        `Tiles that were damaged or edited have been made again. What they held is in ${setAside[0]}${others}.`,
        'tiles-remade',
      );
    }
    return files;
  }
}
