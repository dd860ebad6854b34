// Finds values in a checked recipe by what their schemas say of them, so that no list of keys needs keeping.
import type { RecipePath } from '../../core/errors.js';
import { isMapping } from '../../core/plain-data.js';
import type { JsonSchema } from './recipe.js';

/** One value of a recipe, with the schema that it fits. */
export interface RecipePlace {
  readonly path: RecipePath;
  readonly value: unknown;
  /** For a union: the branch in use, with the union's own annotations. */
  readonly schema: JsonSchema;
}

/** Lower for a branch that fits worse, and below zero for one that does not fit. */
function fitOf({ type, properties = {}, enum: choices }: JsonSchema, value: unknown): number {
  const own = Array.isArray(value) ? 'array' : typeof value;
  if (type !== undefined && (type === 'integer' ? 'number' : type) !== own) return -1;
  if (!isMapping(value)) return choices && !choices.includes(value as never) ? -1 : 0;
  const tags = Object.entries(properties as Record<string, JsonSchema>).filter(([, part]) => part.const !== undefined);
  return tags.every(([key, part]) => value[key] === part.const) ? tags.length : -1;
}

function* branchesIn(schema: JsonSchema, root: JsonSchema): Generator<JsonSchema> {
  const { $ref, anyOf, oneOf, ...notes } = schema;
  const inner = $ref ? [root.$defs?.[$ref.slice($ref.lastIndexOf('/') + 1)] ?? root] : (anyOf ?? oneOf);
  if (!inner) yield schema;
  for (const part of inner ?? []) for (const branch of branchesIn(part, root)) yield { ...branch, ...notes };
}

/** The branch of a schema that a checked value belongs to. `root` holds what the schema refers to. */
export function schemaFitting(schema: JsonSchema, value: unknown, root: JsonSchema): JsonSchema | undefined {
  if (!(schema.$ref ?? schema.anyOf ?? schema.oneOf)) return schema;
  const fitting = [...branchesIn(schema, root)].filter((branch) => fitOf(branch, value) >= 0);
  return fitting.sort((a, b) => fitOf(b, value) - fitOf(a, value))[0];
}

/** Every text and every mapping in a checked value, outermost first. `root` is the value's schema. */
export function placesIn(checked: unknown, root: JsonSchema): RecipePlace[] {
  const places: RecipePlace[] = [];
  const visit = (value: unknown, given: unknown, path: RecipePath): void => {
    const schema = isMapping(given) && schemaFitting(given as JsonSchema, value, root);
    if (!schema) return;
    if (!Array.isArray(value)) places.push({ path, value, schema });
    if (typeof value !== 'object') return;
    for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value ?? {})) {
      // A recipe may hold many thousands of points.
      const isNumbers = [item].flat().every((part) => typeof part === 'number');
      if (isNumbers || !(typeof item === 'string' || typeof item === 'object')) continue;
      const own = typeof key === 'number' ? (schema.prefixItems?.[key] ?? schema.items) : schema.properties?.[key];
      visit(item, own ?? schema.additionalProperties, [...path, key]);
    }
  };
  visit(checked, root, []);
  return places;
}
