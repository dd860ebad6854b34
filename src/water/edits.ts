// The layers by which steps direct the water.
import type { Grid } from '../core/grid.js';
import { field, type Port, plain } from '../graph/ports.js';

/** Where it is a half or more, no sea, lake or river lies, and rivers go round. */
export const DRY: Port<Grid | null> = field<Grid | null>('', { fallback: null, symmetry: { seam: 0.002 } });

/** Water at a level that a step has set. It spreads from these cells of the simulation grid. */
export interface StatedLake {
  /** For messages. */
  readonly label: string;
  readonly level: number;
  readonly cells: Int32Array;
}

export const STATED_LAKES: Port<readonly StatedLake[]> = plain<readonly StatedLake[]>('stated lakes', { fallback: [] });
