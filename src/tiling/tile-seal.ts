// A tile's files are hashed on the thread that made them, so that the one build need not hash for a whole farm.
import { createHash } from 'node:crypto';
import type { Box } from '../core/geometry.js';
import type { Job } from '../core/pool.js';
import { runTileJob, type TileOrder } from '../export/tile-jobs.js';
import type { TileContext, TileResult } from '../export/tiling.js';
import { Trace } from '../scatter/trace.js';

export interface SealedFile {
  readonly name: string;
  /** SHA-256, in hexadecimal. */
  readonly digest: string;
  /** Its bytes, as they arrived. */
  readonly parts: readonly Uint8Array[];
}

export interface SealedTile {
  readonly files: readonly SealedFile[];
  readonly facts: unknown;
  /** The area that its placement read. */
  readonly placed: Box | null;
}

export function seal({ files, facts }: TileResult, placed: Box | null = null): SealedTile {
  const digestOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');
  return { files: files.map(({ name, bytes }) => ({ name, digest: digestOf(bytes), parts: [bytes] })), facts, placed };
}

export const sealedTileJob: Job<TileOrder & { context: TileContext }, SealedTile> = {
  name: 'sealed tile',
  async run({ context, ...order }, codecs): Promise<SealedTile> {
    const terrain = { ...context.terrain, trace: new Trace() };
    return seal(await runTileJob(order, { ...context, terrain }, codecs), terrain.trace.box);
  },
};
