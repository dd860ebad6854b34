import { createGrid, type Grid, rangeOf } from '../core/grid.js';
import { clamp, lerp } from '../core/maths.js';
import { lowGround, nearSea } from '../water/sea.js';

/** Low islands would sink altogether, so no coast sinks by more than this share of the highest land. */
const MOST_SINKING = 0.03;

/**
 * Joins eroded land to the `given` sea floor. At the shore the given slope takes over, so the coast keeps its line.
 * Then all within about `reach` cells of it sinks by `drowning`, and the sea enters the valleys' mouths.
 */
export function meetTheSea(land: Grid, given: Grid, drowning: Float32Array, reach: number): Grid {
  const sea = lowGround(given, 0);
  const [shore, coast] = [1.5, reach].map((cells) => nearSea(sea, given, cells).data);
  const deepest = MOST_SINKING * rangeOf(given.data)[1];
  const joined = createGrid(land.columns, land.rows);
  for (let i = 0; i < sea.length; i++) {
    const own = given.data[i];
    const height = sea[i] ? own : lerp(Math.max(land.data[i], 0.02 * own), own, Math.min(1, 2.2 * shore[i]));
    joined.data[i] = height - Math.min(drowning[i], deepest) * clamp(3 * coast[i], 0, 1);
  }
  return joined;
}
