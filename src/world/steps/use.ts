import { InputError, messageOf, type RecipePath } from '../../core/errors.js';
import type { Portable } from '../../core/source.js';
import type { Values } from '../../graph/graph.js';
import type { Reach } from '../../graph/operator.js';
import type { OperatorRef } from '../../graph/registry.js';
import type { Mask } from '../../masks/mask.js';

/** What messages call a step. */
export interface StepName {
  /** Such as `steps[0] (terrace)`. */
  readonly label: string;
  readonly recipePath: RecipePath;
  readonly ref: OperatorRef;
}

/** How a recipe uses a step, with all that it names made ready; plain data. */
export interface StepUse extends StepName {
  readonly parameters: Values;
  readonly seed: number;
  readonly opacity: number;
  readonly reach: Reach;
  /** These three are by parameter. The step's own mask is called `mask`. */
  readonly masks: Readonly<Record<string, Mask>>;
  readonly sources: Readonly<Record<string, Portable>>;
  readonly steps: Readonly<Record<string, StepUse>>;
  /** What it reads besides the ground. Fields span the map. */
  readonly layers: Values;
}

/** An error that already names its step. */
class StepError extends InputError {}

export function failure({ label, recipePath, ref }: StepName, error: unknown): InputError {
  if (error instanceof StepError) return error;
  return new StepError(`${label} failed: ${messageOf(error)}`, {
    code: error instanceof InputError ? error.code : ref.plugin ? 'plugin-failed' : undefined,
    recipePath,
  });
}

/** Runs `work`, and names the step in what it throws. */
export function blaming<Result>(name: StepName, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw failure(name, error);
  }
}
