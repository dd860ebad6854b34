import type { Box } from '../core/geometry.js';
import { hypot, lerp } from '../core/maths.js';
import type { Size, Window } from '../core/window.js';
import { forSamplesNearRivers } from '../water/near-rivers.js';
import { POINT, type Rivers } from '../water/rivers.js';
import type { Infrastructure, Pad, Way } from './infrastructure.js';
import type { Symmetry } from './symmetry/symmetry.js';

/** The finished ground and water of a window. */
export interface FinishedGround {
  readonly window: Window;
  readonly heights: Float32Array;
  /** NaN on dry land. */
  readonly water: Float32Array;
}

/** A locked area, and what was built in it. */
export interface LockedInfrastructure {
  readonly box: Box;
  readonly sites: readonly Pick<Pad, 'entry' | 'x' | 'y' | 'z' | 'radius'>[];
  readonly roads: readonly Omit<Way, 'reach' | 'box'>[];
}

/** What sites and roads are planned on. */
export interface LevelGround {
  readonly size: Size;
  /** Of the simulation grid. */
  readonly spacing: number;
  readonly seed: number;
  readonly symmetry: Symmetry | null;
  readonly rivers: Rivers;
  /** Locked areas, which routes and found sites keep out of. */
  readonly locks: readonly LockedInfrastructure[];
  /** The window as it would be with `infrastructure` built. */
  survey(window: Window, infrastructure: Infrastructure | null): FinishedGround;
  /** The name of the biome at each sample. */
  biomes(window: Window): (sample: number) => string | undefined;
}

export interface WetSurvey extends FinishedGround {
  /** The width and fall of the river on each sample; 0 where there is none. */
  readonly riverWidths: Float32Array;
  readonly riverFalls: Float32Array;
}

/** Over a few points to each side, since a river's surface falls in small steps. */
function fallAt({ points, starts }: Rivers, at: number): number {
  let [reach, beyond] = [0, starts.length - 1];
  while (beyond - reach > 1) {
    const middle = (reach + beyond) >> 1;
    if (POINT * starts[middle] <= at) reach = middle;
    else beyond = middle;
  }
  const from = Math.max(POINT * starts[reach], at - 4 * POINT);
  const to = Math.min(POINT * (starts[beyond] - 1), at + 5 * POINT);
  const run = hypot(points[to] - points[from], points[to + 1] - points[from + 1]);
  return (points[from + 2] - points[to + 2]) / (run || 1);
}

/** Adds every river to a survey's water, however narrow it is, and `margin` wider on each side. */
export function withRivers(survey: FinishedGround, rivers: Rivers, margin: number): WetSurvey {
  const { points } = rivers;
  const water = survey.water.slice();
  const [riverWidths, riverFalls, gaps] = [0, 0, Infinity].map((value) => new Float32Array(water.length).fill(value));
  forSamplesNearRivers(
    rivers,
    survey.window,
    (width) => width / 2 + margin,
    (sample, away, at, along) => {
      if (away >= gaps[sample]) return;
      gaps[sample] = away;
      water[sample] = lerp(points[at + 2], points[at + POINT + 2], along);
      riverWidths[sample] = points[at + 3];
      riverFalls[sample] = fallAt(rivers, at);
    },
  );
  return { ...survey, water, riverWidths, riverFalls };
}
