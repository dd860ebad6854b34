import { computed } from '@preact/signals';
import type { Path } from '../../src/world/recipe-check.js';
import { shown } from '../state/generation.js';
import { attempt } from '../state/notices.js';
import { editWithFiles } from '../state/open-files.js';
import { edit, tryOut, values } from '../state/recipe.js';
import { valueAt, withValue } from '../state/values.js';
import { titled } from '../ui/format.js';

/** How a value came: from a slider still held, a key that may repeat, or a finished act. */
export type Gesture = 'drag' | 'key' | 'done';

/** Where a field's changes go. `files` are new ones that the value names. */
export type Sink = (path: Path, value: unknown, gesture: Gesture, files?: readonly File[]) => void;

/** One place in a tree of values, for a control to show and change. */
export class Field {
  constructor(
    /** In effect, defaults included. */
    readonly value: unknown,
    /** As the user gave it; undefined for a default. */
    readonly written: unknown,
    private readonly sink: Sink,
    readonly path: Path = [],
  ) {}

  at(...steps: Path): Field {
    return new Field(valueAt(this.value, steps), valueAt(this.written, steps), this.sink, [...this.path, ...steps]);
  }

  /** Undefined goes back to the default. */
  set(value: unknown, gesture: Gesture = 'done', files?: readonly File[]): void {
    this.sink(this.path, value, gesture, files);
  }

  /** For a default that is replaced whole: the first change inside it writes all of it out. */
  inheriting(fallback: unknown): Field {
    if (this.written !== undefined || fallback === undefined) return this;
    const sink: Sink = (path, value, gesture, files) =>
      this.set(withValue(fallback, path.slice(this.path.length), value), gesture, files);
    return new Field(fallback, undefined, sink, this.path);
  }
}

const toRecipe: Sink = (path, value, gesture, files) => {
  const label = `the change to ${titled(String(path.findLast((step) => typeof step === 'string'))).toLowerCase()}`;
  if (files) void attempt(() => editWithFiles(path, value, files, label));
  else if (gesture === 'drag') tryOut(path, value);
  else edit(path, value, label, { merge: gesture === 'key' });
};

/** Keys whose defaults depend on the base, and so are known only once a world is made. */
const RESOLVED: readonly Path[] = [
  ['size'],
  ['resolution'],
  ['refine', 'enabled'],
  ['erosion', 'enabled'],
  ['detail', 'gullies'],
];

/** As text, so that a new world with the same defaults does not render every control again. */
const resolved = computed(() => JSON.stringify(RESOLVED.map((path) => valueAt(shown.value?.resolved, path))));

const inEffect = computed(() => {
  const defaults: unknown[] = JSON.parse(resolved.value);
  const filled = (all: unknown, path: Path, index: number): unknown =>
    withValue(all, path, valueAt(all, path) ?? defaults[index] ?? undefined);
  return RESOLVED.reduce(filled, values.value.checked);
});

/** A place in the recipe. A component that calls this renders again when the recipe changes. */
export function recipeField(...path: Path): Field {
  return new Field(inEffect.value, values.value.written, toRecipe).at(...path);
}

/** A field over a value of your own, such as a tool's settings. */
export function ownField<Value>(value: Value, onChange: (value: Value, gesture: Gesture) => void): Field {
  return new Field(value, value, (path, next, gesture) => onChange(withValue(value, path, next) as Value, gesture));
}
