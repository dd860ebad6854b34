import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { errorData, InputError, messageOf } from '../core/errors.js';
import { Pool } from '../core/pool.js';
import { keepRecent } from '../core/recent.js';
import { stamped } from '../export/thread-placer.js';
import type { TileContext } from '../export/tiling.js';
import type { Registry } from '../graph/registry.js';
import { cacheFolder, type FolderCache, folderCache } from '../node/disk-store.js';
import { nodeHost } from '../node/host.js';
import { nodeRegistry } from '../node/plugin-files.js';
import { sharePlugins } from '../plugins/load.js';
import type { SealedTile } from '../tiling/tile-seal.js';
import { sealedTileJob } from '../tiling/tile-seal.js';
import { hashOf, unpackChunks } from './chunks.js';
import { sendTile } from './payloads.js';
import {
  BEAT_MS,
  type JobData,
  jobSchema,
  KEYS,
  LEFTOVER_SECONDS,
  type Note,
  PREFIX,
  parsed,
  pluginSetSchema,
  queueFor,
  RELEASE,
  type WorkerCard,
} from './protocol.js';
import type { Link } from './redis.js';
import { announce, announced, connectRedis } from './redis.js';

export interface WorkerOptions {
  readonly threads: number;
  /** Their paths. It serves any build whose own plug-ins are all among them. */
  readonly plugins?: readonly string[];
  /** Ends it, once the tiles under way are sent, or at once if Redis is away. */
  readonly signal: AbortSignal;
  log(message: string): void;
  /** Called once, when the farm first knows of it. */
  onJoin?(facts: { release: string; threads: number }): void;
}

/** The worlds of this many builds stay in memory, each until it has had no job for a while. */
const WORLDS_KEPT = 4;
const IDLE_WORLD_MS = 60_000;
/** A killed worker's job goes to another once its lock has lapsed. */
const LOCK_MS = 8000;
/** Seconds to wait for a chunk before asking again. */
const CHUNK_WAIT = 3;

/** Redis is taken to be away after this long without an answer. */
const ANSWER_MS = 5000;

class BuildGone extends Error {}

/** Makes tiles for any build of this release. It reads and writes no file but the chunks in its cache. */
class TileWorker {
  private readonly cache: FolderCache = folderCache(join(cacheFolder(), 'farm'), 'tile');
  private readonly worlds: Map<string, { context: Promise<TileContext>; usedAt: number }> = new Map();
  /** A wait for a chunk blocks its connection, so each build's world is fetched in turn on this one. */
  private readonly mail: Redis;
  private fetching: Promise<unknown> = Promise.resolve();
  private pool: Pool;

  constructor(
    link: Link,
    private readonly redis: Redis,
    private readonly options: WorkerOptions,
    private readonly registry: Registry,
  ) {
    this.mail = link.another(true);
    this.pool = this.openPool();
  }

  async process(queued: Job): Promise<void> {
    const { id, data } = queued;
    const checked = jobSchema.safeParse(data);
    if (!checked.success || !id) throw new Error('the job is not one that Verdure makes');
    const { build, job, params } = checked.data;
    try {
      await this.checkAlive(build);
      const result = await this.run({ job, params, context: await this.contextOf(checked.data) });
      await this.checkAlive(build);
      await this.post(build, await sendTile(this.redis, build, id, result));
    } catch (error) {
      // The queue keeps only the message of a job's error.
      if (error instanceof InputError) await queued.updateProgress(errorData(error));
      if (!(error instanceof BuildGone)) throw error;
    }
  }

