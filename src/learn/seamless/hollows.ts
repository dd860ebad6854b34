// Each doubling leaves small hollows on valley floors, where real valleys have sediment. This silts them up.
import type { Grid } from '../../core/grid.js';
import { cut } from '../filters.js';
import { learnKernels } from '../kernels.js';

/** Cells lost on each side. Water that falls by less than the flood's depth within them is taken to stand. */
export const SILT_MARGIN = 8;
/** The flood's depth and the silt's fall, in typical rises over one cell. */
const [DEPTH, FALL] = [0.4, 0.02];
/** The share of the old floor's form that shows through. The network draws a grid on ground that is dead level. */
const KEPT = 0.3;

/** `rises` holds a value for each cell, or one for all. */
export function siltUp(grid: Grid, rises: Float32Array): Grid {
  const { columns, rows, data } = grid;
  const stride = rises.length > 1 ? 1 : 0;
  const flood = data.map((height, i) => height + DEPTH * rises[i * stride]);
  const kernels = learnKernels();
  const silted = kernels.scope(() => {
    const [heights, falls, levels, spare] = [data, data.map((_, i) => FALL * rises[i * stride]), flood, flood].map(
      (values) => kernels.put(values),
    );
    kernels.call.drainFlood(heights, falls, levels, spare, columns, rows, SILT_MARGIN);
    return kernels.f32(levels, data.length).map((level, i) => level + KEPT * (data[i] - level));
  });
  return cut(
    { columns, rows, data: silted },
    SILT_MARGIN,
    SILT_MARGIN,
    columns - 2 * SILT_MARGIN,
    rows - 2 * SILT_MARGIN,
  );
}
