import { sharedFields } from './fields.js';
import { type Kernels, wasm } from './generated/terrain-kernels.js';
import type { Grid } from './grid.js';
import { type KernelModule, lazyKernels } from './kernel.js';

export type TerrainKernels = KernelModule<Kernels>;

const terrainKernels: () => TerrainKernels = lazyKernels<Kernels>(wasm);
/** While this thread fills a band: its instance on the shared memory. */
export let borrowed: TerrainKernels | undefined;

export function usingKernels(kernels: TerrainKernels, work: () => void): void {
  borrowed = kernels;
  try {
    work();
  } finally {
    borrowed = undefined;
  }
}

/** Runs `work` with this thread's terrain kernels, then frees what it allocated. */
export function withKernels<Result>(work: (kernels: TerrainKernels) => Result): Result {
  const kernels = borrowed ?? sharedFields.memory ?? terrainKernels();
  return kernels.scope(() => work(kernels));
}

/** The grid at an address that no kernel writes again. Outside `withFields` it is copied out. */
export function takeGrid(kernels: TerrainKernels, address: number, { columns, rows }: Omit<Grid, 'data'>): Grid {
  return { columns, rows, data: kernels.take(kernels.f32(address, columns * rows)) };
}

/** The address of a copy, a sample larger all round, of the grid at `address`. */
export function padded(kernels: TerrainKernels, address: number, { columns, rows }: Omit<Grid, 'data'>): number {
  const out = kernels.floats((columns + 2) * (rows + 2));
  kernels.call.pad(out, address, columns, rows);
  return out;
}
