import type { RecipePath, Site } from 'verdure';
import { type CheckedRecipe, isMapping } from 'verdure/internal';
import { valueAtPath, withValue } from '../../state/values.js';

/** An edit on its way to the recipe. It may name things that are no longer there, so it cannot be checked yet. */
export class Draft {
  /** What else had to change, for the user. */
  readonly notes: Set<string> = new Set();

  constructor(
    readonly before: CheckedRecipe,
    public written: unknown,
    /** Those of the world on show. */
    readonly sites: readonly Site[],
  ) {}

  at(...path: RecipePath): unknown {
    return valueAtPath(this.written, path);
  }

  list<Item>(...path: RecipePath): Item[] {
    const value = this.at(...path);
    return Array.isArray(value) ? value : [];
  }

  names(...path: RecipePath): string[] {
    const value = this.at(...path);
    return isMapping(value) ? Object.keys(value) : [];
  }

  set(path: RecipePath, value: unknown): void {
    this.written = withValue(this.written, path, value);
  }

  /** An emptied list goes altogether. */
  setList(path: RecipePath, items: readonly unknown[]): void {
    this.set(path, items.length > 0 ? items : undefined);
  }

  /** Takes out the items of a list that fail a test. Says whether there were any. */
  keep<Item>(path: RecipePath, test: (item: Item, index: number) => boolean): boolean {
    const items = this.list<Item>(...path);
    const kept = items.filter(test);
    if (kept.length < items.length) this.setList(path, kept);
    return kept.length < items.length;
  }
}
