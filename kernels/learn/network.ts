// Inference for the learned generators. Images are row by row, with each pixel's channels together.
// Every sum runs in a fixed order, so a pixel has the same bits wherever it lies in an image.

/** Tiles that are transformed at a time; one of their 16 products then fits the first-level cache. */
const CHUNK: usize = 32;

/** `product` = `a` (rows x inner) times `b`. Rows come in fours, and `b` in panels of 8 columns. */
export function multiply(a: usize, b: usize, product: usize, rows: usize, inner: usize, columns: usize): void {
  const aRow = inner << 2;
  const productRow = columns << 2;
  for (let column: usize = 0; column < columns; column += 8) {
    const panel = b + column * aRow;
    for (let row: usize = 0; row < rows; row += 4) {
      let s0 = f32x4.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      let s4 = s0;
      let s5 = s0;
      let s6 = s0;
      let s7 = s0;
      let from = a + row * aRow;
      let weights = panel;
      const end = from + aRow;
      do {
        const low = v128.load(weights);
        const high = v128.load(weights, 16);
        let x = v128.load32_splat(from);
        s0 = f32x4.add(s0, f32x4.mul(x, low));
        s1 = f32x4.add(s1, f32x4.mul(x, high));
        x = v128.load32_splat(from + aRow);
        s2 = f32x4.add(s2, f32x4.mul(x, low));
        s3 = f32x4.add(s3, f32x4.mul(x, high));
        x = v128.load32_splat(from + 2 * aRow);
        s4 = f32x4.add(s4, f32x4.mul(x, low));
        s5 = f32x4.add(s5, f32x4.mul(x, high));
        x = v128.load32_splat(from + 3 * aRow);
        s6 = f32x4.add(s6, f32x4.mul(x, low));
        s7 = f32x4.add(s7, f32x4.mul(x, high));
        from += 4;
        weights += 32;
      } while (from < end);
      const to = product + row * productRow + (column << 2);
      v128.store(to, s0);
      v128.store(to, s1, 16);
      v128.store(to + productRow, s2);
      v128.store(to + productRow, s3, 16);
      v128.store(to + 2 * productRow, s4);
      v128.store(to + 2 * productRow, s5, 16);
      v128.store(to + 3 * productRow, s6);
      v128.store(to + 3 * productRow, s7, 16);
    }
  }
}

/** One row of a tile's transform: the row `first` plus `sign` times the row `second`, then the same across. */
function spreadRow(first: usize, second: usize, subtract: bool, pixel: usize, to: usize, plane: usize): void {
  const a = combine(first, second, subtract);
  const b = combine(first + pixel, second + pixel, subtract);
  const c = combine(first + 2 * pixel, second + 2 * pixel, subtract);
  const d = combine(first + 3 * pixel, second + 3 * pixel, subtract);
  v128.store(to, f32x4.sub(a, c));
  v128.store(to + plane, f32x4.add(b, c));
  v128.store(to + 2 * plane, f32x4.sub(c, b));
  v128.store(to + 3 * plane, f32x4.sub(b, d));
}

function combine(first: usize, second: usize, subtract: bool): v128 {
  return subtract ? f32x4.sub(v128.load(first), v128.load(second)) : f32x4.add(v128.load(first), v128.load(second));
}

function upper(at: usize, step: usize): v128 {
  return f32x4.add(combine(at, at + step, false), v128.load(at + 2 * step));
}

function lower(at: usize, step: usize): v128 {
  return f32x4.sub(combine(at + step, at + 2 * step, true), v128.load(at + 3 * step));
}

/** Planes are offset by a cache line, or all 16 would compete for one cache set. */
function planeBytes(channels: usize): usize {
  return CHUNK * (channels << 2) + 64;
}

export function scratchBytes(inputs: usize, outputs: usize): usize {
  return 16 * (planeBytes(inputs) + planeBytes(outputs));
}

