import { describe, expect, it } from 'vitest';
import { dcganGraph } from '../../src/learn/dcgan/networks.js';
import { Draws } from '../../src/learn/draws.js';
import { batchNorm } from '../../src/learn/graph/batch-norm.js';
import { convolve, convolveTransposed } from '../../src/learn/graph/convolution.js';
import { gradients } from '../../src/learn/graph/gradients.js';
import { compileOnnx } from '../../src/learn/graph/onnx.js';
import * as op from '../../src/learn/graph/operations.js';
import { constant, countOf, input } from '../../src/learn/graph/tensor.js';
import { seamlessGraph } from '../../src/learn/seamless/networks.js';
import { largestGap, runOnce, runtime } from './support.js';

const PLAIN = { size: 3, stride: 1, padding: 0 };
const PADDED = { size: 4, stride: 2, padding: 1 };

/** Each variable's gradient, along itself and a random direction, against central differences. */
async function check(loss, named, given, step, tolerance) {
  const program = compileOnnx({ loss, ...named });
  const draws = new Draws(1, 'inputs');
  const random = Object.entries(program.inputs).map(([name, shape]) => [name, draws.normals(countOf(shape), 0.5)]);
  const inputs = { ...Object.fromEntries(random), ...given };
  const [full, forward] = [await runtime(program), await runtime(compileOnnx({ loss }))];
  const results = await full.run(inputs);
  for (const output of Object.keys(named)) {
    const [name, gradient] = [output.replace('gradient:', ''), results[output]];
    const norm = Math.hypot(...gradient);
    expect(norm, name).toBeGreaterThan(0);
    const direction = gradient.map((value) => value / norm + (0.5 * draws.normal()) / Math.sqrt(gradient.length));
    const at = async (t) =>
      (await forward.run({ ...inputs, [name]: inputs[name].map((value, i) => value + t * direction[i]) })).loss[0];
    const measured = ((await at(step)) - (await at(-step))) / (2 * step);
    const predicted = gradient.reduce((sum, value, i) => sum + value * direction[i], 0);
    const rounding = (2e-7 * Math.abs(results.loss[0])) / step;
    expect(Math.abs(measured - predicted), `${name}: ${measured} against ${predicted}`).toBeLessThan(
      tolerance * norm + rounding,
    );
  }
}

const secondOrder = (x, w) => gradients(op.mean(op.square(op.tanh(convolve(x, w, PADDED)))), [x])[0];
const CASES = {
  'broadcast arithmetic': [[[3, 4], [4]], (a, b) => op.subtract(op.multiply(a, b), op.add(b, a))],
  'smooth functions': [[[12]], (x) => op.add(op.softplus(op.tanh(x)), op.inverseRoot(op.plus(op.square(x), 1)))],
  'kinked functions': [[[12]], (x) => op.add(op.leakyRelu(x, 0.2), op.abs(x))],
  'matrix products': [
    [
      [3, 4],
      [4, 3],
    ],
    (a, b) => op.add(op.matmul(a, b), op.matmul(b, a, true, true)),
  ],
  'slices and joins': [
    [
      [2, 5],
      [2, 3],
    ],
    (a, b) => op.transpose(op.concat([op.slice(a, 1, 1, 2), b], 1), [1, 0]),
  ],
  filters: [[[2, 8, 8]], (x) => op.filter(x, [1, -2, 3], [2, 1, 0], 2)],
  'a plain convolution': [
    [
      [2, 6, 6, 3],
      [9, 3, 4],
    ],
    (x, w) => convolve(x, w, PLAIN),
  ],
  'a strided convolution': [
    [
      [2, 8, 8, 3],
      [16, 3, 2],
    ],
    (x, w) => convolve(x, w, PADDED),
  ],
  'a transposed convolution': [
    [
      [2, 4, 4, 2],
      [16, 3, 2],
    ],
    (x, w) => convolveTransposed(x, w, PADDED),
  ],
  'batch normalisation': [[[2, 3, 3, 4], [4], [4]], (x, scale, shift) => batchNorm(x, scale, shift).result],
  'a gradient itself': [
    [
      [2, 4, 4, 2],
      [16, 2, 3],
    ],
    secondOrder,
  ],
};

describe('gradients agree with finite differences', () => {
  it.each(Object.entries(CASES))('of %s', async (_, [shapes, build]) => {
    const variables = shapes.map((shape, i) => input(`x${i}`, shape));
    const result = build(...variables);
    const loss = op.sumTo(
      op.multiply(result, constant(new Draws(2, 'mix').normals(countOf(result.shape)), result.shape)),
      [],
    );
    const named = Object.fromEntries(gradients(loss, variables).map((gradient, i) => [`gradient:x${i}`, gradient]));
    await check(loss, named, {}, 0.005, 0.002);
  });

  it("of every weight of the paper's networks", async () => {
    const { generator, discriminator, generatorLoss, discriminatorLoss } = dcganGraph(8, 2);
    const weights = { ...generator.initial(1), ...discriminator.initial(1) };
    await check(generatorLoss, generator.gradientsOf(generatorLoss), weights, 1e-4, 0.04);
    await check(discriminatorLoss, discriminator.gradientsOf(discriminatorLoss), weights, 1e-4, 0.04);
  });

  it('of every weight of the seamless networks, with the gradient penalty', async () => {
    const { generator, discriminator, generatorLoss, discriminatorLoss, penalty } = seamlessGraph(2, 8, 1);
    const weights = { ...generator.initial(1), ...discriminator.initial(1) };
    // It starts at zero, which would hide the layers before it.
    weights['g4.weights'] = new Draws(1, 'last').normals(weights['g4.weights'].length);
    await check(generatorLoss, generator.gradientsOf(generatorLoss), weights, 0.01, 0.04);
    const loss = op.add(discriminatorLoss, penalty);
    // The penalty jumps wherever a unit changes sign, which differences feel and gradients do not.
    await check(loss, discriminator.gradientsOf(loss), weights, 0.02, 0.1);
  });
});

it.each([PLAIN, PADDED])('convolves as the definition says: %j', async (stencil) => {
  const { size, stride, padding } = stencil;
  const draws = new Draws(3, 'convolution');
  const [x, w] = [draws.normals(6 * 6 * 2), draws.normals(size * size * 2 * 3)];
  const result = convolve(input('x', [1, 6, 6, 2]), input('w', [size * size, 2, 3]), stencil);
  const side = result.shape[1];
  const wanted = new Float32Array(side * side * 3).map((_, i) => {
    const [pixel, output] = [Math.floor(i / 3), i % 3];
    let sum = 0;
    for (let tap = 0; tap < size * size; tap++) {
      const column = (pixel % side) * stride + (tap % size) - padding;
      const row = Math.floor(pixel / side) * stride + Math.floor(tap / size) - padding;
      if (Math.min(row, column) < 0 || Math.max(row, column) > 5) continue;
      for (const channel of [0, 1]) sum += x[(row * 6 + column) * 2 + channel] * w[(tap * 2 + channel) * 3 + output];
    }
    return sum;
  });
  expect(largestGap((await runOnce({ result }, { x, w })).result, wanted)).toBeLessThan(1e-5);
});
