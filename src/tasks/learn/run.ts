import { setImmediate } from 'node:timers/promises';
import { InputError } from '../../core/errors.js';
import type { NewFile, OutputFiles } from '../../disk/output-files.js';
import type { Crops } from '../../learn/dcgan/crops.js';
import type { OnnxRuntime } from '../../learn/graph/onnx.js';
import { encodeModel, loadModel, type Model, readBytes } from '../../learn/model.js';
import {
  decodeCheckpoint,
  encodeCheckpoint,
  groundFingerprint,
  type HistoryEntry,
} from '../../learn/training/checkpoint.js';
import { openTask } from '../../learn/training/open-task.js';
import type { TrainingGround } from '../../learn/training/real-ground.js';
import { lossChart, lossTable, sampleContactSheet } from '../../learn/training/reports.js';
import type { TrainingSettings } from '../../learn/training/settings.js';
import { type Losses, Trainer } from '../../learn/training/trainer.js';
import { nodeCodecs } from '../../node/codecs.js';
import { nodeFiles } from '../../node/files.js';
import { checkpointOf, lossFilesOf, runPaths, sampleContactSheetOf, sampleContactSheetsAfter } from './target.js';

export interface RunPlan {
  readonly settings: TrainingSettings;
  readonly surveys: readonly TrainingGround[];
  /** Of those surveys, if they are prepared already. */
  readonly crops?: Crops;
  readonly credits: readonly string[];
  /** The model file. Checkpoints, loss curves and sample sheets go in `runFolder(out)`. */
  readonly out: string;
  readonly output: OutputFiles;
  readonly steps: number;
  /** Milliseconds of training after which the run ends, at whatever step. */
  readonly duration?: number;
  readonly checkpointEvery: number;
  readonly resume: boolean;
  readonly runtime: OnnxRuntime;
  /** Ends the run early, with a checkpoint. */
  readonly signal?: AbortSignal;
  warn(message: string): void;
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
  const { settings, surveys, out, output, steps, signal, duration = Number.POSITIVE_INFINITY } = plan;
  const checkpoint = checkpointOf(out);
  const task = openTask(settings, surveys, plan.crops);
  const ground = groundFingerprint(surveys);
  const bytes = plan.resume ? await readBytes(checkpoint, nodeFiles()) : undefined;
  const saved = bytes && { bytes, ...decodeCheckpoint(bytes, checkpoint, task, ground) };
  const history = saved?.progress.history ?? [];
  const trainer = new Trainer(task, plan.runtime, saved?.state, saved?.progress.step);
  if (trainer.step > steps) throw new InputError(`The run is at step ${trainer.step} already. Raise --steps.`);
  let savedStep = trainer.step;
  let done = trainer.step / steps;

  // A resumed run has learned from the same data, so it keeps the credits that it was given.
  const earlier = saved && (await loadModel(out, nodeFiles()).catch(() => undefined));
  const earlierCredits = earlier ? earlier.credits : [];
  const credits = [...new Set([...(earlierCredits ?? []), ...plan.credits])];

  const result = (): RunResult => {
    const images = trainer.step * task.imagesPerStep;
    const training = {
      settings,
      files: surveys.map(({ landform, name }) => `${landform}=${name}`),
      steps: trainer.step,
      images,
    };
    return {
      model: { ...task.model(trainer.state), credits, training },
      steps: trainer.step,
      images,
      losses: history.at(-1),
      finished: done === 1,
    };
  };
  const [table, chart] = lossFilesOf(out);
  if (saved) {
    // These follow from the checkpoint, which so vouches for them in a run that has no record.
    output.vouchFor(checkpoint, saved.bytes);
    output.vouchFor(out, encodeModel({ ...result().model, credits: earlierCredits }));
    output.vouchFor(table, lossTable(history));
    output.vouchFor(chart, lossChart(history));
  }
  await output.check(await runPaths(out, trainer.step));
  const stale: NewFile[] = [];
  for (const path of await sampleContactSheetsAfter(out, trainer.step))
    if (await output.owns(path)) stale.push({ path, content: null });

  const save = async (): Promise<void> => {
    const { model } = result();
    const progress = { settings, ...ground, step: trainer.step, history };
    await output.write([
      { path: checkpoint, content: encodeCheckpoint(progress, trainer.state) },
      { path: out, content: encodeModel(model) },
      ...stale.splice(0),
    ]);
    savedStep = trainer.step;
    const reports = [
      { path: sampleContactSheetOf(out, savedStep), content: sampleContactSheet(task, model, nodeCodecs) },
      { path: table, content: lossTable(history) },
      { path: chart, content: lossChart(history) },
    ];
    // A table that was saved from a spreadsheet meanwhile is kept, and must not end the training.
    for (const report of reports)
      await output.write([report]).catch((error) => {
        if (!(error instanceof InputError)) throw error;
        plan.warn(error.message);
      });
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
      plan.onStep?.(trainer.step, losses, ((trainer.step - firstStep) * task.imagesPerStep * 1000) / elapsed, done);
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
