import type { Grid } from '../../core/grid.js';
import { seedFor } from '../../core/hash.js';
import { Draws } from '../draws.js';
import { meanOf } from '../evaluation/statistics.js';
import { cut, series } from '../filters.js';
import { type Arrays, compileOnnx, type Program } from '../graph/onnx.js';
import { add } from '../graph/operations.js';
import type { Model } from '../model.js';
import { cropAt, placeCrop, type TrainingGround } from '../training/real-ground.js';
import type { TrainingSettings } from '../training/settings.js';
import type { Run, TrainingTask } from '../training/task.js';
import { enlarge, innerPart, networkInputs } from './features.js';
import { finishedCrop, gatherLandforms, type LandformGround, ruleFor, VALIDATED_LEVELS } from './landform-ground.js';
import {
  CONDITION_GAIN,
  conditionCount,
  conditionFlags,
  DEPTH_GAIN,
  PENALTY_EVERY,
  type SeamlessGraph,
  SIDE,
  START_DEPTHS,
  seamlessGraph,
  WIDE_SIDE,
  weightGain,
} from './networks.js';
import { FEATURES, HIDDEN_LAYERS, LEVELS, layerShapes, REACH } from './shape.js';
import { valleySquare } from './valley-field.js';

/** One crop for the generator to refine. */
interface Task {
  readonly landform: number;
  readonly level: number;
  readonly coarse: Grid;
  readonly real: Grid;
}

const AREA = SIDE * SIDE;
const AVERAGED = 'averaged:';
/** The share of fed-back crops that began as the valley network, at each doubling; the rest began as real ground. */
const OWN_SHARE = 0.85;
/** Each landform's coarsest crops come from this many squares of its valley network. */
const VALLEY_SQUARES = 24;
const VALLEY_SIDE = 128;
const VALIDATION_BATCHES = 8;

/**
 * Adds a little noise. Clean ground betrays its finer level in faint ripples; a network that learns to amplify those
 * covers its own ground with a grid.
 */
function roughen(coarse: Grid, draws: Draws): Grid {
  const { data } = coarse;
  const bends = data.subarray(2 * SIDE).map((height, i) => Math.abs(height - 2 * data[i + SIDE] + data[i]));
  const noise = draws.normals(AREA, 0.4 * draws.uniform() * meanOf(bends));
  return { ...coarse, data: data.map((height, i) => height + noise[i]) };
}

/**
 * Trains every doubling at once. Half of each batch is fed back as the next finer level's input in a later step,
 * so the network also learns to refine its own ground, at no extra cost.
 */
export class SeamlessTask implements TrainingTask {
  readonly imagesPerStep: number;
  readonly decay = [0, 0.99] as const;
  private readonly grounds: LandformGround[];
  private readonly group: number;
  private readonly graph: SeamlessGraph;
  private readonly programs: Record<'plain' | 'penalised' | 'validation', Program>;
  private readonly valleys = new Map<string, Grid>();
  private tasks: Task[] = [];

  constructor(
    readonly settings: TrainingSettings,
    surveys: readonly TrainingGround[],
  ) {
    this.grounds = gatherLandforms(surveys, settings);
    this.group = Math.ceil(settings.batch / 2);
    this.imagesPerStep = 2 * this.group;
    this.graph = seamlessGraph(this.grounds.length, settings.width, this.group);
    const { generator, discriminator, fakes, error, generatorLoss, discriminatorLoss, penalty } = this.graph;
    const common = { fakes, generatorLoss, discriminatorLoss, ...generator.gradientsOf(generatorLoss) };
    this.programs = {
      plain: compileOnnx({ ...common, ...discriminator.gradientsOf(discriminatorLoss) }),
      penalised: compileOnnx({ ...common, ...discriminator.gradientsOf(add(discriminatorLoss, penalty)) }),
      validation: compileOnnx({ error }),
    };
  }

