import { distance, type Point } from '../../core/geometry.js';
import type { Pad } from '../infrastructure.js';
import type { LevelGround } from '../survey.js';
import { imagesOf } from '../symmetry/symmetry.js';

/** A site, or a place on the way. */
export interface Stop {
  readonly name: string;
  readonly at: Point;
}

/** The shortest pairs that join all groups of stops, counting each pair's images as built too. */
export function spanningPairs(
  land: LevelGround,
  stops: readonly Stop[],
  given: readonly number[] = [...stops.keys()],
): [Stop, Stop][] {
  let groups = [...given];
  const pairs = stops.flatMap((from, a) => stops.slice(a + 1).map((to) => [from, to] as [Stop, Stop]));
  const groupAt = (at: Point): number | undefined => groups[stops.findIndex((stop) => distance(stop.at, at) < 1)];
  const lengthOf = ([from, to]: [Stop, Stop]): number => Math.round(100 * distance(from.at, to.at));
  return pairs
    .sort((a, b) => lengthOf(a) - lengthOf(b))
    .filter(([from, to]) => {
      if (groupAt(from.at) === groupAt(to.at)) return false;
      for (const ends of imagesOf(land.symmetry, [from.at, to.at])) {
        const [a, b] = ends.map(groupAt);
        if (a !== undefined && b !== undefined) groups = groups.map((group) => (group === a ? b : group));
      }
      return true;
    });
}

export function stopAt({ name, x, y }: Pad): Stop {
  return { name: `"${name}"`, at: [x, y] };
}
