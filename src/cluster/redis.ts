import type { Redis } from 'ioredis';
import { InputError, messageOf } from '../core/errors.js';
import { systemCodeOf } from '../node/files.js';
import { LEFTOVER_SECONDS, SILENCE_SECONDS } from './protocol.js';

export type Bull = typeof import('bullmq');

export interface Link {
  readonly bull: Bull;
  /** Its host and port, and never its password. */
  readonly address: string;
  /** Its commands fail at once while Redis is away. */
  readonly redis: Redis;
  /** A further connection. With `isPatient`, its commands wait for Redis to come back. */
  another(isPatient?: boolean): Redis;
  close(): void;
}

const CONNECT_MS = 5000;
const RETRY_MS = 500;

async function loadLibraries(): Promise<[Bull, { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import('bullmq'), import('ioredis')]);
  } catch (error) {
    if (systemCodeOf(error) !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new InputError('A farm needs BullMQ, which is not installed. Run: npm install bullmq ioredis');
  }
}

function addressOf(url: string): string {
  const parts = URL.canParse(url) ? new URL(url) : undefined;
  // A password with a bare / or # in it would be read as a host and a path, and so be shown.
  const isPlain =
    parts &&
    /^rediss?:$/.test(parts.protocol) &&
    parts.hostname &&
    /^\/?\d*$/.test(parts.pathname) &&
    !`${parts.search}${parts.hash}`.includes('@');
  if (isPlain) return `${parts.hostname}:${parts.port || 6379}`;
  throw new InputError(
    'the Redis URL must look like redis://:PASSWORD@HOST:6379, with any / # ? or @ in the password written as %2F %23 %3F or %40',
  );
}

/** Whether Redis refused a command that logs in, or answered another with its protocol's code for not being logged in. */
function isUnauthorised(error: unknown): boolean {
  const { command } = error as { command?: { name: string } };
  const [code] = messageOf(error).split(' ');
  return command !== undefined && (['auth', 'hello'].includes(command.name) || code === 'NOAUTH');
}

/** Connects, or says why it cannot. A connection that is lost later is made again. */
export async function connectRedis(url: string): Promise<Link> {
  const address = addressOf(url);
  const [bull, { Redis }] = await loadLibraries();
  // The variable keeps a password out of the list of processes.
  const password = process.env.VERDURE_REDIS_PASSWORD || undefined;
  const open: Redis[] = [];
  const another = (isPatient: boolean = false): Redis => {
    const patience = isPatient
      ? { maxRetriesPerRequest: null }
      : { maxRetriesPerRequest: 0, autoResendUnfulfilledCommands: false };
    const redis = new Redis(url, {
      ...patience,
      password,
      connectTimeout: CONNECT_MS,
      retryStrategy: (): number => RETRY_MS,
    });
    // Left alone, the library would print each error, and some hold the password.
    redis.on('error', () => undefined);
    open.push(redis);
    return redis;
  };
  const close = (): void => {
    for (const redis of open) redis.disconnect();
  };
  try {
    const redis = another();
    await new Promise((resolve, reject) => {
      redis.once('error', reject).once('ready', resolve);
      setTimeout(() => reject(new Error('it does not answer')), CONNECT_MS).unref();
    });
    await redis.ping();
    return { bull, address, redis, another, close };
  } catch (error) {
    close();
    const cause = isUnauthorised(error) ? 'its password is missing or wrong' : systemCodeOf(error) || messageOf(error);
    throw new InputError(`cannot use the Redis at ${address} (${cause}). Start one there, or correct --redis.`);
  }
}

/** Says that `member` of a sorted set is still there. Times are Redis's own, so machines' clocks need not agree. */
export async function announce(redis: Redis, key: string, member: string): Promise<void> {
  const now = Number((await redis.time())[0]);
  await redis
    .multi()
    .zadd(key, now, member)
    .zremrangebyscore(key, 0, now - SILENCE_SECONDS)
    .expire(key, LEFTOVER_SECONDS)
    .exec();
}

/** Those that have been announced of late. */
export async function announced(redis: Redis, key: string): Promise<string[]> {
  const [now] = await redis.time();
  return redis.zrangebyscore(key, Number(now) - SILENCE_SECONDS, '+inf');
}
