import type * as z from 'zod';
import type { Box } from '../core/geometry.js';
import type { Grid } from '../core/grid.js';
import type { Warn } from '../core/warnings.js';
import type { GroundReader } from './operands.js';
import type { Context, Frame, Reach } from './operator.js';
import type { Field, Port, Ports } from './ports.js';

/** What a step is given in both passes. */
export interface StepFrame extends Frame {
  /** The spacing of the simulation grid. */
  readonly cell: number;
  /** Its `mask` times its `opacity` on `window`; null where it has neither. */
  readonly weights: Float32Array | null;
}

/** For a look at the whole simulation grid. */
export interface SurveyContext extends StepFrame {
  /** For messages, such as `steps[0] (lake)`. */
  readonly label: string;
  /** Whether `weights` come from a mask, and not from its opacity alone. */
  readonly hasMask: boolean;
  readonly warn: Warn;
}

/** Only a step that reaches the whole world is given a pool and the rest, and only such a one may be asynchronous. */
export interface StepContext<Surveyed = unknown> extends StepFrame, Partial<Omit<Context, keyof Frame>> {
  readonly surveyed: Surveyed;
  /** False in the window pass, which wants only the heights. */
  readonly isSimulation: boolean;
  /** The ground before the step, on any lattice within its reach. */
  readonly ground: GroundReader;
}

/** Any other field is mixed into its layer by the mask, and leaves it alone where it is NaN or left out. A list is added to. */
export type StepResult = { height: Pick<Grid, 'data'> } & Record<string, unknown>;

/** An operator of a recipe's `steps`. All of its fields and masks, in and out, lie on `context.window`, and are its own to change. */
export interface Step<Parameters = Record<string, unknown>, Inputs = { height: Field }, Surveyed = unknown> {
  readonly id: string;
  /** Its keys in a recipe, beside those that all steps take. */
  readonly parameters: z.ZodType<Parameters> & Pick<z.ZodObject, 'shape' | 'def'>;
  readonly inputs: Ports<Inputs>;
  readonly outputs: Readonly<Record<string, Port<unknown>>>;
  /** True for one that uses `context.weights` itself, so that its result is not mixed with the old ground. */
  readonly isSelfMasked?: boolean;
  /** Its masks, sources and steps are not open yet. `cell` is the spacing of the simulation grid. */
  reach(parameters: Parameters, cell: number): Reach;
  /** The samples that it needs round a window, if it reads the rest of its reach with `context.ground`. */
  margin?(parameters: Parameters, spacing: number, cell: number): number;
  /** Looks at the whole grid once, and gives plain data for every `run`. Any grid in that must span the map. */
  survey?(parameters: Parameters, inputs: Inputs, context: SurveyContext): Surveyed;
  /** All that it can change lies in this box. Null for anywhere. */
  bounds?(parameters: Parameters, context: Pick<StepContext<Surveyed>, 'size' | 'cell' | 'surveyed'>): Box | null;
  run(parameters: Parameters, inputs: Inputs, context: StepContext<Surveyed>): StepResult | Promise<StepResult>;
}
