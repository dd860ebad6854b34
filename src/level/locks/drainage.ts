// Locked ground can be neither flooded nor drained, so the new ground round it must give way to its water.
import { relaxed } from '../../core/geometry.js';
import { type Grid, mapGrid } from '../../core/grid.js';
import { lerp, smoothstep } from '../../core/maths.js';
import { placeOf, type Window } from '../../core/window.js';
import { type Drainage, drain, openOutlets } from '../../water/drainage.js';
import { findSea, flood } from '../../water/sea.js';
import { distancesTo } from '../regions.js';
import { cutValley, LEAST_FALL, type Valley } from '../rivers/valley-cut.js';
import { imagesOf, type Symmetry } from '../symmetry/symmetry.js';

/** Another world, on this one's simulation grid. */
export interface OldWorld {
  readonly ground: Grid;
  /** 1 under the sea, 2 under a lake. */
  readonly wet: Uint8Array;
  /** How much of its ground the locks keep: 1 within them, and 0 beyond their blends. */
  readonly kept: Float32Array;
  /** The widest of those blends. */
  readonly blend: number;
}

export interface Setting {
  readonly window: Window;
  readonly seaLevel: number;
  readonly symmetry: Symmetry | null;
}

const ROUNDS = 6;
/** Water may stand this many metres higher than it did. */
const TOLERANCE = 0.05;
/** Water over fewer locked cells matters only if it is this many metres deep. */
const [LEAST_CELLS, LEAST_DEPTH] = [4, 0.5];
const WALL = 20_000;
const SHORE_CELLS = 3;

/** How much old ground must stay for the lakes that a lock cuts through to keep their shores. */
function keptForLakes({ ground, wet, kept, blend }: OldWorld, window: Window): Float32Array {
  const [isKept, queue] = [new Uint8Array(wet.length), new Int32Array(wet.length)];
  for (let cell = 0; cell < wet.length; cell++)
    if (kept[cell] === 1 && wet[cell] === 2 && !isKept[cell])
      flood(ground, isKept, queue, cell, (other) => wet[other] === 2);
  const shore = SHORE_CELLS * window.spacing;
  return distancesTo(window, (cell) => isKept[cell] === 1).map((away) => smoothstep(shore + blend, shore, away));
}

/** Where the old sea lay in or beside a lock. It stays the sea, even if new land closes it in. */
export function inletsOf({ wet, kept }: OldWorld): number[] {
  const cells: number[] = [];
  for (let cell = 0; cell < wet.length; cell++) if (wet[cell] === 1 && kept[cell] > 0) cells.push(cell);
  return cells;
}

function drainageOf(ground: Grid, sea: Uint8Array): Drainage {
  return drain(ground, openOutlets(ground, sea), 1);
}

/** The lowest locked cell of each hollow whose water would stand higher than it did. */
function dammedCells({ kept }: OldWorld, before: Drainage, now: Drainage): number[] {
  const hollows = new Map<number, { cell: number; count: number }>();
  for (let cell = 0; cell < kept.length; cell++) {
    const level = now.filled[cell];
    if (kept[cell] < 1 || level <= before.filled[cell] + TOLERANCE) continue;
    const hollow = hollows.get(level) ?? { cell, count: 0 };
    if (before.filled[cell] < before.filled[hollow.cell]) hollow.cell = cell;
    hollow.count++;
    hollows.set(level, hollow);
  }
  return [...hollows]
    .filter(([level, { cell, count }]) => count >= LEAST_CELLS || level - before.filled[cell] > LEAST_DEPTH)
    .map(([, { cell }]) => cell);
}

interface Ways {
  /** Over the old ground, over the new, and over the new with a wall round all that is kept. */
  readonly before: Drainage;
  readonly now: Drainage;
  readonly around: Drainage;
  readonly isKept: (cell: number) => boolean;
  readonly locked: OldWorld['kept'];
}

/** Down the old valley as far as its ground is kept, and on by the lowest pass until the water can run freely. */
function valleyFrom(start: number, all: Ways, { window, seaLevel }: Setting): Valley {
  const { before, now, around, isKept, locked } = all;
  const [course, floors] = [[placeOf(window, start)], [before.filled[start]]];
  let ways = before;
  for (let cell = start, floor = floors[0]; ; ) {
    if (!isKept(cell)) ways = around;
    if (ways.receivers[cell] === cell || now.filled[cell] < floor) break;
    cell = ways.receivers[cell];
    const falling = ways === before ? before.filled[cell] : Math.max(seaLevel, floor - LEAST_FALL * window.spacing);
    floor = Math.min(floor, falling);
    // It starts at the lock's edge, or its sides would dig pits behind the locked hills.
    if (ways === before && locked[cell] === 1) [course.length, floors.length] = [0, 0];
    course.push(placeOf(window, cell));
    floors.push(floor);
  }
  return { course: relaxed(course, 2), floors, half: 1.5 * window.spacing };
}

/** The new ground, before it is blended with the locks, with a valley through whatever would dam them. */
export function drainedForLocks(given: Grid, old: OldWorld, setting: Setting): Grid {
  const { window, seaLevel, symmetry } = setting;
  const [forLakes, inlets] = [keptForLakes(old, window), inletsOf(old)];
  const mixed = (grid: Grid, shares: Float32Array): Grid =>
    mapGrid(grid, (height, i) => lerp(height, old.ground.data[i], shares[i]));
  const isKept = (cell: number): boolean => old.kept[cell] > 0 || forLakes[cell] > 0;
  const before = drainageOf(old.ground, findSea(old.ground, seaLevel));
  let ground = given;
  for (let round = 0; round < ROUNDS; round++) {
    const blended = mixed(mixed(ground, forLakes), old.kept);
    const sea = findSea(blended, seaLevel, inlets);
    const now = drainageOf(blended, sea);
    const dammed = dammedCells(old, before, now);
    if (dammed.length === 0) break;
    const walled = mapGrid(blended, (height, cell) => (isKept(cell) ? height + WALL : height));
    const around = drainageOf(walled, sea);
    const ceilings = ground.data.slice();
    for (const cell of dammed) {
      const valley = valleyFrom(cell, { before, now, around, isKept, locked: old.kept }, setting);
      for (const course of imagesOf(symmetry, valley.course))
        cutValley(ceilings, ground.data, window, { ...valley, course });
    }
    ground = { ...ground, data: ceilings };
  }
  return mixed(ground, forLakes);
}
