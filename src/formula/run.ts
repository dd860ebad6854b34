import type { KernelModule } from '../core/kernel.js';
import { keepRecent } from '../core/recent.js';
import type { Window } from '../core/window.js';
import { assemble, type RowKernel } from './assemble.js';
import type { Program } from './program.js';

/** Floats in the kernels' memory: the address of a window's first sample, and the samples from one row to the next. */
export interface Plane {
  readonly address: number;
  readonly pitch: number;
}

const KEPT_KERNELS = 512;
const compiled = new WeakMap<WebAssembly.Memory, Map<string, RowKernel>>();

export function kernelOf(program: Program, memory: WebAssembly.Memory): RowKernel {
  const known = compiled.get(memory) ?? new Map<string, RowKernel>();
  compiled.set(memory, known);
  const kept = known.get(program.key);
  if (kept) return kept;
  const module = new WebAssembly.Module(assemble(program, !(memory.buffer instanceof ArrayBuffer)));
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  return keepRecent(known, program.key, exports.row as RowKernel, KEPT_KERNELS);
}

/** The address of the table that a RowKernel takes. */
export function tableOf(kernels: KernelModule<unknown>, planes: readonly Plane[]): number {
  return kernels.put(Uint32Array.from(planes.flatMap(({ address, pitch }) => [address, 4 * pitch])));
}

/**
 * Fills `outputs` for a window. A row's last three samples may be written over the next row's first.
 * Gives the rows that may hold NaN or infinity.
 */
export function runProgram(
  kernels: KernelModule<unknown>,
  program: Program,
  { columns, rows, west, north, spacing }: Window,
  inputs: readonly Plane[],
  outputs: readonly Plane[],
): number[] {
  const kernel = kernelOf(program, kernels.memory);
  return kernels.scope(() => {
    const table = tableOf(kernels, [...outputs, ...inputs]);
    const suspects: number[] = [];
    // A call for each row lets the runtime swap in its optimised code part-way.
    for (let row = 0; row < rows; row++)
      if (kernel(table, row, columns, west, 0, (north - row) * Math.fround(spacing), spacing)) suspects.push(row);
    return suspects;
  });
}
