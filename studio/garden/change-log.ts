// The browser's storage has no transactions, so a tab may write a record before it has heard of another tab's change.
// Each record therefore says which changes it holds, and a tab makes its own again in one that lacks them.
import type { ReadonlySignal } from '@preact/signals';
import { newId } from './records.js';

/** For each of the tabs that changed a record last, the number of its latest change that the record holds. */
export type Heard = Readonly<Record<string, number>>;

interface Change<Value> {
  readonly id: string;
  readonly number: number;
  readonly madeAt: number;
  redo(value: Value): Value;
}

/** Every tab has heard of a stored change long before this many milliseconds have passed. */
const HEARD_WITHIN_MS = 60_000;
const MOST_TABS = 16;

/** This tab's recent changes to records. */
export class ChangeLog<Value> {
  private readonly tab: string = newId();
  private changes: Change<Value>[] = [];
  private count: number = 0;
  private savedAt: number = 0;

  constructor(private readonly isSaved: ReadonlySignal<boolean>) {
    isSaved.subscribe(() => {
      this.savedAt = performance.now();
    });
  }

  add(id: string, redo: (value: Value) => Value): void {
    this.changes = [...this.recent(), { id, number: ++this.count, madeAt: performance.now(), redo }];
  }

  /** What a record holds once it has all of this tab's changes. */
  withOwn({ [this.tab]: _, ...others }: Heard): Heard {
    return Object.fromEntries([...Object.entries(others), [this.tab, this.count]].slice(-MOST_TABS));
  }

  /** The changes that a record lacks, oldest first. */
  missedBy(id: string, heard: Heard): ((value: Value) => Value)[] {
    return this.recent()
      .filter((change) => change.id === id && change.number > (heard[this.tab] ?? 0))
      .map(({ redo }) => redo);
  }

  forget(id: string): void {
    this.changes = this.changes.filter((change) => change.id !== id);
  }

  private recent(): Change<Value>[] {
    const since = this.isSaved.peek() ? performance.now() - HEARD_WITHIN_MS : -Infinity;
    return this.changes.filter(({ madeAt }) => Math.max(madeAt, this.savedAt) > since);
  }
}
