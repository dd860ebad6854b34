// Along a river: its width swells and narrows, and its steep stretches are pools with a drop between.
import { random } from '../core/hash.js';
import { hypot, lerp, smoothstep } from '../core/maths.js';

/** One reach, point by point, in metres. */
export interface Profile {
  readonly distances: readonly number[];
  readonly widths: readonly number[];
}

/** Widths swell from the first share to the second, about once in this many widths. */
const SWELL = { least: 0.85, most: 1.25, widths: 4 };
/** Rise over run: a river is stepped from the first, and wholly from the second. */
const STEPPED = [0.035, 0.09] as const;
/** In widths: the length of a pool, which chance makes up to three times longer, and the highest drop into it. */
const STEP = { length: 1.4, drop: 0.45 };
/** One step in this many is a waterfall, so many times longer and higher. None is higher than this many metres. */
const WATERFALL = { among: 7, times: 3, highest: 18 };
/** The share of its fall that a pool keeps. */
const POOL_FALL = 0.1;
const LEAST_POOL_POINTS = 4;
/** A drop this steep and this many metres high is a waterfall. A stretch of this fall is rapids. */
const MARKS = { sheer: 0.5, leastHeight: 4, rapids: 0.04 };

export function distancesAlong(xs: readonly number[], ys: readonly number[]): number[] {
  let sum = 0;
  return xs.map((x, i) => {
    sum += i > 0 ? hypot(x - xs[i - 1], ys[i] - ys[i - 1]) : 0;
    return sum;
  });
}

/** The widths are as given at both ends, where other reaches join. */
export function swollen({ distances, widths }: Profile, seed: number): number[] {
  let phase = 0;
  return widths.map((width, i) => {
    phase += i > 0 ? (distances[i] - distances[i - 1]) / (SWELL.widths * width) : 0;
    const [before, after] = [0, 1].map((next) => random(seed, Math.floor(phase) + next, 5));
    const share = lerp(SWELL.least, SWELL.most, lerp(before, after, smoothstep(0, 1, phase % 1)));
    const fromEnds = Math.min(distances[i], distances[distances.length - 1] - distances[i]);
    return width * lerp(1, share, smoothstep(0, 2 * width, fromEnds));
  });
}

/** Lowers each steep stretch of a falling `surface` to the level of its lower end, in place. Its first points, up to `kept`, stay. */
export function cutSteps(surface: number[], { distances, widths }: Profile, kept: number, seed: number): void {
  for (let lip = kept, end = lip; lip < surface.length - LEAST_POOL_POINTS; lip = end) {
    const times = WATERFALL.among * random(seed, lip, 6) < 1 ? WATERFALL.times : 1;
    const length = STEP.length * widths[lip] * times * (1 + 2 * random(seed, lip, 7));
    const drop = Math.min(STEP.drop * widths[lip] * times, WATERFALL.highest);
    end = lip + LEAST_POOL_POINTS;
    while (
      end < surface.length - 1 &&
      distances[end] - distances[lip] < length &&
      surface[lip] - surface[end + 1] < drop
    )
      end++;
    const height = surface[lip] - surface[end];
    // Where even the shortest pool would be dug too deep, the water runs down a chute instead.
    const share =
      smoothstep(...STEPPED, height / (distances[end] - distances[lip] || 1)) * Math.min(1, drop / (height || 1));
    for (let i = lip + 1; i < end; i++) surface[i] = lerp(surface[i], surface[end], (1 - POOL_FALL) * share);
  }
}

/** Stretches of a reach, as the indices of their first and last points. */
export type Stretches = [number, number][];

/** Where a reach of [x, y, surface] falls sheer, and where else it runs steeply. */
export function whiteWaterOf(line: readonly (readonly number[])[]): { waterfalls: Stretches; rapids: Stretches } {
  const distances = distancesAlong(
    line.map(([x]) => x),
    line.map(([, y]) => y),
  );
  const fallOf = (from: number, to: number): number =>
    (line[from][2] - line[to][2]) / (distances[to] - distances[from] || 1);
  const runsOf = (holds: (point: number) => boolean): Stretches => {
    const runs: Stretches = [];
    for (let point = 0; point < line.length - 1; point++) {
      if (!holds(point)) continue;
      if (runs.at(-1)?.[1] === point) runs[runs.length - 1][1]++;
      else runs.push([point, point + 1]);
    }
    return runs;
  };
  const waterfalls = runsOf((point) => fallOf(point, point + 1) >= MARKS.sheer).filter(
    ([from, to]) => line[from][2] - line[to][2] >= MARKS.leastHeight,
  );
  const falling = new Set(waterfalls.flatMap(([from, to]) => Array.from({ length: to - from }, (_, i) => from + i)));
  const around = (point: number): number =>
    fallOf(Math.max(0, point - LEAST_POOL_POINTS), Math.min(line.length - 1, point + 1 + LEAST_POOL_POINTS));
  return { waterfalls, rapids: runsOf((point) => !falling.has(point) && around(point) >= MARKS.rapids) };
}
