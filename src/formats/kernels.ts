import { type Kernels, wasm } from '../core/generated/formats-kernels.js';
import { type KernelModule, lazyKernels } from '../core/kernel.js';

export const formatKernels: () => KernelModule<Kernels> = lazyKernels<Kernels>(wasm);
