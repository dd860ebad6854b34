import type { Grid } from '../../core/grid.js';
import type { Draws } from '../draws.js';
import { applyTaps, bell, series, slidingTaps } from '../filters.js';
import { stretch } from '../pictures.js';

// The window and constants of Wang, Bovik, Sheikh and Simoncelli's SSIM, for values from 0 to 255.
const BELL = series(11, -5).map(bell(1.5));
const WINDOW = BELL.map((weight) => weight / BELL.reduce((a, b) => a + b));
const [C1, C2] = [2.55 * 2.55, 7.65 * 7.65];

/** Each pair of different maps comes at most once, in either order. */
export function distinctPairs(maps: number, count: number, draws: Draws): [number, number][] {
  const keys = new Set<number>();
  while (keys.size < count) {
    const [a, b] = [draws.below(maps), draws.below(maps)];
    if (a !== b) keys.add(Math.min(a, b) * maps + Math.max(a, b));
  }
  return [...keys].map((key) => [Math.floor(key / maps), key % maps]);
}

/** The mean squared error and the structural similarity of each pair of square images. */
export function compareImages(
  images: readonly Grid[],
  pairs: readonly (readonly [number, number])[],
): { mse: number[]; ssim: number[] } {
  const taps = slidingTaps(WINDOW, images[0].columns);
  const local = (data: Float32Array): Float32Array => applyTaps({ ...images[0], data }, taps, taps).data;
  const means = images.map(({ data }) => local(data));
  const squares = images.map(({ data }) => local(data.map((value) => value * value)));
  const product = new Float32Array(images[0].data.length);
  const [mse, ssim]: number[][] = [[], []];
  for (const [a, b] of pairs) {
    const [first, second] = [images[a].data, images[b].data];
    let [error, similarity] = [0, 0];
    for (let i = 0; i < product.length; i++) {
      error += (first[i] - second[i]) * (first[i] - second[i]);
      product[i] = first[i] * second[i];
    }
    const products = local(product);
    for (let i = 0; i < products.length; i++) {
      const cross = means[a][i] * means[b][i];
      const power = means[a][i] * means[a][i] + means[b][i] * means[b][i];
      similarity +=
        ((2 * cross + C1) * (2 * (products[i] - cross) + C2)) /
        ((power + C1) * (squares[a][i] + squares[b][i] - power + C2));
    }
    mse.push(error / product.length);
    ssim.push(similarity / products.length);
  }
  return { mse, ssim };
}

/** The paper's diversity test, with each map stretched from 0 to 255. */
export function diversityOf(
  maps: readonly Grid[],
  pairs: readonly (readonly [number, number])[],
): { mse: number[]; ssim: number[] } {
  return compareImages(maps.map(stretch), pairs);
}