  start(): Arrays {
    const { generator, discriminator } = this.graph;
    const state = { ...generator.initial(this.settings.seed), ...discriminator.initial(this.settings.seed) };
    for (const name of generator.names) state[AVERAGED + name] = state[name].slice();
    // The latest result at each level, and its landform, or -1 while there is none.
    return { ...state, fedBack: new Float32Array(LEVELS * AREA), fedBackLandform: new Float32Array(LEVELS).fill(-1) };
  }

  /** It depends on the step alone, so a finished run can be lengthened. */
  rateAt(step: number): number {
    return (this.settings.rate * Math.min(1, (step + 1) / 20)) / Math.sqrt(1 + step / 1500);
  }

  private realTask(landform: number, level: number, part: 'training' | 'validation', draws: Draws): Task {
    const place = placeCrop(this.grounds[landform][part], ruleFor(level), draws);
    return { landform, level, coarse: finishedCrop(place, level + 1), real: finishedCrop(place, level) };
  }

  private valleyCrop(landform: number, draws: Draws): Grid {
    const key = `valleys ${landform} ${draws.below(VALLEY_SQUARES)}`;
    const square =
      this.valleys.get(key) ??
      valleySquare(seedFor(this.settings.seed, key), this.grounds[landform].landform.valleys, 0, 0, VALLEY_SIDE);
    this.valleys.set(key, square);
    return cut(square, draws.below(VALLEY_SIDE - SIDE), draws.below(VALLEY_SIDE - SIDE), SIDE, SIDE);
  }

  private ownTask(level: number, state: Arrays, draws: Draws): Task {
    const fedBack = level < LEVELS - 1 ? state.fedBackLandform[level + 1] : -1;
    const landform = fedBack >= 0 ? fedBack : draws.below(this.grounds.length);
    const task = this.realTask(landform, level, 'training', draws);
    if (level === LEVELS - 1) return { ...task, coarse: this.valleyCrop(landform, draws) };
    if (fedBack < 0) return task;
    return { ...task, coarse: { ...task.coarse, data: state.fedBack.slice((level + 1) * AREA, (level + 2) * AREA) } };
  }

  private inputsFor(tasks: readonly Task[], draws: Draws): Arrays {
    const [conditionLength, featureLength] = [conditionCount(this.grounds.length), (SIDE - 2) * (SIDE - 2) * FEATURES];
    const conditions = new Float32Array(tasks.length * conditionLength);
    const features = new Float32Array(tasks.length * featureLength);
    const smooth = new Float32Array(tasks.length * WIDE_SIDE * WIDE_SIDE);
    const gullies = new Float32Array(smooth.length);
    const reals = new Float32Array(tasks.length * AREA);
    const toRise = new Float32Array(tasks.length);
    for (const [i, { landform, level, coarse, real }] of tasks.entries()) {
      const { rise, detail, meanHeight, deviation } = this.grounds[landform].landform;
      for (const flag of conditionFlags(this.grounds.length, landform, level))
        conditions[i * conditionLength + flag] = 1;
      const scales = {
        rise: Float32Array.of(rise[level + 1]),
        meanHeight: Float32Array.of(meanHeight),
        deviation: Float32Array.of(deviation),
      };
      const enlarged = enlarge(coarse);
      const seen = networkInputs(coarse, enlarged, scales, { seed: draws.below(0x7fffffff), left: 0, top: 0 }, 1);
      features.set(seen.features, i * featureLength);
      gullies.set(seen.gullies.data, i * WIDE_SIDE * WIDE_SIDE);
      const scaled = ({ data }: Grid): Float32Array => data.map((height) => (height - meanHeight) / detail[level]);
      smooth.set(scaled(innerPart(enlarged, REACH)), i * WIDE_SIDE * WIDE_SIDE);
      reals.set(scaled(real), i * AREA);
      toRise[i] = detail[level] / rise[level];
    }
    return { conditions, features, gullies, smooth, reals, toRise };
  }

