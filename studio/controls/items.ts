// A recipe's lists give their items no names, so an item is known by what it holds.
import { useRef } from 'preact/hooks';
import type { RecipePath } from 'verdure';
import { isMapping } from 'verdure/internal';
import { isSame, valueAtPath } from '../state/values.js';

/** Beyond this many pairs of changed items, all of them count as new. */
const MOST_PAIRS = 2500;

/** The share of the smaller one's keys in which two items agree, and a little for their number, to break ties. */
function likeness(a: unknown, b: unknown): number {
  if (!isMapping(a) || !isMapping(b)) return 0;
  // Marks made with the same settings differ only in where they lie.
  if (['points', 'at'].some((key) => !isSame(a[key], b[key]))) return 0;
  const agreeing = Object.keys(a).filter((key) => isSame(a[key], b[key])).length;
  const share = agreeing / Math.max(1, Math.min(Object.keys(a).length, Object.keys(b).length));
  return share > 0.5 ? share + agreeing / 100 : 0;
}

/** For each item of `after`, its place in `before`, or -1 if it is new. */
export function matchItems(before: readonly unknown[], after: readonly unknown[]): number[] {
  const [olds, news] = [before, after].map((items) => items.map((item) => JSON.stringify(item)));
  const places = news.map((text, index) => (olds.length === news.length && olds[index] === text ? index : -1));
  const free = new Map<string, number[]>();
  for (const [index, text] of olds.entries())
    if (places[index] !== index) free.set(text, [...(free.get(text) ?? []), index]);
  for (const [index, text] of news.entries()) if (places[index] < 0) places[index] = free.get(text)?.shift() ?? -1;

  const gone = new Set([...free.values()].flat());
  const come = [...places.keys()].filter((index) => places[index] < 0);
  // One item that changed where it stands was edited, however much.
  if (olds.length === news.length && come.length === 1 && gone.has(come[0])) return places.with(come[0], come[0]);
  if (gone.size * come.length > MOST_PAIRS) return places;
  const pairs = come.flatMap((to) => [...gone].map((from) => ({ from, to, like: likeness(before[from], after[to]) })));
  pairs.sort((a, b) => b.like - a.like || Math.abs(a.from - a.to) - Math.abs(b.from - b.to));
  for (const { from, to, like } of pairs) if (like > 0 && places[to] < 0 && gone.delete(from)) places[to] = from;
  return places;
}

/** Where a place in `before` is in `after`, now that its lists may have changed; undefined if its item has gone. */
export function followPath(before: unknown, after: unknown, [step, ...rest]: RecipePath): RecipePath | undefined {
  if (step === undefined) return [];
  if (Array.isArray(after) && !Array.isArray(before)) return undefined;
  let next = step;
  if (Array.isArray(before) && before !== after) {
    next = Array.isArray(after) ? matchItems(before, after).indexOf(Number(step)) : -1;
    if (next < 0) return undefined;
  }
  const inner = followPath(valueAtPath(before, [step]), valueAtPath(after, [next]), rest);
  return inner && [next, ...inner];
}

/** Keys for the cards of a list, which stay with their items through removal, moving, undo and outside edits. */
export function useItemKeys(items: readonly unknown[]): readonly number[] {
  const last = useRef({ items: [] as readonly unknown[], keys: [] as number[], count: 0 }).current;
  if (last.items !== items) {
    last.keys = matchItems(last.items, items).map((place) => last.keys[place] ?? last.count++);
    last.items = items;
  }
  return last.keys;
}
