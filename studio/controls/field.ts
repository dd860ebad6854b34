import { computed, type ReadonlySignal } from '@preact/signals';
import type { RecipePath } from 'verdure';
import { IneffectiveKeys } from 'verdure/internal';
import type { Measures } from '../engine/measures.js';
import { editWithFiles } from '../state/files/open-files.js';
import { shown } from '../state/generation.js';
import { attempt, notify } from '../state/notices.js';
import { edit, recipe, tryOut, values } from '../state/recipe.js';
import { isSame, valueAtPath, withValue } from '../state/values.js';
import { titled } from '../ui/format.js';
import { defaultAt, NO_MEASURES } from './defaults.js';
import { followPath } from './items.js';
import { withReferences } from './references/follow.js';

/** How a value came: from a slider still held, a key that may repeat, or a finished act. */
export type Gesture = 'drag' | 'key' | 'done';

/** Where a field's changes go. `files` are new ones that the value names. */
export type Sink = (path: RecipePath, value: unknown, gesture: Gesture, files?: readonly File[]) => void;

/** What is in use at a path that has no value. `parent` is the mapping that would hold it. */
export type Defaults = (path: RecipePath, parent: unknown) => unknown;

/** One place in a tree of values, for a control to show and change. */
export class RecipeField {
  constructor(
    /** With the defaults that are the same in every world. */
    readonly value: unknown,
    /** As the user gave it; undefined for a default. */
    readonly written: unknown,
    private readonly sink: Sink,
    readonly path: RecipePath = [],
    private readonly defaults?: Defaults,
    private readonly parent?: unknown,
    private readonly idle?: Pick<IneffectiveKeys, 'reasonFor'>,
  ) {}

  /** Why no value here would change the world, and what to change so that it does. */
  get whyIneffective(): string | undefined {
    return this.idle?.reasonFor(this.path);
  }

  /** The value, or else the default that this world gives it. */
  get inUse(): unknown {
    return this.value ?? this.usual;
  }

  /** What this world would give it if it had no value. */
  get usual(): unknown {
    return this.defaults?.(this.path, this.parent);
  }

  at(...steps: RecipePath): RecipeField {
    return steps.reduce<RecipeField>(
      ({ value, written, path }, step) =>
        new RecipeField(
          valueAtPath(value, [step]),
          valueAtPath(written, [step]),
          this.sink,
          [...path, step],
          this.defaults,
          value,
          this.idle,
        ),
      this,
    );
  }

  /** Undefined goes back to the default. */
  set(value: unknown, gesture: Gesture = 'done', files?: readonly File[]): void {
    this.sink(this.path, value, gesture, files);
  }

  /** For a default that is replaced whole: the first change inside it writes all of it out. */
  inheriting(fallback: unknown): RecipeField {
    if (this.written !== undefined || fallback === undefined) return this;
    const sink: Sink = (path, value, gesture, files) =>
      this.set(withValue(fallback, path.slice(this.path.length), value), gesture, files);
    return new RecipeField(fallback, undefined, sink, this.path, this.defaults, this.parent, this.idle);
  }

  /** For a part of the recipe that has rules of its own on what has no effect. They get the path within it. */
  idleWhere(reasonFor: (within: RecipePath) => string | undefined): RecipeField {
    const idle = { reasonFor: (path: RecipePath): string | undefined => reasonFor(path.slice(this.path.length)) };
    return new RecipeField(this.value, this.written, this.sink, this.path, this.defaults, this.parent, idle);
  }

  /** For a mapping that means something by being there: a change that would empty it leaves `least` instead. */
  keeping(least: unknown): RecipeField {
    const sink: Sink = (path, value, gesture, files) => {
      const isEmptied = isSame(withValue(this.written, path.slice(this.path.length), value), {});
      if (isEmptied && this.written !== undefined) this.set(least);
      else this.sink(path, value, gesture, files);
    };
    return new RecipeField(this.value, this.written, sink, this.path, this.defaults, this.parent, this.idle);
  }
}

/** Sets a key of the recipe as one step of undo, together with all that names what it renames or removes. */
function change(path: RecipePath, value: unknown, label: string, merge: boolean): void {
  const now = recipe.peek();
  const { written, notes } = withReferences(now, path, value, shown.peek()?.sites);
  const isAlone = isSame(written, withValue(now.written, path, value));
  if (isAlone ? edit(path, value, label, { merge }) : edit([], written, label))
    for (const note of notes) notify('warning', note);
}

/** A slider or a file dialog may outlast the recipe that it began in, and must not change an item that took its own's place. */
function toRecipe(begun: unknown): Sink {
  return (given, value, gesture, files) => {
    const path = followPath(begun, recipe.peek().written, given);
    if (!path) return;
    const label = `the change to ${titled(String(path.findLast((step) => typeof step === 'string'))).toLowerCase()}`;
    if (files) void attempt(() => editWithFiles(path, value, files, label));
    else if (gesture === 'drag') tryOut(path, value);
    else void attempt(() => change(path, value, label, gesture === 'key'));
  };
}

let lastTrue: Measures = NO_MEASURES;

/** As text, so that a new world with the same measures does not render every control again. */
const measuresText = computed(() => {
  const { measures: own = NO_MEASURES, isDraft } = shown.value ?? {};
  if (!isDraft) lastTrue = own;
  // A draft lacks some things, and its coarse grid would make the rest waver under a held slider.
  return JSON.stringify(isDraft && lastTrue !== NO_MEASURES && own.hasGround === lastTrue.hasGround ? lastTrue : own);
});

export const measures: ReadonlySignal<Measures> = computed(() => JSON.parse(measuresText.value));

/** Stands in a path for the item that a tool will add to a list. */
export const NEXT: number = -1;

export const recipeDefaults: Defaults = (path, parent) => defaultAt(values.value.checked, measures.value, path, parent);

const idleKeys = computed(() => new IneffectiveKeys(values.value.checked));

/** A place in the recipe. A component that calls this renders again when the recipe changes. */
export function recipeField(...path: RecipePath): RecipeField {
  const { checked, written } = values.value;
  return new RecipeField(
    checked,
    written,
    toRecipe(recipe.value.written),
    [],
    recipeDefaults,
    undefined,
    idleKeys.value,
  ).at(...path);
}

/** A field over a value of your own, such as a tool's settings. */
export function ownField<Value>(value: Value, onChange: (value: Value, gesture: Gesture) => void): RecipeField {
  return new RecipeField(value, value, (path, next, gesture) =>
    onChange(withValue(value, path, next) as Value, gesture),
  );
}
