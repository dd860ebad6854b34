import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { TileOrder } from '../export/tile-jobs.js';
import type { TileContext, TileResult } from '../export/tiling.js';
import type { TileMaker } from '../node/tiler.js';
import { pack } from './chunks.js';
import {
  BEAT_MS,
  type JobData,
  KEYS,
  LEFTOVER_SECONDS,
  type Note,
  noteSchema,
  PREFIX,
  parsed,
  QUEUE,
  RELEASE,
  SILENCE_SECONDS,
  workerSchema,
} from './protocol.js';
import { connect, type Link } from './redis.js';

export interface FarmOptions {
  /** Seconds to wait for a worker, or for a Redis that has gone away. */
  readonly wait: number;
  readonly signal?: AbortSignal;
  warn(message: string): void;
}

interface Errand {
  readonly order: TileOrder;
  /** Its job in the queue; undefined until it has one. */
  job?: string;
  failures: number;
  /** Audits in a row that found neither its job nor its tile. */
  misses: number;
  isArriving: boolean;
  resolve(result: TileResult): void;
  reject(error: unknown): void;
}

const ATTEMPTS = 3;
/** Each thread has a job waiting behind the one that it runs. */
const JOBS_A_THREAD = 2;

/**
 * A build's side of the farm. It alone knows which tiles are wanted, so whatever Redis loses is simply asked for again.
 * Redis holds only the jobs and tiles under way, and a chunk of the world for each worker that is fetching one.
 */
export class Farm implements TileMaker {
  capacity: number = JOBS_A_THREAD;
  private readonly id: string = randomUUID();
  private readonly queue: Queue<JobData>;
  private readonly errands: Set<Errand> = new Set();
  private readonly chunks: Map<string, Buffer> = new Map();
  private readonly closing: AbortController = new AbortController();
  private context?: TileContext;
  private contextChunks?: string[];
  private failure?: unknown;
  private serial: number = 0;
  /** Beats in a row without Redis, and without a worker. Counting them, not seconds, forgives a busy spell of this thread. */
  private beatsWithoutRedis: number = 0;
  private beatsWithoutWorkers: number = 0;

  private constructor(
    private readonly link: Link,
    private readonly options: FarmOptions,
  ) {
    this.queue = new link.bull.Queue(QUEUE, {
      connection: link.redis,
      prefix: PREFIX,
      streams: { events: { maxLen: 100 } },
    });
    this.queue.on('error', () => undefined);
    options.signal?.addEventListener('abort', () => this.fail(options.signal?.reason), { signal: this.closing.signal });
    void this.listen(link.another());
    void this.keepAuditing();
  }

  static async open(url: string, options: FarmOptions): Promise<Farm> {
    return new Farm(await connect(url), options);
  }

  use(context: TileContext): void {
    this.context = context;
    this.contextChunks = undefined;
  }