  prepare(step: number, state: Arrays): { program: Program; inputs: Arrays } {
    const draws = new Draws(this.settings.seed, 'step', step);
    const levels = series(this.group, step * this.group).map((turn) => turn % LEVELS);
    const own = levels.map((level) => this.ownTask(level, state, draws));
    const paired = levels.map((level) => this.realTask(draws.below(this.grounds.length), level, 'training', draws));
    this.tasks = [...own, ...paired.map((task) => ({ ...task, coarse: roughen(task.coarse, draws) }))];
    const program = step % PENALTY_EVERY === 0 ? this.programs.penalised : this.programs.plain;
    return { program, inputs: this.inputsFor(this.tasks, draws) };
  }

  tie(outputs: Arrays): void {
    this.graph.generator.tie(outputs);
    this.graph.discriminator.tie(outputs);
  }

  finish(step: number, state: Arrays, { fakes }: Arrays): void {
    const draws = new Draws(this.settings.seed, 'feed back', step);
    for (let slot = 0; slot < this.group; slot++) {
      const i = draws.uniform() < OWN_SHARE ? slot : slot + this.group;
      const { landform, level } = this.tasks[i];
      const { detail, meanHeight } = this.grounds[landform].landform;
      state.fedBack.set(
        fakes.subarray(i * AREA, (i + 1) * AREA).map((value) => value * detail[level] + meanHeight),
        level * AREA,
      );
      state.fedBackLandform[level] = landform;
    }
    const share = 1 / (1 + Math.min(step / 12, 1000));
    for (const name of this.graph.generator.names) {
      const [latest, averaged] = [state[name], state[AVERAGED + name]];
      for (let i = 0; i < latest.length; i++) averaged[i] += share * (latest[i] - averaged[i]);
    }
  }

  async validate(state: Arrays, run: Run): Promise<number> {
    const draws = new Draws(this.settings.seed, 'validation');
    const weights = Object.fromEntries(this.graph.generator.names.map((name) => [name, state[AVERAGED + name]]));
    let sum = 0;
    for (let batch = 0; batch < VALIDATION_BATCHES; batch++) {
      const tasks = series(this.group, batch).map((i) =>
        this.realTask(i % this.grounds.length, batch % VALIDATED_LEVELS, 'validation', draws),
      );
      const inputs = this.inputsFor([...tasks, ...tasks], draws);
      sum += (await run(this.programs.validation, { ...weights, ...inputs })).error[0];
    }
    return sum / VALIDATION_BATCHES;
  }

  model(state: Arrays): Model {
    const { cell, width } = this.settings;
    const count = this.grounds.length;
    // Stored by level, then landform, then channel.
    const conditioned = (name: string, channels: number, offset: number, gain: number = 1): Float32Array =>
      Float32Array.from({ length: LEVELS * count * channels }, (_, i) => {
        const flags = conditionFlags(count, Math.floor(i / channels) % count, Math.floor(i / channels / count));
        return flags.reduce(
          (sum, flag) => sum + gain * CONDITION_GAIN * state[AVERAGED + name][flag * channels + (i % channels)],
          offset,
        );
      });
    const weights: Arrays = {
      depth: conditioned('depth', 1, 0, DEPTH_GAIN).map((change, i) => START_DEPTHS[Math.floor(i / count)] + change),
    };
    for (const [layer, { inputs }] of layerShapes(width).entries()) {
      const gain = weightGain(9 * inputs, layer === HIDDEN_LAYERS);
      weights[`g${layer}.weights`] = state[`${AVERAGED}g${layer}.weights`].map((weight) => weight * gain);
      if (layer === HIDDEN_LAYERS) break;
      weights[`g${layer}.scale`] = conditioned(`g${layer}.scale`, width, 1);
      weights[`g${layer}.shift`] = conditioned(`g${layer}.shift`, width, 0);
    }
    return { network: 'seamless', cell, width, landforms: this.grounds.map(({ landform }) => landform), weights };
  }

  examples(count: number): Grid[][] {
    const draws = new Draws(this.settings.seed, 'examples');
    const rule = { level: 0, side: 192, tolerance: 1, mirrored: true };
    return this.grounds.map(({ training }) =>
      series(count).map(() => cropAt(placeCrop(training, rule, draws), 0, rule.side)),
    );
  }
}
