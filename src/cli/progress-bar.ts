import { Presets, SingleBar } from 'cli-progress';

export interface ProgressBar {
  /** `fraction` runs from 0 to 1. */
  update(fraction: number, step: string): void;
  stop(): void;
}

const LINE_EVERY_MS = 2000;

/** For a log: plain lines, and none for a short job. */
function startProgressLines(): ProgressBar {
  let last = performance.now();
  return {
    update(fraction: number, step: string): void {
      if (performance.now() - last < LINE_EVERY_MS) return;
      last = performance.now();
      console.error(`${Math.floor(fraction * 100)}% ${step}`);
    },
    stop: () => undefined,
  };
}

/** A bar on standard error; where that is no terminal, a line at most every two seconds. */
export function startProgressBar(): ProgressBar {
  if (!process.stderr.isTTY) return startProgressLines();
  const options = {
    format: '{bar} {percentage}% {step}',
    stream: process.stderr,
    clearOnComplete: true,
    linewrap: true,
    barsize: 30,
  };
  const bar = new SingleBar(options, Presets.shades_classic);
  bar.start(1000, 0, { step: '' });
  return { update: (fraction, step) => bar.update(Math.round(fraction * 1000), { step }), stop: () => bar.stop() };
}
