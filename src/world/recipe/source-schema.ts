import * as z from 'zod';
import { perRegistry, type Registry } from '../../graph/registry.js';
import { layerOptions, maskOptions } from '../../terrain/base.js';
import type * as builtIn from './built-in-sources.js';

export const seedSchema = z
  .number()
  .int()
  .min(0)
  .max(0xffffffff)
  .describe("Default: from the recipe's seed and this source's place in it.")
  .optional();

/** Types know only the built-in sources. */
type BuiltIn = (typeof builtIn)[keyof typeof builtIn];
type SourceSchema<Extra extends z.ZodRawShape, Each = BuiltIn> = Each extends BuiltIn
  ? z.ZodObject<
      { type: z.ZodLiteral<Each['id']>; seed: typeof seedSchema } & Each['parameters']['shape'] & Extra,
      z.core.$strict
    >
  : never;
/** An interface keeps its name in declarations, where each use would otherwise be written out in full. */
export interface AnySourceSchema<Extra extends z.ZodRawShape = Record<never, never>>
  extends z.ZodType<z.output<SourceSchema<Extra>>, z.input<SourceSchema<Extra>>> {}
export type SourceRecipe = z.output<AnySourceSchema>;

/** Any source, with further keys beside its own. */
function sourceWith<Extra extends z.ZodRawShape>({ sources }: Registry, extra: Extra): AnySourceSchema<Extra> {
  const options = sources.map(({ id, description, parameters }) =>
    z
      .strictObject({ type: z.literal(id).describe(description), seed: seedSchema, ...parameters.shape, ...extra })
      .check(...((parameters.def.checks ?? []) as never[])),
  );
  return z.discriminatedUnion('type', options as never) as never;
}

export const sourceSchemas = perRegistry((registry) => {
  const mask = sourceWith(registry, maskOptions);
  const layer = sourceWith(registry, { ...layerOptions, mask: mask.describe('Where the layer applies.').optional() });
  return { source: sourceWith(registry, {}), mask, layer };
});
