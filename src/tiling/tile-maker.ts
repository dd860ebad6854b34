import type { Pool } from '../core/pool.js';
import type { TileOrder } from '../export/tile-jobs.js';
import type { TileContext } from '../export/tiling.js';
import { type SealedTile, sealedTileJob } from './tile-seal.js';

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
export async function runLimited<Item>(
  items: Iterable<Item>,
  capacity: () => number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const [running, failures] = [new Set<Promise<unknown>>(), [] as unknown[]];
  for (const item of items) {
    while (running.size >= Math.max(1, capacity())) await Promise.race(running);
    if (failures.length > 0) break;
    const run = work(item).catch((error) => failures.push(error));
    running.add(run);
    void run.then(() => running.delete(run));
  }
  await Promise.all(running);
  if (failures.length > 0) throw failures[0];
}
