import { type Kernels, wasm } from '../core/generated/culture-kernels.js';
import { type KernelModule, lazyKernels } from '../core/kernel.js';

export type CultureKernels = KernelModule<Kernels>;

const cultureKernels: () => CultureKernels = lazyKernels<Kernels>(wasm);

/** Runs `work` with this thread's kernels, then frees what it allocated. */
export function withCultureKernels<Result>(work: (kernels: CultureKernels) => Result): Result {
  const kernels = cultureKernels();
  return kernels.scope(() => work(kernels));
}
