// Moves and renames entries in a recipe's text, each with its own comments and layout.
import type { RecipePath } from 'verdure';
import { fold } from 'verdure/internal';
import { isCollection, isMap, isPair, isSeq, type Node, type Pair, parseDocument } from 'yaml';
import { valueAtPath, withValue } from '../values.js';
import { endOf, READING, readValue, rewrite, type Splice, spliced, startOf } from './rewrite.js';
import { flowText } from './yaml-text.js';

function pairNamed(node: unknown, name: string | number): Pair | undefined {
  const pairs = isMap(node) ? node.items : [];
  return pairs.find(({ key }) => String(key) === name) ?? pairs.find(({ key }) => fold(String(key)) === fold(name));
}

function nodeAt(text: string, path: RecipePath): unknown {
  return path.reduce<unknown>(
    (node, key) => (isSeq(node) ? node.items[Number(key)] : pairNamed(node, key)?.value),
    parseDocument(text, READING).contents,
  );
}

/** The lines of each entry of a block, with the comments that stand right above it. */
function linesOf(text: string, items: readonly unknown[]): [number, number][] {
  let floor = 0;
  return items.map((item) => {
    const opening = isPair(item) ? startOf(item) : text.lastIndexOf('-', startOf(item) - 1);
    let start = text.lastIndexOf('\n', opening) + 1;
    const above = (): number => text.lastIndexOf('\n', start - 2) + 1;
    while (start > floor && /^ *#/.test(text.slice(above(), start))) start = above();
    floor = text.indexOf('\n', endOf(text, item)) + 1;
    return [start, floor];
  });
}

/** `moved`, if it says just `wanted`, in its order. Anchors and merge keys can defeat a plain move. */
function orWrittenAnew(moved: string, text: string, path: RecipePath, wanted: unknown): string {
  const whole = withValue(readValue(text), path, wanted);
  try {
    if (JSON.stringify(readValue(moved)) === JSON.stringify(whole)) return moved;
  } catch {
    // An alias now stands before its anchor.
  }
  return rewrite(rewrite(text, withValue(whole, path, undefined)), whole);
}

/** The text with the list or mapping at `path` in a new `order`: the present place of each entry. */
export function reordered(given: string, path: RecipePath, order: readonly number[]): string {
  const text = given.endsWith('\n') ? given : `${given}\n`;
  const [node, value] = [nodeAt(text, path), valueAtPath(readValue(text), path) as object];
  const entries = order.map((from) => Object.entries(value)[from]);
  const wanted = Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  if (!isCollection(node) || node.items.length !== order.length) return orWrittenAnew(text, text, path, wanted);
  const spans = node.flow ? node.items.map((item) => [startOf(item), endOf(text, item)]) : linesOf(text, node.items);
  const splices = order.map((from, to): Splice => [spans[to][0], spans[to][1], text.slice(...spans[from])]);
  return orWrittenAnew(spliced(text, splices), text, path, wanted);
}

/** The text with another name for the key at `path`, which keeps its place. */
export function withKeyRenamed(text: string, path: RecipePath, name: string): string {
  const [parent, old] = [path.slice(0, -1), path[path.length - 1]];
  const entries = Object.entries(valueAtPath(readValue(text), parent) as object);
  const wanted = Object.fromEntries(entries.map(([key, value]) => [key === old ? name : key, value]));
  const [start, end] = (pairNamed(nodeAt(text, parent), old)?.key as Node | undefined)?.range ?? [0, 0];
  const written = text[start] === '"' ? JSON.stringify(name) : flowText(name);
  return orWrittenAnew(spliced(text, [[start, end, written]]), text, parent, wanted);
}
