// A client of the grow house, for browsers and Node alike.
import { createParser } from 'eventsource-parser';
import { InputError } from '../core/errors.js';
import type { Grid } from '../core/grid.js';
import { type Keys, refuseUnknown } from '../core/options.js';
import { portableCodecs } from '../core/portable-codecs.js';
import { heightsOfPng } from '../culture/plot-frame.js';
import type { Action } from '../culture/simulation/agar.js';
import { jpegDecoder } from '../formats/jpeg.js';
import type { FrameFacts, HouseFacts, LoggedAction } from './protocol.js';

/** What `GrowHouse.listen` calls, and where in the history it starts. */
export interface Listener {
  /** Called for each frame in order, missed ones included. If it fails, the frame comes again. */
  onFrame?(frame: FrameFacts, latest: number): void | Promise<void>;
  onAction?(action: LoggedAction): void;
  /** The server has begun another history, whose frames follow from 0. */
  onReset?(): void;
  onStatus?(status: 'connected' | 'away', error?: unknown): void;
  /** How many frames and actions are known already. Default: all but the latest frame. */
  readonly frames?: number;
  readonly actions?: number;
  /** The first wait before reconnecting, in milliseconds. Default: 500; it doubles, up to 15 s. */
  readonly retryDelay?: number;
}

export const API_VERSION: number = 1;
const LONGEST_RETRY = 15_000;
/** The server speaks every 15 s, so a longer silence means a dead connection. */
const LONGEST_SILENCE = 40_000;

const LISTENER_KEYS: Keys<Listener> = {
  onFrame: true,
  onAction: true,
  onReset: true,
  onStatus: true,
  frames: true,
  actions: true,
  retryDelay: true,
};

/** A count that the server refuses would have a listener try again for ever, and in silence. */
export function checkWhole(name: string, value: number | undefined, least: number): void {
  if (value !== undefined && !(Number.isInteger(value) && value >= least && value < 1e9))
    throw new InputError(
      `${name} must be a whole number from ${least}, but is ${typeof value === 'number' ? value : JSON.stringify(value)}.`,
    );
}

/**
 * A client of `verdure culture serve`. A request that the server refuses throws an InputError, and an outage an Error.
 *
 * @example
 * ```ts
 * import { GrowHouse } from 'verdure/culture';
 *
 * const house = new GrowHouse('http://127.0.0.1:8642');
 * console.log(await house.heights('d1p19', 'latest'));
 * ```
 */
export class GrowHouse {
  private readonly base: URL;

