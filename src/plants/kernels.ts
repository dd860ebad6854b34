import { type Kernels, wasm } from '../core/generated/plants-kernels.js';
import { type KernelModule, lazyKernels } from '../core/kernel.js';

export type PlantKernels = KernelModule<Kernels>;

const plantKernels: () => PlantKernels = lazyKernels<Kernels>(wasm);

/** Runs `work` with this thread's kernels for plants, then frees what it allocated. */
export function withPlantKernels<Result>(work: (kernels: PlantKernels) => Result): Result {
  const kernels = plantKernels();
  return kernels.scope(() => work(kernels));
}
