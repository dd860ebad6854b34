import type { Grid } from '../../core/grid.js';
import type { Job } from '../../core/pool.js';
import type { CacheEntry } from '../../graph/cache.js';
import { type Call, call, rule } from '../../graph/graph.js';
import type { Frame, Operator } from '../../graph/operator.js';
import { field, type Port } from '../../graph/ports.js';
import { jobOf, type OperatorRequest } from '../../graph/scheduler.js';
import type { Rivers } from '../../water/rivers.js';
import type { Shores } from '../../water/shores.js';
import { foldedGrid, roundedAtSeams } from './folding.js';
import { symmetricRivers, symmetricShores } from './symmetric-water.js';
import { isReflection, type Symmetry } from './symmetry.js';

type Folding = { readonly symmetry: Symmetry; readonly seam: number };

const fold: Operator<Folding, { value: Grid }, { value: Grid }> = {
  id: 'symmetry',
  inputs: { value: field('') },
  outputs: { value: field('') },
  run: ({ symmetry, seam }, { value }) => ({ value: foldedGrid(symmetry, seam, value) }),
};

export const foldJob: Job<OperatorRequest<Folding, { value: Grid }>, CacheEntry> = jobOf(fold);

/** Repeats the first player's part of a field, or of each of a record of them, mixing over `seam`. */
export function foldedOver(symmetry: Symmetry | null, port: Port<unknown>, seam: number | undefined): Call[] {
  if (!symmetry || seam === undefined) return [];
  const foldEach = (grids: Record<string, Grid>): Record<string, Grid> =>
    Object.fromEntries(Object.entries(grids).map(([name, grid]) => [name, foldedGrid(symmetry, seam, grid)]));
  if (port.kind === 'fields') return [rule('symmetry', port, { symmetry, seam }, foldEach)];
  const ports = { value: field<Grid>(port.unit) };
  return [call({ ...fold, inputs: ports, outputs: ports }, { symmetry, seam }, { job: foldJob })];
}

/** What makes an output symmetric as soon as it is written. */
export function madeSymmetric(symmetry: Symmetry | null, port: Port<unknown>): Call[] {
  if (!symmetry) return [];
  const rivers = (traced: Rivers, { window }: Frame): Rivers => symmetricRivers(symmetry, traced, window);
  if (port.kind === 'rivers') return [rule('symmetry', port, symmetry, rivers)];
  if (port.kind === 'shores')
    return [rule<Shores>('symmetry', port, symmetry, (shores) => symmetricShores(symmetry, shores))];
  const calls = foldedOver(symmetry, port, port.symmetry?.seam);
  // A crest or a gully that lies in a mirror would be dead straight.
  if (port.symmetry?.isRounded && symmetry.turns.some(isReflection))
    calls.push(rule<Grid>('seams', port, symmetry, (grid) => roundedAtSeams(symmetry, grid)));
  return calls;
}
