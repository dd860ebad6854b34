import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { InputError } from '../core/errors.js';
import type { Crops } from '../learn/dcgan/crops.js';
import type { Runtime } from '../learn/graph/onnx.js';
import { encodeModel, type Model, readBytes } from '../learn/model.js';
import { decodeCheckpoint, encodeCheckpoint, groundOf, type HistoryEntry } from '../learn/training/checkpoint.js';
import { openCourse } from '../learn/training/open-course.js';
import type { Survey } from '../learn/training/real-ground.js';
import { lossChart, lossTable, sampleSheet } from '../learn/training/reports.js';
import type { Settings } from '../learn/training/settings.js';
import { type Losses, Trainer } from '../learn/training/trainer.js';
import { nodeCodecs } from './codecs.js';
import { nodeFiles } from './files.js';
import { checkpointOf, runFolder } from './learn-target.js';
import { writeWhole } from './write-whole.js';

export interface RunPlan {
  readonly settings: Settings;
  readonly surveys: readonly Survey[];
  /** Of those surveys, if they are prepared already. */
  readonly crops?: Crops;
  readonly credits: readonly string[];
  /** The model file. Checkpoints, loss curves and sample sheets go in `runFolder(out)`. */
  readonly out: string;
  readonly steps: number;
  /** Milliseconds of training after which the run ends, at whatever step. */
  readonly duration?: number;
  readonly checkpointEvery: number;
  readonly resume: boolean;
  readonly runtime: Runtime;
  /** Ends the run early, with a checkpoint. */
  readonly signal?: AbortSignal;
  /** `done` is the share of the run, by steps or by time. */
  onStep?(step: number, losses: Losses, imagesPerSecond: number, done: number): void;
}

export interface RunResult {
  readonly model: Model;
  readonly steps: number;
  readonly images: number;
  readonly losses: HistoryEntry | undefined;
  /** Whether it reached its last step or its duration. */
  readonly finished: boolean;
}

const RECORD_EVERY = 25;

export async function runTraining(plan: RunPlan): Promise<RunResult> {
  const { settings, surveys, out, steps, signal, duration = Number.POSITIVE_INFINITY } = plan;
  const checkpoint = checkpointOf(out);
  const course = openCourse(settings, surveys, plan.crops);
  const ground = groundOf(surveys);
  const saved = plan.resume
    ? decodeCheckpoint(await readBytes(checkpoint, nodeFiles()), checkpoint, course, ground)
    : undefined;
  const history = saved?.progress.history ?? [];
  const trainer = new Trainer(course, plan.runtime, saved?.state, saved?.progress.step);
  if (trainer.step > steps) throw new InputError(`The run is at step ${trainer.step} already. Raise --steps.`);
  let savedStep = trainer.step;
  let done = trainer.step / steps;

  const result = (): RunResult => {
    const images = trainer.step * course.imagesPerStep;
    const training = {
      settings,
      files: surveys.map(({ landform, name }) => `${landform}=${name}`),
      steps: trainer.step,
      images,
    };
    return {
      model: { ...course.model(trainer.state), credits: [...plan.credits], training },
      steps: trainer.step,
      images,
      losses: history.at(-1),
      finished: done === 1,
    };
  };
  const save = async (): Promise<void> => {
    await writeWhole(checkpoint, encodeCheckpoint({ settings, ...ground, step: trainer.step, history }, trainer.state));
    savedStep = trainer.step;
    const { model } = result();
    await writeWhole(out, encodeModel(model));
    await writeWhole(
      join(runFolder(out), `samples-${String(savedStep).padStart(6, '0')}.png`),
      sampleSheet(course, model, nodeCodecs),
    );
    await writeWhole(join(runFolder(out), 'losses.csv'), lossTable(history));
    await writeWhole(join(runFolder(out), 'losses.svg'), lossChart(history));
  };

  const [firstStep, startTime] = [trainer.step, performance.now()];
  let recent: Losses[] = [];
  try {
    if (done === 1) await save();
    while (done < 1) {
      const losses = await trainer.advance();
      recent.push(losses);
      const elapsed = performance.now() - startTime;
      done = Math.min(1, Math.max(trainer.step / steps, elapsed / duration));
      plan.onStep?.(trainer.step, losses, ((trainer.step - firstStep) * course.imagesPerStep * 1000) / elapsed, done);
      // Lets signals and the progress bar's timer through.
      await setImmediate();
      const saving = done === 1 || trainer.step % plan.checkpointEvery === 0 || signal?.aborted;
      if (!saving && trainer.step % RECORD_EVERY !== 0) continue;
      const mean = (key: keyof Losses): number => recent.reduce((sum, entry) => sum + entry[key], 0) / recent.length;
      const validation = saving ? await trainer.validate() : undefined;
      history.push({
        step: trainer.step,
        generator: mean('generator'),
        discriminator: mean('discriminator'),
        validation,
      });
      recent = [];
      if (saving) await save();
      if (saving && signal?.aborted) break;
    }
    return result();
  } catch (error) {
    if (error instanceof InputError && savedStep > 0)
      error.message += ` The checkpoint and model of step ${savedStep} are kept.`;
    throw error;
  } finally {
    await trainer.release();
  }
}
