import type { Grid } from '../../core/grid.js';
import type { Arrays, Program } from '../graph/onnx.js';
import type { Model } from '../model.js';
import type { TrainingSettings } from './settings.js';

/** Runs a program on the present weights and these further inputs. */
export type Run = (program: Program, inputs: Arrays) => Promise<Arrays>;

/** All that differs between training one network and the other. */
export interface TrainingTask {
  readonly settings: TrainingSettings;
  readonly imagesPerStep: number;
  /** Adam's two decay rates. */
  readonly decay: readonly [number, number];
  /** The arrays that training starts from: weights, and whatever else lasts from step to step. */
  start(): Arrays;
  rateAt(step: number): number;
  /** The program gives `generatorLoss`, `discriminatorLoss` and each weight's gradient. */
  prepare(step: number, state: Arrays): { program: Program; inputs: Arrays };
  /** Gives tied weights one gradient. */
  tie?(outputs: Arrays): void;
  /** Called once the weights have moved. */
  finish(step: number, state: Arrays, outputs: Arrays): void;
  /** A loss on ground that training never sees. */
  validate(state: Arrays, run: Run): Promise<number>;
  model(state: Arrays): Model;
  /** Real ground as the model should make it, for sample grids: a row for each landform. */
  examples(count: number): Grid[][];
}
