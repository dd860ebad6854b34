// Runs a swarm on the world on show, a few steps a frame, and stores the stroke when it has ended.
import { batch } from '@preact/signals';
import type { Stroke } from 'verdure';
import { CELLS, lengthOf, MAX_STEPS, strokeSchema } from 'verdure/internal';
import { holdWorld, type Shown, shown } from '../../state/generation.js';
import { report } from '../../state/notices.js';
import { beginWork } from '../../state/underway.js';
import { markers, viewport } from '../view-state.js';
import type { LinePoint } from './line.js';
import { appendMark } from './marks.js';

const STEPS_A_SECOND = { grow: 30, wander: 45, path: 60 };
/** A long path goes faster, so that it never takes much longer than this. */
const LONGEST_SECONDS = 2.5;
/** A slow screen slows the swarm, rather than hiding its way. */
const LONGEST_FRAME_MS = 250;

let latest: LiveBrush | undefined;

/** A hidden page gets no frames, and its stroke must still end. */
function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 100);
  });
}

function withoutDefaults(stroke: Stroke): Stroke {
  const { brush, points } = stroke;
  const usual: Record<string, unknown> = strokeSchema.parse({ brush, points: points.slice(0, 1) });
  const own = Object.entries(stroke).filter(([key, value]) => value !== usual[key] || key === 'brush');
  return Object.fromEntries(own) as Stroke;
}

export class LiveBrush {
  private readonly ended: Promise<void>;
  private readonly endWork: () => void;
  private readonly points: LinePoint[];
  private sent: number;
  private isCancelled: boolean = false;
  private isHurried: boolean = false;

  /** One that is still on its way is hurried to its end first. */
  constructor(
    private readonly stroke: Stroke & { readonly radius: number },
    private isHeld: boolean,
  ) {
    const before = latest;
    this.points = [...stroke.points];
    this.sent = stroke.points.length;
    latest = this;
    holdWorld(true);
    if (before) before.isHurried = true;
    const finish = (): Promise<void> => {
      [this.isHeld, this.isHurried] = [false, true];
      return this.ended;
    };
    this.endWork = beginWork({ label: `the ${stroke.brush} stroke`, cancel: () => this.cancel(), finish });
    this.ended = this.live(before?.ended, isHeld);
  }

  extend(point: LinePoint): void {
    this.points.push(point);
  }

  release(): void {
    this.isHeld = false;
  }

  cancel(): void {
    this.isCancelled = true;
    this.endWork();
  }

  private async live(before: Promise<void> | undefined, held: boolean): Promise<void> {
    await before;
    const finished = await this.travel(shown.peek() as Shown, held).catch(report);
    batch(() => {
      markers.value = null;
      this.endWork();
      if (finished && !this.isCancelled)
        appendMark('strokes', withoutDefaults(finished), `the ${finished.brush} stroke`);
      if (latest === this) holdWorld(false);
    });
  }

  private async travel({ engine, id }: Shown, held: boolean): Promise<Stroke | undefined> {
    await engine.call((remote) => remote.beginStroke(id, this.stroke, held));
    for (let [then, owed] = [performance.now(), 1]; !this.isCancelled; await nextFrame()) {
      const now = performance.now();
      owed += (Math.min(now - then, LONGEST_FRAME_MS) / 1000) * this.pace();
      const steps = this.isHurried ? MAX_STEPS : Math.floor(owed);
      const input = { points: this.points.slice(this.sent), isReleased: !this.isHeld, steps };
      [then, owed, this.sent] = [now, owed % 1, this.points.length];
      const { changed, agents, finished } = await engine.call((remote) => remote.advanceStroke(input));
      // A swarm that waits for the pointer should cost no frames.
      if (agents.join() !== markers.peek()?.join()) markers.value = agents;
      if (changed) viewport.peek()?.refresh(changed);
      if (finished && !this.isCancelled) return finished;
    }
    const restored = await engine.call((remote) => remote.cancelStroke(id));
    if (restored) viewport.peek()?.refresh(restored);
    return undefined;
  }

  private pace(): number {
    const steps = (lengthOf(this.points) / this.stroke.radius) * (CELLS / 2);
    return Math.max(STEPS_A_SECOND[this.stroke.brush], steps / LONGEST_SECONDS);
  }
}
