import type { Box } from '../core/geometry.js';
import type { Grid } from '../core/grid.js';

export type Unit = '' | 'm' | '°C' | '°C/m' | 'mm/year' | 'm³/s';

/** A grid that knows its unit, and where it lies: its corner samples are the corners of `box`. */
export interface Field extends Grid {
  readonly box: Box;
  readonly unit: Unit;
}

/** How a field is made symmetric. A seam is how far to each side of a mirror line the two sides mix, as a share of the map. */
export interface SymmetryRule {
  /** Applies as soon as the field is written. */
  readonly seam?: number;
  /** Whether the crease along a mirror line is then rounded off. */
  readonly isRounded?: boolean;
  /** Applies last, after every operator that reworks the field, and after locks. */
  readonly finalSeam?: number;
}

/** The land's large forms are blended over this many times a lock's blend. */
export const WIDEST_BLEND: number = 4;

/** How a field takes the old world's values in locked areas, once no operator reworks it further. */
export interface LockRule {
  /** The name under which a lock's file keeps it; null for the finished land itself. */
  readonly hint: string | null;
  /** A factor on the locks' blends. */
  readonly widening: number;
  /** Whether the finished land stands in for a hint that a lock lacks. */
  readonly isGround?: boolean;
  /** When it is blended. Default: always. */
  readonly blends?: 'always' | 'if eroded';
  /** When the new ground is first opened to the water of locked areas. Default: never. */
  readonly drains?: 'always' | 'if eroded';
}

/** A named input or output of an operator. An input takes the latest output of its name, whose kind and unit must agree. */
export interface Port<Value> {
  /** `field`, `fields` (a record of them), or the name of a type of plain data. */
  readonly kind: string;
  readonly unit: Unit;
  /** Of an output. With no rule, a field stays as it is written. */
  readonly symmetry?: SymmetryRule;
  readonly locks?: LockRule;
  /** Of an input: it takes the value as it was written, before symmetry and locks. */
  readonly isRaw?: boolean;
  /** Of an input: its value where no operator writes one. */
  readonly fallback?: Value;
}

export type Ports<Values> = { readonly [Name in keyof Values]: Port<Values[Name]> };

type Rules<Value> = Omit<Port<Value>, 'kind' | 'unit'>;

/** `Value` if it holds no function and nothing unknown, so that it can be cached and sent to a thread. */
type Plain<Value> = Value extends number | string | boolean | null | undefined | ArrayBufferView
  ? Value
  : Value extends ReadonlyMap<infer Key, infer Item>
    ? ReadonlyMap<Key, Plain<Item>>
    : Value extends (...parts: never) => unknown
      ? never
      : Value extends object
        ? { [Key in keyof Value]: Plain<Value[Key]> }
        : never;

/** An operator may write any grid that spans its window's extent; readers get it as a `Field`. */
export function field<Value extends Grid | null = Field>(unit: Unit, rules: Rules<Value> = {}): Port<Value> {
  return { kind: 'field', unit, ...rules };
}

export function fields(unit: Unit, rules: Rules<Record<string, Field>> = {}): Port<Record<string, Field>> {
  return { kind: 'fields', unit, ...rules };
}

export function scalar<Value extends number | null = number>(unit: Unit): Port<Value> {
  return { kind: 'number', unit };
}

/** Plain data of the type called `kind`. Symmetry and locks know the kinds `rivers` and `shores`, and leave the others. */
export function plain<Value>(
  kind: string,
  rules: Rules<Value> = {},
): [Value] extends [Plain<Value>] ? Port<Value> : 'A port holds only plain data.' {
  return { kind, unit: '', ...rules } as never;
}
