// What a plug-in's function must return, checked so that a slip is named before any work starts.
import * as z from 'zod';
import { fold } from '../core/text.js';
import { layerOptions } from '../terrain/base.js';
import { maskOptions } from '../world/recipe/source-schema.js';

const code = z.custom<(...parts: never) => unknown>((value) => typeof value === 'function', 'expected a function');
const ports = z.record(z.string(), z.looseObject({ kind: z.string(), unit: z.string() }));

/** A schema must have a JSON Schema both ways, since recipes are checked, stored and sent to threads as plain data. */
function isPlain(schema: z.ZodObject): boolean {
  try {
    return Boolean(z.toJSONSchema(schema, { io: 'input' }) && z.toJSONSchema(schema));
  } catch {
    return false;
  }
}

/** `taken` are the keys that the recipe gives every operator of the kind. */
function declaration(taken: readonly string[], isAlwaysGiven: boolean = false): z.ZodRawShape {
  const check = (schema: z.ZodObject, context: z.RefinementCtx): void => {
    const clash = Object.keys(schema.shape).find((key) => taken.includes(fold(key)));
    if (clash) context.addIssue(`the name "${clash}" is taken by the recipe; choose another`);
    else if (!isPlain(schema)) context.addIssue('they must be plain data, with no transform');
    else if (isAlwaysGiven && !schema.safeParse({}).success) context.addIssue('each needs .default() or .optional()');
  };
  return {
    id: z.string().regex(/^[a-z][a-z0-9-]{0,39}$/, 'expected up to 40 lower-case letters, digits and hyphens'),
    description: z.string(),
    parameters: z
      .custom<z.ZodObject>((value) => value instanceof z.ZodObject, 'expected z.strictObject({ ... })')
      .superRefine(check)
      .default(() => z.strictObject({})),
  };
}

const SOURCE_KEYS = ['type', 'seed', 'mask', 'source', 'strength', ...Object.keys({ ...layerOptions, ...maskOptions })];

const source = z.strictObject({ ...declaration(SOURCE_KEYS), open: code });
const step = z.strictObject({
  ...declaration(['op', 'mask', 'opacity', 'seed', 'enabled', 'name']),
  inputs: ports.optional(),
  outputs: ports.optional(),
  isCached: z.boolean().optional(),
  isSelfMasked: z.boolean().optional(),
  reach: code,
  margin: code.optional(),
  survey: code.optional(),
  bounds: code.optional(),
  run: code,
});
const mask = z.strictObject({
  ...declaration([], true),
  channels: z.literal([1, 3]).optional(),
  depth: z.literal([8, 16]).optional(),
  isCategorical: z.boolean().optional(),
  prepare: code.optional(),
  draw: code,
});
const target = z
  .strictObject({
    ...declaration([], true),
    title: z.string().optional(),
    asset: z.string().optional(),
    cost: z
      .strictObject({ microseconds: z.number(), bytes: z.number(), mostUntiled: z.number().optional() })
      .optional(),
    tile: code.optional(),
    write: code.optional(),
  })
  .refine(({ tile, write }) => tile || write, 'expected a function "tile" or "write"');

export const operatorsSchema: z.ZodType = z.strictObject({
  sources: z.array(source).default([]),
  steps: z.array(step).default([]),
  masks: z.array(mask).default([]),
  targets: z.array(target).default([]),
});
