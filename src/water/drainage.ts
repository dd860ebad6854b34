import { defineLoop, inBands, type RowLoop } from '../core/bands.js';
import type { Grid, GridShape } from '../core/grid.js';
import { type TerrainKernels, withKernels } from '../core/terrain-kernels.js';

/** Random weights on a cell's eight slopes, from 1 - `amount` to 1, which keep streams off the grid's directions. */
export interface Jitter {
  readonly seed: number;
  readonly amount: number;
  /** The weight of a drop to a corner. Geometry gives 0.707, but random weights and deep channels each tilt the balance. */
  readonly diagonal?: number;
}

export const NO_JITTER: Jitter = { seed: 0, amount: 0 };

/** A band's last vector runs on into the next band, but writes there just what that band does. */
export const receiversLoop: RowLoop<{ receivers: number; reach: number; heights: number; jitter: Jitter }> = defineLoop(
  {
    name: 'receivers',
    outputs: {},
    fill(
      { receivers, reach, heights, jitter: { seed, amount, diagonal = Math.SQRT1_2 } },
      _,
      { columns, rows, ...band },
    ) {
      const [first, end] = [Math.max(band.first, columns + 1), Math.min(band.end, (rows - 1) * columns - 1)];
      withKernels(({ call }) =>
        call.findReceivers(receivers, reach, heights, columns, first, end, seed, amount, diagonal),
      );
    },
  },
);

/** Routes water over a grid in the kernels' memory, through pits by their lowest pass. Fields are addresses. */
export class Router {
  readonly receivers: number;
  readonly order: number;
  readonly reach: number;
  private readonly labels: number;
  private readonly outlets: number;
  private readonly count: number;

  /** At least one of `outlets` must be set. */
  constructor(
    private readonly kernels: TerrainKernels,
    private readonly shape: GridShape,
    outlets: Uint8Array,
  ) {
    this.count = shape.columns * shape.rows;
    [this.receivers, this.order, this.reach, this.labels] = [0, 1, 2, 3].map(() => kernels.floats(this.count));
    this.outlets = kernels.put(outlets);
  }

  /** Accumulates `flow` in place, and writes the heights with their pits filled to `filled`, if given. */
  route(heights: number, flow: number, jitter: Jitter, filled?: number): void {
    const { kernels, receivers, labels, outlets, count } = this;
    const { columns, rows } = this.shape;
    inBands(receiversLoop, { receivers, reach: this.reach, heights, jitter }, this.shape);
    kernels.call.closeReceivers(receivers, this.reach, heights, outlets, columns, rows);
    const basins = kernels.call.labelBasins(labels, receivers, outlets, this.order, count);
    let capacity = 64;
    while (capacity < 4 * basins) capacity *= 2;
    while (!this.resolvePits(heights, basins, capacity, filled)) capacity *= 2;
    kernels.call.accumulate(this.order, flow, receivers, labels, count);
  }

  private resolvePits(heights: number, basins: number, capacity: number, filled?: number): boolean {
    const { kernels, labels, shape } = this;
    return kernels.scope(() => {
      const [passes, slots] = [kernels.allocate(capacity * 32), kernels.allocate(capacity * 8 + 8)];
      const [firstPass, levels] = [kernels.floats(basins), kernels.floats(basins)];
      if (
        !kernels.call.findPasses(
          passes,
          firstPass,
          slots,
          kernels.floats(4 * shape.columns + 4),
          capacity,
          labels,
          basins,
          heights,
          shape.columns,
          shape.rows,
        )
      )
        return false;
      kernels.call.floodBasins(levels, this.receivers, passes, firstPass, slots, labels, basins);
      if (filled !== undefined) kernels.call.fillBasins(filled, heights, labels, levels, this.count);
      return true;
    });
  }
}

export interface Drainage {
  /** The cell that each drains to; an outlet's is itself. */
  readonly receivers: Int32Array;
  /** Every cell, each before its receiver. */
  readonly order: Int32Array;
  /** The rain of each cell and all above it. */
  readonly flow: Float32Array;
  /** The heights with each pit filled to its spill level. */
  readonly filled: Float32Array;
}

export function drain(
  heights: Grid,
  outlets: Uint8Array,
  rain: Float32Array | number,
  jitter: Jitter = NO_JITTER,
): Drainage {
  return withKernels((kernels) => {
    const count = heights.data.length;
    const router = new Router(kernels, heights, outlets);
    const surface = kernels.put(heights.data);
    const flow = typeof rain === 'number' ? kernels.floats(count, rain) : kernels.put(rain);
    router.route(surface, flow, jitter, surface);
    return {
      receivers: kernels.take(kernels.i32(router.receivers, count)),
      order: kernels.take(kernels.i32(router.order, count)),
      flow: kernels.take(kernels.f32(flow, count)),
      filled: kernels.take(kernels.f32(surface, count)),
    };
  });
}

/** The cells round a grid's edge, in order. */
export function edgeCells({ columns, rows }: GridShape): number[] {
  const cells: number[] = [];
  for (let column = 0; column < columns - 1; column++) cells.push(column);
  for (let row = 0; row < rows - 1; row++) cells.push(row * columns + columns - 1);
  for (let column = columns - 1; column > 0; column--) cells.push((rows - 1) * columns + column);
  for (let row = rows - 1; row > 0; row--) cells.push(row * columns);
  return cells;
}

/** The sea and the map's whole edge. */
export function openOutlets(shape: GridShape, sea?: Uint8Array): Uint8Array {
  const outlets = sea ? sea.slice() : new Uint8Array(shape.columns * shape.rows);
  for (const cell of edgeCells(shape)) outlets[cell] = 1;
  return outlets;
}
