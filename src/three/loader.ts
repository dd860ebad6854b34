/** Something to fetch or to make. */
export interface LoadTask {
  /** What it is for. Only one job runs for each subject. */
  readonly subject: object;
  /** The greatest goes first. */
  readonly urgency: number;
  run(): unknown;
}

/** Whether something fetched is up to date. A change during a fetch leaves it stale. */
export class Freshness {
  private changes = 1;
  private fetched = 0;

  get stale(): boolean {
    return this.fetched < this.changes;
  }

  spoil(): void {
    this.changes++;
  }

  async renew(fetch: () => Promise<void>): Promise<void> {
    const { changes } = this;
    if (!this.stale) return;
    await fetch();
    this.fetched = changes;
  }
}

const IN_FLIGHT = 4;
/** A provider on this thread may work this many milliseconds before the page gets a turn. */
const SLICE = 6;

/** Runs the most urgent jobs, a few at a time. Each new list replaces the last, so stale wishes cost nothing. */
export class Loader {
  private waiting: LoadTask[] = [];
  private readonly running = new Set<object>();
  private failed = new WeakSet<object>();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private stopped = false;

  constructor(
    private readonly onDone: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  get pending(): number {
    return this.waiting.length + this.running.size;
  }

  get hasQueue(): boolean {
    return this.waiting.length > 0;
  }

  hasFailed(subject: object): boolean {
    return this.failed.has(subject);
  }

  want(jobs: readonly LoadTask[]): void {
    this.waiting = jobs
      .filter(({ subject }) => !this.running.has(subject) && !this.failed.has(subject))
      .sort((a, b) => a.urgency - b.urgency);
    this.schedule();
  }

  /** A job that failed is not run again before this. */
  retry(): void {
    this.failed = new WeakSet();
  }

  stop(): void {
    this.stopped = true;
    this.waiting = [];
    clearTimeout(this.timer);
  }

  private schedule(): void {
    if (this.stopped || this.waiting.length === 0 || this.running.size >= IN_FLIGHT) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      const end = performance.now() + SLICE;
      while (this.running.size < IN_FLIGHT && this.waiting.length > 0 && performance.now() < end)
        void this.start(this.waiting.pop() as LoadTask);
      this.schedule();
    });
  }

  private async start({ subject, run }: LoadTask): Promise<void> {
    if (this.running.has(subject)) return;
    this.running.add(subject);
    try {
      await run();
    } catch (error) {
      this.failed.add(subject);
      if (!this.stopped) this.onError(error);
    } finally {
      this.running.delete(subject);
      if (!this.stopped) this.onDone();
      this.schedule();
    }
  }
}
