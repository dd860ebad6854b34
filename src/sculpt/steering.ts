import { distance, type Point } from '../core/geometry.js';
import { random } from '../core/hash.js';
import { atan2, clamp, cos, hypot, lerp, sin, smoothstep, TAU } from '../core/maths.js';
import type { Size } from '../core/window.js';
import { CELLS, isShaping, MAX_STEPS, type ResolvedStroke } from './stroke.js';

// Steering counts in cells of its stroke's lattice.

/** Where the head of the swarm is after a step, and how much of the stroke's strength it carries. */
export interface Lead {
  readonly x: number;
  readonly y: number;
  readonly heading: number;
  readonly load: number;
  readonly isLast: boolean;
}

/** Leads a swarm. What it gives for a step never depends on when the pointer moved or was let go. */
export interface Steering {
  /** Null while it waits for the pointer. `uphill` is the ground's rise per cell, east and north, over the strength. */
  next(step: number, uphill: Point): Lead | null;
  /** Gives the number of steps to store, if the steering has any to store. */
  release(step: number): number | undefined;
}

/** Cells a step. */
export const SPEED: number = 2;
export const USUAL_STEPS: number = 48;
const LOOKAHEAD = 0.75 * CELLS;
const FADING_STEPS = LOOKAHEAD / SPEED;

/** From -1 to 1, with a turn about every whole number. */
export function wave(seed: number, salt: number, at: number): number {
  const whole = Math.floor(at);
  return 2 * lerp(random(seed, whole, salt), random(seed, whole + 1, salt), smoothstep(0, 1, at - whole)) - 1;
}

/** A crest has summits and saddles; a valley's floor must stay even for water to run along it. */
function loadAt(stroke: ResolvedStroke, along: number, fromEnd: number): number {
  if (!isShaping(stroke)) return 1;
  const swing = stroke.action === 'raise' ? 0.15 : 0.03;
  const rise = 0.7 * wave(stroke.seed, 1, along / (1.1 * CELLS)) + 0.45 * wave(stroke.seed, 2, along / (0.4 * CELLS));
  return (1 - swing / 3 + swing * rise) * (0.72 + 0.28 * smoothstep(0, LOOKAHEAD, fromEnd));
}

export class PathSteering implements Steering {
  private readonly points: Point[];
  private readonly lengths: number[] = [0];
  private held: boolean = true;

  constructor(
    private readonly stroke: ResolvedStroke,
    start: Point,
  ) {
    this.points = [start];
  }

  extend(point: Point): void {
    const apart = distance(this.points[this.points.length - 1], point);
    if (apart === 0) return;
    this.lengths.push(this.lengths[this.lengths.length - 1] + apart);
    this.points.push(point);
  }

  release(): undefined {
    this.held = false;
  }

  next(step: number): Lead | null {
    const { stroke } = this;
    const length = this.lengths[this.lengths.length - 1];
    if (this.held && step * SPEED + LOOKAHEAD >= length) return null;
    const along = Math.min(step * SPEED, length);
    const fromEnd = Math.min(along, length - along, LOOKAHEAD);
    const [back, here, ahead] = [-0.4, 0, 0.4].map((share) => this.at(along + share * fromEnd));
    const [from, to] = [-0.5, 0.5].map((share) => this.at(along + share * LOOKAHEAD));
    const heading = atan2(to[1] - from[1], to[0] - from[0]);
    const sway = wave(stroke.seed, 3, along / (1.3 * CELLS)) + 0.4 * wave(stroke.seed, 4, along / (0.45 * CELLS));
    const looseness = (1 - stroke.cohesion) * (isShaping(stroke) ? 0.6 : 0.15);
    const aside = looseness * CELLS * sway * smoothstep(0, LOOKAHEAD, fromEnd);
    return {
      x: (back[0] + here[0] + ahead[0]) / 3 - aside * sin(heading),
      y: (back[1] + here[1] + ahead[1]) / 3 + aside * cos(heading),
      heading,
      load: length === 0 ? 1 : loadAt(stroke, along, fromEnd),
      isLast: along === length,
    };
  }

  private at(along: number): Point {
    const { points, lengths } = this;
    let [low, high] = [0, points.length - 1];
    if (along <= 0 || along >= lengths[high]) return points[along <= 0 ? 0 : high];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (lengths[middle] <= along) low = middle;
      else high = middle;
    }
    const share = (along - lengths[low]) / (lengths[high] - lengths[low]);
    return [lerp(points[low][0], points[high][0], share), lerp(points[low][1], points[high][1], share)];
  }
}

/** A random walk that leans uphill to raise and downhill to lower, and turns back from the map's edge. */
export class WanderSteering implements Steering {
  private steps: number = MAX_STEPS;
  private heading: number;

  constructor(
    private readonly stroke: ResolvedStroke,
    private at: Point,
    private readonly map: Size,
  ) {
    this.heading = TAU * random(stroke.seed, 0, 5);
  }

  release(step: number): number {
    const earliest = step > 0 ? step + FADING_STEPS : 1;
    this.steps = clamp(this.stroke.steps ?? USUAL_STEPS, Math.min(earliest, MAX_STEPS), MAX_STEPS);
    return this.steps;
  }

  next(step: number, uphill: Point): Lead {
    const { stroke } = this;
    if (step > 0) {
      const [east, north] = [cos(this.heading), sin(this.heading)];
      const lean = stroke.action === 'raise' ? 1 : stroke.action === 'lower' ? -1 : 0;
      const [inX, inY] = this.at.map(
        (at, axis) => smoothstep(CELLS, 0, at) - smoothstep(this.map[axis] - CELLS, this.map[axis], at),
      );
      const whim = wave(stroke.seed, 6, step / 7) + 0.8 * wave(stroke.seed, 7, step / 2);
      const slope = (uphill[1] * east - uphill[0] * north) / (hypot(...uphill) + 0.02);
      const outwards = Math.max(0, -inX * east - inY * north);
      const back = (inY * east - inX * north >= 0 ? 0.6 : -0.6) * outwards;
      this.heading += (0.36 - 0.28 * stroke.cohesion) * whim + 0.1 * lean * slope + back;
      this.at = [this.at[0] + SPEED * cos(this.heading), this.at[1] + SPEED * sin(this.heading)];
    }
    const load = loadAt(stroke, SPEED * step, SPEED * Math.min(step, this.steps - 1 - step));
    return { x: this.at[0], y: this.at[1], heading: this.heading, load, isLast: step === this.steps - 1 };
  }
}

/** Stays where it was pressed, until it is let go or the stroke has its full radius. */
export class GrowSteering implements Steering {
  private steps: number = USUAL_STEPS;

  constructor(
    private readonly stroke: ResolvedStroke,
    private readonly at: Point,
    private readonly held: boolean,
  ) {}

  release(step: number): number {
    this.steps = clamp(this.held ? step + 1 : (this.stroke.steps ?? USUAL_STEPS), 1, USUAL_STEPS);
    return this.steps;
  }

  next(step: number): Lead {
    const [x, y] = this.at.map(Math.round);
    return { x, y, heading: TAU * random(this.stroke.seed, 0, 5), load: 1, isLast: step === this.steps - 1 };
  }
}
