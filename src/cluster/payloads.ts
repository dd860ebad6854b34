// A finished tile on its way through Redis. Each chunk has its own key, so a command that is sent twice does no harm.
import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import type { SealedTile } from '../tiling/tile-seal.js';
import { inChunks } from './chunks.js';
import { CHUNK_BYTES, type DoneNote, KEYS, LEFTOVER_SECONDS } from './protocol.js';

function keysOf(build: string, { payload, files }: DoneNote): string[][] {
  return files.map(({ length }, file) =>
    Array.from({ length: Math.ceil(length / CHUNK_BYTES) }, (_, at) => KEYS.payload(build, `${payload}:${file}:${at}`)),
  );
}

function lengthOf(parts: readonly (Uint8Array | null)[]): number {
  return parts.reduce((sum, part) => sum + (part?.length ?? 0), 0);
}

/** Gives the note by which the build collects it. */
export async function sendTile(redis: Redis, build: string, job: string, tile: SealedTile): Promise<DoneNote> {
  const files = tile.files.map(({ name, digest, parts }) => ({ name, digest, length: lengthOf(parts) }));
  const note: DoneNote = { kind: 'done', job, payload: randomUUID(), files, facts: tile.facts, placed: tile.placed };
  const chunks = tile.files.flatMap(({ parts }) => inChunks(parts.length === 1 ? parts[0] : Buffer.concat(parts)));
  const keys = keysOf(build, note).flat();
  try {
    await Promise.all(keys.map((key, index) => redis.set(key, chunks[index], 'EX', LEFTOVER_SECONDS)));
  } catch (error) {
    await discardTile(redis, build, note);
    throw error;
  }
  return note;
}

export async function receiveTile(redis: Redis, build: string, note: DoneNote): Promise<SealedTile> {
  const keys = keysOf(build, note);
  const [received] = await Promise.all([
    Promise.all(keys.map((own) => Promise.all(own.map((key) => redis.getBuffer(key))))),
    discardTile(redis, build, note),
  ]);
  const files = note.files.map(({ name, digest, length }, index) => {
    if (lengthOf(received[index]) !== length) throw new Error('Redis lost a part of it');
    return { name, digest, parts: received[index] as Buffer[] };
  });
  return { files, facts: note.facts, placed: note.placed };
}

export async function discardTile(redis: Redis, build: string, note: DoneNote): Promise<void> {
  const keys = keysOf(build, note).flat();
  if (keys.length > 0) await redis.del(keys);
}
