import { didYouMean, type RecipePath } from '../../core/errors.js';
import { isMapping } from '../../core/plain-data.js';
import { fold } from '../../core/text.js';
import { PLUGIN_HINT, type Registry } from '../../graph/registry.js';
import type { MaskFault } from '../../masks/compile.js';
import { PAINT_LAYERS } from '../../materials/paint-layers.js';
import { ScatterFault } from '../../scatter/schema.js';
import { defaultBiomeNames } from './biome-types.js';
import { BUILT_IN } from './built-in.js';
import { faultOf, scopeOf } from './mask-check.js';
import { materialNameFault } from './material-names.js';
import { placesIn } from './places.js';
import { type CheckedRecipe, type JsonSchema, RECIPE_VERSION, recipeJsonSchema, recipeSchema } from './recipe.js';
import { compileScatter, knownKind } from './scatter-schema.js';

/** A fault at one place in a recipe. The loader, which knows the file and line, turns it into an InputError. */
export class RecipeFault extends Error {
  constructor(
    readonly path: RecipePath,
    message: string,
    /** Of a fault within a formula. */
    readonly within?: MaskFault,
  ) {
    super(message);
  }
}

const SWITCHES = new Map([
  ['true', true],
  ['yes', true],
  ['on', true],
  ['false', false],
  ['no', false],
  ['off', false],
]);

/** Whether a switch is on, in any of the ways that a recipe may write that. */
export function isOn(value: unknown): boolean {
  return SWITCHES.get(String(value).toLowerCase()) === true;
}

function show(value: unknown): string {
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (isMapping(value)) return 'a set of keys';
  if (typeof value === 'string') return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value);
  return value === null ? 'nothing' : String(value);
}

function branchesOf(schema: JsonSchema): JsonSchema[] | undefined {
  return (schema.anyOf ?? schema.oneOf)?.flatMap((branch) => branchesOf(branch) ?? [branch]);
}

function isFormula({ control }: JsonSchema): boolean {
  return control === 'mask' || control === 'formula';
}

/** What a schema allows, in words. */
export function allowedBy(schema: JsonSchema): string {
  const branches = branchesOf(schema);
  if (branches) return [...new Set(branches.map(allowedBy))].join(', or ');
  if (schema.const !== undefined) return String(schema.const);
  if (schema.enum) return `one of ${schema.enum.join(', ')}`;
  if (schema.type === 'object') return 'a set of keys';
  if (schema.type === 'boolean') return 'true or false';
  if (schema.type === 'string') return isFormula(schema) ? 'a name or a formula' : 'text';
  if (schema.type === 'array') {
    const most = schema.maxItems === undefined ? '' : ` of ${schema.minItems ?? 0} to ${schema.maxItems}`;
    return schema.prefixItems ? `a list of ${schema.prefixItems.length}` : `a list${most}`;
  }
  const bound = (word: string, value?: number): string => (value === undefined ? '' : ` ${word} ${value}`);
  const range = bound('from', schema.minimum) + bound(schema.minimum === undefined ? 'up to' : 'to', schema.maximum);
  return `a ${schema.type === 'integer' ? 'whole ' : ''}number${range}${schema.unit ? ` ${schema.unit}` : ''}`;
}

function mismatch(value: unknown, schema: JsonSchema, path: RecipePath, hint: string = ''): RecipeFault {
  return new RecipeFault(path, `expected ${allowedBy(schema)}, but got ${show(value)}.${hint}`);
}

function checkChoice(value: unknown, choices: readonly unknown[], path: RecipePath, isExtensible?: unknown): unknown {
  const names = choices.map(String);
  const wanted = fold(String(value));
  const index = typeof value === 'object' ? -1 : names.map(fold).indexOf(wanted === 'fall' ? 'autumn' : wanted);
  if (index < 0)
    throw mismatch(value, { enum: names }, path, didYouMean(String(value), names) + (isExtensible ? PLUGIN_HINT : ''));
  return choices[index];
}

function checkNumber(value: unknown, schema: JsonSchema, path: RecipePath): number {
  let number = value;
  if (typeof value === 'string' && /^[-+]?\d+,\d+$/.test(value)) {
    const [whole, fraction] = [value.replace(',', ''), value.replace(',', '.')];
    if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(value))
      throw mismatch(value, schema, path, ` That could be ${whole} or ${fraction}; write one of those.`);
    number = Number(fraction);
  }
  const isDressed = typeof number === 'string' && /^\s*[-+−]?\d/.test(number);
  const { minimum = -Number.MAX_VALUE, maximum = Number.MAX_VALUE } = schema;
  if (typeof number !== 'number' || !(number >= minimum && number <= maximum))
    throw mismatch(value, schema, path, isDressed ? ' Write a plain number, with no quotes, separators or unit.' : '');
  if (schema.type === 'integer' && !Number.isInteger(number)) throw mismatch(value, schema, path);
  return number;
}

