import { convolve, type Stencil } from '../graph/convolution.js';
import { gradients } from '../graph/gradients.js';
import {
  abs,
  add,
  concat,
  filter,
  inverseRoot,
  leakyRelu,
  matmul,
  mean,
  multiply,
  plus,
  reshape,
  slice,
  softplus,
  square,
  subtract,
  sumTo,
  times,
  transpose,
} from '../graph/operations.js';
import { constant, input, type Tensor } from '../graph/tensor.js';
import { cellsOfSquare, hidden, quantities, type SymmetryAxis, scalars } from '../training/symmetry.js';
import { Variables } from '../training/variables.js';
import { FEATURES, FINISH_FILTER, FINISH_REACH, HIDDEN_LAYERS, LEAK, LEVELS, layerShapes, REACH } from './shape.js';

/** The side of a training crop. It is the same before and after a doubling, so results can be fed back in. */
export const SIDE = 4 * REACH + 2 * FINISH_REACH;
export const WIDE_SIDE = SIDE + 2 * FINISH_REACH;
/** Conditions enter at this share of the weights' rate. */
export const CONDITION_GAIN = 0.3;
/** The gullies that water suggests are cut from the start, to these depths by level, which then change slowly. */
export const START_DEPTHS: readonly number[] = [1.3, 1.2, 0.9, 0.4];
export const DEPTH_GAIN = 0.05;
export const PENALTY_EVERY = 8;

const PLAIN: Stencil = { size: 3, stride: 1, padding: 0 };
const HALVING: Stencil = { size: 4, stride: 2, padding: 0 };
const FEATURE_AXIS = quantities(['vector', ...Array(6).fill('scalar'), 'quarters']);
const VIEW_AXIS = quantities(['vector', 'vector', 'scalar', 'scalar', 'scalar', 'scalar']);
const ERROR_WEIGHT = 1;
const DRIFT_WEIGHT = 0.3;
const PENALTY_WEIGHT = 0.2;

export function conditionCount(landforms: number): number {
  return landforms + LEVELS + landforms * LEVELS;
}

/** A condition is three flags: one for the landform, one for the level, and one for the pair. */
export function conditionFlags(landforms: number, landform: number, level: number): number[] {
  return [landform, landforms + level, landforms + LEVELS + landform * LEVELS + level];
}

/** Weights are stored at unit variance and scaled on use, so that one learning rate suits every layer. */
export function weightGain(fanIn: number, last: boolean = false): number {
  return (last ? 0.15 : Math.SQRT2) / Math.sqrt(fanIn);
}

function perCrop(variables: Variables, name: string, conditions: Tensor, channels: number): Tensor {
  const table = variables.symmetric(
    name,
    [scalars(conditions.shape[1]), channels === 1 ? scalars(1) : hidden(channels)],
    0,
  );
  return reshape(times(matmul(conditions, table), CONDITION_GAIN), [-1, 1, 1, channels]);
}

function linear(
  variables: Variables,
  name: string,
  x: Tensor,
  [from, to]: readonly [SymmetryAxis, SymmetryAxis],
  stencil: Stencil,
  last: boolean = false,
): Tensor {
  const taps = stencil.size * stencil.size;
  const weights = variables.symmetric(`${name}.weights`, [cellsOfSquare(stencil.size), from, to], last ? 0 : 1);
  return convolve(x, times(weights, weightGain(taps * x.shape[3], last)), stencil);
}

function generate(variables: Variables, features: Tensor, conditions: Tensor, width: number): Tensor {
  let x = features;
  for (const [layer, { outputs }] of layerShapes(width).entries()) {
    const axes = [
      layer === 0 ? FEATURE_AXIS : hidden(width),
      layer === HIDDEN_LAYERS ? cellsOfSquare(2) : hidden(width),
    ] as const;
    x = linear(variables, `g${layer}`, x, axes, PLAIN, layer === HIDDEN_LAYERS);
    if (layer === HIDDEN_LAYERS) break;
    const scale = plus(perCrop(variables, `g${layer}.scale`, conditions, outputs), 1);
    x = leakyRelu(add(multiply(x, scale), perCrop(variables, `g${layer}.shift`, conditions, outputs)), LEAK);
  }
  const [batch, side] = x.shape;
  return reshape(transpose(reshape(x, [batch, side, side, 2, 2]), [0, 1, 3, 2, 4]), [batch, 2 * side, 2 * side]);
}

function curvature(heights: Tensor): Tensor {
  return add(filter(heights, [1, -2, 1], [0, 1, 0]), filter(heights, [0, 1, 0], [1, -2, 1]));
}

/** What the discriminator sees. Heights are in units of the level's detail, and `toRise` converts them. */
function look(heights: Tensor, toRise: Tensor): Tensor {
  const scaled = multiply(heights, toRise);
  const east = filter(scaled, [-0.5, 0, 0.5], [0, 1, 0]);
  const south = filter(scaled, [0, 1, 0], [-0.5, 0, 0.5]);
  // The direction of the slope shows ridges and valleys as a shaded picture does, however gentle they are.
  const unit = inverseRoot(plus(add(square(east), square(south)), 0.1));
  const inner = filter(scaled, [0, 0.2, 0], [0, 1, 0]);
  const relief = subtract(inner, mean(inner, [inner.shape[0], 1, 1]));
  // Where those directions meet or part: the lines of valleys and ridges. Slopes between cells keep the lines thin.
  const [eastward, southward] = [filter(scaled, [-1, 1], [0.5, 0.5]), filter(scaled, [0.5, 0.5], [-1, 1])];
  const between = inverseRoot(plus(add(square(eastward), square(southward)), 0.03));
  const lines = add(
    filter(multiply(eastward, between), [-1, 1], [0.5, 0.5]),
    filter(multiply(southward, between), [0.5, 0.5], [-1, 1]),
  );
  const flatness = plus(unit, -1.3);
  const channels = [
    east,
    south,
    multiply(east, unit),
    multiply(south, unit),
    times(curvature(heights), 0.4),
    relief,
    times(lines, 2),
    flatness,
  ];
  return concat(
    channels.map((channel) => reshape(channel, [...channel.shape, 1])),
    3,
  );
}

