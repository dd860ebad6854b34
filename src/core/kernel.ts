type Numbers = Float32Array | Float64Array | Int32Array | Uint32Array | Uint16Array | Uint8Array;

const PAGE = 65536;
// SIMD loops run to the end of their last vector, so every block has room after it.
const SLACK = 64;

/**
 * One thread's instance of a WebAssembly module, with its memory as a stack of scratch blocks.
 * Kernels take addresses and allocate nothing. Allocation may move the memory, so take views after the last one.
 */
export class KernelModule<Functions> {
  readonly call: Functions;
  private readonly memory: WebAssembly.Memory;
  private top: number;

  constructor(base64: string) {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes));
    this.call = exports as Functions;
    this.memory = exports.memory as WebAssembly.Memory;
    this.top = this.memory.buffer.byteLength + SLACK;
  }

  /** Runs `work`, then frees all that it allocated. */
  scope<Result>(work: () => Result): Result {
    const top = this.top;
    try {
      return work();
    } finally {
      this.top = top;
    }
  }

  /** The address of a block with unknown content. */
  allocate(bytes: number): number {
    const address = this.top;
    const top = address + Math.ceil(bytes / SLACK) * SLACK + SLACK;
    const missing = top - this.memory.buffer.byteLength;
    // Each growth costs a garbage collection, and pages that are never touched cost nothing.
    if (missing > 0) this.memory.grow(Math.ceil(missing / PAGE) + 1024);
    this.top = top;
    return address;
  }

  /** The address of `count` 32-bit values, filled with `value` as floats if one is given. */
  floats(count: number, value?: number): number {
    const address = this.allocate(count * 4);
    if (value !== undefined) this.f32(address, count).fill(value);
    return address;
  }

  /** The address of a copy of `values`, which must lie outside this memory. */
  put(values: Numbers): number {
    const address = this.allocate(values.byteLength);
    this.u8(address, values.byteLength).set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    return address;
  }

  f32(address: number, count: number): Float32Array {
    return new Float32Array(this.memory.buffer, address, count);
  }

  i32(address: number, count: number): Int32Array {
    return new Int32Array(this.memory.buffer, address, count);
  }

  u16(address: number, count: number): Uint16Array {
    return new Uint16Array(this.memory.buffer, address, count);
  }

  u8(address: number, count: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, address, count);
  }
}

/** Compiles the module on first use. */
export function lazyKernels<Functions>(base64: string): () => KernelModule<Functions> {
  let module: KernelModule<Functions> | undefined;
  return (): KernelModule<Functions> => {
    module ??= new KernelModule<Functions>(base64);
    return module;
  };
}
