// Undo for a view whose things also change by other means, so that each step must take back only its own change.
import { type Signal, signal } from '@preact/signals';

export interface UndoStep {
  /** As in "planting a tulip". */
  readonly label: string;
  undo(): unknown;
  redo(): unknown;
}

const MOST_STEPS = 100;

export class UndoSteps {
  private readonly past: Signal<readonly UndoStep[]> = signal([]);
  private readonly future: Signal<readonly UndoStep[]> = signal([]);

  labels(): readonly [string | undefined, string | undefined] {
    return [this.past.value.at(-1)?.label, this.future.value.at(-1)?.label];
  }

  isLatest(step: UndoStep): boolean {
    return this.past.peek().at(-1) === step && this.future.peek().length === 0;
  }

  /** Notes what has just been done. */
  add(step: UndoStep): void {
    [this.past.value, this.future.value] = [[...this.past.peek(), step].slice(-MOST_STEPS), []];
  }

  undo(): Promise<void> {
    return this.move('undo', this.past, this.future);
  }

  redo(): Promise<void> {
    return this.move('redo', this.future, this.past);
  }

  /** A step that fails is dropped, so that those before it can still be reached. */
  private async move(
    way: 'undo' | 'redo',
    from: Signal<readonly UndoStep[]>,
    to: Signal<readonly UndoStep[]>,
  ): Promise<void> {
    const step = from.peek().at(-1);
    if (!step) return;
    [from.value, to.value] = [from.peek().slice(0, -1), [...to.peek(), step]];
    try {
      await step[way]();
    } catch (error) {
      to.value = to.peek().filter((other) => other !== step);
      throw error;
    }
  }
}
