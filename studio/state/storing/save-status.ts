// Runs the saving of the open world, and says how it stands.
import { computed, effect, type ReadonlySignal } from '@preact/signals';
import { fileSync, fileSyncFault, tellOfFaultyFile } from '../files/file-sync.js';
import { unstoredFiles } from '../files/files.js';
import { openWorld, recipeFile } from '../project.js';
import { preview, worldDocument } from '../recipe.js';
import { finishWork, underway } from '../underway.js';
import { autosave, autosaveFault, isStored, isTypingStored, rescueUnsaved } from './autosave.js';
import { onChangeElsewhere } from './library.js';
import type { Saving } from './saving.js';

const RETRY_MS = 5000;

const isOnDisk = computed(() => worldDocument.value.text === worldDocument.value.onDisk);

function inBrowser(isSaved: boolean, place: string): Saving {
  const reason = autosaveFault.value;
  if (!isSaved && reason) return { state: 'failed', place, reason };
  return { state: isSaved && !preview.value && underway.value.length === 0 ? 'saved' : 'saving', place };
}

export const worldSaving: ReadonlySignal<Saving> = computed(() => {
  const file = recipeFile.value;
  if (!file) return inBrowser(isStored.value, 'in this browser');
  const [place, fault] = [`to ${file.name}`, fileSyncFault.value];
  if (fault) {
    const kept = isStored.value && !isOnDisk.value ? ' Until then your edits are kept in this browser.' : '';
    return { state: 'failed', place, reason: fault + kept };
  }
  if (!isOnDisk.value) return { state: 'saving', place };
  return inBrowser(
    isTypingStored.value,
    worldDocument.value.typed ? `${place}, and the typed text in this browser` : place,
  );
});

/** Whether the open world's work is in neither its file nor the library, and will not get there. */
export function isAtRisk(): boolean {
  const isInFile = recipeFile.peek() !== undefined && isOnDisk.peek() && isTypingStored.peek();
  return !isInFile && !isStored.peek() && autosaveFault.peek() !== null;
}

export function save(): Promise<unknown> {
  return Promise.all([autosave.run(), fileSync.run()]);
}

/** Runs `work` at a moment when no edit is under way and nothing is being saved. */
export async function betweenSaves<Result>(work: () => Result): Promise<Result> {
  while (underway.peek().length > 0 || !autosave.isIdle || !fileSync.isIdle)
    await Promise.all([finishWork(), autosave.idle(), fileSync.idle()]);
  return work();
}

export function keepSaving(): void {
  const toFile = computed(() => `${openWorld.value.id} ${isOnDisk.value ? '' : worldDocument.value.text}`);
  effect(() => {
    void [worldDocument.value, unstoredFiles.value];
    void autosave.run();
  });
  toFile.subscribe(() => void fileSync.run());
  tellOfFaultyFile();
  // Else the browser may clear the library when the disk runs low. Some browsers ask the user, so it waits for an edit.
  computed(() => worldDocument.value.undo.length > 0).subscribe((isEdited) => isEdited && navigator.storage?.persist());
  onChangeElsewhere(() => void autosave.run());
  // A tab that was frozen has heard nothing, and a fault may have passed.
  document.addEventListener('visibilitychange', () => (document.hidden ? rescueUnsaved() : void save()));
  setInterval(() => worldSaving.peek().state === 'failed' && save(), RETRY_MS);
  addEventListener('pagehide', rescueUnsaved);
  addEventListener('beforeunload', (event) => {
    const isWriting = recipeFile.peek() && !isOnDisk.peek() && !fileSyncFault.peek();
    const hasFilesToStore = Object.keys(unstoredFiles.peek()).length > 0;
    if (isAtRisk() || isWriting || hasFilesToStore || underway.peek().length > 0) event.preventDefault();
  });
}
