// The open world's recipe. Its text is the only document: undo, storage and the file all hold text, so they keep comments.
import { batch, computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import type { RecipePath } from 'verdure';
import { presetText } from 'verdure/internal';
import { parseRecipe } from '../plugins.js';
import { type Author, type History, moved, newHistory, withoutSteps, withStep } from './editing/history.js';
import { rewrite } from './editing/rewrite.js';
import { attempt, report } from './notices.js';
import { cancelLatestWork, underway } from './underway.js';
import { isSame, withValue } from './values.js';
import { type RecipeValues, type Version, versionOf } from './version.js';

export { type RecipeValues, type Version, versionOf };

/** All that is stored of a world, but for its name and its files. */
export interface WorldDocument extends History {
  /** The last text that a world was made from. */
  readonly good?: string;
  /** For a recipe file: its text when it last agreed with the studio. */
  readonly onDisk?: string;
  /** While a text that could not be read is set aside: the stamp since then, and what that step replaced. */
  readonly aside?: Pick<WorldDocument, 'stamp' | 'redo' | 'good' | 'onDisk'>;
}

/** Key presses on one control that come this close together are one step of undo. */
const MERGE_MS = 700;

const version: Signal<Version> = signal(versionOf(presetText('island')));
const state: Signal<WorldDocument> = signal(newHistory(version.value.text));
const trial: Signal<RecipeValues | null> = signal(null);
let lastMerge = { key: '', time: 0, stamp: '' };

export const recipe: ReadonlySignal<Version> = version;
export const worldDocument: ReadonlySignal<WorldDocument> = state;
/** The recipe while a slider is held; null otherwise. */
export const preview: ReadonlySignal<RecipeValues | null> = trial;
/** What the controls show. */
export const values: ReadonlySignal<RecipeValues> = computed(() => trial.value ?? version.value);

/** Puts in a whole document. If its text is faulty this throws, and changes nothing. */
export function setDocument(next: WorldDocument, known: Version = version.peek()): void {
  const read = known.text === next.text ? known : versionOf(next.text);
  batch(() => {
    if (read.text !== version.peek().text) [version.value, trial.value] = [read, null];
    state.value = next;
  });
}

export function changeDocument(change: Partial<WorldDocument>, known?: Version): void {
  setDocument({ ...state.peek(), ...change }, known);
}

/** Makes `next` the recipe, as one step of undo. */
export function commit(
  next: Version,
  label: string,
  { author = 'studio', mergeKey = '' }: { readonly author?: Author; readonly mergeKey?: string } = {},
): void {
  const now = state.peek();
  const { key, time, stamp } = lastMerge;
  const merges = mergeKey !== '' && mergeKey === key && stamp === now.stamp && performance.now() - time < MERGE_MS;
  batch(() => {
    trial.value = null;
    if (next.text === now.text) return;
    changeDocument(withStep(merges ? withoutSteps(now, 1) : now, next.text, { label, author }), next);
    lastMerge = { key: mergeKey, time: performance.now(), stamp: state.peek().stamp };
  });
}

/** The recipe with other written values, and its comments. A fault throws an InputError. */
export function rewritten(written: unknown): Version {
  const now = version.peek();
  return isSame(written, now.written) ? now : versionOf(rewrite(now.text, written));
}

/** Sets one key, or with undefined resets it. A bad value shows a message and changes nothing. */
export function edit(path: RecipePath, value: unknown, label: string, { merge = false } = {}): boolean {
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
export function tryOut(path: RecipePath, value: unknown): void {
  const written = withValue(version.peek().written, path, value);
  try {
    trial.value = { written, checked: parseRecipe(written as object) };
  } catch {
    trial.value = { written, checked: values.peek().checked };
  }
}

/** Ends a trial with no edit. */
export function abandonTrial(): void {
  trial.value = null;
}

/** What undo and redo would do; undefined where there is nothing. */
export function undoLabels(): readonly [undo: string | undefined, redo: string | undefined] {
  const [work, { undo, redo }] = [underway.value.at(-1), state.value];
  return work ? [work.label, undefined] : [undo.at(-1)?.label, redo.at(-1)?.label];
}

function move(way: 'undo' | 'redo'): void {
  // A slider that is held makes its edit on release, which would drop the step from the history for good.
  if (!trial.peek() && underway.peek().length === 0) void attempt(() => changeDocument(moved(state.peek(), way)));
}

export function undo(): void {
  if (!cancelLatestWork()) move('undo');
}

export function redo(): void {
  move('redo');
}
