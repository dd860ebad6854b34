import type { Grid } from '../../core/grid.js';
import type { Call } from '../../graph/graph.js';
import { rule } from '../../graph/graph.js';
import type { Port } from '../../graph/ports.js';
import type { Rivers } from '../../water/rivers.js';
import type { Shores } from '../../water/shores.js';
import { foldedGrid, roundedAtSeams } from './folding.js';
import { symmetricRivers, symmetricShores } from './symmetric-water.js';
import type { Symmetry } from './symmetry.js';
import { isReflection } from './symmetry.js';

/** Repeats the first player's part of a field, or of each of a record of them, mixing over `seam`. */
export function foldedOver(symmetry: Symmetry | null, port: Port<unknown>, seam: number | undefined): Call[] {
  if (!symmetry || seam === undefined) return [];
  const fold = (grid: Grid): Grid => foldedGrid(symmetry, seam, grid);
  const foldEach = (grids: Record<string, Grid>): Record<string, Grid> =>
    Object.fromEntries(Object.entries(grids).map(([name, grid]) => [name, fold(grid)]));
  const key = [symmetry, seam];
  return [port.kind === 'fields' ? rule('symmetry', port, key, foldEach) : rule('symmetry', port, key, fold)];
}

/** What makes an output symmetric as soon as it is written. */
export function madeSymmetric(symmetry: Symmetry | null, port: Port<unknown>): Call[] {
  if (!symmetry) return [];
  if (port.kind === 'rivers')
    return [
      rule<Rivers>('symmetry', port, symmetry, (rivers, { window }) => symmetricRivers(symmetry, rivers, window)),
    ];
  if (port.kind === 'shores')
    return [rule<Shores>('symmetry', port, symmetry, (shores) => symmetricShores(symmetry, shores))];
  const calls = foldedOver(symmetry, port, port.symmetry?.seam);
  // A crest or a gully that lies in a mirror would be dead straight.
  if (port.symmetry?.isRounded && symmetry.turns.some(isReflection))
    calls.push(rule<Grid>('seams', port, symmetry, (grid) => roundedAtSeams(symmetry, grid)));
  return calls;
}
