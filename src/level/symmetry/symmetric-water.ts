import { log, powerOfTwo } from '../../core/maths.js';
import { forSamplesNear, sampleAt, type Window } from '../../core/window.js';
import { endsOf, type RiverPoint, type RiverReach, reachesOf, riversOf } from '../../water/reaches.js';
import { RIVER_ENDS, type Rivers } from '../../water/rivers.js';
import type { Shores } from '../../water/shores.js';
import { turnedValues } from './folding.js';
import { type Symmetry, turned } from './symmetry.js';

// Water that runs over symmetric ground is only nearly symmetric, since it breaks ties and meanders at random.

/** Each cell takes the highest water that any of its images has. */
export function symmetricShores({ turns }: Symmetry, shores: Shores): Shores {
  const [bodies, wet] = [shores.bodies.slice(), shores.wet.slice()];
  const { levels } = shores;
  for (const turn of turns.slice(1)) {
    const [others, theirs] = [turnedValues(turn, shores, shores.bodies), turnedValues(turn, shores, shores.wet)];
    for (let i = 0; i < bodies.length; i++) {
      if (levels[others[i]] > levels[bodies[i]]) bodies[i] = others[i];
      if (theirs[i] > wet[i]) wet[i] = theirs[i];
    }
  }
  return { ...shores, bodies, wet, isSymmetric: true };
}

const FLOAT_BITS = 23;
const CLAIMED_CELLS = 2.5;
/** A tributary may keep this many points beside the river that it joins. There are about four to a cell. */
const MOUTH_POINTS = 40;
const SHORTEST_STUB = 30;

/**
 * Keeps one of each set of rivers that run down the same valleys, largest first, and repeats it for every player.
 * A reach ends, going upstream, where it comes upon the image of another.
 */
export function symmetricRivers({ turns, size }: Symmetry, rivers: Rivers, window: Window): Rivers {
  const claimed = new Uint8Array(window.columns * window.rows);
  const isClaimed = ([x, y]: RiverPoint): boolean => claimed[sampleAt(window, [x, y])] === 1;
  // A place and its image must round alike in 32 bits, or their beds would differ.
  const step = powerOfTwo(Math.ceil(log(Math.max(...size)) / Math.LN2) - FLOAT_BITS);
  const exact = (metres: number): number => Math.round(metres / step) * step;
  const feeders = new Map<string, RiverReach[]>();
  const waiting: RiverReach[] = [];
  for (const reach of reachesOf(rivers)) {
    const [, foot] = endsOf(reach);
    if (RIVER_ENDS[reach.end] !== 'river') waiting.push(reach);
    else feeders.set(foot, [...(feeders.get(foot) ?? []), reach]);
  }
  const kept: RiverReach[] = [];
  while (waiting.length > 0) {
    const largest = waiting.reduce((best, own, i) => (own.discharge > waiting[best].discharge ? i : best), 0);
    const [reach] = waiting.splice(largest, 1);
    const free = reach.points.findLastIndex((point) => !isClaimed(point));
    const beside = reach.points.length - 1 - free;
    const tributaries = feeders.get(endsOf(reach)[0]) ?? [];
    // A short link between two junctions may lie wholly beside the image of the reach below it.
    const isLink = free < 0 && beside < SHORTEST_STUB && RIVER_ENDS[reach.end] === 'river' && tributaries.length > 0;
    if (!isLink && (free < 0 || beside > MOUTH_POINTS)) continue;
    const first = isLink ? 0 : reach.points.slice(0, free).findLastIndex(isClaimed) + 1;
    if (first > 0 && free - first < SHORTEST_STUB) continue;
    if (first === 0) waiting.push(...tributaries);
    for (const [index, turn] of turns.entries()) {
      const points = reach.points
        .slice(first)
        .map(([x, y, ...rest]): RiverPoint => [...turned(turn, size, [exact(x), exact(y)]), ...rest]);
      kept.push({ ...reach, points });
      for (let i = 1; index > 0 && i < points.length; i++) {
        const [[ax, ay], [bx, by, , width]] = [points[i - 1], points[i]];
        forSamplesNear(window, [ax, ay], [bx, by], CLAIMED_CELLS * window.spacing + 2 * width, (sample) => {
          claimed[sample] = 1;
        });
      }
    }
  }
  return riversOf(kept.reverse());
}
