// A recipe's text with its undo, as plain data that storage can hold. Nothing here changes its input.
import type { RecipePath } from 'verdure';

/** Why no world could be made from a recipe, and the key at fault where one is. */
export interface Failure {
  readonly fault: string;
  readonly faultPath?: RecipePath;
}

/** Text in the editor that is not the recipe yet. */
export interface Typed extends Partial<Failure> {
  readonly text: string;
  /** The recipe's text when the typing began, so that later edits can be merged with it. */
  readonly base: string;
  /** The revision of the faulty recipe file that it began as. */
  readonly mends?: string;
}

/** Where an edit was made. The studio never takes back an outside one by itself. */
export type Author = 'studio' | 'editor' | 'outside';

/** Only the changed part of the text is kept, since a recipe may be half a megabyte. */
type Patch = readonly [start: number, removed: number, inserted: string];

export interface HistoryStep {
  /** What was done, as in "the grow stroke". */
  readonly label: string;
  readonly author: Author;
  /** Leads to the text on the other side of the step. */
  readonly patch: Patch;
  /** The typed text on the other side, if the step changed that. */
  readonly typed?: Typed | null;
}

export interface History {
  readonly text: string;
  readonly typed: Typed | null;
  /** In both lists the last step is the next to be taken. */
  readonly undo: readonly HistoryStep[];
  readonly redo: readonly HistoryStep[];
  /** Random, and new whenever the steps change, so that two copies can be compared at once. */
  readonly stamp: string;
}

/** A step with the whole text on both sides. */
export interface Edit extends Pick<HistoryStep, 'label' | 'author'> {
  readonly before: string;
  readonly after: string;
}

const MOST_STEPS = 300;

export function randomId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

export function patchBetween(from: string, to: string): Patch {
  const shorter = Math.min(from.length, to.length);
  let [start, tail] = [0, 0];
  while (start < shorter && from[start] === to[start]) start++;
  while (start + tail < shorter && from[from.length - 1 - tail] === to[to.length - 1 - tail]) tail++;
  return [start, from.length - start - tail, to.slice(start, to.length - tail)];
}

function patched(text: string, [start, removed, inserted]: Patch): string {
  return text.slice(0, start) + inserted + text.slice(start + removed);
}

export function newHistory(text: string): History {
  return { text, typed: null, undo: [], redo: [], stamp: randomId() };
}

/** One more step, which leads to `text`. With `typed`, the step also puts that in the editor. */
export function withStep(history: History, text: string, step: Omit<HistoryStep, 'patch'>): History {
  const { label, author, typed } = step;
  const swapped = typed === undefined ? {} : { typed: history.typed };
  return {
    text,
    typed: typed === undefined ? history.typed : typed,
    undo: [...history.undo, { label, author, patch: patchBetween(text, history.text), ...swapped }].slice(-MOST_STEPS),
    redo: [],
    stamp: randomId(),
  };
}

/** Takes one step, if there is one. */
export function moved(history: History, way: 'undo' | 'redo'): History {
  const step = history[way].at(-1);
  if (!step) return history;
  const text = patched(history.text, step.patch);
  const swapped = step.typed === undefined ? {} : { typed: history.typed };
  const back = { ...step, patch: patchBetween(text, history.text), ...swapped };
  const [left, taken] = [history[way].slice(0, -1), [...history[way === 'undo' ? 'redo' : 'undo'], back]];
  const [undo, redo] = way === 'undo' ? [left, taken] : [taken, left];
  return { text, typed: step.typed === undefined ? history.typed : step.typed, undo, redo, stamp: randomId() };
}

/** The edits, oldest first, since the recipe last had `text`. Undefined if that is more than `most` steps back. */
export function editsSince(history: History, text: string, most: number): Edit[] | undefined {
  const edits: Edit[] = [];
  let after = history.text;
  for (const { label, author, patch } of history.undo.slice(-most).reverse()) {
    if (after === text) break;
    edits.unshift({ label, author, before: patched(after, patch), after });
    after = edits[0].before;
  }
  return after === text ? edits : undefined;
}

/** As if the last `count` steps had never been. Typed text stays. */
export function withoutSteps(history: History, count: number): History {
  const kept = history.undo.length - count;
  const text = history.undo.slice(kept).reduceRight((later, { patch }) => patched(later, patch), history.text);
  return { text, typed: history.typed, undo: history.undo.slice(0, kept), redo: [], stamp: randomId() };
}
