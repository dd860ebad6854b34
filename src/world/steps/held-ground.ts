import { cropped, type Window } from '../../core/window.js';
import type { GroundReader } from '../../graph/operands.js';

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
    if (!holdsWindow(this.window, part)) return this.source(part);
    this.heights ??= this.source(this.window);
    return cropped(this.heights, this.window, part);
  };

  /** As `read`, for the last reader, which saves a copy. */
  take(part: Window): Float32Array {
    const { heights } = this;
    if (!heights) return this.source(part);
    if (!holdsWindow(part, this.window) || !holdsWindow(this.window, part)) return this.read(part);
    this.heights = undefined;
    return heights;
  }
}
