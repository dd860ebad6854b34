import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { type ErrorDetails, InputError, messageOf } from '../core/errors.js';
import type { Warn } from '../core/warnings.js';
import type { StampedTerrain } from '../export/thread-placer.js';
import type { TileOrder } from '../export/tile-jobs.js';
import type { TileContext } from '../export/tiling.js';
import type { PluginId } from '../graph/registry.js';
import type { TileMaker } from '../tiling/tile-maker.js';
import type { SealedTile } from '../tiling/tile-seal.js';
import { packChunks } from './chunks.js';
import { discardTile, receiveTile } from './payloads.js';
import {
  BEAT_MS,
  type DoneNote,
  type JobData,
  KEYS,
  LEFTOVER_SECONDS,
  type Note,
  noteSchema,
  PREFIX,
  parsed,
  queueFor,
  RELEASE,
  refusalSchema,
  SILENCE_SECONDS,
  type WorkerCard,
  workerSchema,
} from './protocol.js';
import { announce, announced, connectRedis, type Link } from './redis.js';

export interface FarmOptions {
  /** Seconds to wait for a worker, or for a Redis that has gone away. */
  readonly wait: number;
  /** A worker must have them all, in the same versions. */
  readonly plugins: readonly PluginId[];
  readonly signal?: AbortSignal;
  readonly warn: Warn;
}

interface PendingTile {
  readonly order: TileOrder;
  /** Its job in the queue; undefined until it has one. */
  job?: string;
  failures: number;
  /** The times that its job or its tile went missing, and the last cause, if one is known. */
  losses: number;
  cause?: unknown;
  /** Audits in a row that found neither its job nor its tile. */
  misses: number;
  isArriving: boolean;
  resolve(result: SealedTile): void;
  reject(error: unknown): void;
}

/** Of the workers that lack a plug-in, in one message. */
const MOST_NAMED = 5;
const ATTEMPTS = 3;
/** A restart loses a tile once. A Redis that is short of memory would lose it for ever. */
const MOST_LOSSES = 10;
/** Each thread has a job waiting behind the one that it runs. */
const JOBS_A_THREAD = 2;

/** Text from another machine, made fit for a terminal. */
function tidy(reason: string): string {
  return reason.replace(/\p{Cc}/gu, ' ').slice(0, 300);
}

/** Why a worker of this release cannot serve a build with these plug-ins, if it cannot. */
function lackOf({ id, name = id, plugins: own = [] }: WorkerCard, wanted: readonly PluginId[]): string[] {
  return wanted
    .filter(({ digest }) => !own.some((plugin) => plugin.digest === digest))
    .map((plugin) => {
      const fault = own.some((other) => other.name === plugin.name) ? 'has another version of' : 'lacks';
      return `The worker ${tidy(name)} ${fault} the plug-in ${plugin.name}.`;
    });
}

/**
 * A build's side of the farm. It alone knows which tiles are wanted, so whatever Redis loses is simply asked for again.
 * Redis holds only the jobs and tiles under way, and a chunk of the world for each worker that is fetching one.
 */
export class Farm implements TileMaker {
  capacity: number = JOBS_A_THREAD;
  failure?: unknown;
  private readonly id: string = randomUUID();
  private readonly queue: Queue<JobData>;
  /** Tiles and chunks have their own connection, so that a large one never holds up a beat. */
  private readonly freight: Redis;
  private readonly supplying: Set<string> = new Set();
  private readonly pendingTiles: Set<PendingTile> = new Set();
  private readonly chunks: Map<string, Buffer> = new Map();
  private readonly closing: AbortController = new AbortController();
  private context?: TileContext;
  private contextChunks?: string[];
  /** Why the last audit failed, if Redis said. */
  private refusal?: string;
  private serial: number = 0;
  /** Beats in a row without Redis, and without a worker. Counting them, not seconds, forgives a busy spell of this thread. */
  private beatsWithoutRedis: number = 0;
  private beatsWithoutWorkers: number = 0;

  private constructor(
    private readonly link: Link,
    private readonly options: FarmOptions,
  ) {
    this.queue = new link.bull.Queue(queueFor(options.plugins.map(({ digest }) => digest)), {
      connection: link.redis,
      prefix: PREFIX,
      streams: { events: { maxLen: 100 } },
    });
    this.freight = link.another();
    this.queue.on('error', () => undefined);
    options.signal?.addEventListener('abort', () => this.fail(options.signal?.reason), { signal: this.closing.signal });
    void this.listen(link.another());
    void this.keepAuditing();
  }

