import type { FieldMemory } from './field-memory.js';
import type { Numbers } from './kernel.js';

export interface ArrayType<Values extends Numbers = Numbers> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): Values;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Values;
}

/** `memory` is set while worker threads help this one with a world pass. */
export const sharedFields: { memory?: FieldMemory } = {};

/**
 * Runs `work` with its large grids in shared memory, where kernels and threads read them without a copy.
 * Only those in its result, which must be plain data, outlive it; the outermost call copies them out to ordinary arrays.
 * So `work` must be synchronous, and must store no grid anywhere else.
 */
export function withFields<Result>(work: () => Result): Result {
  return sharedFields.memory ? sharedFields.memory.withFields(work) : work();
}

/** With no `value`, all of it must be written before it is read. Within `withFields` it lies in shared memory. */
export function newArray<Values extends Numbers>(Type: ArrayType<Values>, length: number, value?: number): Values {
  const { memory } = sharedFields;
  if (!memory?.takesFieldsOf(length))
    return value === undefined || value === 0 ? new Type(length) : (new Type(length).fill(value) as Values);
  const address = memory.allocate(length * Type.BYTES_PER_ELEMENT);
  const values = memory.take(new Type(memory.memory.buffer, address, length));
  return value === undefined ? values : (values.fill(value) as Values);
}
