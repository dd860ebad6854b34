import { InputError } from '../core/errors.js';
import type { Grid } from '../core/grid.js';
import { smoothstep } from '../core/maths.js';
import { type Keys, refuseUnknown } from '../core/options.js';
import { checkWhole, type GrowHouse, type Listener } from './client.js';

/** How a live plot starts and moves. */
export interface LivePlotOptions extends Pick<Listener, 'onStatus' | 'retryDelay'> {
  /** How long the ground takes to reach a new frame, in milliseconds. Default: 2000. */
  readonly ease?: number;
  /** The last frame that the player saw, as `frame` gave it; what has grown since is played. Default: start at the latest. */
  readonly since?: number;
  onFrame?(index: number): void;
}

/** After an absence, the growth is played in about this many steps. */
const CATCH_UP_STEPS = 8;
const KEYS: Keys<LivePlotOptions> = { ease: true, since: true, onFrame: true, onStatus: true, retryDelay: true };

/**
 * A plot whose ground eases from frame to frame as the culture grows.
 *
 * @example
 * ```ts
 * import { GrowHouse, LivePlot } from 'verdure/culture';
 *
 * const plot = new LivePlot(new GrowHouse('http://127.0.0.1:8642'), 'd1p19');
 * console.log(plot.heights()); // each frame; undefined until the first has come
 * plot.close();
 * ```
 */
export class LivePlot {
  /** Stops listening. */
  readonly close: () => void;
  private newest: number;
  private from?: Grid;
  private shown?: Grid;
  /** Frames on their way in, each with the time when the ground reaches it. */
  private readonly ahead: { grid: Grid; start: number; end: number }[] = [];

  constructor(house: GrowHouse, plot: string, options: LivePlotOptions = {}) {
    refuseUnknown('LivePlot', options, KEYS);
    const { ease = 2000, since: saved, onFrame, ...rest } = options;
    // A game's storage gives null before its first save.
    const since = saved ?? undefined;
    checkWhole('since', since, -1);
    if (!(ease >= 0)) throw new InputError(`ease must be a number of milliseconds, but is ${ease}.`);
    let [stride, isFirst] = [0, true];
    this.newest = since ?? -1;
    this.close = house.listen({
      ...rest,
      frames: since && Math.max(0, since),
      onReset: () => {
        [this.newest, isFirst] = [-1, true];
      },
      onFrame: async ({ index }, latest) => {
        stride = index === latest ? 0 : stride || Math.ceil((latest - index) / CATCH_UP_STEPS);
        if (stride > 0 && !isFirst && (latest - index) % stride !== 0) return;
        this.arrive(await house.heights(plot, index), stride > 0 ? ease / 2 : ease);
        [this.newest, isFirst] = [index, false];
        onFrame?.(index);
      },
    });
  }

  /** The newest frame that has arrived; before the first, `since` or else -1. It can be saved at any time, as the next `since`. */
  get frame(): number {
    return this.newest;
  }

  /** Whether the ground is on its way to a frame, so that a mesh needs updating. */
  get moving(): boolean {
    return this.ahead.length > 0;
  }

  /** The ground at this moment, from 0 to 1; undefined before the first frame. The same grid is filled at each call. */
  heights(now: number = performance.now()): Grid | undefined {
    this.dropReached(now);
    const {
      from,
      ahead: [next],
    } = this;
    if (!from) return undefined;
    if (this.shown?.data.length !== from.data.length) this.shown = { ...from, data: from.data.slice() };
    const { data } = this.shown;
    const share = next ? smoothstep(next.start, next.end, now) : 0;
    const to = next?.grid.data ?? from.data;
    for (let i = 0; i < data.length; i++) data[i] = from.data[i] + (to[i] - from.data[i]) * share;
    return this.shown;
  }

  private dropReached(now: number): void {
    while (this.ahead.length > 0 && this.ahead[0].end <= now) this.from = this.ahead.shift()?.grid;
  }

  private arrive(grid: Grid, ease: number): void {
    const now = performance.now();
    this.dropReached(now);
    if (this.from?.columns !== grid.columns || this.from.rows !== grid.rows) {
      [this.from, this.shown, this.ahead.length] = [grid, undefined, 0];
      return;
    }
    const last = this.ahead.at(-1);
    // Where frames come faster than they are eased, the newest takes the place of one that has not begun.
    if (last && this.ahead.length > CATCH_UP_STEPS) last.grid = grid;
    else this.ahead.push({ grid, start: last?.end ?? now, end: (last?.end ?? now) + Math.max(1, ease) });
  }
}
