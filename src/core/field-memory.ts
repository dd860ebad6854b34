import type { Kernels } from './generated/terrain-kernels.js';
import { blockSize, KernelModule, type Numbers, PAGE } from './kernel.js';
import { mapArrays } from './plain-data.js';

interface Block {
  readonly address: number;
  readonly end: number;
  /** The depth of the scope whose end frees it. */
  owner: number;
}

/**
 * In samples. A smaller array costs little to copy. The memory never shrinks and ends at 4 GB, so a field of a
 * simulation above 2049 stays outside it, where the garbage collector can give it back.
 */
const [LEAST_RESIDENT, MOST_RESIDENT] = [256 * 256, 2049 * 2049];

/**
 * Kernels on a memory that threads share, which holds fields as well as scratch.
 * Scopes free both, so nothing waits for the garbage collector, which does not count shared memory.
 */
export class FieldMemory extends KernelModule<Kernels> {
  /** In order of address. */
  private blocks: Block[] = [];
  private depth: number = 0;
  /** The depth of the innermost `withFields`, or 0 outside any. */
  private fieldsDepth: number = 0;
  /** Each growth gives the memory a new buffer. Views of the old ones stay valid. */
  private readonly buffers: WeakSet<ArrayBufferLike> = new WeakSet();

  override scope<Result>(work: () => Result): Result {
    this.depth++;
    try {
      return work();
    } finally {
      this.depth--;
      this.blocks = this.blocks.filter(({ owner }) => owner <= this.depth);
    }
  }

  override allocate(bytes: number): number {
    // In whole pages, a grid with a border fits the gap that one without has left.
    const size = bytes > PAGE ? Math.ceil(blockSize(bytes) / PAGE) * PAGE : blockSize(bytes);
    let [address, index] = [this.top, 0];
    while (index < this.blocks.length && this.blocks[index].address < address + size)
      address = this.blocks[index++].end;
    this.growTo(address + size);
    this.blocks.splice(index, 0, { address, end: address + size, owner: this.depth });
    return address;
  }

  override holds(values: ArrayBufferView): boolean {
    return this.buffers.has(values.buffer);
  }

  override take<Values extends Numbers>(view: Values): Values {
    if (!this.takesFieldsOf(view.length)) return super.take(view);
    this.buffers.add(view.buffer);
    this.handTo(this.fieldsDepth, view);
    return view;
  }

  takesFieldsOf(samples: number): boolean {
    return this.fieldsDepth > 0 && samples >= LEAST_RESIDENT && samples <= MOST_RESIDENT;
  }

  withFields<Result>(work: () => Result): Result {
    const outer = this.fieldsDepth;
    const keep = (values: Numbers): Numbers => {
      if (!this.holds(values)) return values;
      if (outer === 0) return super.take(values);
      this.handTo(outer, values);
      return values;
    };
    return this.scope(() => {
      this.fieldsDepth = this.depth;
      try {
        return mapArrays(work(), keep);
      } finally {
        this.fieldsDepth = outer;
      }
    });
  }

  /** Keeps the block under a view at least until the scope of this depth ends. */
  private handTo(owner: number, { byteOffset }: Numbers): void {
    const block = this.blocks.find(({ address, end }) => address <= byteOffset && byteOffset < end);
    if (!block) throw new Error('A field was used after the end of its withFields.');
    block.owner = Math.min(block.owner, owner);
  }
}
