import * as z from 'zod';
import { flag, quantity, share } from '../../core/parameter.js';
import { perRegistry, type Registry } from '../../graph/registry.js';
import { paintedShape } from '../../masks/painted.js';
import { layerOptions } from '../../terrain/base.js';
import type * as builtIn from './built-in-sources.js';

export const seedSchema = z
  .number()
  .int()
  .min(0)
  .max(0xffffffff)
  .describe("Default: from the recipe's seed and this source's place in it.")
  .optional();

export const maskOptions = {
  between: z
    .tuple([quantity('m', -1e6, 1e6, 'Gives 0.'), quantity('m', -1e6, 1e6, 'Gives 1.')])
    .optional()
    .describe(
      "The values that give 0 and 1. Default: a picture's black and white, or else the source's least and greatest.",
    ),
  invert: flag('Swaps 0 and 1.').default(false),
};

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

export type MaskSourceRecipe = z.output<AnySourceSchema<typeof maskOptions>>;
type PaintedSchema = z.ZodObject<
  typeof paintedShape & {
    over: z.ZodOptional<z.ZodUnion<[z.ZodString, z.ZodNumber, AnySourceSchema<typeof maskOptions>]>>;
  }
>;
/** A name, a formula, a number, a source or a painting. */
export interface MaskSchema
  extends z.ZodType<
    string | number | MaskSourceRecipe | z.output<PaintedSchema>,
    string | number | z.input<AnySourceSchema<typeof maskOptions>> | z.input<PaintedSchema>
  > {}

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
  const source = sourceWith(registry, maskOptions);
  const kinds = (control: string, number: z.ZodNumber): [z.ZodString, z.ZodNumber, typeof source] => [
    z.string().min(1).meta({ control }),
    number,
    source,
  ];
  const level = share('The same everywhere.');
  const over = z
    .union(kinds('mask', level))
    .meta({ control: 'mask', description: 'The mask under the strokes. Default: 0.' });
  const painted = z.strictObject({ ...paintedShape, over: over.optional() });
  /** For a key at which a number means something else. */
  const maskOr = (number: z.ZodNumber): MaskSchema =>
    z.union([...kinds('mask', number), painted]).meta({ control: 'mask' }) as MaskSchema;
  const mask = maskOr(level);
  /** It is not held between 0 and 1. */
  const formula = z
    .union(kinds('formula', quantity('', -1e6, 1e6, 'The same everywhere.')))
    .meta({ control: 'formula' }) as MaskSchema;
  const layer = sourceWith(registry, { ...layerOptions, mask: mask.describe('Where the layer applies.').optional() });
  return { source: sourceWith(registry, {}), mask, maskOr, formula, layer };
});
