export type Numbers = Float32Array | Float64Array | Int32Array | Uint32Array | Uint16Array | Uint8Array;

export const PAGE: number = 65536;
// SIMD loops run to the end of their last vector, so every block has room after it.
const SLACK = 64;

export function blockSize(bytes: number): number {
  return Math.ceil(bytes / SLACK) * SLACK + SLACK;
}

export function compile(base64: string): WebAssembly.Module {
  return new WebAssembly.Module(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
}

/**
 * One thread's instance of a WebAssembly module, with its memory as a stack of scratch blocks.
 * Kernels take addresses and allocate nothing. Allocation may move the memory, so take views after the last one.
 */
export class KernelModule<Functions> {
  readonly call: Functions;
  readonly memory: WebAssembly.Memory;
  protected top: number;
  private readonly limit: number;

  /** A module that imports a shared `memory` is given it, and on a worker the addresses between which its scratch lies. */
  constructor(
    readonly module: WebAssembly.Module,
    memory?: WebAssembly.Memory,
    scratch?: readonly [number, number],
  ) {
    const { exports } = new WebAssembly.Instance(module, memory && { env: { memory } });
    this.call = exports as Functions;
    this.memory = exports.memory as WebAssembly.Memory;
    [this.top, this.limit] = scratch ?? [this.memory.buffer.byteLength + SLACK, Infinity];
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
    this.growTo(address + blockSize(bytes));
    this.top += blockSize(bytes);
    return address;
  }

  protected growTo(end: number): void {
    if (end > this.limit) throw new RangeError("A band needs more than a worker's scratch.");
    const missing = end - this.memory.buffer.byteLength;
    // Each growth costs a garbage collection, and pages that are never touched cost nothing.
    if (missing > 0) this.memory.grow(Math.ceil(missing / PAGE) + 1024);
  }

  /** The address of `count` 32-bit values, filled with `value` as floats if one is given. */
  floats(count: number, value?: number): number {
    const address = this.allocate(count * 4);
    if (value !== undefined) this.f32(address, count).fill(value);
    return address;
  }

  /** The address of a copy of `values`, which must not be a view of scratch. */
  put(values: Numbers): number {
    const address = this.allocate(values.byteLength);
    this.u8(address, values.byteLength).set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    return address;
  }

  /** Whether `values` is a field that lies in this memory. */
  holds(_values: ArrayBufferView): boolean {
    return false;
  }

  /** The address of `values`, for a kernel that only reads them. They are copied in unless they lie here already. */
  read(values: Numbers): number {
    return this.holds(values) ? values.byteOffset : this.put(values);
  }

  /** The content of a view that no kernel writes again, as an array that outlives the scope. */
  take<Values extends Numbers>(view: Values): Values {
    return view.slice() as Values;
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
    module ??= new KernelModule<Functions>(compile(base64));
    return module;
  };
}