/** Verdicts on small patches and on large ones. */
function judge(variables: Variables, view: Tensor, conditions: Tensor, width: number): Tensor[] {
  const layers = [
    [1.5, HALVING],
    [2, PLAIN],
    [3, HALVING],
    [3, PLAIN],
  ] as const;
  const verdicts: Tensor[] = [];
  let x = view;
  for (const [layer, [factor, stencil]] of layers.entries()) {
    const channels = 8 * Math.ceil((factor * width) / 8);
    x = linear(variables, `d${layer}`, x, [layer === 0 ? VIEW_AXIS : hidden(x.shape[3]), hidden(channels)], stencil);
    x = leakyRelu(add(x, perCrop(variables, `d${layer}.shift`, conditions, channels)), LEAK);
    if (stencil !== PLAIN) continue;
    const shared = variables.symmetric(`d${layer}.verdict`, [hidden(channels)], 0.5);
    const direction = times(
      add(perCrop(variables, `d${layer}.projection`, conditions, channels), shared),
      1 / Math.sqrt(channels),
    );
    const verdict = sumTo(multiply(x, direction), x.shape.with(3, 1));
    verdicts.push(add(verdict, perCrop(variables, `d${layer}.bias`, conditions, 1)));
  }
  return verdicts;
}

function averageOf(parts: readonly Tensor[]): Tensor {
  return times(parts.map((part) => mean(part)).reduce(add), 1 / parts.length);
}

export interface SeamlessGraph {
  readonly generator: Variables;
  readonly discriminator: Variables;
  /** What the generator's layers add to the enlarged ground. */
  readonly learned: Tensor;
  readonly fakes: Tensor;
  /** How far the layers' work on real ground is from the real detail. */
  readonly error: Tensor;
  readonly generatorLoss: Tensor;
  readonly discriminatorLoss: Tensor;
  /** The R1 penalty, weighted for use once in `PENALTY_EVERY` steps. */
  readonly penalty: Tensor;
}

/**
 * A batch has two groups of `group` crops, and a real crop for each. The first group refines the generator's own earlier
 * results, and the second refines the coarser level of its real crop.
 */
export function seamlessGraph(landforms: number, width: number, group: number): SeamlessGraph {
  const [generator, discriminator] = [new Variables(), new Variables()];
  const batch = 2 * group;
  const conditions = input('conditions', [batch, conditionCount(landforms)]);
  const toRise = input('toRise', [batch, 1, 1]);
  const smooth = input('smooth', [batch, WIDE_SIDE, WIDE_SIDE]);
  const reals = input('reals', [batch, SIDE, SIDE]);
  const features = input('features', [batch, SIDE - 2, SIDE - 2, FEATURES]);

  const learned = generate(generator, features, conditions, width);
  const starts = new Float32Array(conditionCount(landforms));
  starts.set(START_DEPTHS, landforms);
  const start = reshape(matmul(conditions, constant(starts, [starts.length, 1])), [-1, 1, 1]);
  const depth = add(start, times(reshape(perCrop(generator, 'depth', conditions, 1), [-1, 1, 1]), DEPTH_GAIN));
  const sharpened = add(smooth, learned);
  const fakes = filter(
    subtract(sharpened, multiply(input('gullies', smooth.shape), depth)),
    FINISH_FILTER,
    FINISH_FILTER,
  );
  // The gullies are left out of the error. They cannot lie where the real ones do, so the layers would learn to fill them.
  const miss = slice(subtract(filter(sharpened, FINISH_FILTER, FINISH_FILTER), reals), 0, group, group);
  const error = add(mean(abs(miss)), times(mean(abs(curvature(miss))), 0.4));
  const box = Array(6).fill(1 / 6);
  const drift = mean(square(filter(slice(learned, 0, 0, group), box, box, 2)));

  const realView = look(reals, toRise);
  const onReal = judge(discriminator, realView, conditions, width);
  const onFake = judge(discriminator, look(fakes, toRise), conditions, width);
  const surprise = (verdicts: Tensor[], sign: number): Tensor =>
    averageOf(verdicts.map((verdict) => softplus(times(verdict, sign))));
  const [steepness] = gradients(times(averageOf(onReal), batch), [realView]);
  return {
    generator,
    discriminator,
    learned,
    fakes,
    error,
    generatorLoss: [surprise(onFake, -1), times(error, ERROR_WEIGHT), times(drift, DRIFT_WEIGHT)].reduce(add),
    discriminatorLoss: add(surprise(onReal, -1), surprise(onFake, 1)),
    penalty: times(sumTo(square(steepness), []), (PENALTY_WEIGHT * PENALTY_EVERY) / batch),
  };
}
