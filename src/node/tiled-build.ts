import { statfs } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { InputError } from '../core/errors.js';
import { windowOver } from '../core/window.js';
import { MAX_TILES, MAX_UNTILED_RESOLUTION, TILE_LIMITS, type TileContext, type Tiler } from '../export/tiling.js';
import { parametersIn } from '../world/output-schema.js';
import type { Plan } from '../world/plan.js';
import type { Session } from '../world/session.js';
import type { BuildFolder } from './build-folder.js';
import type { Estimate } from './estimate.js';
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

/** Refuses a first build that cannot fit, and warns of one that may not. */
export async function checkRoom(
  folder: string,
  estimate: Estimate,
  isFirst: boolean,
  warn: Session['warn'],
): Promise<void> {
  const free = await statfs(folder).then(
    ({ bavail, bsize }) => bavail * bsize,
    () => Infinity,
  );
  const gigabytes = (bytes: number): string => `${Number((bytes / 1e9).toPrecision(2))} GB`;
  const message = `this build needs about ${gigabytes(estimate.diskBytes)} of disk, and ${folder} has ${gigabytes(free)} free`;
  if (isFirst && estimate.leastDiskBytes > free)
    throw new InputError(`${message}. Make room, or lower the resolution.`);
  if (estimate.diskBytes > free) warn(`The disk may fill: ${message}.`);
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  if (estimate.memoryBytes > memory)
    warn(
      `This build needs about ${gigabytes(estimate.memoryBytes)} of memory, and there is ${gigabytes(memory)}. Lower --threads, --tile or simulation.`,
    );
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
      );
    }
    return files;
  }
}
