import pLimit, { type LimitFunction } from 'p-limit';

/** Work that brings something up to date. One run goes at a time, and all who ask meanwhile share the next. */
export class CoalescedTask {
  private readonly turns: LimitFunction = pLimit(1);
  private next?: Promise<void>;
  private runs: number = 0;

  constructor(private readonly work: () => Promise<void>) {}

  get isIdle(): boolean {
    return this.runs === 0;
  }

  run(): Promise<void> {
    if (this.next) return this.next;
    this.runs++;
    this.next = this.turns(async () => {
      this.next = undefined;
      await this.work().finally(() => this.runs--);
    });
    return this.next;
  }

  /** Resolves when the runs asked for so far have ended. */
  idle(): Promise<void> {
    return this.turns(() => undefined);
  }
}