  make(order: TileOrder): Promise<TileResult> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.contextChunks ??= pack(this.context, this.chunks);
      const errand = { order, failures: 0, misses: 0, isArriving: false, resolve, reject };
      this.errands.add(errand);
      void this.send(errand);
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
    for (const { job, reject } of this.errands) {
      if (job) this.queue.remove(job).catch(() => undefined);
      reject(this.failure);
    }
    this.errands.clear();
  }

  /** If Redis is away, the next audit sends it. */
  private async send(errand: Errand): Promise<void> {
    const job = `${this.id}-${this.serial++}`;
    const data = { build: this.id, context: this.contextChunks as string[], ...errand.order };
    Object.assign(errand, { job, misses: 0 });
    try {
      await this.link.redis.set(KEYS.alive(this.id), 1, 'EX', SILENCE_SECONDS);
      await this.queue.add('tile', data, {
        jobId: job,
        removeOnComplete: true,
        removeOnFail: { age: LEFTOVER_SECONDS },
      });
    } catch {
      errand.job = undefined;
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

  private async supply({ hash, parcel }: Note & { kind: 'want' }): Promise<void> {
    const [key, chunk] = [KEYS.parcel(this.id, parcel), this.chunks.get(hash)];
    if (chunk) await this.link.redis.multi().rpush(key, chunk).expire(key, SILENCE_SECONDS).exec();
  }

  private async collect({ job, parcel, files, facts }: Note & { kind: 'done' }): Promise<void> {
    const key = KEYS.parcel(this.id, parcel);
    const errand = [...this.errands].find((each) => each.job === job && !each.isArriving);
    if (!errand) return void (await this.link.redis.del(key));
    errand.isArriving = true;
    try {
      const received = [];
      for (const { name, length } of files) {
        const parts: Buffer[] = [];
        for (let left = length; left !== 0; left -= parts[parts.length - 1].length) {
          const part = left > 0 ? await this.link.redis.lpopBuffer(key) : null;
          if (!part) throw new Error('a part of the tile was lost');
          parts.push(part);
        }
        received.push({ name, bytes: parts.length === 1 ? parts[0] : Buffer.concat(parts) });
      }
      this.errands.delete(errand);
      errand.resolve({ files: received, facts });
    } finally {
      errand.isArriving = false;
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
          .catch(() => undefined)
          .then(() => {
            isAuditing = false;
          });
      }
      await sleep(BEAT_MS, undefined, { signal: this.closing.signal }).catch(() => undefined);
      if (this.errands.size > 0 && this.beatsWithoutRedis * BEAT_MS > 1000 * wait)
        this.fail(new Error(`the Redis at ${this.link.address} has not answered for ${wait} s`));
    }
  }

  private async audit(): Promise<void> {
    await this.link.redis.set(KEYS.alive(this.id), 1, 'EX', SILENCE_SECONDS);
    this.beatsWithoutRedis = 0;
    await this.countWorkers();
    await Promise.all([...this.errands].map((errand) => this.check(errand)));
  }

  private async countWorkers(): Promise<void> {
    const { redis, address } = this.link;
    const [now] = await redis.time();
    const cards = await redis.zrangebyscore(KEYS.workers, Number(now) - SILENCE_SECONDS, '+inf');
    const workers = cards.flatMap((card) => parsed(workerSchema, card) ?? []);
    const threads = workers.reduce((sum, worker) => sum + (worker.release === RELEASE ? worker.threads : 0), 0);
    const others = [...new Set(workers.map(({ release }) => release))].filter((release) => release !== RELEASE);
    const mismatch =
      others.length > 0 ? ` Workers of release ${others.join(' and ')} are there, but this build is of ${RELEASE}` : '';
    this.capacity = JOBS_A_THREAD * Math.max(1, threads);
    this.beatsWithoutWorkers = threads > 0 || this.errands.size === 0 ? 0 : this.beatsWithoutWorkers + 1;
    if (threads > 0 && mismatch) this.options.warn(`Some workers are left idle.${mismatch}.`);
    if (this.beatsWithoutWorkers * BEAT_MS > 1000 * this.options.wait) {
      const advice = mismatch ? `${mismatch}: install the same on each` : ' Start one with: verdure worker --redis URL';
      this.fail(
        new Error(
          `no worker ${mismatch ? 'of this release ' : ''}has joined the farm at ${address} in ${this.options.wait} s.${advice}`,
        ),
      );
    }
  }

  private async check(errand: Errand): Promise<void> {
    const { job } = errand;
    const state = job ? await this.queue.getJobState(job) : 'lost';
    if (!this.errands.has(errand) || errand.job !== job || errand.isArriving) return;
    // A finished job is gone a moment before its note is read.
    errand.misses = state === 'unknown' ? errand.misses + 1 : 0;
    if (state === 'failed') {
      const failed = await this.queue.getJob(job as string);
      await failed?.remove();
      if (++errand.failures === ATTEMPTS) {
        this.errands.delete(errand);
        const reason = (failed?.failedReason ?? '').replace(/\p{Cc}/gu, ' ').slice(0, 300);
        return errand.reject(new Error(`it failed ${ATTEMPTS} times on the farm (${reason})`));
      }
    }
    if (state === 'failed' || state === 'lost' || errand.misses > 1) await this.send(errand);
  }
}
