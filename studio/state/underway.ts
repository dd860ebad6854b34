// Work that will edit the recipe when it ends: a press, a swarm on its way, a file being read.
// Undo stops it and leaves earlier edits alone, and another world opens only after it.
import { type ReadonlySignal, signal } from '@preact/signals';

export interface Work {
  /** For the undo button, as in "the wander stroke". */
  readonly label: string;
  /** Ends it with no edit. */
  cancel(): void;
  /** Ends it soon, and resolves when its edit is made. */
  finish(): Promise<unknown>;
}

const list = signal<readonly Work[]>([]);

/** Oldest first. */
export const underway: ReadonlySignal<readonly Work[]> = list;

/** Gives a function to call when the work has ended, or is cancelled by other means. */
export function beginWork(work: Work): () => void {
  list.value = [...list.peek(), work];
  return () => {
    if (list.peek().includes(work)) list.value = list.peek().filter((other) => other !== work);
  };
}

/** Runs `work` as work under way. It should make its edit only if `signal` is not aborted. */
export async function whileUnderway<Result>(
  label: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const result = work(controller.signal);
  const end = beginWork({ label, cancel: () => controller.abort(), finish: () => result.catch(() => undefined) });
  return result.finally(end);
}

/** Says whether there was any. */
export function cancelLatestWork(): boolean {
  const latest = list.peek().at(-1);
  list.value = list.peek().slice(0, -1);
  latest?.cancel();
  return latest !== undefined;
}

export async function finishWork(): Promise<void> {
  // To finish a press may start a swarm.
  for (let latest = list.peek().at(-1); latest; latest = list.peek().at(-1)) {
    await latest.finish();
    list.value = list.peek().filter((other) => other !== latest);
  }
}