function checkList(value: unknown, schema: JsonSchema, path: RecipePath): unknown[] {
  const fixed = schema.prefixItems?.length;
  const [least, most] = [fixed ?? schema.minItems ?? 0, fixed ?? schema.maxItems ?? Infinity];
  if (!Array.isArray(value) || value.length < least || value.length > most) throw mismatch(value, schema, path);
  return value.map((item, index) =>
    check(item, (schema.prefixItems?.[index] ?? schema.items) as JsonSchema, [...path, index]),
  );
}

function unknownKey(given: string, names: readonly string[], path: RecipePath, isExtensible: unknown): RecipeFault {
  const comma = /^\d+$/.test(given) ? ' Inside { }, write decimals with a point, not a comma.' : '';
  if (path.length === 0 && /^plug-?ins?$/i.test(given))
    return new RecipeFault([given], 'a recipe never loads code. Use --plugin FILE, or the plugins option.');
  return new RecipeFault(
    [...path, given],
    `unknown key.${didYouMean(given, names)}${comma} Allowed here: ${names.filter((name) => name !== '$schema').join(', ')}.${isExtensible ? PLUGIN_HINT : ''}`,
  );
}

function checkMapping(value: unknown, schema: JsonSchema, path: RecipePath): Record<string, unknown> {
  const isSwitch = typeof value === 'boolean' && schema.properties?.enabled;
  if (!isMapping(value)) throw mismatch(value, schema, path, isSwitch ? ` Write { enabled: ${value} }.` : '');
  const open = isMapping(schema.additionalProperties) ? (schema.additionalProperties as JsonSchema) : undefined;
  const keyedBy = isMapping(schema.propertyNames) ? schema.propertyNames.title : undefined;
  const names =
    keyedBy === 'biome'
      ? defaultBiomeNames()
      : keyedBy === 'material'
        ? PAINT_LAYERS
        : Object.keys(schema.properties ?? {});
  const entries = new Map<string, unknown>();
  for (const [given, item] of Object.entries(value)) {
    const name =
      names.find((known) => fold(known) === fold(given)) ?? (open && given !== '__proto__' ? given : undefined);
    if (name === undefined) throw unknownKey(given, names, path, schema.extensible);
    if (entries.has(name)) throw new RecipeFault([...path, given], 'this key is given twice.');
    // What is left of a short colour without quotes, such as #fff. Stored recipes may have one for a biome.
    if (item === null && fold(path[0] ?? '') === 'materials' && /colour$/i.test(name))
      throw new RecipeFault([...path, given], "expected a colour such as '#5d8541', in quotes.");
    // A key with nothing after it keeps its default, but a named mask has none.
    if ((item !== null && item !== undefined) || open?.control === 'mask')
      entries.set(name, check(item, open ?? (schema.properties?.[name] as JsonSchema), [...path, given]));
    else if (open && !schema.properties) entries.set(name, {});
  }
  const missing = schema.required?.find((name) => !entries.has(name));
  if (missing) throw new RecipeFault(path, `the key "${missing}" is missing.`);
  return Object.fromEntries(entries);
}

/** A source, which `type` names, or a step, which `op` does. */
function checkOperator(value: Record<string, unknown>, branches: readonly JsonSchema[], path: RecipePath): unknown {
  const keyOf = (name: string): string | undefined => Object.keys(value).find((key) => fold(key) === name);
  const tag = branches[0].properties?.op ? 'op' : 'type';
  const tagKey = keyOf(tag) ?? tag;
  const ids = branches.map((branch) => (branch.properties?.[tag] as JsonSchema | undefined)?.const);
  if (tag === 'op' && !value[tagKey])
    throw new RecipeFault(path, `the key "op" is missing. It is one of ${ids.join(', ')}.`);
  const id = checkChoice(value[tagKey] ?? (keyOf('path') ? 'file' : 'noise'), ids, [...path, tagKey], true);
  return checkMapping({ ...value, [tagKey]: id }, branches[ids.indexOf(id as string)], path);
}

