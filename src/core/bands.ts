import { FieldMemory } from './field-memory.js';
import { type ArrayType, newArray, sharedFields, withFields } from './fields.js';
import { type Kernels, sharedWasm } from './generated/terrain-kernels.js';
import type { GridShape } from './grid.js';
import { compile, KernelModule, type Numbers } from './kernel.js';
import { mapArrays } from './plain-data.js';
import type { Job, Pool } from './pool.js';
import { borrowed, type TerrainKernels, usingKernels, withKernels } from './terrain-kernels.js';

type Arrays = Record<string, Numbers>;
/** Arrays of floats, by name. */
export type Floats<Name extends string> = Record<Name, Float32Array>;

/** The rows from `top` up to `bottom` of a grid, which hold its samples from `first` up to `end`. */
export interface Band extends GridShape {
  readonly top: number;
  readonly bottom: number;
  readonly first: number;
  readonly end: number;
}

/**
 * Work on a grid that can be split by rows. `fill` may read its inputs anywhere, and writes its own band of each output,
 * so the bits are the same however the rows are split. Inputs are plain data, and may be addresses for the kernels.
 */
export interface Rows<Inputs, Outputs extends Arrays> {
  readonly name: string;
  readonly outputs: { readonly [Name in keyof Outputs]: ArrayType<Outputs[Name]> };
  fill(inputs: Inputs, outputs: Outputs, band: Band): void;
}

interface Work<Inputs, Outputs> extends GridShape {
  readonly inputs: Inputs;
  readonly outputs: Outputs;
  readonly bandRows: number;
  /** The counters below, then 1 for each band that was filled. */
  readonly state: Int32Array;
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  /** Where the workers' scratch starts. */
  readonly scratch: number;
}

/** Worker threads know every constant that is exported with this type. */
export type RowLoop<Inputs, Outputs extends Arrays = Record<never, never>> = Rows<Inputs, Outputs> &
  Job<Work<Inputs, Outputs>, void>;

const [TAKEN, ENDED, HELPERS, FILLED] = [0, 1, 2, 3];
/** In samples: below the first, waking a thread costs more than it saves. The second is a fraction of a millisecond. */
const [LEAST_SPLIT, BAND_SAMPLES] = [512 * 512, 32 * 1024];
/** A kernel writes whole vectors, which in a narrower grid could run on past the next row. */
const LEAST_COLUMNS = 4;
/** For each worker. */
const SCRATCH_BYTES = 1024 * 1024;
/** WebAssembly's 4 GB. */
const MOST_PAGES = 65536;
/** A band is given up for lost after so many waits of so many milliseconds. A suspended program uses up only one. */
const [MOST_WAITS, WAIT] = [600, 100];

/** The pools of the world passes under way on this thread. */
const pools: Pool[] = [];
/** A pass reuses the last one's memory unless that has been collected, so a thread never has two. */
let lastMemory: WeakRef<FieldMemory> | undefined;
let module: WebAssembly.Module | undefined;

function bandOf({ columns, rows }: GridShape, top: number, count: number): Band {
  const bottom = Math.min(rows, top + count);
  return { columns, rows, top, bottom, first: top * columns, end: bottom * columns };
}

/** Fills bands until none is left. A thread that comes late finds none, so nobody waits for one that is busy. */
function takeBands<Inputs, Outputs extends Arrays>(
  { fill }: Rows<Inputs, Outputs>,
  work: Work<Inputs, Outputs>,
  kernels: TerrainKernels,
): void {
  const { state, bandRows } = work;
  for (let band = Atomics.add(state, TAKEN, 1); FILLED + band < state.length; band = Atomics.add(state, TAKEN, 1)) {
    try {
      usingKernels(kernels, () => fill(work.inputs, work.outputs, bandOf(work, band * bandRows, bandRows)));
      Atomics.store(state, FILLED + band, 1);
    } catch {
      // The caller fills this band again once all have ended, and so meets the error itself.
    }
    Atomics.add(state, ENDED, 1);
    Atomics.notify(state, ENDED);
  }
}

function awaitBands(state: Int32Array, bands: number): void {
  for (let waits = 0; Atomics.load(state, ENDED) < bands; waits++) {
    if (waits === MOST_WAITS + bands) {
      // It might yet write there.
      lastMemory = undefined;
      throw new Error('A worker thread stopped in the middle of its work.');
    }
    const [ended, until] = [Atomics.load(state, ENDED), performance.now() + WAIT];
    // A page's main thread may not sleep.
    if ('document' in globalThis)
      while (ended < bands && Atomics.load(state, ENDED) === ended && performance.now() < until);
    else if (ended < bands) Atomics.wait(state, ENDED, ended, WAIT);
  }
}

