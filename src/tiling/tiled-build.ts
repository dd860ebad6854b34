import { InputError, messageOf } from '../core/errors.js';
import type { Box } from '../core/geometry.js';
import { windowOver } from '../core/window.js';
import type { BuildFolder } from '../disk/build-folder.js';
import { MAX_TILES, MAX_UNTILED_RESOLUTION, TILE_LIMITS, type TileContext, type Tiler } from '../export/tiling.js';
import { isDiskFull } from '../node/files.js';
import type { Plan } from '../world/plan/plan.js';
import { parametersIn } from '../world/recipe/output-schema.js';
import type { Session } from '../world/session.js';
import { TileFolder } from './tile-folder.js';
import type { TileJournal } from './tile-journal.js';
import { derivedKey, tileKeys } from './tile-keys.js';
import { runLimited, type TileMaker } from './tile-maker.js';
import { type SealedTile, seal } from './tile-seal.js';

export function checkTiling({ recipe }: Plan, tile: number | undefined, targets: readonly string[]): void {
  if (tile === undefined) {
    if (recipe.resolution <= MAX_UNTILED_RESOLUTION) return;
    throw new InputError(`a resolution above ${MAX_UNTILED_RESOLUTION} needs tiles; add --tile 2048`);
  }
  if (!Number.isInteger(tile) || tile < TILE_LIMITS[0] || tile > TILE_LIMITS[1])
    throw new InputError(`tile must be a whole number from ${TILE_LIMITS.join(' to ')}, but is ${tile}`);
  const resolutions = targets.map((target) => parametersIn(recipe.targets, target).resolution ?? 0);
  const { columns, rows } = windowOver(recipe.size, Math.max(recipe.resolution, ...resolutions));
  const count = Math.ceil((columns - 1) / tile) * Math.ceil((rows - 1) / tile);
  if (count > MAX_TILES)
    throw new InputError(`tiles of ${tile} cells would be ${count}, and the limit is ${MAX_TILES}; make them larger`);
}

/** A tile that the build wants. */
interface Wish {
  readonly id: string;
  /** Of its inputs, given the area that its placement read. */
  key(placed: Box | null): string;
  accepts(facts: unknown): boolean;
  make(): Promise<SealedTile>;
}

const FILE_READS = 4;

/** The tiles of one build. */
export class TiledBuild {
  /** Those that are kept were whole and up to date. */
  readonly counts: Record<'made' | 'kept', number> = { made: 0, kept: 0 };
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
    const { cells, folder, maker, session } = this;
    const keyOf = tileKeys(context);
    maker.use(context);
    return {
      cells,
      make: (job, tasks, progress) => {
        const wishes: Wish[] = tasks.map((task) => ({
          id: task.id,
          key: (placed) => keyOf(task, job.name, placed),
          accepts: (facts) => job.facts.safeParse(facts).success,
          make: () => maker.make({ job: job.name, params: task.params }),
        }));
        return this.grant(wishes, () => maker.capacity, progress) as Promise<never>;
      },
      derive: async (job, tasks, progress) => {
        const wishes: Wish[] = tasks.map(({ id, sources: names, params }) => ({
          id,
          key: () => derivedKey(job.name, params, folder.digestsOf(names)),
          accepts: () => true,
          make: async () => {
            const sources = await Promise.all(names.map((name) => folder.read(name)));
            return seal({ files: await session.pool.run(job, { params, sources }), facts: null });
          },
        }));
        await this.grant(wishes, () => session.pool.threads + 1, progress);
      },
    };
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

  /** Makes those that are missing or out of date, and gives the facts of all. */
  private async grant(wishes: Wish[], capacity: () => number, progress: (share: number) => void): Promise<unknown[]> {
    const facts = new Map<Wish, unknown>();
    const find = async (wish: Wish): Promise<void> => {
      progress(0);
      const entry = await this.folder.find(
        wish.id,
        (old) => old.key === wish.key(old.placed) && wish.accepts(old.facts),
      );
      if (entry) facts.set(wish, entry.facts);
    };
    await runLimited(wishes, () => FILE_READS, find);
    const [kept, stale] = [facts.size, wishes.filter((wish) => !facts.has(wish))];
    this.counts.kept += kept;
    this.progress = [kept, wishes.length];
    progress(0);
    await runLimited(stale, capacity, async (wish) => {
      try {
        const tile = await wish.make();
        if (!wish.accepts(tile.facts)) throw new Error('what came back is not a tile that Verdure makes');
        await this.folder.add(wish.id, wish.key(tile.placed), tile);
        facts.set(wish, tile.facts);
      } catch (error) {
        throw this.explain(error, wish.id);
      }
      this.counts.made++;
      this.progress = [facts.size, wishes.length];
      progress((facts.size - kept) / stale.length);
    });
    this.progress = undefined;
    return wishes.map((wish) => facts.get(wish));
  }

  private explain(error: unknown, id: string): unknown {
    if (this.session.signal?.aborted || error instanceof InputError) return error;
    const { finished } = this.folder;
    const kept = finished === 1 ? 'The finished tile stays' : `The ${finished} finished tiles stay`;
    if (isDiskFull(error))
      return new Error(
        `the disk is full. ${finished > 0 ? `${kept}. ` : ''}Make room, and run the same command again.`,
      );
    const cause = `${error === this.maker.failure ? '' : `tile ${id}: `}${messageOf(error)}`;
    return new Error(finished > 0 ? `${cause}. ${kept}; run the same command to go on.` : cause);
  }
}
