// Weathering may change the small forms at will, but neither the large ones nor the volume.
import { defineLoop, type Floats, inBands, type RowLoop } from '../../core/bands.js';
import { type Grid, mapGrid, rangeOf } from '../../core/grid.js';
import { clamp, smoothstep } from '../../core/maths.js';
import { blur, resize, slopeOf } from '../../core/resample.js';
import type { Window } from '../../core/window.js';
import { downSlopeOf, leastNear } from '../hillslope.js';
import { allValuesOn } from '../process.js';
import { type Ground, gridOn, type Level } from './level.js';

// Lengths are shares of the map's longer side.

/** The blur that leaves the large forms. */
const LARGE_FORMS = 1 / 50;
/** Samples across the map that hold them. */
export const SHAPE_RESOLUTION: number = 129;
/** Only slopes are lifted: from these, and this far from level ground, so that no plain tilts and no mesa gets a lip. */
const LIFTED = { slope: [0.02, 0.2], inset: 1 / 64, blur: 1 / 130 } as const;
/** In spacings of the largest gullies: the lift is too broad to fill them. */
const LIFT_BLUR = 0.42;
const CLIFF = { slope: [0.65, 1], reach: 1 / 32, blur: 1 / 100 } as const;
/** A top lies within this share of the relief of the highest ground in reach, and has this share of slopes round it. It rises with its flanks, or it would become a crater. */
const TOP = { reach: 1 / 20, blur: 1 / 100, depth: 0.06, flanks: [0.4, 0.6] } as const;
/** Where the large forms stray, the change is held back this far round, and eased over this blur. */
const HELD = { reach: 1 / 32, blur: 1 / 60 };
/** Rock of less than this softness is held to its given height, and wholly so at none. */
const FIRM = 0.25;

function cellsIn({ columns, rows }: Omit<Grid, 'data'>, share: number): number {
  return share * (Math.max(columns, rows) - 1);
}

function sumOf(values: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

/** From 0 to 1 on a small grid: where the ground may be lifted. */
export function liftableOn(given: Grid, small: Window): Grid {
  const heights = resize(given, small);
  const down = downSlopeOf(heights, small.spacing).data;
  const sloping = mapGrid(slopeOf(heights, small.spacing), (slope, i) =>
    smoothstep(...LIFTED.slope, Math.max(slope, down[i])),
  );
  return blur(leastNear(sloping, Math.ceil(cellsIn(small, LIFTED.inset))), cellsIn(small, LIFTED.blur));
}

/** From 0 to 1 on a small grid: where a cliff between stretches of level ground is near. */
export function cliffsOn(given: Grid, small: Window, liftable: Grid): Grid {
  const gentle = mapGrid(
    downSlopeOf(resize(given, small), small.spacing),
    (slope) => 1 - smoothstep(...CLIFF.slope, slope),
  );
  const far = blur(leastNear(gentle, Math.ceil(cellsIn(small, CLIFF.reach))), cellsIn(small, CLIFF.blur));
  return mapGrid(far, (share, i) => (1 - share) * (1 - liftable.data[i] * liftable.data[i]));
}

function greatestNear(grid: Grid): Grid {
  const negated = (values: Grid): Grid => mapGrid(values, (value) => -value);
  return negated(blur(leastNear(negated(grid), Math.ceil(cellsIn(grid, TOP.reach))), cellsIn(grid, TOP.blur)));
}

/** From 0 to 1 on a small grid: where the ground is about the highest near by. */
export function topsOn(given: Grid, small: Window, liftable: Grid): Grid {
  const heights = resize(given, small);
  const [lowest, highest] = rangeOf(heights.data);
  const depth = Math.max(TOP.depth * (highest - lowest), Number.MIN_VALUE);
  const flanks = blur(liftable, cellsIn(small, TOP.reach)).data;
  return mapGrid(
    greatestNear(heights),
    (near, i) => smoothstep(depth, 0, near - heights.data[i]) * smoothstep(...TOP.flanks, flanks[i]),
  );
}

export const shapingLoop: RowLoop<
  Floats<'rock' | 'surface' | 'wear' | 'given' | 'lift' | 'kept' | 'softness'>,
  Floats<'solid' | 'top' | 'worn'>
> = defineLoop({
  name: 'keeping the shape',
  outputs: { solid: Float32Array, top: Float32Array, worn: Float32Array },
  fill({ rock, surface, wear, given, lift, kept, softness }, { solid, top, worn }, { first, end }) {
    for (let i = first; i < end; i++) {
      const share = kept[i] * Math.min(1, softness[i] / FIRM);
      solid[i] = given[i] + share * (rock[i] + lift[i] - given[i]);
      top[i] = solid[i] + kept[i] * (surface[i] - rock[i]);
      worn[i] = share * wear[i];
    }
  },
});

/**
 * Gives the slopes back, as an even lift, what they lost beyond what now lies below them.
 * Where the large forms would still stray by more than the level's limit, it holds the whole change back.
 */
export function keptInShape(ground: Ground, level: Level): Ground {
  const { window, given, softness, scale, limit, liftable: slopes } = level;
  const side = cellsIn(window, window.spacing);
  const large = (grid: Grid): Grid => blur(grid, cellsIn(slopes, LARGE_FORMS));
  const gained = gridOn(window, ground.surface.data.slice());
  for (let i = 0; i < gained.data.length; i++) gained.data[i] -= given.data[i];
  const change = resize(gained, slopes);
  const lift = mapGrid(
    blur(change, cellsIn(slopes, (LIFT_BLUR * scale) / side)),
    (metres, i) => -metres * slopes.data[i],
  );
  const flanks = greatestNear(lift).data;
  for (let i = 0; i < flanks.length; i++)
    lift.data[i] += level.tops.data[i] * (1 - slopes.data[i]) * Math.max(0, flanks[i] - Math.max(0, lift.data[i]));
  const rest = (sumOf(change.data) + sumOf(lift.data)) / Math.max(1, sumOf(slopes.data));
  for (let i = 0; i < lift.data.length; i++) lift.data[i] -= clamp(rest, -limit / 2, limit / 2) * slopes.data[i];
  const strayed = large(mapGrid(change, (metres, i) => metres + lift.data[i]));
  const allowed = mapGrid(strayed, (metres) => Math.min(1, limit / Math.abs(metres)));
  const kept = blur(leastNear(allowed, Math.ceil(cellsIn(slopes, HELD.reach))), cellsIn(slopes, HELD.blur));
  const fields = {
    ...allValuesOn({ ...ground, given, kept }, window),
    lift: resize(lift, window).data,
    softness,
  };
  const { solid, top, worn } = inBands(shapingLoop, fields, window);
  return { rock: gridOn(window, solid), surface: gridOn(window, top), wear: gridOn(window, worn) };
}

/** Trims the cuts or the fills, whichever are greater, until the volume is that of `start`. Ground that had not changed stays. */
export function withSameVolume(heights: Grid, { data: start }: Grid): Grid {
  let [cut, filled] = [0, 0];
  for (let i = 0; i < start.length; i++) {
    cut += Math.max(0, start[i] - heights.data[i]);
    filled += Math.max(0, heights.data[i] - start[i]);
  }
  const gained = filled - cut;
  const trimmed = Math.abs(gained) / Math.max(filled, cut);
  const data = heights.data.slice();
  for (let i = 0; i < data.length; i++) {
    const change = data[i] - start[i];
    if (change * gained > 0) data[i] -= trimmed * change;
  }
  return { ...heights, data };
}