  /** `token` is needed only to upload and to act. */
  constructor(
    url: string,
    private readonly token?: string,
  ) {
    if (typeof url !== 'string' || typeof (token ?? '') !== 'string')
      throw new InputError('GrowHouse takes an address and a token, each as a string.');
    const full = /^\w+:\/\//.test(url.trim()) ? url.trim() : `http://${url.trim()}`;
    try {
      this.base = new URL('api/', full.replace(/[?#].*/, '').replace(/\/*$/, '/'));
    } catch {
      throw new InputError(`"${url}" is no address; one looks like http://127.0.0.1:8642`);
    }
  }

  /** The dishes, their plots, and the counts of frames and actions. */
  async facts(): Promise<HouseFacts> {
    const facts = await (await this.whole('house')).json().catch(() => ({}));
    if (!Array.isArray(facts.plots)) throw new InputError(`${this.base.origin} is not a grow house`);
    if (facts.version > API_VERSION)
      throw new InputError(
        `the grow house speaks version ${facts.version}, and this client ${API_VERSION}. Upgrade Verdure.`,
      );
    return facts;
  }

  /** From 0 to 1, row by row from the top. */
  async heights(plot: string, frame: number | 'latest' = 'latest'): Promise<Grid> {
    return heightsOfPng(await this.file(plot, frame, 'height.png'), portableCodecs);
  }

  /** The plot as it was scanned: red, green and blue for each sample. */
  async colours(plot: string, frame: number | 'latest' = 'latest'): Promise<Uint8Array> {
    const [decode, file] = await Promise.all([jpegDecoder(), this.file(plot, frame, 'raw.jpg')]);
    return (await decode(file)).samples as Uint8Array;
  }

  /** Acts on a spot. A simulated dish responds, or refuses once it has finished; for a real one, the action is logged and announced. */
  async act(action: Action): Promise<LoggedAction> {
    const signal = AbortSignal.timeout(LONGEST_SILENCE);
    return (await this.post('actions', JSON.stringify(action), 'application/json', signal)).json();
  }

  /** Adds a frame. With a `name`, it is safe to send again after a failure. */
  async upload(picture: Uint8Array | Blob, name?: string): Promise<FrameFacts> {
    const path = name === undefined ? 'frames' : `frames?name=${encodeURIComponent(name)}`;
    return (await this.post(path, picture as BodyInit, 'application/octet-stream')).json();
  }

  /** Follows the house through any outage, until the function that it gives is called. */
  listen(listener: Listener): () => void {
    refuseUnknown('listen', listener, LISTENER_KEYS);
    for (const key of ['frames', 'actions'] as const) checkWhole(key, listener[key], 0);
    const place = { id: '', frames: listener.frames, actions: listener.actions };
    let [stopped, failures] = [false, 0];
    let connection = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const connect = async (): Promise<void> => {
      connection = new AbortController();
      const heard = (): void => {
        clearTimeout(timer);
        timer = setTimeout(() => connection.abort(), LONGEST_SILENCE);
      };
      const error = await this.follow(listener, place, connection.signal, heard, () => {
        failures = 0;
      }).catch((fault) => fault);
      clearTimeout(timer);
      connection.abort();
      if (stopped) return;
      listener.onStatus?.('away', error);
      // Chance spreads a classroom's clients out, so that they do not all come back at once.
      const delay = Math.min(LONGEST_RETRY, (listener.retryDelay ?? 500) * 2 ** failures++);
      timer = setTimeout(connect, delay * (0.5 + Math.random() / 2));
    };
    void connect();
    return () => {
      stopped = true;
      clearTimeout(timer);
      connection.abort();
    };
  }

  private async follow(
    listener: Listener,
    place: { id: string; frames?: number; actions?: number },
    signal: AbortSignal,
    heard: () => void,
    worked: () => void,
  ): Promise<void> {
    heard();
    const { id, frames, actions } = await this.facts();
    if ((place.id && place.id !== id) || (place.frames ?? 0) > frames) {
      [place.frames, place.actions] = [0, Math.min(place.actions ?? 0, actions)];
      listener.onReset?.();
    }
    Object.assign(place, { id, frames: place.frames ?? Math.max(0, frames - 1), actions: place.actions ?? actions });
    const response = await this.request(`events?frames=${place.frames}&actions=${place.actions}`, { signal });
    const events: { event?: string; data: string }[] = [];
    const [parser, decoder] = [createParser({ onEvent: (event) => events.push(event) }), new TextDecoder()];
    const reader = (response.body as ReadableStream<Uint8Array>).getReader();
    listener.onStatus?.('connected');
    const next = (): ReturnType<typeof reader.read> => this.reaching(reader.read());
    for (let part = await next(); !part.done; part = await next()) {
      parser.feed(decoder.decode(part.value, { stream: true }));
      for (const { event, data } of events.splice(0)) {
        signal.throwIfAborted();
        const facts = JSON.parse(data);
        if (event === 'frame') {
          place.id ||= (await this.facts()).id;
          await listener.onFrame?.(facts, Math.max(facts.index, frames - 1));
          place.frames = facts.index + 1;
        } else if (event === 'action') {
          listener.onAction?.(facts);
          place.actions = facts.index + 1;
        }
        heard();
      }
      if ((place.frames ?? 0) >= frames) worked();
      heard();
    }
  }

  private async file(plot: string, frame: number | 'latest', name: string): Promise<Uint8Array> {
    return new Uint8Array(await (await this.whole(`plots/${encodeURIComponent(plot)}/${frame}/${name}`)).arrayBuffer());
  }

  private post(path: string, body: BodyInit, type: string, signal?: AbortSignal): Promise<Response> {
    if (!/^[ -~]*$/.test(this.token?.trim() ?? ''))
      throw new InputError('a token has only plain characters; copy it again from what the server printed');
    const headers = { 'Content-Type': type, ...(this.token ? { Authorization: `Bearer ${this.token}` } : {}) };
    return this.whole(path, { method: 'POST', body, headers, signal });
  }

  /** Each runtime has words of its own for a broken connection, and none of them says whose it is. */
  private reaching<Result>(work: Promise<Result>): Promise<Result> {
    return work.catch((cause) => {
      throw new Error(
        `No grow house answers at ${this.base.origin}. See that "verdure culture serve" is running there.`,
        { cause },
      );
    });
  }

  /** An answer whose body has all arrived. */
  private async whole(
    path: string,
    init: RequestInit = { signal: AbortSignal.timeout(LONGEST_SILENCE) },
  ): Promise<Response> {
    return new Response(await this.reaching((await this.request(path, init)).arrayBuffer()));
  }

  private async request(path: string, init: RequestInit): Promise<Response> {
    const response = await this.reaching(fetch(new URL(path, this.base), init));
    if (response.ok) return response;
    const { error = `${this.base.origin} answered with status ${response.status}` } = await response
      .json()
      .catch(() => ({}));
    throw response.status < 500 ? new InputError(error) : new Error(error);
  }
}
