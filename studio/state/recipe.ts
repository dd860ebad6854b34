// The recipe's text is the studio's only document. Undo, autosave and the file all hold text, so they keep comments.
import { batch, computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import type { CheckedRecipe } from '../../src/world/recipe.js';
import type { Path } from '../../src/world/recipe-check.js';
import { parseRecipe, presetText } from '../../src/world/recipe-text.js';
import { report } from './notices.js';
import { readValue, rewrite } from './rewrite.js';
import { isSame, withValue } from './values.js';

export interface Values {
  /** As the user wrote them. */
  readonly written: unknown;
  /** With the defaults filled in. */
  readonly checked: CheckedRecipe;
}

export interface Version extends Values {
  readonly text: string;
}

export interface Entry {
  readonly text: string;
  /** What was done to reach it, for the undo button. */
  readonly label: string;
  /** Whether it was read from the recipe file, which the studio never overrules by itself. */
  readonly isOutside?: boolean;
}

interface History {
  readonly entries: readonly Entry[];
  readonly at: number;
}

const MOST_ENTRIES = 300;
/** Key presses on one control that come this close together are one step of undo. */
const MERGE_MS = 700;

export function versionOf(given: string, name: string = 'recipe'): Version {
  const text = given
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ');
  const checked = parseRecipe(text, { name });
  return { text, checked, written: readValue(text) };
}

const version: Signal<Version> = signal(versionOf(presetText('island')));
const steps: Signal<History> = signal({ entries: [{ text: version.value.text, label: '' }], at: 0 });
const trial: Signal<Values | null> = signal(null);
let lastMerge = { key: '', time: 0 };

export const recipe: ReadonlySignal<Version> = version;
export const history: ReadonlySignal<History> = steps;
/** The recipe while a slider is held; null otherwise. */
export const preview: ReadonlySignal<Values | null> = trial;
/** What the controls show. */
export const values: ReadonlySignal<Values> = computed(() => trial.value ?? version.value);

function goTo(next: History, known?: Version): void {
  batch(() => {
    version.value = known ?? versionOf(next.entries[next.at].text);
    steps.value = next;
    trial.value = null;
  });
}

/** Starts afresh, with nothing to undo. */
export function begin(first: Version): void {
  goTo({ entries: [{ text: first.text, label: '', isOutside: true }], at: 0 }, first);
}

/** Makes `next` the recipe, as one step of undo. */
export function commit(next: Version, label: string, { isOutside = false, mergeKey = '' } = {}): void {
  if (next.text === version.peek().text) {
    trial.value = null;
    return;
  }
  const { entries, at } = steps.peek();
  const merges = mergeKey !== '' && mergeKey === lastMerge.key && performance.now() - lastMerge.time < MERGE_MS;
  const kept = [...entries.slice(0, merges ? at : at + 1), { text: next.text, label, isOutside }].slice(-MOST_ENTRIES);
  lastMerge = { key: mergeKey, time: performance.now() };
  goTo({ entries: kept, at: kept.length - 1 }, next);
}

/** The recipe with other written values, and its comments. A fault throws an InputError. */
export function rewritten(written: unknown): Version {
  const now = version.peek();
  return isSame(written, now.written) ? now : versionOf(rewrite(now.text, written));
}

/** Sets one key, or with undefined resets it. A bad value shows a message and changes nothing. */
export function edit(path: Path, value: unknown, label: string, { merge = false } = {}): boolean {
  try {
    commit(rewritten(withValue(version.peek().written, path, value)), label, { mergeKey: merge ? path.join('.') : '' });
    return true;
  } catch (error) {
    trial.value = null;
    report(error);
    return false;
  }
}

/** Tries a value out, for a draft. One that the recipe refuses is reported only if the slider is let go there. */
export function tryOut(path: Path, value: unknown): void {
  const written = withValue(version.peek().written, path, value);
  try {
    trial.value = { written, checked: parseRecipe(written as object) };
  } catch {
    trial.value = { written, checked: values.peek().checked };
  }
}

function move(by: number): void {
  const { entries, at } = steps.peek();
  lastMerge = { key: '', time: 0 };
  if (entries[at + by]) goTo({ entries, at: at + by });
}

export function undo(): void {
  move(-1);
}

export function redo(): void {
  move(1);
}

/** Takes back the last edit for good, because no world could be made from it. */
export function retract(): void {
  const { entries, at } = steps.peek();
  lastMerge = { key: '', time: 0 };
  if (at > 0 && at === entries.length - 1 && !entries[at].isOutside)
    goTo({ entries: entries.slice(0, at), at: at - 1 });
}
