// What a build and its workers put in Redis. Each side checks all that it reads.
// Only the workers' cards pass between releases, so their key and fields must never change, though fields may be added;
// all else is a release's own.

import * as z from 'zod';
import type { ErrorCode } from '../core/errors.js';
import { fingerprintOf } from '../core/fingerprint.js';
import { ENGINE, VERSION } from '../core/generated/release.js';
import { boxSchema } from '../tiling/tile-journal.js';

/** Two installs give the same bits only if their code is the same, so its digest counts as well as its version. */
export const RELEASE: string = `${VERSION}-${ENGINE.slice(0, 12)}`;
/** Each release has its own queue, so a worker of another never takes a job. */
export const QUEUE: string = `tiles-${RELEASE}`;

/** So has each set of plug-ins, which is given by its digests. No code is ever put in Redis. */
export function queueFor(plugins: readonly string[]): string {
  return plugins.length > 0 ? `${QUEUE}-${fingerprintOf(plugins.toSorted())}` : QUEUE;
}

export const PREFIX: string = 'verdure';

export const CHUNK_BYTES: number = 4 << 20;
export const BEAT_MS: number = 1000;
/** A build or a worker that has been silent for this many seconds is taken to be gone. */
export const SILENCE_SECONDS: number = 15;
/** What a killed build or worker leaves behind expires after this long. */
export const LEFTOVER_SECONDS: number = 300;

export const KEYS = {
  /** A sorted set of workers, by the time of their last beat. */
  workers: `${PREFIX}:workers`,
  /** A sorted set of the lists of plug-ins that builds have, by the time of their last beat. */
  pluginSets: `${PREFIX}:${RELEASE}:plugins`,
  alive: (build: string): string => `${PREFIX}:${build}:alive`,
  /** A list of notes to a build. */
  inbox: (build: string): string => `${PREFIX}:${build}:inbox`,
  /** A list that carries one chunk to a worker, or a string that carries one to a build. */
  payload: (build: string, id: string): string => `${PREFIX}:${build}:payload:${id}`,
};

const id = z.string().regex(/^[0-9a-f-]{8,48}$/);
export const hashSchema = z.string().regex(/^[0-9a-f]{32}$/);

export const jobSchema = z.strictObject({
  build: id,
  /** The chunks of the document that describes the tiles' context. */
  context: z.array(hashSchema).min(1).max(64),
  job: z.string().max(80),
  params: z.unknown(),
});
export type JobData = z.output<typeof jobSchema>;

/** What a worker leaves on a job that failed for bad input. */
export const refusalSchema = z.object({
  code: z.custom<ErrorCode>((code) => typeof code === 'string' && /^[a-z-]{1,40}$/.test(code)),
  recipePath: z
    .array(z.union([z.string().max(300), z.int()]))
    .max(40)
    .optional(),
});

export const noteSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('want'), hash: hashSchema, payload: id }),
  z.strictObject({
    kind: z.literal('done'),
    job: id,
    payload: id,
    files: z
      .array(
        z.strictObject({
          name: z.string().max(300),
          digest: z.string().regex(/^[0-9a-f]{64}$/),
          length: z
            .int()
            .min(0)
            .max(2 ** 31),
        }),
      )
      .max(1000),
    facts: z.unknown(),
    placed: boxSchema.nullable(),
  }),
]);
export type Note = z.output<typeof noteSchema>;
export type DoneNote = Extract<Note, { kind: 'done' }>;

export const pluginSetSchema = z.array(hashSchema).min(1);

export const workerSchema = z.object({
  id,
  release: z.string().regex(/^[\w.+-]{1,60}$/),
  threads: z.int().min(1),
  /** Its machine and process. */
  name: z.string().max(300).optional(),
  plugins: z.array(z.object({ name: z.string().max(300), digest: hashSchema })).optional(),
});
export type WorkerCard = z.output<typeof workerSchema>;

/** Text that does not fit the schema gives undefined. */
export function parsed<Value>(schema: z.ZodType<Value>, text: string): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}