  static async open(url: string, options: FarmOptions): Promise<Farm> {
    const farm = new Farm(await connectRedis(url), options);
    // The world pass may take minutes, in which workers can still be started.
    if ((await farm.countWorkers().catch(() => undefined)) === 0)
      options.warn(
        `No worker of release ${RELEASE}${options.plugins.length > 0 ? " with this build's plug-ins" : ''} is on the farm at ${farm.link.address} yet.`,
        'farm',
      );
    return farm;
  }

  use(context: TileContext): void {
    // A stamp differs from build to build, so workers would fetch the same world again.
    const terrain: StampedTerrain = { ...context.terrain, stamp: undefined };
    this.context = { ...context, terrain };
    this.contextChunks = undefined;
  }

  make(order: TileOrder): Promise<SealedTile> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.contextChunks ??= packChunks(this.context, this.chunks);
      const pendingTile = { order, failures: 0, losses: 0, misses: 0, isArriving: false, resolve, reject };
      this.pendingTiles.add(pendingTile);
      void this.send(pendingTile);
    });
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.fail(new Error('the build has ended'));
    const tidying = this.link.redis.del(KEYS.alive(this.id), KEYS.inbox(this.id)).catch(() => undefined);
    await Promise.race([tidying, sleep(BEAT_MS, undefined, { ref: false })]);
    this.link.close();
  }

  private fail(error: unknown): void {
    this.failure ??= error;
    for (const { job, reject } of this.pendingTiles) {
      if (job) this.queue.remove(job).catch(() => undefined);
      reject(this.failure);
    }
    this.pendingTiles.clear();
  }

  /** If Redis is away, the next audit sends it. */
  private async send(pendingTile: PendingTile): Promise<void> {
    const job = `${this.id}-${this.serial++}`;
    const data = { build: this.id, context: this.contextChunks as string[], ...pendingTile.order };
    Object.assign(pendingTile, { job, misses: 0 });
    try {
      await this.link.redis.set(KEYS.alive(this.id), 1, 'EX', SILENCE_SECONDS);
      await this.queue.add('tile', data, {
        jobId: job,
        removeOnComplete: true,
        removeOnFail: { age: LEFTOVER_SECONDS },
      });
    } catch (cause) {
      Object.assign(pendingTile, { job: undefined, cause });
    }
  }

  private async listen(inbox: Redis): Promise<void> {
    while (!this.closing.signal.aborted) {
      try {
        const [, text] = (await inbox.blpop(KEYS.inbox(this.id), 1)) ?? [];
        const note = text === undefined ? undefined : parsed(noteSchema, text);
        if (note) (note.kind === 'want' ? this.supply(note) : this.collect(note)).catch(() => undefined);
      } catch {
        await sleep(BEAT_MS / 4, undefined, { ref: false });
      }
    }
  }

  /** A worker that tires of waiting asks again, which on a slow link must not send the chunk again. */
  private async supply({ hash, payload }: Note & { kind: 'want' }): Promise<void> {
    const [key, chunk] = [KEYS.payload(this.id, payload), this.chunks.get(hash)];
    if (!chunk || this.supplying.has(key)) return;
    this.supplying.add(key);
    try {
      await this.freight.multi().del(key).rpush(key, chunk).expire(key, SILENCE_SECONDS).exec();
    } finally {
      this.supplying.delete(key);
    }
  }

  private async collect(note: DoneNote): Promise<void> {
    const pendingTile = [...this.pendingTiles].find(({ job, isArriving }) => job === note.job && !isArriving);
    if (!pendingTile) return discardTile(this.freight, this.id, note);
    pendingTile.isArriving = true;
    try {
      pendingTile.resolve(await receiveTile(this.freight, this.id, note));
      this.pendingTiles.delete(pendingTile);
    } catch (cause) {
      Object.assign(pendingTile, { isArriving: false, cause });
    }
  }

  private async keepAuditing(): Promise<void> {
    const { wait } = this.options;
    let isAuditing = false;
    while (!this.closing.signal.aborted) {
      this.beatsWithoutRedis++;
      // An audit that hangs on a lost connection must not stop the beats from being counted.
      if (!isAuditing) {
        isAuditing = true;
        void this.audit()
          .catch((error) => {
            this.refusal = error?.name === 'ReplyError' ? tidy(messageOf(error)) : undefined;
          })
          .then(() => {
            isAuditing = false;
          });
      }
      await sleep(BEAT_MS, undefined, { signal: this.closing.signal }).catch(() => undefined);
      const trouble = this.refusal ? `refused all work for ${wait} s (${this.refusal})` : `not answered for ${wait} s`;
      if (this.pendingTiles.size > 0 && this.beatsWithoutRedis * BEAT_MS > 1000 * wait)
        this.fail(new Error(`the Redis at ${this.link.address} has ${trouble}`));
    }
  }

  private async audit(): Promise<void> {
    await this.link.redis.set(KEYS.alive(this.id), 1, 'EX', SILENCE_SECONDS);
    await this.countWorkers();
    this.beatsWithoutRedis = 0;
    this.refusal = undefined;
    await Promise.all([...this.pendingTiles].map((pendingTile) => this.check(pendingTile)));
  }

  /** Gives the threads that have this release and the build's plug-ins. */
  private async countWorkers(): Promise<number> {
    const { redis, address } = this.link;
    const { plugins } = this.options;
    if (plugins.length > 0) await announce(redis, KEYS.pluginSets, JSON.stringify(plugins.map(({ digest }) => digest)));
    const workers = (await announced(redis, KEYS.workers)).flatMap((card) => parsed(workerSchema, card) ?? []);
    const own = workers.filter(({ release }) => release === RELEASE);
    const threads = own.reduce((sum, worker) => sum + (lackOf(worker, plugins).length > 0 ? 0 : worker.threads), 0);
    const lacks = own.flatMap((worker) => lackOf(worker, plugins)).sort();
    for (const lack of lacks) this.options.warn(`${lack} It is left idle.`, 'farm');
    const others = [...new Set(workers.map(({ release }) => release))].filter((release) => release !== RELEASE);
    const mismatch =
      others.length > 0 ? ` Workers of release ${others.join(' and ')} are there, but this build is of ${RELEASE}` : '';
    this.capacity = JOBS_A_THREAD * Math.max(1, threads);
    this.beatsWithoutWorkers = threads > 0 || this.pendingTiles.size === 0 ? 0 : this.beatsWithoutWorkers + 1;
    if (threads > 0 && mismatch) this.options.warn(`Some workers are left idle.${mismatch}.`, 'farm');
    if (this.beatsWithoutWorkers * BEAT_MS > 1000 * this.options.wait) {
      const names = plugins.map(({ name }) => ` --plugin ${name}`).join('');
      if (lacks.length > 0)
        this.fail(
          new Error(
            `no worker on the farm at ${address} has this build's plug-ins. ${lacks.slice(0, MOST_NAMED).join(' ')} Start each with the same files:${names}`,
          ),
        );
      const advice = mismatch
        ? `${mismatch}: install the same on each`
        : ` Start one with: verdure worker --redis URL${names}`;
      this.fail(
        new Error(
          `no worker ${mismatch ? 'of this release ' : ''}has joined the farm at ${address} in ${this.options.wait} s.${advice}`,
        ),
      );
    }
    return threads;
  }

  private async check(pendingTile: PendingTile): Promise<void> {
    const { job } = pendingTile;
    const state = job ? await this.queue.getJobState(job) : 'lost';
    if (!this.pendingTiles.has(pendingTile) || pendingTile.job !== job || pendingTile.isArriving) return;
    // A finished job is gone a moment before its note is read.
    pendingTile.misses = state === 'unknown' ? pendingTile.misses + 1 : 0;
    if (state === 'failed') {
      const failed = await this.queue.getJob(job as string);
      await failed?.remove();
      if (++pendingTile.failures === ATTEMPTS)
        return this.giveUp(
          pendingTile,
          `it failed ${ATTEMPTS} times on the farm`,
          failed?.failedReason ?? '',
          refusalSchema.safeParse(failed?.progress).data,
        );
    } else if (state !== 'lost' && pendingTile.misses < 2) return;
    else if (++pendingTile.losses === MOST_LOSSES) {
      const cause = pendingTile.cause ? messageOf(pendingTile.cause) : 'Redis may be short of memory';
      return this.giveUp(pendingTile, `it went missing ${MOST_LOSSES} times on the farm`, cause);
    }
    await this.send(pendingTile);
  }

  private giveUp(pendingTile: PendingTile, what: string, reason: string, refusal?: ErrorDetails): void {
    this.pendingTiles.delete(pendingTile);
    const message = `${what} (${tidy(reason)})`;
    pendingTile.reject(refusal ? new InputError(message, refusal) : new Error(message));
  }
}
