import type { Point } from '../../core/geometry.js';
import { lerp, smoothstep } from '../../core/maths.js';
import { forSamplesNear, valueAt, type Window } from '../../core/window.js';

export const LEAST_FALL: number = 0.002;
export const SIDE_SLOPE: number = 0.45;

/** A course, the height of the floor at each of its points, and half the floor's width. */
export interface Valley {
  readonly course: readonly Point[];
  readonly floors: readonly number[];
  readonly half: number;
}

/** Lowers `ceilings` to the valley's floor and sides. They are kept apart from the ground, so order does not matter. */
export function cutValley(ceilings: Float32Array, ground: Float32Array, window: Window, valley: Valley): void {
  const { course, floors, half } = valley;
  const [crest, foot] = banksOf(half, window);
  for (let i = 1; i < course.length; i++) {
    const reach = crest + foot + (3 * Math.max(0, valueAt(window, ground, course[i]) - floors[i])) / SIDE_SLOPE;
    forSamplesNear(window, course[i - 1], course[i], reach, (sample, away, along) => {
      const beyond = Math.max(0, away - half);
      const floor = lerp(floors[i - 1], floors[i], along);
      const side = floor + 0.02 * away + SIDE_SLOPE * (Math.sqrt(beyond * beyond + half * half) - half);
      const ceiling = lerp(Math.max(ground[sample], side), side, smoothstep(reach, 0.5 * reach, away));
      ceilings[sample] = Math.min(ceilings[sample], ceiling);
    });
  }
}

/** How far a bank's crest lies from the course, and its foot from the crest. */
export function banksOf(half: number, { spacing }: Window): [number, number] {
  return [half + 2.5 * spacing, half + 3 * spacing];
}
