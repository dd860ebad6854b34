import { cos } from '../core/maths.js';
import { formatKernels } from './kernels.js';

export interface JpegPixels {
  readonly columns: number;
  readonly rows: number;
  readonly channels: number;
  readonly samples: Uint8Array;
}

/** One component of a picture, in the kernels' memory. */
export interface Plane {
  readonly id: number;
  /** Blocks in each coding unit. */
  readonly across: number;
  readonly down: number;
  readonly quantiser: number;
  /** Pixels that each sample covers, across and down. */
  readonly spread: readonly number[];
  readonly blocksAcross: number;
  /** The levels begin a row of blocks before the coefficients, and overwrite them as they are used up. */
  readonly levels: number;
  readonly coefficients: number;
}

const COSINES = Float32Array.from(
  { length: 64 },
  (_, at) => (at < 8 ? Math.SQRT1_2 : cos(((2 * (at % 8) + 1) * (at >> 3) * Math.PI) / 16)) / 2,
);
const diagonalOf = (at: number): number => (at >> 3) + (at & 7);
const ZIGZAG = Uint8Array.from({ length: 64 }, (_, at) => at).sort(
  (a, b) => diagonalOf(a) - diagonalOf(b) || (diagonalOf(a) % 2 ? a - b : b - a),
);

/** Turns a plane's coefficients into its levels. */
export function transform(
  { blocksAcross, levels, coefficients, spread }: Plane,
  rows: number,
  steps: Float32Array,
): void {
  const kernels = formatKernels();
  const [stepsAt, places, cosines] = [steps, ZIGZAG, COSINES].map((table) => kernels.put(table));
  const spare = kernels.floats(64);
  for (let row = 0; row * 8 * spread[1] < rows; row++) {
    const done = row * blocksAcross * 64;
    kernels.call.inverseDct(coefficients + 2 * done, blocksAcross, stepsAt, places, cosines, spare, levels + done);
  }
}

/** Gives the address of any row of a plane at the picture's full size. */
function rowsOf(
  { levels, blocksAcross, spread: [wide, tall] }: Plane,
  columns: number,
  rows: number,
): (row: number) => number {
  const addressOf = (row: number): number => levels + row * blocksAcross * 8;
  if (wide * tall === 1) return addressOf;
  const kernels = formatKernels();
  const [sums, spread] = [kernels.allocate(2 * columns), kernels.allocate(columns)];
  const last = Math.ceil(rows / tall) - 1;
  return (row) => {
    const near = Math.floor(row / tall);
    const far = tall === 2 ? Math.max(0, Math.min(last, near + (row % 2 ? 1 : -1))) : near;
    kernels.call.spreadRow(addressOf(near), addressOf(far), Math.ceil(columns / wide), wide, sums, spread);
    return spread;
  };
}

/** Grey from one transformed plane, or RGB from three. */
export function joinPlanes(planes: readonly Plane[], columns: number, rows: number, isRgb: boolean): JpegPixels {
  const kernels = formatKernels();
  const channels = planes.length;
  const [first, second, third] = planes.map((plane) => rowsOf(plane, columns, rows));
  const joined = kernels.allocate(columns * channels);
  const samples = new Uint8Array(columns * rows * channels);
  for (let row = 0; row < rows; row++) {
    if (channels === 3) kernels.call.joinColours(first(row), second(row), third(row), columns, isRgb, joined);
    samples.set(kernels.u8(channels === 3 ? joined : first(row), columns * channels), row * columns * channels);
  }
  return { columns, rows, channels, samples };
}
