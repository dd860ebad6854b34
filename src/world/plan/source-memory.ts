/** Lets an editor's next plan reuse the sources of its last. Start a new one whenever a file may have changed. */
export class SourceMemory {
  private current: Map<string, unknown> = new Map();
  private former: Map<string, unknown> = new Map();

  /** Begins a plan. What the last one did not use is let go. */
  turn(): void {
    [this.former, this.current] = [this.current, new Map()];
  }

  async recall<Value>(identity: unknown, make: () => Promise<Value>): Promise<Value> {
    const key = JSON.stringify(identity);
    const value = (this.current.get(key) ?? this.former.get(key) ?? (await make())) as Value;
    this.current.set(key, value);
    return value;
  }
}
