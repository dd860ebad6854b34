import type { Grid } from '../core/grid.js';
import type { Warn } from '../core/warnings.js';
import type { StatedLake } from './edits.js';
import { type Basins, exitOf, type Lake } from './lakes.js';
import { flood } from './sea.js';

/** A lake that spreads over this many times its cells, and this many more, has lost its bank. */
const LEAK = { factor: 3, cells: 50 };
/** It overflows if it is fed by `fed` of the smallest river and stands within `metres` of its pass, or is fed by `forced` of them. */
const OVERFLOW = { fed: 0.5, metres: 3, forced: 3 };

/** The lakes that steps have set, and those of `natural` that they leave. `isBarred` cells take none. */
export function withStatedLakes(
  natural: readonly Lake[],
  stated: readonly StatedLake[],
  heights: Grid,
  { drainage: { flow, filled }, leastRiver }: Basins,
  isBarred: (cell: number) => boolean,
  warn: Warn,
): Lake[] {
  if (stated.length === 0) return [...natural];
  const { data } = heights;
  const [taken, queue] = [new Uint8Array(data.length), new Int32Array(data.length)];
  // A later step's lake lies over an earlier one's.
  const lakes = stated.toReversed().flatMap(({ label, level, cells: given }): Lake[] => {
    const isWet = (cell: number): boolean => data[cell] < level && !isBarred(cell);
    const seeds = given.filter((cell) => !taken[cell] && isWet(cell));
    let room = LEAK.factor * given.length + LEAK.cells;
    const spread = Array.from(seeds).flatMap((seed) =>
      taken[seed] ? [] : [...flood(heights, taken, queue, seed, (cell) => isWet(cell) && room-- > 0)],
    );
    if (room < 0) {
      warn(
        `${label} has lost its bank to a later step, to symmetry or to a lock, so its water ends at a wall.`,
        'lake',
      );
      for (const cell of spread) taken[cell] = 0;
      for (const cell of seeds) taken[cell] = 1;
    }
    const cells = room < 0 ? seeds : Int32Array.from(spread);
    if (cells.length === 0) {
      warn(`${label} holds no water: the sea, another lake or a later step covers it.`, 'lake');
      return [];
    }
    const exit = exitOf(cells, flow);
    const needed = filled[exit] - level < OVERFLOW.metres ? OVERFLOW.fed : OVERFLOW.forced;
    return [{ level, cells, outlet: flow[exit] >= needed * leastRiver ? exit : -1, isFlat: false }];
  });
  return [...natural.filter(({ cells }) => !cells.some((cell) => taken[cell])), ...lakes];
}
