import type { Grid } from '../../core/grid.js';
import { field, type Ports } from '../../graph/ports.js';

/** What the soil and the finer detail need to know of the rock. Each is null where erosion has not told rock from soil. */
export interface Outcrop {
  /** From 0 under soil or talus to 1 where the rock is bare. */
  bareRock: Grid | null;
  /** The metres by which its beds are raised. */
  beds: Grid | null;
  /** From 0 in a sheltered bay to 1 where waves cut the rock. */
  surf: Grid | null;
}

/** Symmetry needs no rule for these, since all that is made from them is made symmetric. */
export const OUTCROP_PORTS: Ports<Outcrop> = {
  bareRock: field<Grid | null>('', { fallback: null }),
  beds: field<Grid | null>('m', { fallback: null }),
  surf: field<Grid | null>('', { fallback: null }),
};
