import { clamp } from '../../core/maths.js';

export interface Playing {
  /** The index of the last frame so far. */
  readonly last: number;
  /** Whether new frames are shown as they come. */
  readonly isLive: boolean;
}

/** Playing takes about this long, at no more than so many frames a second. */
const [PLAY_SECONDS, FASTEST_PLAY] = [12, 8];
/** In frames. A live view eases over no more than these, and skips any before them. */
const LONGEST_LAG = 2;

/** Where playing stands after so many seconds, in frames. */
export function timeAfter(time: number, seconds: number, { last, isLive }: Playing): number {
  const step = clamp((last + 1) / PLAY_SECONDS, 1, FASTEST_PLAY) * seconds;
  // In a replay, frames that are slow to come are waited for, not skipped.
  return Math.min(last, isLive ? Math.max(time, last - LONGEST_LAG) + step : time + Math.min(1, step));
}
