// Three-way merging of a recipe's values: mappings by key, and lists of strokes, sites and the like by item.
import { diffIndices } from 'node-diff3';
import type { RecipePath } from 'verdure';
import { fold, isMapping, isPainted } from 'verdure/internal';
import { isSame, NAMED_SETS, valueAtPath } from '../values.js';

/** A place that both sides changed, to different values. Undefined stands for a value that was removed. */
export interface MergeConflict {
  readonly path: RecipePath;
  readonly ours: unknown;
  readonly theirs: unknown;
}

/** Gives the value that a clash should have. */
export type Settle = (clash: MergeConflict) => unknown;

type Mapping = Record<string, unknown>;

/** What became of a list's items. */
interface Fates {
  /** By place in the old list: the item as it is now, or undefined if it was removed. */
  readonly items: (Mapping | undefined)[];
  /** By place in the old list, and one more for its end: the new items that stand before that place. */
  readonly added: Mapping[][];
  /** Those among `added` that have only been moved, with their places in the old list. */
  readonly moved: Map<Mapping, number>;
}

/** Keys that tell one item of a list from another. */
const IDENTITY = ['name', 'points', 'at', 'path', 'between'];

function canonical(value: unknown): string {
  return JSON.stringify(value, (_, item) =>
    isMapping(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

function differingKeys(old: Mapping, item: Mapping): string[] {
  return Object.keys({ ...old, ...item }).filter((key) => !isSame(old[key], item[key]));
}

/** Whether `item` may be `old` after an edit, and not another thing in its place. */
function mayBeEditOf(old: Mapping, item: Mapping): boolean {
  const [marks, differing] = [IDENTITY.filter((key) => key in old), differingKeys(old, item)];
  if (marks.length === 0) return isOneKind(old, item);
  return marks.some((key) => !differing.includes(key)) || differing.length === 1;
}

/** Where several old items could have become `item`, it is the nearest one's edit; and if none is nearest, a new thing. */
function isEditOf(old: Mapping, item: Mapping, rivals: readonly Mapping[]): boolean {
  const isFurther = (rival: Mapping): boolean =>
    !mayBeEditOf(rival, item) || differingKeys(rival, item).length > differingKeys(old, item).length;
  return mayBeEditOf(old, item) && rivals.every(isFurther);
}

function fatesOf(base: readonly Mapping[], now: readonly Mapping[]): Fates {
  const fates: Fates = { items: [...base], added: Array.from({ length: base.length + 1 }, () => []), moved: new Map() };
  const [before, after] = [base.map(canonical), now.map(canonical)];
  const changes = diffIndices(before, after);
  const span = ([start, count]: readonly number[]): number[] =>
    Array.from({ length: count }, (_, step) => start + step);
  const left = new Set(changes.flatMap(({ buffer1 }) => span(buffer1)));
  for (const index of changes.flatMap(({ buffer2 }) => span(buffer2))) {
    const from = [...left].find((place) => before[place] === after[index]);
    if (from !== undefined && left.delete(from)) fates.moved.set(now[index], from);
  }
  for (const { buffer1, buffer2 } of changes) {
    let fresh = span(buffer2).map((index) => now[index]);
    const places = span(buffer1).filter((one) => left.has(one));
    // With as many items as before, each is taken for the one in its place.
    const isOneForOne = places.length === fresh.length;
    for (const place of places) {
      const rivals = isOneForOne ? [] : places.filter((one) => one !== place).map((one) => base[one]);
      const found = fresh.findIndex((item) => !fates.moved.has(item) && isEditOf(base[place], item, rivals));
      fates.items[place] = fresh[found];
      if (found < 0) continue;
      fates.added[place].push(...fresh.slice(0, found));
      fresh = fresh.slice(found + 1);
    }
    fates.added[buffer1[0] + buffer1[1]].push(...fresh);
  }
  return fates;
}

function mergeLists(base: Mapping[], ours: Mapping[], theirs: Mapping[], settle: Settle, path: RecipePath): unknown {
  // Copies, since an alias puts one object in two places.
  const [own, other] = [ours, theirs].map((side) =>
    fatesOf(
      base,
      side.map((item) => ({ ...item })),
    ),
  );
  const [addedByUs, addedByThem] = [own, other].map(({ added, moved }) =>
    added.flat().filter((item) => !moved.has(item)),
  );
  const isOneThing = (a: Mapping, b: Mapping): boolean => (a.name === undefined ? isSame(a, b) : a.name === b.name);
  const [movedByUs, movedByThem] = [own, other].map(({ moved }) => new Set(moved.values()));
  const mergedAt = (place: number): unknown =>
    mergeValues(base[place], own.items[place], other.items[place], settle, [...path, place]);
  const theirAddition = (item: Mapping): unknown => {
    const from = other.moved.get(item);
    if (from !== undefined) return movedByUs.has(from) ? undefined : mergedAt(from);
    const twin = addedByUs.find((one) => isOneThing(one, item)) ?? item;
    return isSame(twin, item) ? item : settle({ path: [...path, String(item.name)], ours: twin, theirs: item });
  };
  const ourAddition = (item: Mapping): unknown => {
    const from = own.moved.get(item);
    if (from !== undefined) return mergedAt(from);
    return addedByThem.some((one) => isOneThing(one, item)) ? undefined : item;
  };
  const merged = own.added.flatMap((added, place) => [
    ...other.added[place].map(theirAddition),
    ...added.map(ourAddition),
    movedByUs.has(place) || movedByThem.has(place) ? undefined : mergedAt(place),
  ]);
  const items = merged.filter((item) => item !== undefined);
  return items.length > 0 ? items : undefined;
}

function mergeMappings(base: Mapping, ours: Mapping, theirs: Mapping, settle: Settle, path: RecipePath): Mapping {
  const keys = new Map([...Object.keys(theirs), ...Object.keys(ours)].map((key) => [fold(key), key]));
  const entries = [...keys.values()].map((key) => {
    // A key with nothing after it may name a thing, such as an asset with its defaults.
    const [before, own, other] = [base, ours, theirs].map((side) =>
      Object.hasOwn(side, key) ? side[key] : valueAtPath(side, [key]),
    );
    return [key, mergeValues(before, own, other, settle, [...path, key])];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** One kind of source has no use for another kind's keys, so their keys do not mix. */
function isOneKind(ours: Mapping, theirs: Mapping): boolean {
  const kindOf = (source: Mapping): string =>
    fold(String(source.op ?? source.type ?? ('path' in source ? 'file' : 'noise')));
  return (ours.op === theirs.op && ours.type === theirs.type) || kindOf(ours) === kindOf(theirs);
}

/** `base` with the changes of both sides. */
export function mergeValues(
  base: unknown,
  ours: unknown,
  theirs: unknown,
  settle: Settle,
  path: RecipePath = [],
): unknown {
  if (isSame(ours, theirs) || isSame(base, theirs)) return ours;
  if (isSame(base, ours)) return theirs;
  // To remove an item of a list, or a named thing, is not the same as to reset its keys.
  const isThing = typeof path.at(-1) === 'number' || [...NAMED_SETS, 'masks'].includes(String(path.at(-2)));
  if (isThing && (ours === undefined || theirs === undefined)) return settle({ path, ours, theirs });
  // Both sides began to paint on a mask, which each has put under its strokes.
  const start = isPainted(ours) && isPainted(theirs) && !isPainted(base) ? { over: base } : base;
  const [before, own, other] = [start, ours, theirs].map((side) => side ?? {});
  if (isMapping(before) && isMapping(own) && isMapping(other) && isOneKind(own, other))
    return mergeMappings(before, own, other, settle, path);
  const lists = [base, ours, theirs].map((side) => side ?? []);
  if (lists.every((list) => Array.isArray(list) && list.every(isMapping)))
    return mergeLists(...(lists as [Mapping[], Mapping[], Mapping[]]), settle, path);
  return settle({ path, ours, theirs });
}
