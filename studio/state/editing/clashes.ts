// Merges that need the user's word. The merge fails and asks; once the user has chosen, it is made again.
import { type Signal, signal } from '@preact/signals';
import { Clashes, type Fork, mergeRecipes, type Side } from './merge.js';
import type { MergeConflict } from './merge-values.js';

export interface Question {
  readonly clashes: readonly MergeConflict[];
  /** What each side is called, as in "The studio" and "world.yaml". */
  readonly names: Readonly<Record<Side, string>>;
  /** Takes a side for each clash. */
  answer(sides: readonly Side[]): void;
}

/** One place where two recipes meet again and again, such as the studio and its file. */
export class Merger {
  readonly question: Signal<Question | null> = signal(null);
  private readonly chosen: Map<string, Side> = new Map();

  constructor(private readonly again: () => unknown) {}

  /** Throws `Clashes`, and puts the question, unless the user has settled every clash. */
  merge(fork: Fork, names: Question['names']): string {
    try {
      const text = mergeRecipes(fork, (clash) => this.chosen.get(JSON.stringify(clash)));
      this.forget();
      return text;
    } catch (error) {
      if (error instanceof Clashes) this.ask(error.clashes, names);
      throw error;
    }
  }

  forget(): void {
    this.chosen.clear();
    this.question.value = null;
  }

  private ask(clashes: readonly MergeConflict[], names: Question['names']): void {
    if (JSON.stringify(clashes) === JSON.stringify(this.question.peek()?.clashes)) return;
    const answer = (sides: readonly Side[]): void => {
      for (const [index, side] of sides.entries()) this.chosen.set(JSON.stringify(clashes[index]), side);
      this.question.value = null;
      this.again();
    };
    this.question.value = { clashes, names, answer };
  }
}
