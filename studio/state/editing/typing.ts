// Text that is typed into the editor. It is stored with the world, and merged with the recipe when it is applied.
import { batch, computed, type ReadonlySignal } from '@preact/signals';
import { InputError } from 'verdure';
import { type FaultyFile, faultyFile, overrule } from '../files/file-sync.js';
import { attempt } from '../notices.js';
import { changeDocument, commit, worldDocument } from '../recipe.js';
import { autosave, autosaveFault } from '../storing/autosave.js';
import { finishWork } from '../underway.js';
import { versionOf } from '../version.js';
import { Merger } from './clashes.js';
import { type Typed, withStep } from './history.js';
import { Clashes } from './merge.js';

export const typingMerger: Merger = new Merger(() => attempt(applyTyped));

function asTyped(file: FaultyFile | null): Typed | null {
  const { text, onDisk = text } = worldDocument.value;
  return file && !file.isMissing ? { text: file.text, base: onDisk, mends: file.revision } : null;
}

/** What the editor holds in place of the recipe: typed text, or else the recipe file while that has a fault. */
export const unapplied: ReadonlySignal<Typed | null> = computed(
  () => worldDocument.value.typed ?? asTyped(faultyFile.value),
);

export function type(text: string): void {
  const { base, mends } = unapplied.peek() ?? { base: worldDocument.peek().text };
  changeDocument({ typed: text === base && mends === undefined ? null : { text, base, mends } });
}

/** A fault in the text throws, and changes nothing. */
export async function applyTyped(): Promise<void> {
  await finishWork();
  const typed = unapplied.peek();
  if (!typed) return;
  const fork = { base: typed.base, ours: versionOf(typed.text).text, theirs: worldDocument.peek().text };
  try {
    // Each press of Apply asks afresh.
    typingMerger.question.value = null;
    const next = versionOf(typingMerger.merge(fork, { ours: 'The text', theirs: 'The world' }));
    batch(() => {
      commit(next, 'the edit to the text', { author: 'editor' });
      changeDocument({ typed: null });
    });
    if (typed.mends) await overrule(typed.mends);
  } catch (error) {
    if (!(error instanceof Clashes)) throw error;
  }
}

/** Puts other text, or none, in the editor. Undo brings back what was there. */
export function replaceTyped(typed: Typed | null, label: string): void {
  const now = worldDocument.peek();
  changeDocument(withStep(now, now.text, { label, author: 'editor', typed }));
}

export function discardTyped(): void {
  replaceTyped(null, 'discarding the text');
}

/** Saves the recipe over a faulty file, whose text undo brings back into the editor. */
export async function replaceFaultyFile(): Promise<void> {
  const file = faultyFile.peek();
  if (!file) return;
  if (!file.isMissing) {
    const now = worldDocument.peek();
    const step = { label: 'replacing the faulty file', author: 'editor', typed: now.typed } as const;
    changeDocument(withStep({ ...now, typed: asTyped(file) }, now.text, step));
    await autosave.run();
    if (autosaveFault.peek()) throw new InputError(`The file was left as it is. ${autosaveFault.peek()}`);
  }
  await overrule(file.revision);
}
