/** One line of the report: a figure beside its target. */
export interface Figure {
  readonly name: string;
  readonly value: number;
  readonly unit: string;
  readonly atLeast?: number;
  readonly atMost?: number;
  /** The raw timings behind a ratio. */
  readonly detail?: string;
}

/** A benchmark file's `run`. It reports a peer that is not installed through `skip`. */
export type Benchmark = (report: (figure: Figure) => void, skip: (reason: string) => void) => Promise<void>;

export function median(values: readonly number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

/** Median milliseconds of each piece of work. They take turns, so a slow spell of the machine hits all alike. */
export async function medianTimes(infrastructure: readonly (() => unknown)[], rounds: number = 5): Promise<number[]> {
  const times = infrastructure.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of infrastructure.entries()) {
      const start = performance.now();
      await work();
      times[index].push(performance.now() - start);
    }
  }
  return times.map(median);
}
