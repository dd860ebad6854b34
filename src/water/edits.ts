// The layers by which steps direct the water.
import type { Grid } from '../core/grid.js';
import { field, type Port } from '../graph/ports.js';

/** Where it is a half or more, no sea, lake or river lies, and rivers go round. */
export const DRY: Port<Grid | null> = field<Grid | null>('', { fallback: null, symmetry: { seam: 0.002 } });
