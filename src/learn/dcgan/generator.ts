import type { Grid } from '../../core/grid.js';
import { exp } from '../../core/maths.js';
import { Draws } from '../draws.js';
import { learnKernels, panelsOf } from '../kernels.js';
import type { DcganModel } from '../model.js';
import { LATENT, LAYERS, layerChannels, SEED_SIDE, SIDE, TAPS } from './shape.js';

export function latentOf(seed: number, index: number = 0): Float32Array {
  return new Draws(seed, 'latent', index).normals(LATENT);
}

/** Adds each pixel's 4 x 4 patch into an image of twice the side. */
function overlap(patches: Float32Array, side: number, channels: number, image: Float32Array): void {
  image.fill(0);
  for (let pixel = 0, from = 0; pixel < side * side; pixel++) {
    for (let tap = 0; tap < TAPS; tap++, from += channels) {
      const x = 2 * (pixel % side) + (tap & 3) - 1;
      const y = 2 * Math.floor(pixel / side) + (tap >> 2) - 1;
      if (x < 0 || y < 0 || x >= 2 * side || y >= 2 * side) continue;
      const to = (y * 2 * side + x) * channels;
      for (let channel = 0; channel < channels; channel++) image[to + channel] += patches[from + channel];
    }
  }
}

/** The paper's generator on the SIMD kernels: a 64 x 64 map in metres for each latent vector. */
export function generateMaps(
  { width, weights, meanHeight, halfRange }: DcganModel,
  latents: readonly Float32Array[],
): Grid[] {
  const kernels = learnKernels();
  const { multiply, activate } = kernels.call;
  const channels = layerChannels(width);
  const seedLength = SEED_SIDE * SEED_SIDE * channels[0];
  return kernels.scope(() => {
    const projection = kernels.put(
      panelsOf(LATENT, seedLength, (row, column) => weights['g0.weights'][row * seedLength + column]),
    );
    const layers = channels.slice(0, LAYERS).map((inputs, layer) => {
      const own = weights[`g${layer + 1}.weights`];
      const [scale, shift] = ['scale', 'shift'].map((name) => kernels.put(weights[`g${layer}.${name}`]));
      return {
        scale,
        shift,
        matrix: kernels.put(panelsOf(inputs, TAPS * channels[layer + 1], (row, column) => own[column * inputs + row])),
      };
    });
    // The kernel multiplies four rows at a time.
    const z = kernels.floats(4 * LATENT, 0);
    const [image, patches] = [0, 1].map(() => kernels.floats(SIDE * SIDE * width));
    return latents.map((latent) => {
      kernels.f32(z, LATENT).set(latent);
      multiply(z, projection, image, 1, LATENT, seedLength);
      for (const [layer, { scale, shift, matrix }] of layers.entries()) {
        const side = SEED_SIDE << layer;
        const [inputs, outputs] = [channels[layer], channels[layer + 1]];
        activate(image, side * side, inputs, scale, shift, 0, 1, 0);
        multiply(image, matrix, patches, side * side, inputs, TAPS * outputs);
        overlap(
          kernels.f32(patches, side * side * TAPS * outputs),
          side,
          outputs,
          kernels.f32(image, 4 * side * side * outputs),
        );
      }
      const data = kernels
        .f32(image, SIDE * SIDE)
        .map((value) => meanHeight + halfRange * (1 - 2 / (1 + exp(2 * value))));
      return { columns: SIDE, rows: SIDE, data };
    });
  });
}
