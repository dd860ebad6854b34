import type { Estimate } from '../build/estimate.js';
import type { Progress } from '../graph/scheduler.js';

/** Too early, the time left is mere noise. */
const SETTLED_SECONDS = 4;

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function bytes(count: number): string {
  return count < 1e9 ? `${Number((count / 1e6).toPrecision(2))} MB` : `${Number((count / 1e9).toPrecision(2))} GB`;
}

export function estimateText({ seconds, memoryBytes, diskBytes }: Estimate, isOnFarm: boolean): string {
  const time = `${duration(seconds)}${isOnFarm ? ' on this machine alone' : ''}`;
  return `Estimate, with nothing cached: ${time}, ${bytes(memoryBytes)} of memory and ${bytes(diskBytes)} of disk.`;
}

/** The step and the time left. Tiles have a pace of their own, so the clock starts again with them. */
export function progressText(
  now: () => number = (): number => performance.now() / 1000,
): (progress: Progress) => string {
  let since = { time: now(), fraction: 0, hasTiles: false };
  return ({ step, fraction, tiles }): string => {
    if (tiles && !since.hasTiles) since = { time: now(), fraction, hasTiles: true };
    const [seconds, done] = [now() - since.time, fraction - since.fraction];
    const left =
      seconds > SETTLED_SECONDS && done > 0 && fraction < 1
        ? `, ${duration((seconds * (1 - fraction)) / done)} left`
        : '';
    return `${step}${tiles ? ` ${tiles[0]} of ${tiles[1]}` : ''}${left}`;
  };
}
