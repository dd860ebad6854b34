// What steps that reach the whole world did to the work of the sharp steps before them.
import { type Grid, mapGrid } from '../../core/grid.js';
import { smoothstep } from '../../core/maths.js';
import { blur } from '../../core/resample.js';

/** Both run from 0 to 1. */
export interface Reworking {
  /** Where they gave the ground a new surface, on which detail then lies. */
  readonly renewed: Grid;
  /** Where they took the fine relief away, so that sharp edges must not come back. Null for nowhere. */
  readonly erased: Grid | null;
}

/** In cells: fine relief is what a blur this wide removes, and it is judged over a blur this wide. */
const [FINE_SIGMA, JUDGED_SIGMA] = [1, 2];
/** In cells of height: the new fine relief at which a surface starts to count as new, and at which it wholly does. */
const RENEWED = [0.001, 0.01] as const;
/** The same for the share of the old fine relief that was taken away. This share of the new counts against it, since chance alone matches a faint one. */
const [ERASED, DOUBT] = [[0.25, 0.6] as const, 0.15];
/** In cells of height: the fine relief at which the first ground starts to count as a cliff, and at which it wholly does. */
const CLIFF = [0.15, 0.4] as const;

function fineOf(grid: Grid): Grid {
  const blurred = blur(grid, FINE_SIGMA).data;
  return mapGrid(grid, (value, i) => value - blurred[i]);
}

/** Sharp steps changed `first`, and then `change` led to `after`. `cell` is the grid's spacing. */
export function reworkingOf(first: Grid, change: Grid, after: Grid, cell: number): Reworking {
  const [added, old] = [fineOf(change), fineOf(mapGrid(after, (height, i) => height - change.data[i]))];
  const given = fineOf(first);
  const moved = mapGrid(old, (value, i) => value - given.data[i]);
  const [addedPower, oldPower, both, givenPower, movedPower] = [
    [added, added],
    [old, old],
    [added, old],
    [given, given],
    [moved, moved],
  ].map(
    ([a, b]) =>
      blur(
        mapGrid(a, (value, i) => value * b.data[i]),
        JUDGED_SIGMA,
      ).data,
  );
  const inCells = (power: number): number => Math.sqrt(Math.max(0, power)) / cell;
  // Detail follows a file's cliffs even where a step has moved them, so on top it would leave ripples in their place.
  const goneAt = (i: number): number => smoothstep(...CLIFF, inCells(Math.min(givenPower[i], movedPower[i])));
  const renewed = mapGrid(change, (own, i) =>
    own === 0 ? 0 : smoothstep(...RENEWED, inCells(addedPower[i])) * (1 - goneAt(i)),
  );
  const erased = mapGrid(renewed, (share, i) =>
    share === 0 ? 0 : share * smoothstep(...ERASED, -both[i] / (oldPower[i] + DOUBT * addedPower[i])),
  );
  return { renewed, erased: erased.data.some(Boolean) ? erased : null };
}
