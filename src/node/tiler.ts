import { InputError, messageOf } from '../core/errors.js';
import type { Pool } from '../core/pool.js';
import { anyTileJob, type TileOrder } from '../export/tile-jobs.js';
import type { TileContext, TileJob, TileResult, Tiler, TileTask } from '../export/tiling.js';
import { isDiskFull } from './files.js';
import type { TileFolder } from './tile-folder.js';
import { tileKeys } from './tile-inputs.js';

/** Where tiles are made: on this machine's threads, or on a farm. */
export interface TileMaker {
  /** The tiles that it can usefully have under way now. */
  readonly capacity: number;
  /** Gives it what the next tiles are made from. */
  use(context: TileContext): void;
  make(order: TileOrder): Promise<TileResult>;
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
    make: (order) => pool.run(anyTileJob, { ...order, context }),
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
  /** Of the build's own rasters. */
  readonly spacing: number;
  readonly folder: TileFolder;
  readonly maker: TileMaker;
  readonly counts: TileCounts;
  readonly signal?: AbortSignal;
  onTiles(progress?: readonly [number, number]): void;
}

const FILE_READS = 4;

export function openTiler(
  context: TileContext,
  { cells, spacing, folder, maker, counts, signal, onTiles }: TilerParts,
): Tiler {
  const keyOf = tileKeys(context, spacing);
  maker.use(context);
  const explain = (id: string, error: unknown): unknown => {
    if (signal?.aborted || error instanceof InputError) return error;
    const cause = isDiskFull(error) ? 'the disk is full' : messageOf(error);
    return new Error(
      `tile ${id}: ${cause}. The ${folder.finished} finished tiles stay; run the same command to go on.`,
    );
  };
  return {
    cells,
    async make<Params, Facts>(
      job: TileJob<Params, Facts>,
      tasks: readonly TileTask<Params>[],
      progress: (share: number) => void,
    ): Promise<Facts[]> {
      const facts: unknown[] = [];
      const stale: { index: number; id: string; key: string; order: TileOrder }[] = [];
      await runLimited(
        [...tasks.entries()],
        () => FILE_READS,
        async ([index, { id, bounds, params }]) => {
          progress(0);
          const order = { job: job.name, params };
          const key = keyOf(bounds, order);
          const entry = await folder.find(id, key);
          if (entry) facts[index] = entry.facts;
          else stale.push({ index, id, key, order });
        },
      );
      counts.kept += tasks.length - stale.length;
      let done = 0;
      onTiles([tasks.length - stale.length, tasks.length]);
      progress(0);
      await runLimited(
        stale.sort((a, b) => a.index - b.index),
        () => maker.capacity,
        async ({ index, id, key, order }) => {
          try {
            facts[index] = (await folder.add(id, key, await maker.make(order))).facts;
          } catch (error) {
            throw explain(id, error);
          }
          counts.made++;
          onTiles([tasks.length - stale.length + ++done, tasks.length]);
          progress(done / stale.length);
        },
      );
      onTiles();
      return facts as Facts[];
    },
  };
}
