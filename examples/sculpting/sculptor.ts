import type { Remote } from 'comlink';
import type { Landscape, Place } from 'verdure/three';
import type { WorldWorker } from './worker.js';

const STEPS_A_SECOND = 30;

/** Runs a swarm brush while a key is held, and has the landscape fetch again just what it changed. */
export class Sculptor {
  private pressed = false;
  private busy = false;
  private steps = 0;

  constructor(
    private readonly world: Remote<WorldWorker>,
    private readonly landscape: Landscape,
  ) {}

  async update(action: 'raise' | 'lower' | undefined, { x, y }: Place, seconds: number): Promise<void> {
    if (this.pressed) this.steps += STEPS_A_SECOND * seconds;
    // One message is in flight at a time, so a slow worker never builds up a queue.
    if (this.busy) return;
    this.busy = true;
    if (action && !this.pressed) {
      await this.world.press(x, y, action);
    } else if (this.pressed) {
      const steps = Math.floor(this.steps);
      this.steps -= steps;
      const area = await (action ? this.world.step(steps) : this.world.release());
      if (area) this.landscape.refresh(area, { plants: !action });
    }
    this.pressed = action !== undefined;
    this.busy = false;
  }

  async undo(): Promise<void> {
    const area = this.pressed ? null : await this.world.undo();
    if (area) this.landscape.refresh(area, { plants: true });
  }
}
