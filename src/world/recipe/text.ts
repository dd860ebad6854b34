import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Pair,
  parseDocument,
  type Scalar,
  visit,
  type YAMLError,
} from 'yaml';
import { didYouMean, dotted, InputError, messageOf, type RecipePath } from '../../core/errors.js';
import { texts } from '../../core/generated/worlds-presets.js';
import { isMapping } from '../../core/plain-data.js';
import { decodeText, fold, tidyYaml } from '../../core/text.js';
import type { Registry } from '../../graph/registry.js';
import type { MaskFault } from '../../masks/compile.js';
import { checkRecipe, RecipeFault } from './check.js';
import type { CheckedRecipe } from './recipe.js';

export const MAX_RECIPE_BYTES: number = 500_000;
const MAX_NESTING = 40;
const LEADING_NOT = 'YAML reads a leading ! as a tag. In a formula write "not", or put it in quotes.';

export const PRESETS: readonly string[] = Object.keys(texts);

export function presetText(name: string): string {
  const found = PRESETS.find((preset) => preset === name.toLowerCase());
  if (!found)
    throw new InputError(
      `there is no preset "${name}".${didYouMean(name, PRESETS)} The presets are ${PRESETS.join(', ')}.`,
    );
  return texts[found];
}

/** A fault in a recipe's text. The message names its line too. */
export class RecipeTextError extends InputError {
  constructor(
    name: string,
    /** From 1. */
    readonly line: number,
    readonly problem: string,
    recipePath?: RecipePath,
    /** For a fault within a formula: where it starts and ends in the text, once that is tidied. */
    readonly span?: readonly [number, number],
  ) {
    super(`${name}:${line}: ${problem}`, { code: 'bad-recipe', recipePath });
  }
}

export interface ParseOptions {
  /** The file's name, for messages. */
  readonly name?: string;
  /** Changes of the form `a.b=VALUE`, where the value is YAML. */
  readonly set?: readonly string[];
  /** Default: the built-in operators. */
  readonly registry?: Registry;
}

/** Runs before the parser, whose time and stack grow with depth. */
function refuseDeepNesting(text: string, name: string): void {
  for (let [line, depth, lines] = [0, 0, text.split('\n')]; line < lines.length; line++) {
    const code = lines[line].replace(/"[^"]*"|'[^']*'|(?:^|\s)#.*/g, '');
    let deepest = (/^[\s?-]*/.exec(code) as RegExpExecArray)[0].replace(/\s/g, '').length;
    for (const character of code) {
      depth = Math.max(0, depth + Number('[{'.includes(character)) - Number(']}'.includes(character)));
      deepest = Math.max(deepest, depth);
    }
    if (deepest > MAX_NESTING) throw new RecipeTextError(name, line + 1, `it is nested more than ${MAX_NESTING} deep.`);
  }
}

