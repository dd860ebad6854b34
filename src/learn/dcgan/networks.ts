// Wulff-Jensen, Rant, Møller and Billeskov's networks, with one channel of height in place of three of colour.
import { batchNorm } from '../graph/batch-norm.js';
import { convolve, convolveTransposed, type Stencil } from '../graph/convolution.js';
import { add, leakyRelu, matmul, mean, reshape, softplus, tanh, times } from '../graph/operations.js';
import { input, type Tensor } from '../graph/tensor.js';
import { Variables } from '../training/variables.js';
import { LATENT, LAYERS, layerChannels, SEED_SIDE, SIDE, TAPS } from './shape.js';

const STENCIL: Stencil = { size: 4, stride: 2, padding: 1 };
const START_DEVIATION = 0.02;
const LEAK = 0.2;

export interface DcganGraph {
  readonly generator: Variables;
  readonly discriminator: Variables;
  readonly fakes: Tensor;
  /** Each generator layer's `average` and `variance` over the batch. */
  readonly statistics: Record<string, Tensor>;
  /** The discriminator's loss on the real crops alone. */
  readonly realLoss: Tensor;
  readonly generatorLoss: Tensor;
  readonly discriminatorLoss: Tensor;
}

function normalise(variables: Variables, name: string, x: Tensor): ReturnType<typeof batchNorm> {
  const shape = [x.shape[3]];
  return batchNorm(
    x,
    variables.get(`${name}.scale`, shape, START_DEVIATION, 1),
    variables.get(`${name}.shift`, shape, 0),
  );
}

function generate(
  variables: Variables,
  z: Tensor,
  channels: readonly number[],
  statistics: Record<string, Tensor>,
): Tensor {
  const projection = variables.get('g0.weights', [LATENT, SEED_SIDE * SEED_SIDE * channels[0]], START_DEVIATION);
  let x = reshape(matmul(z, projection), [-1, SEED_SIDE, SEED_SIDE, channels[0]]);
  for (let layer = 0; layer < LAYERS; layer++) {
    const { result, average, variance } = normalise(variables, `g${layer}`, x);
    Object.assign(statistics, { [`g${layer}.average`]: average, [`g${layer}.variance`]: variance });
    const weights = variables.get(
      `g${layer + 1}.weights`,
      [TAPS, channels[layer + 1], channels[layer]],
      START_DEVIATION,
    );
    x = convolveTransposed(leakyRelu(result, 0), weights, STENCIL);
  }
  return tanh(x);
}

function judge(variables: Variables, images: Tensor, channels: readonly number[]): Tensor {
  let x = images;
  for (let layer = 0; layer < LAYERS; layer++) {
    const shape = [TAPS, x.shape[3], channels[LAYERS - 1 - layer]];
    x = convolve(x, variables.get(`d${layer}.weights`, shape, START_DEVIATION), STENCIL);
    x = leakyRelu(layer > 0 ? normalise(variables, `d${layer}`, x).result : x, LEAK);
  }
  const flat = reshape(x, [x.shape[0], -1]);
  return matmul(flat, variables.get(`d${LAYERS}.weights`, [flat.shape[1], 1], START_DEVIATION));
}

export function dcganGraph(width: number, batch: number): DcganGraph {
  const [generator, discriminator] = [new Variables(), new Variables()];
  const channels = layerChannels(width);
  const statistics = {};
  const fakes = generate(generator, input('z', [batch, LATENT]), channels, statistics);
  const onFake = judge(discriminator, fakes, channels);
  const realLoss = mean(softplus(times(judge(discriminator, input('reals', [batch, SIDE, SIDE, 1]), channels), -1)));
  const generatorLoss = mean(softplus(times(onFake, -1)));
  return {
    generator,
    discriminator,
    fakes,
    statistics,
    realLoss,
    generatorLoss,
    discriminatorLoss: add(realLoss, mean(softplus(onFake))),
  };
}
