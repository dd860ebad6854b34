import type { Chunk } from './chunk.js';

/** In seconds. */
const DURATION = 0.35;

/** Dissolves the chunks on show into newly chosen ones, pixel by pixel. A choice made meanwhile waits its turn. */
export class LevelFade {
  private from: readonly Chunk[] = [];
  private to: readonly Chunk[] = [];
  private progress = 1;
  private clock = Number.NaN;
  /** Whether the clock moved in the last frame. */
  isRunning = false;

  /** Call it once a frame. While the clock stands still no more frames can be counted on, so changes show at once. */
  tick(seconds: number): void {
    this.isRunning = seconds > this.clock;
    this.progress = this.isRunning ? Math.min(1, this.progress + (seconds - this.clock) / DURATION) : 1;
    this.clock = seconds;
  }

  get isFading(): boolean {
    return this.progress < 1;
  }

  /** The chunks to draw now. Each is given the range of the dither in which it shows. */
  shown(leaves: readonly Chunk[]): readonly Chunk[] {
    // A chunk that has been freed cannot be drawn on.
    const isWhole = [...this.from, ...this.to].every(({ isFreed }) => !isFreed);
    if (!this.isFading || !isWhole) {
      const isSame = leaves.length === this.to.length && leaves.every((chunk) => this.to.includes(chunk));
      const fades = this.isRunning && isWhole && !isSame && this.to.length > 0;
      [this.from, this.to, this.progress] = fades ? [this.to, leaves, 0] : [leaves, leaves, 1];
    }
    const [from, to] = [new Set(this.from), new Set(this.to)];
    const all = [...new Set([...to, ...from])];
    for (const chunk of all)
      chunk.own.dissolve.value.set(to.has(chunk) ? 0 : this.progress, from.has(chunk) ? 1 : this.progress);
    return all;
  }
}
