import * as z from 'zod';
import { flag, share } from '../../core/parameter.js';
import { bare, type InnerStep, type OperandKind, operandsOf, type StepSource } from '../../graph/operands.js';
import type { Registry, StepOperator } from '../../graph/registry.js';
import type * as builtIn from './built-in-steps.js';
import { seedSchema, sourceSchemas } from './source-schema.js';

export const MAX_STEP_COUNT: number = 256;
const LONGEST_NAME = 100;

type SharedKeys = {
  mask: z.ZodOptional<ReturnType<typeof sourceSchemas>['mask']>;
  opacity: z.ZodDefault<z.ZodNumber>;
  seed: typeof seedSchema;
  enabled: z.ZodDefault<z.ZodBoolean>;
  name: z.ZodOptional<z.ZodString>;
};

function sharedKeys(registry: Registry): SharedKeys {
  return {
    mask: sourceSchemas(registry).mask.describe('Where the step applies.').optional(),
    opacity: share('How much of the step is used.').default(1),
    seed: seedSchema
      .unwrap()
      .describe("Default: from the recipe's seed, and how many steps of its kind come before it.")
      .optional(),
    enabled: flag('Whether the step runs.').default(true),
    name: z.string().max(LONGEST_NAME).describe('Your own name for it, which the studio shows.').optional(),
  };
}

/** Types know only the built-in steps. */
type BuiltIn = (typeof builtIn)[keyof typeof builtIn];
/** A recipe holds what describes an operand, and not what a step is given for it. */
type AsWritten<Shape> = {
  [Key in keyof Shape]: Shape[Key] extends z.ZodType<infer Opened, infer Given>
    ? NonNullable<Opened> extends Float32Array | StepSource | InnerStep
      ? z.ZodOptional<z.ZodType<Given, Given>>
      : Shape[Key]
    : never;
};
type StepSchema<Each = BuiltIn> = Each extends BuiltIn
  ? z.ZodObject<{ op: z.ZodLiteral<Each['id']> } & AsWritten<Each['parameters']['shape']> & SharedKeys, z.core.$strict>
  : never;
export type StepRecipe = z.output<StepSchema>;

/** `real`, with the description, and any default, of the stand-in that a step declared. */
function inPlaceOf(declared: z.core.$ZodType, real: z.ZodType): z.ZodType {
  const described = real.describe(bare(declared).description ?? '');
  const { type, defaultValue } = declared._zod.def as { type: string; defaultValue?: unknown };
  return type === 'optional'
    ? described.optional()
    : defaultValue === undefined
      ? described
      : described.prefault(defaultValue);
}

function unionOf(steps: readonly StepOperator[], shared: z.ZodRawShape, real: Record<string, z.ZodType>): z.ZodType {
  const options = steps.map(({ id, description, parameters: { shape, def } }) => {
    const operands = operandsOf(shape).map(([name, kind]) => [name, inPlaceOf(shape[name], real[kind])]);
    return z
      .strictObject({ op: z.literal(id).describe(description), ...shape, ...Object.fromEntries(operands), ...shared })
      .check(...((def.checks ?? []) as never[]));
  });
  return z.discriminatedUnion('op', options as never);
}

/** Any step, with the keys that all of them take. One that lies within another takes only its own. */
export function stepSchema(registry: Registry): z.ZodType<StepRecipe, z.input<StepSchema>> {
  const { mask, formula, source } = sourceSchemas(registry);
  const real: Record<Exclude<OperandKind, 'step'>, z.ZodType> = { mask, formula, source };
  const simple = registry.steps.filter(({ parameters }) =>
    operandsOf(parameters.shape).every(([, kind]) => kind in real),
  );
  return unionOf(registry.steps, sharedKeys(registry), { ...real, step: unionOf(simple, {}, real) }) as never;
}
