// Convolutions of square images [batch, side, side, channels] by weights [taps, wide channels, narrow channels].
// They are gathers and matrix products, which ONNX Runtime runs faster than its own Conv when the weights change.
// The three forms are each other's derivatives.
import { matmul, pad, reshape, sumTo, transpose } from './operations.js';
import { causedBy, integers, node, type Tensor } from './tensor.js';

export interface Stencil {
  readonly size: number;
  readonly stride: number;
  readonly padding: number;
}

const gathered = new WeakMap<Tensor, Map<string, Tensor>>();

function narrowSide(side: number, { size, stride, padding }: Stencil): number {
  return (side + 2 * padding - size) / stride + 1;
}

/** For each narrow pixel and tap, the wide pixel that it reads, or -1 for padding. */
function tapTable(side: number, stencil: Stencil): number[] {
  const { size, stride, padding } = stencil;
  const narrow = narrowSide(side, stencil);
  return Array.from({ length: narrow * narrow * size * size }, (_, i) => {
    const [pixel, tap] = [Math.floor(i / (size * size)), i % (size * size)];
    const x = (pixel % narrow) * stride + (tap % size) - padding;
    const y = Math.floor(pixel / narrow) * stride + Math.floor(tap / size) - padding;
    return x < 0 || y < 0 || x >= side || y >= side ? -1 : y * side + x;
  });
}

/** Picks rows of each image; -1 picks zeros. */
function gather(x: Tensor, channels: number, table: readonly number[]): Tensor {
  const rows = reshape(x, [x.shape[0], -1, channels]);
  const source = table.includes(-1) ? pad(rows, 1, 0, 1) : rows;
  return node('Gather', [x.shape[0], table.length, channels], [source, integers(table)], { axis: { int: 1 } });
}

/** A row for each narrow pixel, holding all that it reads. */
function patchesOf(wide: Tensor, stencil: Stencil): Tensor {
  const known = gathered.get(wide) ?? new Map<string, Tensor>();
  const key = JSON.stringify(stencil);
  const [, side, , channels] = wide.shape;
  const patches =
    known.get(key) ??
    reshape(gather(wide, channels, tapTable(side, stencil)), [-1, stencil.size * stencil.size * channels]);
  gathered.set(wide, known.set(key, patches));
  return patches;
}

export function convolve(wide: Tensor, weights: Tensor, stencil: Stencil): Tensor {
  const side = narrowSide(wide.shape[1], stencil);
  const channels = weights.shape[2];
  const product = matmul(patchesOf(wide, stencil), reshape(weights, [-1, channels]));
  return causedBy(
    reshape(product, [wide.shape[0], side, side, channels]),
    [wide, (dy) => convolveTransposed(dy, weights, stencil)],
    [weights, (dy) => correlate(wide, dy, stencil)],
  );
}

export function convolveTransposed(narrow: Tensor, weights: Tensor, stencil: Stencil): Tensor {
  const { size, stride, padding } = stencil;
  const [batch, narrowLength, , narrowChannels] = narrow.shape;
  const [taps, channels] = weights.shape;
  const side = (narrowLength - 1) * stride + size - 2 * padding;
  const table = tapTable(side, stencil);
  let result: Tensor;
  if (stride === 1) {
    const readers = Array(side * side * taps).fill(-1);
    for (const [i, pixel] of table.entries()) if (pixel >= 0) readers[pixel * taps + (i % taps)] = Math.floor(i / taps);
    const patches = reshape(gather(narrow, narrowChannels, readers), [-1, taps * narrowChannels]);
    result = matmul(patches, reshape(transpose(weights, [0, 2, 1]), [-1, channels]));
  } else {
    // Most taps of a strided stencil miss a given pixel, so multiply first and gather only those that hit.
    const layers = Math.ceil(size / stride) * Math.ceil(size / stride);
    const hits = new Int32Array(side * side);
    const sources = Array(layers * side * side).fill(-1);
    for (const [i, pixel] of table.entries()) if (pixel >= 0) sources[hits[pixel]++ * side * side + pixel] = i;
    const spread = matmul(reshape(narrow, [-1, narrowChannels]), reshape(weights, [-1, narrowChannels]), false, true);
    const stacked = reshape(gather(reshape(spread, [batch, -1]), channels, sources), [batch, layers, -1]);
    result = sumTo(stacked, [batch, 1, side * side * channels]);
  }
  return causedBy(
    reshape(result, [batch, side, side, channels]),
    [narrow, (dy) => convolve(dy, weights, stencil)],
    [weights, (dy) => correlate(dy, narrow, stencil)],
  );
}

function correlate(wide: Tensor, narrow: Tensor, stencil: Stencil): Tensor {
  const [patches, rows] = [patchesOf(wide, stencil), reshape(narrow, [-1, narrow.shape[3]])];
  // ONNX Runtime copies the transposed factor slowly, so with few channels that should be the small one.
  const product =
    rows.shape[1] * 16 < rows.shape[0]
      ? transpose(reshape(matmul(rows, patches, true), [rows.shape[1], 1, -1]), [2, 1, 0])
      : matmul(patches, rows, true);
  return causedBy(
    reshape(product, [stencil.size * stencil.size, wide.shape[3], narrow.shape[3]]),
    [wide, (dy) => convolveTransposed(narrow, dy, stencil)],
    [narrow, (dy) => convolve(wide, dy, stencil)],
  );
}
