import * as z from 'zod';
import type { RecipePath } from '../../../core/errors.js';

/** A key that changes nothing in its recipe, whatever its value. All that lies under it is as idle. */
export interface IneffectiveKey {
  readonly path: RecipePath;
  /** Why, and what to change, as in "erosion is off; set erosion.enabled to true". */
  readonly reason: string;
  /** Whether the recipe gives it a value other than its default. */
  readonly isSet: boolean;
}

/** Says that some keys of one mapping have no effect, unless `reason` is false. */
export type Rule<Key> = (keys: readonly Key[], reason: string | false | undefined) => IneffectiveKey[];

function isDefault(value: unknown, schema: z.core.$ZodType): boolean {
  return value === undefined || JSON.stringify(value) === JSON.stringify(z.safeParse(schema, undefined).data);
}

/** The rules of the mapping at `path`, whose keys have the schemas in `shape`. */
export function rulesOf<Shape extends z.ZodRawShape>(
  path: RecipePath,
  mapping: object | undefined,
  shape: Shape,
): Rule<keyof Shape & string> {
  const values: Record<string, unknown> = { ...mapping };
  return (keys, reason) =>
    reason ? keys.map((key) => ({ path: [...path, key], reason, isSet: !isDefault(values[key], shape[key]) })) : [];
}

export function keysBut<Shape extends z.ZodRawShape>(shape: Shape, ...kept: (keyof Shape)[]): (keyof Shape & string)[] {
  return Object.keys(shape).filter((key) => !kept.includes(key));
}

/** For something that is there only because the recipe gives it, such as an item of a list. */
export function wholeEntry(path: RecipePath, reason: string | false | undefined): IneffectiveKey[] {
  return reason ? [{ path, reason, isSet: true }] : [];
}
