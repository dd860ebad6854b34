import { cropped, rowStart, type Window } from '../../core/window.js';
import type { GroundReader } from '../../graph/operands.js';
import type { MaskGround } from '../../masks/mask.js';

export function holdsWindow(outer: Window, inner: Window): boolean {
  return (
    outer.spacing === inner.spacing &&
    inner.west >= outer.west &&
    inner.north <= outer.north &&
    inner.west + inner.columns <= outer.west + outer.columns &&
    inner.north - inner.rows >= outer.north - outer.rows
  );
}

/** Reads one window of the ground at most once, however many of its parts are asked for. */
export class HeldGround {
  private heights?: Float32Array;

  constructor(
    private readonly source: GroundReader,
    private readonly window: Window,
  ) {}

  readonly read: GroundReader = (part) => {
    const { window, heights } = this.view(part);
    return window === this.window ? cropped(heights, window, part) : heights;
  };

  /** Heights that hold `part`, without a copy. They must not be changed. */
  view(part: Window): MaskGround {
    if (!holdsWindow(this.window, part)) return { window: part, heights: this.source(part) };
    this.heights ??= this.source(this.window);
    return { window: this.window, heights: this.heights };
  }

  /** As `read`, for the last reader. It crops in place, since every new array brings a garbage collection nearer. */
  take(part: Window): Float32Array {
    const { heights, window } = this;
    if (!heights || !holdsWindow(window, part)) return this.source(part);
    this.heights = undefined;
    for (let row = 0; row < part.rows && !holdsWindow(part, window); row++) {
      const first = rowStart(window, part, row);
      heights.copyWithin(row * part.columns, first, first + part.columns);
    }
    return heights.subarray(0, part.columns * part.rows);
  }
}

/** The same values in a buffer of their own, which can be given to another thread. */
export function unshared(values: Float32Array): Float32Array {
  return values.byteLength === values.buffer.byteLength ? values : values.slice();
}
