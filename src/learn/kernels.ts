import { type Kernels, wasm } from '../core/generated/learn-kernels.js';
import { type KernelModule, lazyKernels } from '../core/kernel.js';

export const learnKernels: () => KernelModule<Kernels> = lazyKernels<Kernels>(wasm);

export const PANEL = 8;

/** A matrix as the `multiply` kernel reads it: in panels of 8 columns, the last padded with zeros. */
export function panelsOf(
  inner: number,
  columns: number,
  valueAt: (row: number, column: number) => number,
): Float32Array {
  const panels = new Float32Array(inner * Math.ceil(columns / PANEL) * PANEL);
  for (let row = 0; row < inner; row++) {
    for (let column = 0; column < columns; column++) {
      const lane = column % PANEL;
      panels[(column - lane) * inner + row * PANEL + lane] = valueAt(row, column);
    }
  }
  return panels;
}
