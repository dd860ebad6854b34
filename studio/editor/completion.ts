// The keys and values that the recipe's schema allows at a place in its text.

import type { JsonSchema } from 'verdure/internal';
import { allowedBy, defaultBiomeNames, fold, isMapping, recipeJsonSchema } from 'verdure/internal';
import { isMap, isPair, isScalar, isSeq, parseDocument, visit } from 'yaml';
import { branchesOf, hintOf, isNumeric, propertiesOf } from '../controls/schema.js';
import { registry } from '../plugins.js';
import { formulaSuggestions, type RecipeNames, type Suggestion, type Suggestions } from './formula-completion.js';

/** Stands in for the word at the cursor, so that the parser can say where that is. */
const MARK = '__cursor__';
const LENIENT = { uniqueKeys: false, logLevel: 'silent' } as const;

/** A mapping's keys and the operator that it names, or with `keys` undefined a list, and the step taken into it. */
interface Level {
  readonly keys?: readonly string[];
  readonly type?: string;
  readonly step: string;
}

function levelOf(node: unknown, child: unknown): Level[] {
  if (isSeq(node)) return [{ step: String(node.items.indexOf(child)) }];
  if (!isMap(node) || !isPair(child)) return [];
  const keys = node.items.map(({ key }) => String(key));
  const type = node.get('op') ?? node.get('type') ?? (keys.includes('path') ? 'file' : 'noise');
  return [{ keys, type: String(type), step: String(child.key) }];
}

/** The collections round the mark, outermost first. */
function levelsRound(text: string): Level[] | undefined {
  let levels: Level[] | undefined;
  visit(parseDocument(text, LENIENT), (_, node, ancestors) => {
    if (!isScalar(node) || !String(node.value).includes(MARK)) return undefined;
    levels = ancestors.flatMap((ancestor, index) => levelOf(ancestor, ancestors[index + 1] ?? node));
    return visit.BREAK;
  });
  return levels;
}

/** Of a union of sources or steps, only the kind that the text names has a say. */
function fitting(schemas: readonly JsonSchema[], { keys, type }: Level): JsonSchema[] {
  const all = schemas.flatMap(branchesOf).filter((schema) => schema.type === (keys ? 'object' : 'array'));
  const named = all.filter(
    (schema) => fold(String((propertiesOf(schema).op ?? propertiesOf(schema).type)?.const)) === fold(type ?? ''),
  );
  return named.length > 0 ? named : all;
}

function inside(schemas: readonly JsonSchema[], level: Level): JsonSchema[] {
  const childOf = (schema: JsonSchema): unknown => {
    if (!level.keys) return schema.prefixItems?.[Number(level.step)] ?? schema.items;
    const own = Object.entries(propertiesOf(schema)).find(([key]) => fold(key) === fold(level.step));
    return own?.[1] ?? schema.additionalProperties;
  };
  return fitting(schemas, level).map(childOf).filter(isMapping) as JsonSchema[];
}

function keysOf(schemas: readonly JsonSchema[], level: Level, ending: string): Suggestion[] {
  const given = ['$schema', ...(level.keys ?? [])].map(fold);
  return fitting(schemas, level)
    .flatMap((schema) => Object.entries(propertiesOf(schema)))
    .filter(([key]) => !given.includes(fold(key)))
    .map(([label, schema]) => {
      const detail = typeof schema.default === 'object' ? undefined : schema.default?.toString();
      const info = `${hintOf(schema)}${isNumeric(schema) ? ` Takes ${allowedBy(schema)}.` : ''}` || undefined;
      return { label, apply: label + ending, type: 'property', detail, info };
    });
}

function valuesOf(schemas: readonly JsonSchema[]): Suggestion[] {
  return schemas.flatMap(branchesOf).flatMap((schema) => {
    const choices = schema.type === 'boolean' ? [true, false] : (schema.enum ?? schema.const ?? []);
    return [choices].flat().map((choice) => ({ label: String(choice), apply: String(choice), type: 'enum' }));
  });
}

function suggestionsIn(text: string, ending: string): Suggestion[] {
  const levels = levelsRound(text);
  const last = levels?.at(-1);
  if (!levels || !last) return [];
  const outer = levels.slice(0, -1).reduce(inside, [recipeJsonSchema(registry)]);
  return last.step === MARK ? keysOf(outer, last, ending) : valuesOf(inside(outer, last));
}

/** The names of a text's masks and biomes, even while it has faults. */
function namesIn(text: string): RecipeNames {
  const document = parseDocument(text, LENIENT);
  const keysAt = (...path: string[]): string[] => {
    const node = document.getIn(path);
    return isMap(node) ? node.items.map(({ key }) => String(key)) : [];
  };
  return { masks: keysAt('masks'), biomes: [...new Set([...defaultBiomeNames(), ...keysAt('biomes', 'types')])] };
}

/** Undefined unless the cursor is in a value that takes a formula. */
export function formulaSuggestionsAt(text: string, cursor: number): Suggestions | undefined {
  const before = text.slice(0, cursor);
  const levels = levelsRound(before + MARK + text.slice(cursor)) ?? [];
  const schemas = levels.at(-1)?.step.includes(MARK) ? [] : levels.reduce(inside, [recipeJsonSchema(registry)]);
  const isFormula = schemas.flatMap(branchesOf).some(({ control }) => control === 'mask' || control === 'formula');
  // A word alone on a line under the key is more likely the first key of a source.
  if (!isFormula || /:\s*\n\s*[\w-]*$/.test(before.slice(-200))) return undefined;
  const { length, options } = formulaSuggestions(before, namesIn(text));
  return { length, options: [...new Map([...valuesOf(schemas), ...options].map((own) => [own.label, own])).values()] };
}

/** What may stand in place of the word from `start` to `end`. */
export function suggestionsAt(text: string, start: number, end: number): Suggestion[] {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const hasColon = after.startsWith(':');
  // A word alone on its line may become a key, or a value in a list.
  const mayBeKey = !hasColon && /^[ -]*$/.test(before.slice(before.lastIndexOf('\n') + 1));
  const found = [
    ...(mayBeKey ? suggestionsIn(`${before}${MARK}: ${after}`, ': ') : []),
    ...suggestionsIn(before + MARK + after, hasColon ? '' : ': '),
  ];
  return [...new Map(found.map((suggestion) => [suggestion.label, suggestion])).values()];
}
