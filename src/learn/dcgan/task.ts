import type { Grid } from '../../core/grid.js';
import { clamp } from '../../core/maths.js';
import { Draws } from '../draws.js';
import { EPSILON } from '../graph/batch-norm.js';
import { type Arrays, compileOnnx, type Program } from '../graph/onnx.js';
import type { DcganModel } from '../model.js';
import type { TrainingSettings } from '../training/settings.js';
import type { Run, TrainingTask } from '../training/task.js';
import { type Crops, centred, type DataSplit, measureCrops } from './crops.js';
import { type DcganGraph, dcganGraph } from './networks.js';
import { LATENT, LAYERS, SIDE } from './shape.js';

const RUNNING = 'running:';
const MEASURED_CROPS = 256;
const VALIDATION_CROPS = 64;

export class DcganTask implements TrainingTask {
  readonly imagesPerStep: number;
  readonly decay = [0.5, 0.999] as const;
  private readonly scale: Pick<DcganModel, 'meanHeight' | 'halfRange'>;
  private readonly graph: DcganGraph;
  private readonly programs: Record<DataSplit, Program>;

  constructor(
    readonly settings: TrainingSettings,
    private readonly crops: Crops,
  ) {
    this.imagesPerStep = settings.batch;
    this.scale = measureCrops(this.crops.draw('training', MEASURED_CROPS, new Draws(settings.seed, 'measure')));
    this.graph = dcganGraph(settings.width, settings.batch);
    const { generator, discriminator, statistics, realLoss, generatorLoss, discriminatorLoss } = this.graph;
    const gradients = { ...generator.gradientsOf(generatorLoss), ...discriminator.gradientsOf(discriminatorLoss) };
    this.programs = {
      training: compileOnnx({ generatorLoss, discriminatorLoss, ...statistics, ...gradients }),
      validation: compileOnnx({ realLoss }),
    };
  }

  start(): Arrays {
    const { generator, discriminator, statistics } = this.graph;
    const state = { ...generator.initial(this.settings.seed), ...discriminator.initial(this.settings.seed) };
    for (const [name, { shape }] of Object.entries(statistics)) state[RUNNING + name] = new Float32Array(shape[0]);
    return state;
  }

  rateAt(): number {
    return this.settings.rate;
  }

  private reals(part: DataSplit, draws: Draws): Float32Array {
    const reals = new Float32Array(this.settings.batch * SIDE * SIDE);
    const { halfRange } = this.scale;
    for (const [i, crop] of this.crops.draw(part, this.settings.batch, draws).entries())
      reals.set(
        centred(crop).map((height) => clamp(height / halfRange, -1, 1)),
        i * SIDE * SIDE,
      );
    return reals;
  }

  prepare(step: number): { program: Program; inputs: Arrays } {
    const draws = new Draws(this.settings.seed, 'step', step);
    return {
      program: this.programs.training,
      inputs: { z: draws.normals(this.settings.batch * LATENT), reals: this.reals('training', draws) },
    };
  }

  finish(step: number, state: Arrays, outputs: Arrays): void {
    const share = Math.max(0.1, 1 / (step + 1));
    for (const name of Object.keys(this.graph.statistics)) {
      const running = state[RUNNING + name];
      for (let i = 0; i < running.length; i++) running[i] += share * (outputs[name][i] - running[i]);
    }
  }

  /** It rises when the discriminator learns its training ground by heart. */
  async validate(_state: Arrays, run: Run): Promise<number> {
    const draws = new Draws(this.settings.seed, 'validation');
    const batches = Math.ceil(VALIDATION_CROPS / this.settings.batch);
    let sum = 0;
    for (let i = 0; i < batches; i++)
      sum += (await run(this.programs.validation, { reals: this.reals('validation', draws) })).realLoss[0];
    return sum / batches;
  }

  /** Batch normalisation is folded into a scale and a shift, so that a map does not depend on the others in its batch. */
  model(state: Arrays): DcganModel {
    const weights: Arrays = {};
    for (let layer = 0; layer <= LAYERS; layer++) {
      const name = `g${layer}`;
      weights[`${name}.weights`] = state[`${name}.weights`].slice();
      if (layer === LAYERS) break;
      const scale = state[`${name}.scale`].map(
        (value, i) => value / Math.sqrt(state[`${RUNNING}${name}.variance`][i] + EPSILON),
      );
      weights[`${name}.scale`] = scale;
      weights[`${name}.shift`] = state[`${name}.shift`].map(
        (value, i) => value - scale[i] * state[`${RUNNING}${name}.average`][i],
      );
    }
    return { network: 'dcgan', cell: this.settings.cell, width: this.settings.width, ...this.scale, weights };
  }

  examples(count: number): Grid[][] {
    return [this.crops.draw('training', count, new Draws(this.settings.seed, 'examples'))];
  }
}