function checkEither(value: unknown, schema: JsonSchema, branches: readonly JsonSchema[], path: RecipePath): unknown {
  const isStructure = (branch: JsonSchema): boolean => branch.type === 'object' || branch.type === 'array';
  const fitting = branches.filter((branch) =>
    isMapping(value) ? branch.type === 'object' : Array.isArray(value) ? branch.type === 'array' : !isStructure(branch),
  );
  const isOperator = ({ properties }: JsonSchema): unknown =>
    properties?.op ?? (fitting.length > 1 && properties?.type);
  if (isMapping(value) && fitting.length > 0 && fitting.every(isOperator)) return checkOperator(value, fitting, path);
  if (fitting.length === 0 || (schema.control === 'mask' && (value === null || typeof value === 'boolean')))
    throw mismatch(
      value,
      schema,
      path,
      branches[0].properties?.op
        ? ' A step looks like { op: terrace, step: 20 }.'
        : branches[0].properties?.type
          ? ' A source looks like { type: noise } or { type: file, path: alps.tif }.'
          : '',
    );
  for (const branch of fitting.slice(0, -1)) {
    try {
      return check(value, branch, path);
    } catch {
      // The last branch reports the fault.
    }
  }
  return check(value, fitting[fitting.length - 1], path);
}

function check(value: unknown, schema: JsonSchema, path: RecipePath): unknown {
  const branches = branchesOf(schema);
  if (branches) return checkEither(value, schema, branches, path);
  if (schema.enum || schema.const !== undefined)
    return checkChoice(value, schema.enum ?? [schema.const], path, schema.extensible);
  // DNA inside a recipe has its own checks.
  if (schema.type === undefined) return value;
  if (schema.type === 'object') return checkMapping(value, schema, path);
  if (schema.type === 'array') return checkList(value, schema, path);
  if (schema.type === 'number' || schema.type === 'integer') return checkNumber(value, schema, path);
  const meant = schema.type === 'boolean' && typeof value === 'string' ? SWITCHES.get(value.toLowerCase()) : value;
  if (typeof meant !== schema.type) throw mismatch(value, schema, path);
  return meant;
}

/** Names and rules are checked here so that a fault has its line. With DNA in files, that waits until they are read. */
function withScatterChecked(recipe: CheckedRecipe): CheckedRecipe {
  const { enabled, classes, groups, assets, clear } = recipe.scatter;
  const hasOwn = [classes, groups, assets, clear].some((nodes) => Object.keys(nodes).length > 0);
  let isKnown = true;
  try {
    if (enabled && hasOwn) {
      compileScatter(recipe, (_, species) => {
        isKnown &&= knownKind(species) !== undefined;
        return knownKind(species) ?? 'flower';
      });
    }
  } catch (error) {
    if (!(error instanceof ScatterFault)) throw error;
    if (isKnown) throw new RecipeFault(['scatter', ...error.path], error.message);
  }
  return recipe;
}

function withFormulasChecked(recipe: CheckedRecipe, registry: Registry): CheckedRecipe {
  const pictures = registry.masks.map(({ id }) => id);
  const uses = placesIn(recipe, recipeJsonSchema(registry)).flatMap(({ value, path, schema }) =>
    typeof value === 'string' && isFormula(schema) && !(path[0] === 'output' && pictures.includes(value))
      ? { recipe: value, path }
      : [],
  );
  const scope = uses.length > 0 && scopeOf(recipe);
  for (const use of uses) {
    const fault = scope && faultOf(use, scope);
    if (!fault) continue;
    // A lone name here may have been meant for one of the registered masks.
    const known = [...pictures, ...Object.keys(recipe.masks)];
    if (fault.path[0] === 'output' && /^[\w-]+$/.test(fault.text)) checkChoice(fault.text, known, fault.path, true);
    throw new RecipeFault(fault.path, fault.message, fault);
  }
  return recipe;
}

/** Reads a recipe as people write it, against the schema. Throws a RecipeFault at the first fault. */
export function checkRecipe(value: unknown, registry: Registry = BUILT_IN): CheckedRecipe {
  const version = isMapping(value) ? Number(Object.entries(value).find(([key]) => fold(key) === 'version')?.[1]) : 0;
  if (version > RECIPE_VERSION) {
    throw new RecipeFault(
      ['version'],
      `this recipe is of version ${version}, but this Verdure reads up to version ${RECIPE_VERSION}. Upgrade Verdure.`,
    );
  }
  const result = recipeSchema(registry).safeParse(check(value ?? {}, recipeJsonSchema(registry), []));
  const fault = result.success && materialNameFault(result.data);
  if (fault) throw new RecipeFault(...fault);
  if (result.success) return withFormulasChecked(withScatterChecked(result.data), registry);
  const [issue] = result.error.issues;
  throw new RecipeFault(issue.path as RecipePath, `${issue.message}.`);
}