export function defineLoop<Inputs, Outputs extends Arrays>(rows: Rows<Inputs, Outputs>): RowLoop<Inputs, Outputs> {
  return {
    ...rows,
    run(work): void {
      if (FILLED + Atomics.load(work.state, TAKEN) >= work.state.length) return;
      const start = work.scratch + SCRATCH_BYTES * Atomics.add(work.state, HELPERS, 1);
      takeBands(rows, work, new KernelModule<Kernels>(work.module, work.memory, [start, start + SCRATCH_BYTES]));
    },
  };
}

/** Runs a loop over a grid of this shape and gives its outputs. In a world pass, idle workers take some of the rows. */
export function inBands<Inputs, Outputs extends Arrays>(
  loop: Rows<Inputs, Outputs>,
  inputs: Inputs,
  { columns, rows }: GridShape,
): Outputs {
  return withFields(() => {
    const made = Object.entries<ArrayType>(loop.outputs).map(([name, Type]) => [name, newArray(Type, columns * rows)]);
    const outputs: Outputs = Object.fromEntries(made);
    const [{ memory }, pool] = [sharedFields, pools.at(-1)];
    const isWorthIt = columns * rows >= LEAST_SPLIT && columns >= LEAST_COLUMNS && !borrowed;
    if (!memory || !pool || !isWorthIt || !Object.values(outputs).every((values) => memory.holds(values))) {
      loop.fill(inputs, outputs, bandOf({ columns, rows }, 0, rows));
      return outputs;
    }
    const bandRows = Math.ceil(BAND_SAMPLES / columns);
    const bands = Math.ceil(rows / bandRows);
    const helpers = Math.min(pool.threads, bands) - 1;
    const bringIn = (values: Numbers): Numbers => {
      if (values.buffer instanceof SharedArrayBuffer) return values;
      const address = memory.put(values);
      return new (values.constructor as ArrayType)(memory.memory.buffer, address, values.length);
    };
    const work = {
      ...{ columns, rows, bandRows, outputs, module: memory.module, memory: memory.memory },
      inputs: mapArrays(inputs, bringIn),
      state: new Int32Array(new SharedArrayBuffer(4 * (FILLED + bands))),
      scratch: memory.allocate(helpers * SCRATCH_BYTES),
    };
    pool.offer(loop.name, work, helpers);
    takeBands(loop, work, memory);
    awaitBands(work.state, bands);
    for (let band = 0; band < bands; band++)
      if (!work.state[FILLED + band]) loop.fill(inputs, outputs, bandOf(work, band * bandRows, bandRows));
    return outputs;
  });
}

/**
 * Has `kernel` write `count` rows from `top` to `address`, for all of a band of the grid at `out`.
 * Its last vector runs on into the next row, which may be another thread's, so the last row goes by way of scratch.
 */
export function writeRows(
  out: number,
  { columns, rows, top, bottom, first, end }: Band,
  kernel: (address: number, top: number, count: number) => void,
): void {
  const direct = bottom === rows ? bottom - top : bottom - top - 1;
  kernel(out + 4 * first, top, direct);
  if (bottom === rows) return;
  withKernels((kernels) => {
    const line = kernels.floats(columns);
    kernel(line, bottom - 1, 1);
    kernels.call.copy(out + 4 * (end - columns), line, 4 * columns);
  });
}

function openMemory(): FieldMemory | undefined {
  try {
    module ??= compile(sharedWasm);
    return new FieldMemory(module, new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true }));
  } catch (error) {
    // A phone or a 32-bit browser may refuse the address space. All rows then stay on this thread.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Lets the pool's workers take bands while `work` runs, if it has several and grids of this shape are worth splitting. */
export async function withBands<Result>(pool: Pool, shape: GridShape, work: () => Promise<Result>): Promise<Result> {
  if (pool.threads === 1 || shape.columns * shape.rows < LEAST_SPLIT) return work();
  sharedFields.memory ??= lastMemory?.deref() ?? openMemory();
  lastMemory = sharedFields.memory && new WeakRef(sharedFields.memory);
  pools.push(pool);
  try {
    return await work();
  } finally {
    pools.splice(pools.indexOf(pool), 1);
    if (pools.length === 0) sharedFields.memory = undefined;
  }
}