/**
 * Two rows of a 3 x 3 convolution without padding, by Winograd's F(2 x 2, 3 x 3), which needs 4 products a pixel for 9.
 * `columns`, the width of the result, is even. `weights` are 16 transformed matrices, laid out for `multiply`.
 */
export function convolveRowPair(
  source: usize,
  weights: usize,
  target: usize,
  scratch: usize,
  columns: usize,
  inputs: usize,
  outputs: usize,
): void {
  const inPixel = inputs << 2;
  const outPixel = outputs << 2;
  const inRow = (columns + 2) * inPixel;
  const outRow = columns * outPixel;
  const inPlane = planeBytes(inputs);
  const outPlane = planeBytes(outputs);
  const products = scratch + 16 * inPlane;
  for (let start: usize = 0; start < columns >> 1; start += CHUNK) {
    const tiles = min(CHUNK, (columns >> 1) - start);
    for (let tile: usize = 0; tile < tiles; tile++) {
      for (let lane: usize = 0; lane < inPixel; lane += 16) {
        const from = source + 2 * (start + tile) * inPixel + lane;
        const to = scratch + tile * inPixel + lane;
        inline.always(spreadRow(from, from + 2 * inRow, true, inPixel, to, inPlane));
        inline.always(spreadRow(from + inRow, from + 2 * inRow, false, inPixel, to + 4 * inPlane, inPlane));
        inline.always(spreadRow(from + 2 * inRow, from + inRow, true, inPixel, to + 8 * inPlane, inPlane));
        inline.always(spreadRow(from + inRow, from + 3 * inRow, true, inPixel, to + 12 * inPlane, inPlane));
      }
    }
    for (let k: usize = 0; k < 16; k++) {
      multiply(scratch + k * inPlane, weights + k * inputs * outPixel, products + k * outPlane, tiles, inputs, outputs);
    }
    for (let tile: usize = 0; tile < tiles; tile++) {
      for (let lane: usize = 0; lane < outPixel; lane += 16) {
        const from = products + tile * outPixel + lane;
        const to = target + 2 * (start + tile) * outPixel + lane;
        const step = outPlane << 2;
        const b = upper(from + outPlane, step);
        const c = upper(from + 2 * outPlane, step);
        v128.store(to, f32x4.add(f32x4.add(upper(from, step), b), c));
        v128.store(to + outPixel, f32x4.sub(f32x4.sub(b, c), upper(from + 3 * outPlane, step)));
        const f = lower(from + outPlane, step);
        const g = lower(from + 2 * outPlane, step);
        v128.store(to + outRow, f32x4.add(f32x4.add(lower(from, step), f), g));
        v128.store(to + outRow + outPixel, f32x4.sub(f32x4.sub(f, g), lower(from + 3 * outPlane, step)));
      }
    }
  }
}

/**
 * Scales and shifts each channel, then applies a leaky ReLU. There are `count` rows of scales and of shifts;
 * with more than one, each pixel mixes them by its own `count` shares.
 */
export function activate(
  image: usize,
  pixels: usize,
  channels: usize,
  scales: usize,
  shifts: usize,
  shares: usize,
  count: usize,
  leak: f32,
): void {
  const pixel = channels << 2;
  const slope = f32x4.splat(leak);
  for (let i: usize = 0; i < pixels; i++) {
    for (let lane: usize = 0; lane < pixel; lane += 16) {
      let scale = v128.load(scales + lane);
      let shift = v128.load(shifts + lane);
      if (count > 1) {
        scale = f32x4.splat(0);
        shift = scale;
        for (let k: usize = 0; k < count; k++) {
          const share = v128.load32_splat(shares + ((i * count + k) << 2));
          scale = f32x4.add(scale, f32x4.mul(share, v128.load(scales + k * pixel + lane)));
          shift = f32x4.add(shift, f32x4.mul(share, v128.load(shifts + k * pixel + lane)));
        }
      }
      const at = image + i * pixel + lane;
      const value = f32x4.add(f32x4.mul(v128.load(at), scale), shift);
      v128.store(at, f32x4.pmax(value, f32x4.mul(value, slope)));
    }
  }
}
