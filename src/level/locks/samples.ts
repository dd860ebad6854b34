// Reads a locked area's samples at any spacing: as they are stored where it has that spacing, and interpolated elsewhere.

import { clamp } from '../../core/maths.js';
import { axesIn, type Interpolation, resampled } from '../../core/resample.js';
import type { Window } from '../../core/window.js';
import { forSamplesNearRivers } from '../../water/near-rivers.js';
import { isWetAt } from '../../water/river-beds.js';
import type { Rivers } from '../../water/rivers.js';
import type { Shaped } from '../../water/shaped-window.js';
import type { Lock, StoredField, StoredLevel } from './area.js';

/** The same spacing may be worked out in two ways, which round differently. */
const SAME_SPACING = 1e-9;
/** An interpolated sample is under water, whatever its height, if the wet samples round it weigh this much. */
const ALL_WET = 0.999;
const RIVER = 3;

export function hasSpacing({ window }: { readonly window: Window }, spacing: number): boolean {
  return Math.abs(window.spacing / spacing - 1) < SAME_SPACING;
}

/** Extra levels come last, so that storing another one changes as little as it can at other spacings. */
export function levelFor(levels: readonly StoredLevel[], spacing: number): StoredLevel {
  return (
    levels.find((level) => hasSpacing(level, spacing)) ??
    levels.findLast(({ isExtra, window }) => !isExtra && window.spacing < spacing) ??
    levels[0]
  );
}

/** For each column and each row of `part`, where it lies among those of `stored`, whose edges go on for ever. */
function placesIn(stored: Window, part: Window): Float64Array[] {
  const isSame = hasSpacing({ window: stored }, part.spacing);
  return axesIn(stored, part).map(({ count, start, step, offset }, axis) =>
    new Float64Array(count).map((_, i) =>
      clamp((start + i) * (isSame ? 1 : step) + offset, 0, (axis === 0 ? stored.columns : stored.rows) - 1),
    ),
  );
}

export function nearestIn<Values extends Float32Array | Uint8Array>(
  values: Values,
  stored: Window,
  part: Window,
): Values {
  const [columns, rows] = placesIn(stored, part).map((places) => Int32Array.from(places, Math.round));
  const picked = new (values.constructor as new (length: number) => Values)(part.columns * part.rows);
  for (let row = 0, i = 0; row < part.rows; row++) {
    const first = rows[row] * stored.columns;
    for (let column = 0; column < part.columns; column++) picked[i++] = values[first + columns[column]];
  }
  return picked;
}

/** Calls `visit` for each sample of `part` with each stored sample that has a say in it. Their weights sum to 1. */
export function forCorners(
  stored: Window,
  part: Window,
  visit: (sample: number, corner: number, weight: number) => void,
): void {
  const [columns, rows] = placesIn(stored, part);
  for (let row = 0, i = 0; row < part.rows; row++) {
    const down = rows[row] % 1;
    for (let column = 0; column < part.columns; column++, i++) {
      const across = columns[column] % 1;
      const first = Math.floor(rows[row]) * stored.columns + Math.floor(columns[column]);
      visit(i, first, (1 - across) * (1 - down));
      if (across > 0) visit(i, first + 1, across * (1 - down));
      if (down > 0) visit(i, first + stored.columns, (1 - across) * down);
      if (across > 0 && down > 0) visit(i, first + stored.columns + 1, across * down);
    }
  }
}

export function fieldIn({ window, values }: StoredField, part: Window, interpolation: Interpolation): Float32Array {
  const isSame = hasSpacing({ window }, part.spacing);
  return isSame ? nearestIn(values, window, part) : resampled(values, window, part, interpolation);
}

/** The old ground in and round a lock, before rivers and roads cut into it. */
export function uncutIn({ levels }: Lock, part: Window): Float32Array {
  return fieldIn(levelFor(levels, part.spacing).uncut, part, 'cubic');
}

/** The finished ground and water of a lock. Given the world's `rivers`, those too narrow for the samples are left dry. */
export function keptIn(
  { levels }: Pick<Lock, 'levels'>,
  part: Window,
  rivers?: Rivers,
): Shaped & { readonly isExact: boolean } {
  const level = levelFor(levels, part.spacing);
  const heights = fieldIn({ window: level.window, values: level.heights }, part, 'cubic');
  const kinds = nearestIn(level.kinds, level.window, part);
  if (hasSpacing(level, part.spacing))
    return { window: part, heights, water: nearestIn(level.water, level.window, part), kinds, isExact: true };

  const [sums, weights] = [new Float64Array(heights.length), new Float64Array(heights.length)];
  forCorners(level.window, part, (sample, corner, weight) => {
    if (level.kinds[corner] === 0) return;
    sums[sample] += weight * level.water[corner];
    weights[sample] += weight;
    kinds[sample] ||= level.kinds[corner];
  });
  // Such a river would come out as a row of dots.
  const shows = new Uint8Array(heights.length).fill(Number(!rivers || part.spacing < level.window.spacing));
  const reach = (width: number): number => width + part.spacing;
  if (rivers)
    forSamplesNearRivers(rivers, part, reach, (sample, _, point) => {
      if (isWetAt(rivers.points[point + 4], part.spacing)) shows[sample] = 1;
    });
  const water = new Float32Array(heights.length).fill(Number.NaN);
  for (let i = 0; i < water.length; i++) {
    const surface = Math.fround(sums[i] / weights[i]);
    if ((kinds[i] !== RIVER || shows[i]) && (heights[i] < surface || weights[i] > ALL_WET))
      [water[i], heights[i]] = [surface, Math.min(heights[i], surface)];
    else kinds[i] = 0;
  }
  return { window: part, heights, water, kinds, isExact: false };
}
