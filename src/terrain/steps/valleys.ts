// What the steps that work on whole valleys share.
import * as z from 'zod';
import { type Grid, mapGrid } from '../../core/grid.js';
import { quantity } from '../../core/parameter.js';
import { resize } from '../../core/resample.js';
import { coarser } from '../../core/window.js';
import type { Frame } from '../../graph/operator.js';
import { DRAINED_PORTS, type Drained } from '../catchment.js';

export const VALLEY_SCALE: z.ZodOptional<z.ZodNumber> = z.optional(
  quantity('m', 10, 20000, 'Typical spacing of side valleys. Default: from the size of the world.'),
);

/** Under even rain, so that a step does its job in any climate. */
export function drained(height: Grid): Drained {
  return { height, precipitation: DRAINED_PORTS.precipitation.fallback as Grid, outlets: null };
}

/** Has `work` change the ground on a grid of `cells` to a valley scale, and adds that change to the ground itself. */
export function changedAt(
  height: Grid,
  { window, size, seed, seaLevel }: Frame,
  { scale, cells }: { scale: number; cells: number },
  work: (height: Grid, frame: Frame) => Grid,
): Grid {
  const own = coarser(window, Math.max(cells, Math.round((cells * Math.max(...size)) / scale)) + 1);
  const before = resize(height, own);
  const after = work(before, { window: own, size, seed, seaLevel }).data;
  const change = mapGrid(before, (was, i) => after[i] - was);
  const { data } = resize(change, window);
  return mapGrid(height, (was, i) => was + data[i]);
}
