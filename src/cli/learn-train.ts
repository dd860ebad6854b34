import { availableParallelism } from 'node:os';
import { OutputFiles } from '../disk/output-files.js';
import { resolveSettings } from '../learn/training/open-task.js';
import type { TrainingSettings } from '../learn/training/settings.js';
import { type Device, openRuntime } from '../node/onnx-runtime.js';
import { type RunPlan, type RunResult, runTraining } from '../tasks/learn/run.js';
import { loadSurveys } from '../tasks/learn/surveys.js';
import { checkTarget, runFolder } from '../tasks/learn/target.js';
import { onInterrupt } from './interruption.js';
import { startProgressBar } from './progress-bar.js';
import { printJson, warn } from './terminal.js';

export interface TrainingOptions extends Partial<TrainingSettings> {
  readonly out: string;
  readonly inputCell?: number;
  readonly device: Device;
  readonly threads?: number;
  readonly resume?: boolean;
  readonly force?: boolean;
  readonly json?: boolean;
}

const DEFAULT_STEPS = 10_000;

export async function prepareTraining(
  files: readonly string[],
  options: TrainingOptions,
  output: OutputFiles,
): Promise<Pick<RunPlan, 'runtime' | 'surveys' | 'credits' | 'output'>> {
  const runtime = await openRuntime(options.device, options.threads ?? availableParallelism());
  return {
    runtime,
    output,
    ...(await loadSurveys(files, { inputCell: options.inputCell, onUse: output.reads, warn })),
  };
}

/** Trains under a progress bar. The first interrupt ends the run at a checkpoint; a second ends it at once. */
export async function trainVisibly(plan: Omit<RunPlan, 'warn'>, label: string = ''): Promise<RunResult> {
  const stop = new AbortController();
  const warnings = new Set<string>();
  const bar = startProgressBar();
  bar.update(0, `${label}measuring the ground`);
  const stopListening = onInterrupt(() => stop.abort());
  try {
    return await runTraining({
      ...plan,
      signal: stop.signal,
      warn: (message) => void warnings.add(message),
      onStep(step, { generator, discriminator }, speed, done): void {
        const losses = `generator ${generator.toFixed(2)}, discriminator ${discriminator.toFixed(2)}`;
        const end = Number.isFinite(plan.steps) ? ` of ${plan.steps}` : '';
        bar.update(done, `${label}step ${step}${end}, ${losses}, ${speed.toFixed(0)} images/s`);
      },
    });
  } finally {
    stopListening();
    bar.stop();
    for (const message of warnings) warn(message);
  }
}

export async function train(
  files: readonly string[],
  options: TrainingOptions & { steps?: number; duration?: number; checkpointEvery: number; credit?: string[] },
): Promise<void> {
  const { out, checkpointEvery, duration, resume = false } = options;
  const settings = resolveSettings(options);
  const output = new OutputFiles(options.force);
  await checkTarget(out, resume, output);
  const prepared = await prepareTraining(files, options, output);
  const credits = [...new Set([...(options.credit ?? []), ...prepared.credits])];
  const { steps, images, losses, finished } = await trainVisibly({
    ...prepared,
    credits,
    settings,
    out,
    steps: options.steps ?? (duration ? Number.POSITIVE_INFINITY : DEFAULT_STEPS),
    duration,
    checkpointEvery,
    resume,
  });
  if (options.json) printJson({ model: out, run: runFolder(out), settings, steps, images, finished, losses });
  else
    console.log(
      `Wrote ${out} after ${steps} steps (${images} images). Loss curves and sample sheets are in ${runFolder(out)}.\n` +
        `A recipe builds on it with base: { type: learned, model: ${JSON.stringify(out)} }`,
    );
  if (finished) return;
  console.error('Interrupted. Run the same command with --resume to continue.');
  process.exitCode = 1;
}
