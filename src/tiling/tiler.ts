import { InputError, messageOf } from '../core/errors.js';
import type { Box } from '../core/geometry.js';
import type { Pool } from '../core/pool.js';
import type { TileOrder } from '../export/tile-jobs.js';
import type { TileContext, Tiler } from '../export/tiling.js';
import { isDiskFull } from '../node/files.js';
import type { TileFolder } from './tile-folder.js';
import { derivedKey, tileKeys } from './tile-keys.js';
import { type SealedTile, seal, sealedTileJob } from './tile-seal.js';

/** Where tiles are made: on this machine's threads, or on a farm. */
export interface TileMaker {
  /** The tiles that it can usefully have under way now. */
  readonly capacity: number;
  /** What stopped it as a whole, through no one tile's fault. */
  readonly failure?: unknown;
  /** Gives it what the next tiles are made from. */
  use(context: TileContext): void;
  make(order: TileOrder): Promise<SealedTile>;
  close(): Promise<void>;
}

export interface TileCounts {
  made: number;
  /** Those that were whole and up to date. */
  kept: number;
}

export function threadMaker(pool: Pool): TileMaker {
  let context: TileContext;
  return {
    capacity: pool.threads + 1,
    use(next: TileContext): void {
      context = next;
    },
    make: (order) => pool.run(sealedTileJob, { ...order, context }),
    close: async (): Promise<void> => undefined,
  };
}

/** Runs `work` on each item, as many at a time as `capacity` says. After a failure it starts no more, and lets the rest end. */
async function runLimited<Item>(
  items: readonly Item[],
  capacity: () => number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  let [running, wake] = [0, (): void => undefined];
  const change = (): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
    });
  for (const item of items) {
    while (running >= capacity()) await change();
    if (failures.length > 0) break;
    running++;
    void work(item)
      .catch((error) => void failures.push(error))
      .finally(() => {
        running--;
        wake();
      });
  }
  while (running > 0) await change();
  if (failures.length > 0) throw failures[0];
}

export interface TilerParts {
  readonly cells: number;
  readonly folder: TileFolder;
  readonly maker: TileMaker;
  readonly pool: Pool;
  readonly counts: TileCounts;
  readonly signal?: AbortSignal;
  onTiles(progress?: readonly [number, number]): void;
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

function explain(error: unknown, id: string, { folder, maker, signal }: TilerParts): unknown {
  if (signal?.aborted || error instanceof InputError) return error;
  const { finished } = folder;
  const kept = finished === 1 ? 'The finished tile stays' : `The ${finished} finished tiles stay`;
  if (isDiskFull(error))
    return new Error(`the disk is full. ${finished > 0 ? `${kept}. ` : ''}Make room, and run the same command again.`);
  const cause = `${error === maker.failure ? '' : `tile ${id}: `}${messageOf(error)}`;
  return new Error(finished > 0 ? `${cause}. ${kept}; run the same command to go on.` : cause);
}

/** Makes those that are missing or out of date, and gives the facts of all. */
async function grant(
  wishes: readonly Wish[],
  capacity: () => number,
  progress: (share: number) => void,
  parts: TilerParts,
): Promise<unknown[]> {
  const { folder, counts, onTiles } = parts;
  const facts: unknown[] = [];
  const stale: number[] = [];
  await runLimited(
    [...wishes.entries()],
    () => FILE_READS,
    async ([index, { id, key, accepts }]) => {
      progress(0);
      const entry = await folder.find(id, (old) => old.key === key(old.placed) && accepts(old.facts));
      if (entry) facts[index] = entry.facts;
      else stale.push(index);
    },
  );
  const kept = wishes.length - stale.length;
  let made = 0;
  counts.kept += kept;
  onTiles([kept, wishes.length]);
  progress(0);
  await runLimited(
    stale.sort((a, b) => a - b),
    capacity,
    async (index) => {
      const { id, key, make, accepts } = wishes[index];
      try {
        const tile = await make();
        if (!accepts(tile.facts)) throw new Error('what came back is not a tile that Verdure makes');
        await folder.add(id, key(tile.placed), tile);
        facts[index] = tile.facts;
      } catch (error) {
        throw explain(error, id, parts);
      }
      counts.made++;
      onTiles([kept + ++made, wishes.length]);
      progress(made / stale.length);
    },
  );
  onTiles();
  return facts;
}

export function openTiler(context: TileContext, parts: TilerParts): Tiler {
  const { cells, folder, maker, pool } = parts;
  const keyOf = tileKeys(context);
  maker.use(context);
  return {
    cells,
    make: (job, tasks, progress) => {
      const wishes = tasks.map(
        (task): Wish => ({
          id: task.id,
          key: (placed) => keyOf(task, job.name, placed),
          accepts: (facts) => job.facts.safeParse(facts).success,
          make: () => maker.make({ job: job.name, params: task.params }),
        }),
      );
      return grant(wishes, () => maker.capacity, progress, parts) as Promise<never>;
    },
    derive: async (job, tasks, progress) => {
      const wishes = tasks.map(
        ({ id, sources: names, params }): Wish => ({
          id,
          key: () => derivedKey(job.name, params, folder.digestsOf(names)),
          accepts: () => true,
          make: async () => {
            const sources = await Promise.all(names.map((name) => folder.read(name)));
            return seal({ files: await pool.run(job, { params, sources }), facts: null });
          },
        }),
      );
      await grant(wishes, () => pool.threads + 1, progress, parts);
    },
  };
}
