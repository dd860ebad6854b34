export interface ProgressBar {
  /** `fraction` runs from 0 to 1. */
  update(fraction: number, step: string): void;
  stop(): void;
}

const [LINE_EVERY_MS, BAR_EVERY_MS] = [2000, 100];
const BAR_WIDTH = 30;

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
  const { stderr } = process;
  // A line that wrapped could not be drawn over.
  const draw = (line: string): void => {
    stderr.cursorTo(0);
    stderr.write(line.slice(0, (stderr.columns || 80) - 1));
    stderr.clearLine(1);
  };
  let [last, lastStep] = [-Infinity, ''];
  return {
    update(fraction: number, step: string): void {
      if (step === lastStep && performance.now() - last < BAR_EVERY_MS) return;
      [last, lastStep] = [performance.now(), step];
      const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
      draw(`${bar} ${Math.floor(fraction * 100)}% ${step}`);
    },
    stop: () => draw(''),
  };
}
