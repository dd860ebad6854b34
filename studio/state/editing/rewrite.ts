// Changes a recipe's text only where its values differ, so comments and layout stay as the user wrote them.

import { isMapping } from 'verdure/internal';
import {
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  Lexer,
  type Node,
  parseDocument,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { isSame } from '../values.js';
import { afterDash, afterKey, blockPair, flowPair, flowText, holdsPainting } from './yaml-text.js';

type Collection = YAMLMap | YAMLSeq;
/** Replaces the text from `start` to `end`. */
export type Splice = readonly [start: number, end: number, text: string];

export const READING = { merge: true, uniqueKeys: false, logLevel: 'error' } as const;
/** Changing an anchored value changes its aliases too, which a further round puts back. */
const ROUNDS = 4;

export function readValue(text: string): unknown {
  return parseDocument(text, READING).toJS({ maxAliasCount: 200 }) ?? {};
}

export function startOf(item: unknown): number {
  return isPair(item) ? startOf(item.key) : ((item as Node).range?.[0] ?? 0);
}

/** The end of the last value, without the comments and blank lines after it. */
export function endOf(text: string, item: unknown): number {
  if (isPair(item)) return endOf(text, item.value ?? item.key);
  if (isCollection(item) && !item.flow) return endOf(text, item.items.at(-1));
  let end = isNode(item) ? (item.range?.[1] ?? 0) : 0;
  while (end > 0 && /\s/.test(text[end - 1])) end--;
  return end;
}

export function commentsIn(text: string): string[] {
  return [...new Lexer().lex(text)].filter((token) => token.startsWith('#'));
}

class Editor {
  constructor(private readonly text: string) {}

  /** The splices that turn a collection's `given` value into `wanted`; undefined if it must be replaced whole. */
  within(node: unknown, given: unknown, wanted: unknown): Splice[] | undefined {
    if (!isCollection(node) || node.items.length === 0) return undefined;
    if (isMap(node)) return isMapping(given) && isMapping(wanted) ? this.inMap(node, given, wanted) : undefined;
    return Array.isArray(given) && Array.isArray(wanted) ? this.inList(node, given, wanted) : undefined;
  }

  private inMap(node: YAMLMap, given: Record<string, unknown>, wanted: Record<string, unknown>): Splice[] | undefined {
    const keys = node.items.map(({ key }) => (isScalar(key) && typeof key.value !== 'symbol' ? `${key.value}` : '<<'));
    const gone = keys.flatMap((key, index) => (key === '<<' || Object.hasOwn(wanted, key) ? [] : [index]));
    const isInherited = (key: string): boolean => !keys.includes(key) && !Object.hasOwn(wanted, key);
    // Only the simplest removals are made in place: the first key may share its line with a dash.
    const isAwkward = node.flow ? gone.length > 0 : gone[0] === 0 && this.before(startOf(node)).trim() !== '';
    const isOutgrown = node.flow && holdsPainting(wanted) && !holdsPainting(given);
    if (isAwkward || isOutgrown || gone.length === keys.length || Object.keys(given).some(isInherited))
      return undefined;
    const indent = this.indentAt(startOf(node.items[0]));
    const splices = gone.map((index) => this.removal(node.items[index]));
    for (const [key, value] of Object.entries(wanted)) {
      if (isSame(given[key], value)) continue;
      const pair = node.items[keys.indexOf(key)];
      const added = (): string => (node.flow ? flowPair(key, value) : blockPair(key, value, indent));
      if (!pair) splices.push(this.addition(node, added()));
      else {
        const colon = this.text.indexOf(':', endOf(this.text, pair.key)) + 1;
        const text = node.flow ? ` ${flowText(value)}` : afterKey(value, indent);
        const end = Math.max(colon, endOf(this.text, pair));
        splices.push(...(this.within(pair.value, given[key], value) ?? this.replacement(colon, end, text)));
      }
    }
    return splices;
  }

  private inList(node: YAMLSeq, given: readonly unknown[], wanted: readonly unknown[]): Splice[] | undefined {
    if (wanted.length === 0 || (node.flow && wanted.length < given.length)) return undefined;
    if (wanted.length < given.length) {
      const differing = wanted.findIndex((item, index) => !isSame(item, given[index]));
      const [first, count] = [differing < 0 ? wanted.length : differing, given.length - wanted.length];
      if (!isSame(given.toSpliced(first, count), wanted)) return undefined;
      return node.items.slice(first, first + count).map((item) => this.removal(item));
    }
    const indent = this.indentAt(startOf(node));
    const textOf = (value: unknown): string => (node.flow ? flowText(value) : afterDash(value, indent));
    return wanted.flatMap((value, index) => {
      const item = node.items[index];
      if (!item) return [this.addition(node, node.flow ? textOf(value) : `${indent}- ${textOf(value)}`)];
      if (isSame(given[index], value)) return [];
      return (
        this.within(item, given[index], value) ?? this.replacement(startOf(item), endOf(this.text, item), textOf(value))
      );
    });
  }

  private before(offset: number): string {
    return this.text.slice(offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1, offset);
  }

  private indentAt(offset: number): string {
    return ' '.repeat(this.before(offset).length);
  }

  private lineEnd(offset: number): number {
    const end = this.text.indexOf('\n', offset);
    return end < 0 ? this.text.length : end;
  }

  /** The comments between two offsets, as lines of their own to stand at `start`'s line. */
  private rescued(start: number, end: number): string {
    const indent = /^ */.exec(this.before(start) + this.text.slice(start, end))?.[0];
    return commentsIn(this.text.slice(start, end))
      .map((comment) => `${indent}${comment}\n`)
      .join('');
  }

  private replacement(start: number, end: number, text: string): Splice[] {
    const line = start - this.before(start).length;
    return [
      [line, line, this.rescued(start, end)],
      [start, end, text],
    ];
  }

  private removal(item: unknown): Splice {
    const [start, end] = [startOf(item) - this.before(startOf(item)).length, this.lineEnd(endOf(this.text, item))];
    return [start, Math.min(end + 1, this.text.length), this.rescued(start, end)];
  }

  private addition(node: Collection, entry: string): Splice {
    const last = endOf(this.text, node.items.at(-1));
    if (node.flow) return [last, last, `, ${entry}`];
    // Indented comments that follow belong to the last entry.
    const deeper = new RegExp(`(${this.indentAt(startOf(node))} +#.*\\n)*`, 'y');
    deeper.lastIndex = this.lineEnd(last) + 1;
    const at = this.lineEnd(last) + 1 + (deeper.exec(this.text)?.[0].length ?? 0);
    return [at, at, `${entry}\n`];
  }
}

export function spliced(text: string, splices: readonly Splice[]): string {
  let [result, done] = ['', 0];
  for (const [start, end, part] of splices.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])) {
    result += text.slice(done, Math.max(done, start)) + part;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

function asJson(text: string, wanted: unknown): string | undefined {
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  const json = JSON.stringify(wanted, null, /^[ \t]+/m.exec(text)?.[0] ?? 2);
  return `${json.replace(/\[\n[-+\d\s.,e]*\]/g, (numbers) => numbers.replace(/\s+/g, '').replaceAll(',', ', '))}\n`;
}

/** Text for the value `wanted`, as near to `text` as it can be. No comment is lost. */
export function rewrite(text: string, value: unknown): string {
  const wanted: Record<string, unknown> = JSON.parse(JSON.stringify(value));
  const json = asJson(text, wanted);
  if (json) return json;
  let result = text.endsWith('\n') ? text : `${text}\n`;
  for (let round = 0; round < ROUNDS; round++) {
    const document = parseDocument(result, READING);
    if (document.errors.length > 0) break;
    let given: unknown;
    try {
      given = document.toJS({ maxAliasCount: 200 }) ?? {};
    } catch {
      // An anchor went with the value that it stood on.
      break;
    }
    if (isSame(given, wanted)) return result;
    const splices = new Editor(result).within(document.contents, given, wanted);
    if (!splices) break;
    result = spliced(result, splices);
  }
  const pairs = Object.entries(wanted).map(([key, item]) => blockPair(key, item, ''));
  return [...commentsIn(text), ...pairs, ''].join('\n');
}
