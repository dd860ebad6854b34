import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ActionLog } from './action-log.js';
import type { House } from './house.js';
import type { Incubator } from './incubator.js';
import type { Intake } from './intake.js';
import type { FrameFacts } from './protocol.js';

/** All that the routes work with. */
export interface ServerContext {
  readonly folder: string;
  readonly house: House;
  readonly intake: Intake;
  readonly log: ActionLog;
  readonly incubator?: Incubator;
  /** The keeper's lets one upload and act; the players' only act. */
  readonly tokens: { readonly keeper: string; readonly player: string };
  readonly uploadBytes: number;
  /** Each is called when a frame or an action is added. */
  readonly listeners: Set<() => void>;
  warn(message: string): void;
}

export function refusal(status: HTTPException['status'], message: string): HTTPException {
  return new HTTPException(status, { message });
}

export function frameFacts({ index, name, time }: FrameFacts): FrameFacts {
  return { index, name, time };
}

/** A whole number from the query, or `fallback` where there is none. */
export function countIn(c: Context, name: string, fallback: number): number {
  const text = c.req.query(name);
  if (text !== undefined && !/^\d{1,9}$/.test(text)) throw refusal(400, `${name} must be a whole number`);
  return text === undefined ? fallback : Number(text);
}
