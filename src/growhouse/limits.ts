import { keepRecent } from '../core/recent.js';

/** Requests that one address may make in a minute, all at once if it likes. A classroom often shares an address. */
export const RATES = { read: 60_000, upload: 120, action: 120, refused: 30 } as const;
export const MOST_LISTENERS: number = 2000;
export const MOST_UPLOADS_AT_ONCE: number = 2;
export const MOST_ACTION_BYTES: number = 4096;
export const MOST_ACTIONS: number = 100_000;
export const DEFAULT_UPLOAD_MEGABYTES: number = 400;

const MINUTE = 60_000;
const MOST_ADDRESSES = 10_000;

/** A bucket of tokens for each address. */
export class RateLimit {
  private readonly buckets: Map<string, { tokens: number; time: number }> = new Map();

  constructor(readonly perMinute: number) {}

  /** Seconds until the address may ask again; 0 if it may now, which then costs it `cost`. */
  wait(address: string, cost: number = 1, now: number = performance.now()): number {
    const { tokens, time } = this.buckets.get(address) ?? { tokens: this.perMinute, time: now };
    const left = Math.min(this.perMinute, tokens + ((now - time) * this.perMinute) / MINUTE);
    if (left < 1) return Math.ceil(((1 - left) * 60) / this.perMinute);
    keepRecent(this.buckets, address, { tokens: left - cost, time: now }, MOST_ADDRESSES);
    return 0;
  }
}
