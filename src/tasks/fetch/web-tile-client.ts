import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from '../../core/errors.js';
import { VERSION } from '../../core/generated/release.js';
import type { Grid } from '../../core/grid.js';
import type { Store } from '../../core/host.js';
import { joinBytes } from '../../core/portable-codecs.js';
import type { TileLoader } from '../../formats/web-ground.js';
import { decodeWebTile, type TileEncoding } from '../../formats/web-tile-reader.js';
import { nodeCodecs } from '../../node/codecs.js';
import { fetchByProxy, type Get } from './proxy.js';

export interface TileServer {
  /** With {z}, {x} and {y}, or {-y} where rows count from the south. */
  readonly url: string;
  /** By default it is recognised. */
  readonly encoding?: TileEncoding;
  /** The wait before the first retry, in milliseconds; each further one doubles. */
  readonly retryDelay?: number;
}

const AT_ONCE = 8;
const ATTEMPTS = 5;
const RETRY_DELAY = 250;
const LONGEST_WAIT = 30_000;
const TIMEOUT = 30_000;
const TILE_BYTE_LIMIT = 32 << 20;
// S3 answers 403 for a key that it does not hold.
const ABSENT = [204, 403, 404, 410];
const PASSING = [408, 425, 429];

/** A failure that may pass, with the wait that the server asked for. */
class Setback extends Error {
  constructor(
    message: string,
    readonly wait: number = 0,
  ) {
    super(message);
  }
}

function checkTemplate(url: string): void {
  const lacking = ['{z}', '{x}', '{y}'].filter((field) => !url.replace('{-y}', '{y}').includes(field));
  if (lacking.length > 0)
    throw new InputError(
      `the tile URL lacks ${lacking.join(' and ')}; it should look like https://example.org/{z}/{x}/{y}.png`,
    );
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url.replace(/\{-?[zxy]\}/g, '0')))
    throw new InputError('the tile URL must be a valid http or https address');
  if (/^\w+:\/\/[^/]*@/.test(url))
    throw new InputError('the tile URL cannot hold a user name or password; pass a token in its query instead');
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

async function download(get: Get, url: string, signal: AbortSignal): Promise<Uint8Array | undefined> {
  const limit = new AbortController();
  const stop = (): void => limit.abort(new Error(`no answer within ${TIMEOUT / 1000} s`));
  const timer = setTimeout(stop, TIMEOUT);
  signal.addEventListener('abort', stop);
  try {
    const response = await get(url, { signal: limit.signal, headers: { 'User-Agent': `verdure/${VERSION}` } });
    const { status } = response;
    if (status !== 200) await response.body?.cancel();
    if (ABSENT.includes(status)) return undefined;
    if (status >= 500 || PASSING.includes(status))
      throw new Setback(`the server answered ${status}`, 1000 * Number(response.headers.get('retry-after')) || 0);
    if (status !== 200)
      throw new InputError(`the server answered ${status}${status === 401 ? '; it needs a valid access token' : ''}`);
    const parts: Uint8Array[] = [];
    let length = 0;
    for await (const part of response.body as unknown as AsyncIterable<Uint8Array>) {
      length += part.length;
      if (length > TILE_BYTE_LIMIT)
        throw new InputError(`the answer is over ${TILE_BYTE_LIMIT >> 20} MB, which is no tile`);
      parts.push(part);
    }
    return length > 0 ? joinBytes(parts) : undefined;
  } catch (error) {
    throw error instanceof InputError || error instanceof Setback ? error : new Setback(messageOf(rootCause(error)));
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
}

/** Loads tiles from a server, a few at a time. The first lasting failure stops all the rest. */
export function tileClient(
  { url: template, encoding, retryDelay = RETRY_DELAY }: TileServer,
  cache?: Store,
): TileLoader {
  checkTemplate(template);
  const failure = new AbortController();
  let get: Promise<Get> | undefined;

  const attempt = async (url: string): Promise<Grid | undefined> => {
    const key = createHash('sha256').update(url).digest('hex').slice(0, 32);
    const kept = await cache?.get(key);
    const cached = kept && (await decodeWebTile(kept, encoding, nodeCodecs).catch(() => undefined));
    if (cached) return cached;
    get ??= fetchByProxy();
    const bytes = await download(await get, url, failure.signal);
    const tile =
      bytes &&
      (await decodeWebTile(bytes, encoding, nodeCodecs).catch((error) => {
        throw error instanceof InputError && error.code === 'damaged-file' ? new Setback(messageOf(error)) : error;
      }));
    if (bytes && tile) await cache?.set(key, [bytes]);
    return tile;
  };

  const persist = async (url: string): Promise<Grid | undefined> => {
    for (let tries = 1; ; tries++) {
      failure.signal.throwIfAborted();
      try {
        return await attempt(url);
      } catch (error) {
        // The query is left out, as it may hold a token.
        const message = `${url.split('?')[0]}: ${messageOf(error)}`;
        if (!(error instanceof Setback))
          failure.abort(error instanceof InputError ? new InputError(message, error) : error);
        else if (tries === ATTEMPTS) failure.abort(new Error(`${message} (tried ${ATTEMPTS} times)`));
        else
          await sleep(Math.min(LONGEST_WAIT, Math.max(error.wait, retryDelay << (tries - 1))), undefined, {
            signal: failure.signal,
          }).catch(() => undefined);
      }
    }
  };

  const waiting: (() => void)[] = [];
  let free = AT_ONCE;
  return async (zoom, x, y) => {
    if (free-- <= 0) await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      const fields: Record<string, number> = { z: zoom, x, y, '-y': (1 << zoom) - 1 - y };
      return await persist(template.replace(/\{(z|x|-?y)\}/g, (_, name) => String(fields[name])));
    } finally {
      free++;
      waiting.shift()?.();
    }
  };
}
