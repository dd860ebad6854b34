/** Runs one piece of work at a time, in the order asked. One that fails does not stop the rest. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();

  take<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.last.then(work);
    this.last = result.catch(() => undefined);
    return result;
  }

  /** Resolves when all the work asked for so far has ended. */
  async idle(): Promise<void> {
    await this.last;
  }
}
