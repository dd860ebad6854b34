import { type Kernels, wasm } from '../../core/generated/steps-kernels.js';
import { type KernelModule, lazyKernels } from '../../core/kernel.js';

export type StepKernels = KernelModule<Kernels>;

const stepKernels: () => StepKernels = lazyKernels<Kernels>(wasm);

/** Runs `work` with this thread's kernels of the steps, then frees what it allocated. */
export function withStepKernels<Result>(work: (kernels: StepKernels) => Result): Result {
  const kernels = stepKernels();
  return kernels.scope(() => work(kernels));
}
