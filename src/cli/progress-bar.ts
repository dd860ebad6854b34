import { Presets, SingleBar } from 'cli-progress';

export interface ProgressBar {
  /** `fraction` runs from 0 to 1. */
  update(fraction: number, step: string): void;
  stop(): void;
}

/** A bar on standard error; where that is no terminal, a line every two seconds. */
export function startProgressBar(): ProgressBar {
  const options = {
    format: '{bar} {percentage}% {step}',
    stream: process.stderr,
    noTTYOutput: true,
    notTTYSchedule: 2000,
    clearOnComplete: true,
    linewrap: true,
    barsize: 30,
  };
  const bar = new SingleBar(options, Presets.shades_classic);
  bar.start(1000, 0, { step: '' });
  return { update: (fraction, step) => bar.update(Math.round(fraction * 1000), { step }), stop: () => bar.stop() };
}
