import type { Area, LiveStroke, Stroke } from 'verdure';

/** What the pointer did since the last frame. */
export interface BrushInput {
  readonly points: readonly (readonly [number, number])[];
  readonly isReleased: boolean;
  readonly steps: number;
}

export interface BrushFrame {
  readonly changed: Area | null;
  /** x and y of each agent. */
  readonly agents: Float32Array;
  /** Given with the last frame. */
  readonly finished?: Stroke;
}

export function advance(live: LiveStroke, { points, isReleased, steps }: BrushInput): BrushFrame {
  for (const [x, y] of points) live.extend(x, y);
  if (isReleased) live.release();
  const changed = live.step(steps);
  const agents = Float32Array.from(live.agents.filter((_, index) => index % 3 < 2));
  return { changed, agents, finished: live.done ? live.finish() : undefined };
}
