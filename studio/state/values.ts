// Plain values as a recipe holds them. Nothing here changes its input.

import type { RecipePath } from 'verdure';
import { fold, isMapping } from 'verdure/internal';

/** Keys whose entries mean something even when empty. */
export const NAMED_SETS: readonly string[] = ['types', 'assets', 'materials'];

/** The key as the user spelled it. */
function spelling(mapping: Record<string, unknown>, key: string | number): string {
  if (Object.hasOwn(mapping, key)) return String(key);
  return Object.keys(mapping).find((name) => fold(name) === fold(key)) ?? String(key);
}

export function valueAtPath(root: unknown, path: RecipePath): unknown {
  return path.reduce((value: unknown, step) => {
    if (Array.isArray(value)) return value[Number(step)];
    const key = isMapping(value) ? spelling(value, step) : '';
    return isMapping(value) && Object.hasOwn(value, key) ? (value[key] ?? undefined) : undefined;
  }, root);
}

/** `root` with a value put in. Undefined takes the key or item out, along with any mappings that this empties. */
export function withValue(root: unknown, path: RecipePath, value: unknown, within: string | number = ''): unknown {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  if (Array.isArray(root)) {
    const item = withValue(root[Number(step)], rest, value, step);
    return root.toSpliced(Number(step), 1, ...(item === undefined ? [] : [item]));
  }
  const own = isMapping(root) ? root : {};
  const key = spelling(own, step);
  const inner = withValue(valueAtPath(own, [key]), rest, value, step);
  const isEmptied = rest.length > 0 && isMapping(inner) && Object.keys(inner).length === 0;
  const isKept = NAMED_SETS.includes(String(within)) && Object.hasOwn(own, key);
  if (inner !== undefined && (!isEmptied || isKept)) return { ...own, [key]: inner };
  return Object.fromEntries(Object.entries(own).filter(([name]) => name !== key));
}

/** Equal whatever the order of keys. */
export function isSame(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, i) => isSame(item, b[i]));
  if (!isMapping(a) || !isMapping(b)) return a === b;
  return [...Object.keys(a), ...Object.keys(b)].every((key) => isSame(a[key], b[key]));
}
