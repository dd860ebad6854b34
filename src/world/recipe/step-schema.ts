import * as z from 'zod';
import { share } from '../../core/parameter.js';
import type { Registry } from '../../graph/registry.js';
import type * as builtIn from './built-in-steps.js';
import { seedSchema, sourceSchemas } from './source-schema.js';

export const MAX_STEP_COUNT: number = 256;

type SharedKeys = {
  mask: z.ZodOptional<ReturnType<typeof sourceSchemas>['mask']>;
  opacity: z.ZodDefault<z.ZodNumber>;
  seed: typeof seedSchema;
};

function sharedKeys(registry: Registry): SharedKeys {
  return {
    mask: sourceSchemas(registry).mask.describe('Where the step applies.').optional(),
    opacity: share('How much of the step is used.').default(1),
    seed: seedSchema
      .unwrap()
      .describe("Default: from the recipe's seed, and how many steps of its kind come before it.")
      .optional(),
  };
}

/** Types know only the built-in steps. */
type BuiltIn = (typeof builtIn)[keyof typeof builtIn];
type StepSchema<Each = BuiltIn> = Each extends BuiltIn
  ? z.ZodObject<{ op: z.ZodLiteral<Each['id']> } & Each['parameters']['shape'] & SharedKeys, z.core.$strict>
  : never;
export type StepRecipe = z.output<StepSchema>;

/** Any step, with the keys that all of them take. */
export function stepSchema(registry: Registry): z.ZodType<StepRecipe, z.input<StepSchema>> {
  const shared = sharedKeys(registry);
  const options = registry.steps.map(({ id, description, parameters }) =>
    z
      .strictObject({ op: z.literal(id).describe(description), ...parameters.shape, ...shared })
      .check(...((parameters.def.checks ?? []) as never[])),
  );
  return z.discriminatedUnion('op', options as never) as never;
}
