// The record of what erosion has moved, which steps add to.
import { createGrid, type Grid, mapGrid } from '../core/grid.js';
import { HEIGHT } from '../graph/operator.js';
import { type Field, field, type Ports } from '../graph/ports.js';

/** Metres taken away, laid down, and fallen as scree. */
export type Moved = {
  wear: Grid;
  deposits: Grid;
  scree: Grid;
};

const MIXED = field<Grid>('m', { symmetry: { seam: 0.02 } });

/** For a step that erodes. */
export const MOVED_PORTS: { inputs: Ports<Moved & { height: Field }>; outputs: Ports<Moved & { height: Field }> } = {
  inputs: { ...HEIGHT, wear: field('m'), deposits: field('m'), scree: field('m') },
  outputs: { ...HEIGHT, wear: MIXED, deposits: MIXED, scree: MIXED },
};

/** A step's result, with what it moved added to its own copies of the old record. New wear takes the old loose ground first. */
export function addedTo({ wear, deposits, scree }: Moved, own: Moved & { height: Grid }): Moved & { height: Grid } {
  const cut = own.wear.data;
  for (let i = 0; i < cut.length; i++) wear.data[i] += cut[i];
  for (const [{ data: old }, { data: laid }] of [
    [deposits, own.deposits],
    [scree, own.scree],
  ])
    for (let i = 0; i < cut.length; i++) old[i] = laid[i] + Math.max(0, old[i] - cut[i]);
  return { height: own.height, wear, deposits, scree };
}

/** The result of a step that leaves `height`: what it lowered is wear, and what it raised is deposits. */
export function movedTo(
  before: Moved & { height: Grid },
  height: Grid,
  { isScree = false }: { isScree?: boolean } = {},
): Moved & { height: Grid } {
  const wear = mapGrid(before.height, (was, i) => Math.max(0, was - height.data[i]));
  const deposits = mapGrid(before.height, (was, i) => Math.max(0, height.data[i] - was));
  return addedTo(before, {
    height,
    wear,
    deposits,
    scree: isScree ? deposits : createGrid(height.columns, height.rows),
  });
}
