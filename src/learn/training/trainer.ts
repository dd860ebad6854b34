import { InputError } from '../../core/errors.js';
import { pow } from '../../core/maths.js';
import type { Arrays, OnnxRuntime, OnnxSession, Program } from '../graph/onnx.js';
import type { TrainingTask } from './task.js';
import { GRADIENT } from './variables.js';

export interface Losses {
  readonly generator: number;
  readonly discriminator: number;
}

export class DivergenceError extends InputError {}

/** No run comes back from a loss this high. */
const DIVERGED = 1000;
const MOMENTS = ['mean:', 'square:'];

function adam(
  weights: Float32Array,
  gradient: Float32Array,
  mean: Float32Array,
  square: Float32Array,
  rate: number,
  first: number,
  second: number,
): number {
  let total = 0;
  for (let i = 0; i < weights.length; i++) {
    const g = gradient[i];
    const m = first * mean[i] + (1 - first) * g;
    const v = second * square[i] + (1 - second) * g * g;
    mean[i] = m;
    square[i] = v;
    weights[i] -= (rate * m) / (Math.sqrt(v) + 1e-9);
    total += g;
  }
  return total;
}

/** Steps both networks at once with Adam. `state` and `step` are all that a later run needs to carry on. */
export class Trainer {
  private readonly sessions = new Map<Program, OnnxSession>();

  constructor(
    readonly task: TrainingTask,
    private readonly runtime: OnnxRuntime,
    readonly state: Arrays = task.start(),
    public step: number = 0,
  ) {}

  private async run(program: Program, inputs: Arrays): Promise<Arrays> {
    const session = this.sessions.get(program) ?? (await this.runtime(program));
    this.sessions.set(program, session);
    return session.run({ ...this.state, ...inputs });
  }

  async advance(): Promise<Losses> {
    const { task, state, step } = this;
    const { program, inputs } = task.prepare(step, state);
    const outputs = await this.run(program, inputs);
    task.tie?.(outputs);
    const losses = { generator: outputs.generatorLoss[0], discriminator: outputs.discriminatorLoss[0] };
    const [first, second] = task.decay;
    const unbias = (decay: number): number => (decay === 0 ? 1 : 1 - pow(decay, step + 1));
    const rate = (task.rateAt(step) * Math.sqrt(unbias(second))) / unbias(first);
    let total = 0;
    for (const [output, gradient] of Object.entries(outputs)) {
      if (!output.startsWith(GRADIENT)) continue;
      const name = output.slice(GRADIENT.length);
      for (const moment of MOMENTS) state[moment + name] ??= new Float32Array(gradient.length);
      total += adam(state[name], gradient, state[MOMENTS[0] + name], state[MOMENTS[1] + name], rate, first, second);
    }
    if (!(losses.generator < DIVERGED && losses.discriminator < DIVERGED && Number.isFinite(total))) {
      const figures = `generator ${losses.generator.toPrecision(3)}, discriminator ${losses.discriminator.toPrecision(3)}`;
      throw new DivergenceError(`The loss diverged at step ${step + 1} (${figures}). Try a lower --rate.`);
    }
    task.finish(step, state, outputs);
    this.step++;
    return losses;
  }

  validate(): Promise<number> {
    return this.task.validate(this.state, (program, inputs) => this.run(program, inputs));
  }

  async release(): Promise<void> {
    for (const session of this.sessions.values()) await session.release();
    this.sessions.clear();
  }
}