  forgetIdleWorlds(): void {
    for (const [key, { usedAt }] of this.worlds)
      if (performance.now() - usedAt > IDLE_WORLD_MS) this.worlds.delete(key);
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private openPool(): Pool {
    const pool = new Pool(nodeHost(), this.options.threads, true);
    sharePlugins(pool, this.registry).catch((error) => this.options.log(messageOf(error)));
    return pool;
  }

  private async run(input: Parameters<typeof sealedTileJob.run>[0]): Promise<SealedTile> {
    // A thread that dies, as for want of memory, takes its pool with it.
    if (this.pool.isBroken) {
      void this.pool.close();
      this.pool = this.openPool();
    }
    return this.pool.run(sealedTileJob, input);
  }

  private async checkAlive(build: string): Promise<void> {
    if (!(await this.redis.exists(KEYS.alive(build)))) throw new BuildGone();
  }

  private contextOf({ build, context: names }: JobData): Promise<TileContext> {
    const key = names.join();
    const load = async (): Promise<TileContext> => {
      const context = (await unpackChunks(names, (hash) => this.chunk(build, hash))) as TileContext;
      await this.cache.trim();
      return { ...context, terrain: stamped(context.terrain) };
    };
    const world = this.worlds.get(key)?.context ?? this.fetching.then(load);
    if (!this.worlds.has(key)) this.fetching = world.catch(() => this.worlds.delete(key));
    keepRecent(this.worlds, key, { context: world, usedAt: performance.now() }, WORLDS_KEPT);
    return world;
  }

  private async chunk(build: string, hash: string): Promise<Uint8Array> {
    const kept = await this.cache.get(hash);
    if (kept && hashOf(kept) === hash) return kept;
    const payload = randomUUID();
    for (;;) {
      await this.checkAlive(build);
      await this.post(build, { kind: 'want', hash, payload });
      const [, bytes] = (await this.mail.blpopBuffer(KEYS.payload(build, payload), CHUNK_WAIT)) ?? [];
      if (!bytes) continue;
      if (hashOf(bytes) !== hash) throw new Error('a chunk of the world arrived damaged');
      await this.cache.set(hash, [bytes]);
      return bytes;
    }
  }

  private async post(build: string, note: Note): Promise<void> {
    await Promise.all([
      this.redis.rpush(KEYS.inbox(build), JSON.stringify(note)),
      this.redis.expire(KEYS.inbox(build), LEFTOVER_SECONDS),
    ]);
  }
}

/** A Redis that hangs, or whose network is cut, closes no connection. So silence counts as no answer. */
async function isAnswered(command: Promise<unknown>, signal?: AbortSignal): Promise<boolean> {
  const done = new AbortController();
  const stop = (): void => done.abort();
  signal?.addEventListener('abort', stop);
  try {
    return await Promise.race([command.then(() => true), sleep(ANSWER_MS, false, { signal: done.signal })]);
  } catch {
    return false;
  } finally {
    stop();
    signal?.removeEventListener('abort', stop);
  }
}

async function untilAway(redis: Redis): Promise<void> {
  while (await isAnswered(redis.ping())) await sleep(BEAT_MS);
}

/**
 * Works until the signal comes, and then until the tiles under way are sent or Redis is away. The caller must then end the
 * process: without Redis, BullMQ's connections can be neither closed nor cut without errors that nothing can catch.
 */
export async function runWorker(url: string, options: WorkerOptions): Promise<void> {
  const { threads, signal, log } = options;
  const registry = await nodeRegistry(options.plugins);
  const plugins = registry.plugins.map(({ name, digest }) => ({ name, digest }));
  const link = await connectRedis(url);
  const maker = new TileWorker(link, link.another(true), options, registry);
  const workers = new Map<string, Worker>();
  const serve = (queue: string): void => {
    if (workers.has(queue) || signal.aborted) return;
    const worker = new link.bull.Worker(queue, (job) => maker.process(job), {
      connection: link.another(true),
      prefix: PREFIX,
      // More than its threads, so that none rests while a tile is sent.
      concurrency: Math.ceil(1.5 * threads),
      lockDuration: LOCK_MS,
      stalledInterval: LOCK_MS / 2,
      maxStalledCount: 1,
    });
    workers.set(queue, worker);
    worker.on('error', () => undefined).on('failed', (_, error) => log(`A tile failed: ${messageOf(error)}`));
  };
  const beat = async (): Promise<void> => {
    await announce(link.redis, KEYS.workers, card);
    for (const text of plugins.length > 0 ? await announced(link.redis, KEYS.pluginSets) : []) {
      const wanted = parsed(pluginSetSchema, text);
      if (wanted?.every((digest) => plugins.some((own) => own.digest === digest))) serve(queueFor(wanted));
    }
  };
  serve(queueFor([]));
  const name = `${hostname()}:${process.pid}`;
  const card = JSON.stringify({ id: randomUUID(), release: RELEASE, threads, name, plugins } satisfies WorkerCard);
  let wasThere: boolean | undefined;
  let hasJoined = false;
  while (!signal.aborted) {
    const isThere = await isAnswered(beat(), signal);
    if (signal.aborted) break;
    if (isThere !== wasThere)
      log(
        isThere
          ? `Release ${RELEASE} is working for the farm at ${link.address} with ${threads} ${threads > 1 ? 'threads' : 'thread'}.`
          : `The Redis at ${link.address} is away; waiting for it.`,
      );
    if (isThere && !hasJoined) options.onJoin?.({ release: RELEASE, threads });
    hasJoined ||= isThere;
    wasThere = isThere;
    maker.forgetIdleWorlds();
    await sleep(BEAT_MS, undefined, { signal }).catch(() => undefined);
  }
  const leaving = link.redis
    .zrem(KEYS.workers, card)
    .then(() => Promise.all([...workers.values()].map((worker) => worker.close())));
  await Promise.race([leaving.catch(() => undefined), untilAway(link.redis)]);
  await maker.close();
}
