import type { Grid } from '../core/grid.js';
import { takeGrid, withKernels } from '../core/terrain-kernels.js';

/** Round hollows to press into the ground; pressed into its negative, they are heaps. */
export class Bowls {
  private readonly values: number[] = [];

  constructor(private readonly columns: number) {}

  /** Level at `bottom` out to `flat` cells from `cell`, then rising by `slope` a cell and `curve` a cell squared. */
  add(cell: number, bottom: number, flat: number, slope: number, curve: number): void {
    this.values.push(cell % this.columns, Math.floor(cell / this.columns), bottom, flat, slope, curve);
  }

  pressInto(heights: Grid): Grid {
    return withKernels((kernels) => {
      const surface = kernels.put(heights.data);
      const [owners, bowls] = [kernels.floats(heights.data.length), kernels.put(Float32Array.from(this.values))];
      kernels.call.lowerToBowls(surface, owners, bowls, this.values.length / 6, heights.columns, heights.rows);
      return takeGrid(kernels, surface, heights);
    });
  }
}
