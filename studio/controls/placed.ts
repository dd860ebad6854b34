// Whatever has its controls on show has its handles on the ground.
import { type ReadonlySignal, signal } from '@preact/signals';
import { useId, useLayoutEffect } from 'preact/hooks';
import { isMapping, type JsonSchema } from 'verdure/internal';
import { values } from '../state/recipe.js';
import { valueAtPath } from '../state/values.js';
import type { RecipeField } from './field.js';
import { propertiesOf } from './schema.js';

/** A step or a source that lies somewhere on the map. */
export interface Placed {
  readonly schema: JsonSchema;
  readonly field: RecipeField;
}

const list = signal<Readonly<Record<string, Placed>>>({});

export const placed: ReadonlySignal<Readonly<Record<string, Placed>>> = list;

/** Whether a schema is that of `[x, y]` in metres. */
export function isPoint({ prefixItems = [] }: JsonSchema = {}): boolean {
  return prefixItems.length === 2 && (prefixItems as JsonSchema[]).every(({ unit }) => unit === 'm');
}

/** Whether the schema of a step or a source has `points` that lie on the ground. */
export function hasLine(schema: JsonSchema): boolean {
  return isPoint(propertiesOf(schema).points?.items as JsonSchema);
}

export function hasPlace(schema: JsonSchema): boolean {
  return isPoint(propertiesOf(schema).at) || hasLine(schema);
}

/** Whether a field is the `points` of a step or a source. */
export function hasHandles({ path }: RecipeField): boolean {
  const owner = valueAtPath(values.value.checked, path.slice(0, -1));
  return path.at(-1) === 'points' && isMapping(owner) && ('op' in owner || 'type' in owner);
}

/** Gives an item its handles, for as long as this is rendered. */
export function OnGround({ schema, field }: Placed): null {
  const id = useId();
  useLayoutEffect(() => {
    if (!hasPlace(schema)) return undefined;
    list.value = { ...list.peek(), [id]: { schema, field } };
    return () => {
      const { [id]: _, ...others } = list.peek();
      list.value = others;
    };
  });
  return null;
}
