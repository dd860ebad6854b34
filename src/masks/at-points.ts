// A mask between the samples of a window. Its inputs are read there and the formula comes after, so a hard edge stays hard.
import { type Box, shared } from '../core/geometry.js';
import { bilinear, rangeOf } from '../core/grid.js';
import { clamp } from '../core/maths.js';
import { withKernels } from '../core/terrain-kernels.js';
import { boxOfWindow, type Window } from '../core/window.js';
import type { RowKernel } from '../formula/assemble.js';
import { kernelOf } from '../formula/run.js';
import type { Drawing } from '../terrain/drawn-sources.js';
import type { StretchedGrid } from '../terrain/file-source.js';
import { groundAt, inputAt, notFinite, shareOf } from './evaluate.js';
import { type Mask, type MaskGround, type MaskInput, type SourceInput, stencilOf } from './mask.js';
import { samplePortable } from './portable.js';

type Reader = (x: number, y: number) => number;

/** In metres: a curve or a polygon is read at the nearest point of a lattice this fine. */
const FINE_SPACING = 1 / 256;
/** The memory of one page: a table, and then for the output and each input 3 rows of 4 floats, with the point in the middle. */
const [SLOTS, SLOT_FLOATS, PITCH, MIDDLE] = [300, 16, 4, 5];
const FIRST_SLOT = 2 * SLOTS;
const BESIDE = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];

let scratch: { memory: WebAssembly.Memory; floats: Float32Array } | undefined;

function slotOf(entry: number): number {
  return FIRST_SLOT + entry * SLOT_FLOATS + MIDDLE;
}

function openScratch(): NonNullable<typeof scratch> {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const table = new Uint32Array(memory.buffer);
  for (let entry = 0; entry < SLOTS; entry++) table.set([4 * slotOf(entry), 4 * PITCH], 2 * entry);
  return { memory, floats: new Float32Array(memory.buffer) };
}

function pictureOf(input: MaskInput): StretchedGrid | undefined {
  const grid =
    input.kind === 'source' && input.source.kind === 'grid' ? (input.source.data as StretchedGrid) : undefined;
  return grid?.interpolation === 'linear' ? grid : undefined;
}

/** All of a black pixel is black, and all of a white one white. */
function pictureReader({ columns, rows, samples, size }: StretchedGrid, input: SourceInput): Reader {
  const grid = { columns, rows, data: samples };
  return (x, y): number => {
    const column = clamp(x / size[0], 0, 1) * (columns - 1);
    const row = clamp(1 - y / size[1], 0, 1) * (rows - 1);
    const own = shareOf(samples[Math.round(row) * columns + Math.round(column)], input);
    return own === 0 || own === 1 ? own : shareOf(bilinear(grid, column, row), input);
  };
}

function isBlackWithin(
  { columns, rows, samples, size }: StretchedGrid,
  input: SourceInput,
  [west, south, east, north]: Box,
): boolean {
  const pixel = (share: number, count: number): number => Math.round(clamp(share, 0, 1) * (count - 1));
  const [left, right] = [pixel(west / size[0], columns), pixel(east / size[0], columns)];
  for (let row = pixel(1 - north / size[1], rows); row <= pixel(1 - south / size[1], rows); row++)
    if (
      rangeOf(samples.subarray(row * columns + left, row * columns + right + 1)).some(
        (value) => shareOf(value, input) > 0,
      )
    )
      return false;
  return true;
}

/** Reads the first output of a mask anywhere within a window, but for its outermost cells. */
export class MaskAtPoints {
  /** Whether it is known to be 0 all over the window. */
  readonly isEmpty: boolean = false;
  private readonly readers: readonly Reader[];
  private readonly kernel: RowKernel;
  private readonly floats: Float32Array;
  /** The input whose neighbours are read too, or -1. */
  private readonly sloped: number;

  constructor(
    private readonly mask: Mask,
    private readonly window: Window,
    ground: MaskGround,
  ) {
    scratch ??= openScratch();
    this.floats = scratch.floats;
    this.kernel = kernelOf(mask.program, scratch.memory);
    this.sloped = stencilOf(mask) ? mask.inputs.findIndex(({ kind }) => kind === 'height') : -1;
    const read = mask.inputs.map((input) => this.readerOf(input, ground));
    this.readers = read.map(({ reader }) => reader);
    // Only a source alone can be told to be empty without trying every point.
    this.isEmpty = mask.isSource === true && read[0].isBlack();
  }

  at(x: number, y: number): number {
    const { floats, readers, sloped } = this;
    const { spacing } = this.window;
    for (let input = 0; input < readers.length; input++) floats[slotOf(1 + input)] = readers[input](x, y);
    if (sloped >= 0)
      for (const [east, south] of BESIDE)
        floats[slotOf(1 + sloped) + east + PITCH * south] = readers[sloped](x + east * spacing, y - south * spacing);
    this.kernel(0, 0, 1, 0, x, y, spacing);
    const value = floats[slotOf(0)];
    if (!Number.isFinite(value)) throw notFinite(this.mask, 0, [x, y]);
    return value;
  }

  private readerOf(input: MaskInput, ground: MaskGround): { reader: Reader; isBlack(): boolean } {
    const { mask, window } = this;
    const picture = pictureOf(input);
    if (picture && input.kind === 'source')
      return {
        reader: pictureReader(picture, input),
        isBlack: () => isBlackWithin(picture, input, boxOfWindow(window)),
      };
    if (input.kind === 'source' && input.source.kind === 'drawing') {
      const reader: Reader = (x, y) => {
        const point = {
          spacing: FINE_SPACING,
          west: Math.round(x / FINE_SPACING),
          north: Math.round(y / FINE_SPACING),
          columns: 1,
          rows: 1,
        };
        return shareOf(samplePortable(input.source, point)[0], input);
      };
      return {
        reader,
        isBlack: () => shareOf(0, input) === 0 && !shared((input.source.data as Drawing).box, boxOfWindow(window)),
      };
    }
    const { columns, rows } = window;
    const values = new Float32Array(columns * rows);
    withKernels((kernels) => {
      const { address, pitch } = inputAt(kernels, input, mask.size, window, groundAt(kernels, mask, window, ground));
      for (let row = 0; row < rows; row++) values.set(kernels.f32(address + 4 * row * pitch, columns), row * columns);
    });
    const grid = { columns, rows, data: values };
    const { spacing, west, north } = window;
    return {
      reader: (x, y) => bilinear(grid, x / spacing - west, north - y / spacing),
      isBlack: () => !values.some(Boolean),
    };
  }
}
