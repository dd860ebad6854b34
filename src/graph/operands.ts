// Parameters of a step that the planner opens. A recipe holds their descriptions, and `run` is given what they describe.
import * as z from 'zod';
import type { Box } from '../core/geometry.js';
import type { Grid } from '../core/grid.js';
import type { Size, Window } from '../core/window.js';

export type OperandKind = 'mask' | 'formula' | 'source' | 'step';

/** Gives the heights of any window, as an array that the caller may change. */
export type GroundReader = (window: Window) => Float32Array;

/** A source, as a step is given it. */
export interface StepSource {
  sample: GroundReader;
  /** If it is made of samples: all of them, and the ground that they cover, where that is known. */
  readonly own?: { readonly grid: Grid; readonly size?: Size };
}

/** One use of an inner step, with some of its parameters changed. */
export interface PlacedStep {
  /** Only while the outer step surveys. It finds these heights on the simulation grid. */
  survey(height: Grid): unknown;
  /** Null if it does not say. */
  bounds(surveyed: unknown): Box | null;
  /** The new heights of a window. Any other layer that it writes is passed on for it. */
  run(window: Window, ground: GroundReader, surveyed: unknown): Float32Array;
}

/** A step, as another step is given it. */
export interface InnerStep {
  readonly shape: z.ZodRawShape;
  readonly parameters: Readonly<Record<string, unknown>>;
  /** Whether it reads the ground only at the place that it changes. */
  readonly isPointwise: boolean;
  placed(changes: object, seed: number): PlacedStep;
}

type Described<Tag extends string> = Record<Tag, string> & Record<string, unknown>;
type FormulaRecipe = string | number | Described<'type'>;

/** A stand-in, which the recipe's schema replaces with the one that knows every source and step. */
function operand<Opened, Given>(kind: OperandKind, description: string): z.ZodType<Opened, Given> {
  return z.any().meta({ operand: kind, description });
}

/** A name, a formula or a source. `run` gets its values from 0 to 1 on `context.window`. */
export function maskParameter(description: string): z.ZodType<Float32Array, FormulaRecipe> {
  return operand('mask', description);
}

/** The same, with values of any size. */
export function formulaParameter(description: string): z.ZodType<Float32Array, FormulaRecipe> {
  return operand('formula', description);
}

export function sourceParameter(description: string): z.ZodType<StepSource, Described<'type'>> {
  return operand('source', description);
}

/** Any step of bounded reach that has no such parameter itself. */
export function stepParameter(description: string): z.ZodType<InnerStep, Described<'op'>> {
  return operand('step', description);
}

/** A schema without its `.optional()`, `.default()` or `.prefault()`. */
export function bare(schema: z.core.$ZodType): z.ZodType {
  const { innerType } = schema._zod.def as { innerType?: z.core.$ZodType };
  return innerType ? bare(innerType) : (schema as z.ZodType);
}

/** The parameters that were declared with one of the functions above. */
export function operandsOf(shape: z.ZodRawShape): [name: string, kind: OperandKind][] {
  return Object.entries(shape).flatMap(([name, schema]): [string, OperandKind][] => {
    const kind = bare(schema).meta()?.operand as OperandKind | undefined;
    return kind ? [[name, kind]] : [];
  });
}
