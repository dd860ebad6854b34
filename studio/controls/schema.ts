// Reading JSON Schema for the controls.

import type { JsonSchema } from 'verdure/internal';
import { isMapping, recipeJsonSchema } from 'verdure/internal';
import { registry } from '../plugins.js';
import type { Range } from './scale.js';

export function propertiesOf(schema: JsonSchema): Record<string, JsonSchema> {
  return (schema.properties ?? {}) as Record<string, JsonSchema>;
}

/** The schema of a key of the recipe. The step `*` enters a list's items, or a set of named things. */
export function schemaAt(...keys: readonly string[]): JsonSchema {
  return keys.reduce(
    (schema, key) =>
      key === '*' ? ((schema.items ?? schema.additionalProperties) as JsonSchema) : propertiesOf(schema)[key],
    recipeJsonSchema(registry),
  );
}

export function branchesOf(schema: JsonSchema): JsonSchema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(branchesOf) ?? [schema];
}

/** The key whose value tells a union's objects apart, such as a source's `type`. */
export function tagOf(branches: readonly JsonSchema[]): string | undefined {
  const isTag = (key: string): boolean => branches.every((branch) => propertiesOf(branch)[key]?.const !== undefined);
  // A list of steps is a union even while only one step is registered.
  return branches.length > 1 || 'op' in propertiesOf(branches[0] ?? {})
    ? Object.keys(propertiesOf(branches[0])).find(isTag)
    : undefined;
}

export function holdsObjects(schema: JsonSchema): boolean {
  return branchesOf(schema).every(({ type }) => type === 'object');
}

export function isNumeric({ type }: JsonSchema): boolean {
  return type === 'number' || type === 'integer';
}

/** The schema with a fixed number that only its description gives as the default, as in "Default: 60." */
export function withStatedDefault(schema: JsonSchema): JsonSchema {
  const stated = /Default: ([\d.]+)\.$/.exec(schema.description ?? '');
  return stated && isNumeric(schema) ? { default: Number(stated[1]), ...schema } : schema;
}

export function limitsOfSchema(schema: JsonSchema): Range {
  return {
    least: schema.minimum ?? -Number.MAX_VALUE,
    greatest: schema.maximum ?? Number.MAX_VALUE,
    isWhole: schema.type === 'integer',
    usual: typeof schema.default === 'number' ? schema.default : undefined,
  };
}

export function hintOf({ description = '', unit }: JsonSchema): string {
  const text = description.replaceAll('`', '').replace(/([^.])$/, '$1.');
  return typeof unit === 'string' && unit.length > 3 ? `${text} In ${unit}.` : text;
}

/** The least that the schema accepts, for a new item. */
export function blankOf(schema: JsonSchema): unknown {
  const [first] = branchesOf(schema);
  if (first.const !== undefined || first.enum) return first.const ?? first.enum?.[0];
  if (first.type === 'object')
    return Object.fromEntries((first.required ?? []).map((key) => [key, blankOf(propertiesOf(first)[key])]));
  if (first.type === 'array') {
    const items = first.prefixItems ?? Array.from({ length: first.minItems ?? 0 }, () => first.items);
    return items.map((item) => blankOf(item as JsonSchema));
  }
  if (isNumeric(first)) return first.default ?? Math.max(first.minimum ?? 0, 0);
  return first.type === 'boolean' ? false : 'new';
}

/** The branch of a union that a value belongs to. */
export function branchFor(branches: readonly JsonSchema[], value: unknown): JsonSchema {
  const type = Array.isArray(value) ? 'array' : isMapping(value) ? 'object' : typeof value;
  return branches.find((branch) => branch.type === type || (type === 'number' && isNumeric(branch))) ?? branches[0];
}
