// Keeps the open world and its record in the library alike. Of two tabs that edit at once, the later one merges.
import { batch, computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { messageOf } from 'verdure/internal';
import { CoalescedTask } from '../coalesced-task.js';
import { Merger } from '../editing/clashes.js';
import { type History, withStep } from '../editing/history.js';
import { addStoredFiles, unstoredFiles } from '../files/files.js';
import { blobsWhere } from '../files/paths.js';
import { openWorld } from '../project.js';
import { setDocument, type WorldDocument, worldDocument } from '../recipe.js';
import { isSame } from '../values.js';
import { readDocument, readFiles, type StoredDocument, writeDocument, writeFiles } from './library.js';
import { forgetUnsaved, keepUnsaved, readUnsaved } from './unsaved.js';

/** The library's record as this tab last saw it. */
const stored: Signal<StoredDocument | undefined> = signal();
/** The stamp of what a closing page left for the open world, which is forgotten once it is in the library. */
let rescued: string | undefined;

export const autosave: CoalescedTask = new CoalescedTask(store);
export const tabMerger: Merger = new Merger(() => autosave.run());
/** Why the last try failed. */
export const autosaveFault: Signal<string | null> = signal(null);

function hasSameWork(one: History, other: History | undefined): boolean {
  return one.stamp === other?.stamp && isSame(one.typed, other.typed);
}

/** Whether the library holds the open world's recipe, history, typed text and files. */
export const isStored: ReadonlySignal<boolean> = computed(
  () => hasSameWork(worldDocument.value, stored.value?.document) && Object.keys(unstoredFiles.value).length === 0,
);

/** Whether the library holds what is in the editor. */
export const isTypingStored: ReadonlySignal<boolean> = computed(
  () => worldDocument.value.typed === null || isSame(worldDocument.value.typed, stored.value?.document.typed),
);

function mergedHistory(base: History, ours: History, theirs: History): History {
  if (ours.stamp === base.stamp || ours.stamp === theirs.stamp) return theirs;
  if (theirs.stamp === base.stamp) return ours;
  const fork = { base: base.text, ours: ours.text, theirs: theirs.text };
  const text = tabMerger.merge(fork, { ours: 'This tab', theirs: 'The other tab' });
  const { label = 'the edits in this tab', author = 'studio' } = ours.undo.at(-1) ?? {};
  return text === theirs.text ? theirs : withStep(theirs, text, { label, author });
}

function merged(base: WorldDocument, ours: WorldDocument, theirs: WorldDocument): WorldDocument {
  if (ours === base) return theirs;
  const latest = <Key extends 'typed' | 'good' | 'onDisk'>(key: Key): WorldDocument[Key] =>
    isSame(ours[key], base[key]) ? theirs[key] : ours[key];
  const document = { ...mergedHistory(base, ours, theirs), good: latest('good'), onDisk: latest('onDisk') };
  const typed = latest('typed');
  if (!theirs.typed || [base.typed, typed].some((known) => isSame(known, theirs.typed))) return { ...document, typed };
  // Both tabs have typed, so the other's text goes one undo away.
  const step = { label: 'the typing in this tab', author: 'editor', typed } as const;
  return { ...document, ...withStep({ ...document, typed: theirs.typed }, document.text, step) };
}

async function follow(id: string, theirs: StoredDocument): Promise<void> {
  const storedFiles = await readFiles(id);
  const ours = worldDocument.peek();
  const unsaved = readUnsaved(id);
  if (unsaved && hasSameWork(unsaved.document, theirs.document)) forgetUnsaved(id);
  // Two tabs may each have made the record of a recipe file.
  const first = { ...ours, text: ours.onDisk ?? ours.text, typed: null, stamp: ours.undo.length > 0 ? '' : ours.stamp };
  const next = merged(stored.peek()?.document ?? first, ours, theirs.document);
  batch(() => {
    const isTheirs =
      hasSameWork(next, theirs.document) &&
      next.good === theirs.document.good &&
      next.onDisk === theirs.document.onDisk;
    setDocument(isTheirs ? theirs.document : next);
    addStoredFiles(storedFiles);
    stored.value = theirs;
  });
}

async function storeDocument(): Promise<void> {
  const entry = openWorld.peek();
  const there = await readDocument(entry.id);
  if (there && there.revision !== stored.peek()?.revision) await follow(entry.id, there);
  while (worldDocument.peek() !== stored.peek()?.document) {
    const outcome = await writeDocument(entry, worldDocument.peek(), stored.peek());
    if (outcome.isWritten) stored.value = outcome.stored;
    else await follow(entry.id, outcome.stored);
  }
  if (rescued !== undefined && readUnsaved(entry.id)?.document.stamp === rescued) forgetUnsaved(entry.id);
  rescued = undefined;
  tabMerger.forget();
}

async function storeFiles(): Promise<void> {
  const waiting = unstoredFiles.peek();
  if (Object.keys(waiting).length === 0) return;
  await writeFiles(openWorld.peek().id, waiting);
  unstoredFiles.value = blobsWhere(unstoredFiles.peek(), (path) => unstoredFiles.peek()[path] !== waiting[path]);
}

async function store(): Promise<void> {
  let fault: string | null = null;
  // Files go first, so that no tab sees a recipe without them. One that does not fit must not hold up the recipe.
  for (const part of [storeFiles, storeDocument]) {
    await part().catch((error) => {
      fault ??= messageOf(error);
    });
  }
  autosaveFault.value = fault;
}

/** For a world that has just been opened. `former` is the record that its document was made from. */
export function beginAutosave(former: StoredDocument | undefined): void {
  [stored.value, autosaveFault.value] = [former, null];
  rescued = readUnsaved(openWorld.peek().id)?.document.stamp;
  tabMerger.forget();
}

/** For when the page closes or leaves the world. */
export function rescueUnsaved(): void {
  const document = worldDocument.peek();
  if (hasSameWork(document, stored.peek()?.document)) return;
  keepUnsaved({ entry: openWorld.peek(), document, former: stored.peek() });
  rescued = document.stamp;
}