/** The parser names only the symptoms of the commonest slips. */
function syntaxHint({ code, pos }: YAMLError, text: string): string {
  const [line] = text.slice(text.lastIndexOf('\n', pos[0] - 1) + 1).split('\n', 1);
  if (/:\s+!/.test(line)) return ` ${LEADING_NOT}`;
  if (/\?.*:\s/.test(line)) return ' Put quotes round a formula that has " : " in it.';
  if (code === 'BAD_DQ_ESCAPE') return ' Write paths with forward slashes, or in single quotes.';
  if (/^[ \t]*```/m.test(text)) return ' Remove the lines that begin with ```.';
  if (/[{[,].*\s#[\da-f]{6}\s*[,}\]]|\[#[\da-f]{6}/i.test(text))
    return " Inside { } or [ ], put a colour in quotes: '#5d8541'.";
  return /(^|\s)\/[/*]/.test(text) ? ' A comment begins with #, not with // or /*.' : '';
}

/** YAML ends a value at a comma, and takes the rest of the formula for keys without values. */
function isCutFormula(value: unknown, next: Pair | undefined): boolean {
  const text = isScalar(value) && value.type === 'PLAIN' ? String(value.value) : '';
  return next?.value === null && text.split('(').length > text.split(')').length;
}

/** YAML takes a colour without quotes for a comment, and leaves no value in its place. */
function restoreColours({ key, value }: Pair, text: string): void {
  if (!isScalar(key) || !/colours?$/i.test(String(key.value))) return;
  for (const item of isSeq(value) ? value.items : [value]) {
    if (isScalar(item) && item.value === null)
      item.value = /^[ \t]*(#[\da-f]{6})(?!\S)/i.exec(text.slice(item.range?.[0]))?.[1] ?? null;
  }
}

class RecipeDocument {
  private readonly lines: LineCounter = new LineCounter();
  private readonly document: Document;

  constructor(
    private readonly text: string,
    private readonly name: string,
  ) {
    refuseDeepNesting(text, name);
    // The parser's own search for repeated keys takes quadratic time.
    this.document = parseDocument(text, {
      lineCounter: this.lines,
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: 'error',
      merge: true,
    });
    const [error] = this.document.errors;
    if (error) {
      const problem = `this is not valid YAML or JSON: ${error.message}.${syntaxHint(error, text)}`;
      throw new RecipeTextError(name, this.lineAt(error.pos[0]), problem);
    }
    visit(this.document, {
      Pair: (_, pair): void => restoreColours(pair, text),
      Scalar: (_, { tag, range }): void => {
        // The parser would drop it, and so turn `! steep` into its opposite.
        if (tag?.startsWith('!')) throw new RecipeTextError(name, this.lineAt(range?.[0]), LEADING_NOT);
      },
      Map: (_, { items, flow }): void => {
        const cut = flow && items.find(({ value }, index) => isCutFormula(value, items[index + 1]));
        if (cut) {
          const problem = `${cut.key}: inside { }, a formula with commas goes in quotes, as in { mask: 'min(a, b)' }.`;
          throw new RecipeTextError(name, this.lineAt((cut.value as Scalar).range?.[0]), problem);
        }
        const seen = new Set<unknown>();
        for (const key of items.map((item) => item.key).filter(isScalar)) {
          if (seen.has(key.value))
            throw new RecipeTextError(name, this.lineAt(key.range?.[0]), `${key.value}: this key is given twice.`);
          seen.add(key.value);
        }
      },
    });
  }

  value(): unknown {
    try {
      return this.document.toJS({ maxAliasCount: 200 });
    } catch (error) {
      throw new InputError(`${this.name}: ${messageOf(error)}.`);
    }
  }

  /** Where the deepest part of `path` that the text has is, or a fault `within` the formula there. */
  placeOf(path: RecipePath, within?: MaskFault): { line: number; span?: [number, number] } {
    let node: unknown = this.document.contents;
    let offset = isNode(node) ? node.range?.[0] : 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(this.document);
      const pair = isMap(node)
        ? node.items.findLast(({ key }) => isScalar(key) && fold(String(key.value)) === fold(step))
        : undefined;
      node = pair ? pair.value : isSeq(node) ? node.items[Number(step)] : undefined;
      const marker = pair ? pair.key : node;
      if (isNode(marker)) offset = marker.range?.[0];
    }
    if (!within || !isScalar(node) || !node.range) return { line: this.lineAt(offset) };
    // YAML folds and indents a long formula, but leaves its other characters as they are.
    const [start, marks] = [node.range[0], [...this.text.slice(...(node.range as number[])).matchAll(/\S/g)]];
    const closing = Number(node.type?.startsWith('QUOTE'));
    const offsetOf = (at: number): number =>
      start + (marks.at(-Math.max(1, within.text.slice(at).replace(/\s/g, '').length) - closing)?.index ?? 0);
    const from = offsetOf(within.span.start);
    return { line: this.lineAt(from), span: [from, Math.max(from, offsetOf(within.span.end - 1)) + 1] };
  }

  private lineAt(offset: number = 0): number {
    return Math.max(1, this.lines.linePos(offset).line);
  }
}

/** The line, from 1, of the deepest part of `path` that a recipe's text has. */
export function lineOfPath(text: string, path: RecipePath): number {
  return new RecipeDocument(tidyYaml(text), 'recipe').placeOf(path).line;
}

interface Change {
  readonly text: string;
  readonly path: readonly string[];
  readonly value: unknown;
}

function parseChange(text: string): Change {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  const path = key?.trim().replaceAll(']', '').split(/[.[]/);
  if (!path || path.length > MAX_NESTING || path.includes(''))
    throw new InputError(`--set ${text}: expected KEY=VALUE, as in climate.wind.from=90.`);
  // A colour would otherwise read as a comment.
  return { text, path, value: value.startsWith('#') ? value : new RecipeDocument(value, `--set ${key}`).value() };
}

function withChange(target: unknown, [step, ...rest]: readonly string[], change: Change): unknown {
  if (step === undefined) return change.value;
  if (Array.isArray(target)) {
    if (!/^\d+$/.test(step) || Number(step) > target.length)
      throw new InputError(`--set ${change.text}: "${step}" should be a place in a list, from 0 to ${target.length}.`);
    return Object.assign([...target], { [step]: withChange(target[Number(step)], rest, change) });
  }
  const own = isMapping(target) ? target : {};
  const key = Object.keys(own).find((name) => fold(name) === fold(step)) ?? step;
  // One kind of source has no use for another kind's keys.
  const isNewSource = fold(step) === 'type' && fold(String(own[key] ?? 'noise')) !== fold(String(change.value));
  return {
    ...(isNewSource ? {} : own),
    [key]: withChange(Object.hasOwn(own, key) ? own[key] : undefined, rest, change),
  };
}

/** Checks a recipe given as an object, or as YAML or JSON text or bytes. Faults name the file, line and key. */
export function parseRecipe(
  input: string | Uint8Array | object,
  { name = 'recipe', set = [], registry }: ParseOptions = {},
): CheckedRecipe {
  const isText = typeof input === 'string' || input instanceof Uint8Array;
  if (isText && input.length > MAX_RECIPE_BYTES)
    throw new InputError(`${name}: a recipe may hold at most ${MAX_RECIPE_BYTES} bytes.`);
  const text = typeof input === 'string' ? input : input instanceof Uint8Array ? decodeText(input) : undefined;
  if (text?.includes('\0'))
    throw new InputError(`${name}: this is not a recipe, which is YAML or JSON text. If it is one, save it as UTF-8.`);
  const document = text === undefined ? undefined : new RecipeDocument(tidyYaml(text), name);
  const changes = set.map(parseChange);
  const typesFirst = changes.toSorted((a, b) => Number(b.path.at(-1) === 'type') - Number(a.path.at(-1) === 'type'));
  try {
    const given = document ? document.value() : input;
    if (given !== null && !isMapping(given)) checkRecipe(given);
    const changed = typesFirst.reduce((value, change) => withChange(value, change.path, change), given);
    return checkRecipe(changed, registry);
  } catch (error) {
    if (!(error instanceof RecipeFault)) throw error;
    const { path, message } = error;
    const cause = changes.findLast((change) =>
      change.path.every((step, i) => i >= path.length || fold(step) === fold(path[i])),
    );
    const problem = path.length > 0 ? `${dotted(path)}: ${message}` : message;
    if (cause && path.length > 0) throw new InputError(`--set ${cause.text}: ${problem}`, { recipePath: path });
    const place = document?.placeOf(path, error.within);
    throw place
      ? new RecipeTextError(name, place.line, problem, path, place.span)
      : new InputError(`${name}: ${problem}`, { recipePath: path });
  }
}
