import { clamp } from 'verdure/internal';
import type { Range } from './scale.js';

/** A range with one end set. An end that passes the other takes it along, at the same distance, so the two never swap. */
export function withEnd(ends: readonly number[], index: number, value: number, { least, greatest }: Range): number[] {
  const width = ends[1] - ends[0];
  const next = ends.with(index, value);
  // One that the recipe gives from high to low is meant so.
  if (width < 0 || next[0] <= next[1]) return next;
  const other = Number((index === 0 ? value + width : value - width).toPrecision(12));
  return next.with(1 - index, clamp(other, least, greatest));
}
