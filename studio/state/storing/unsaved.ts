// A closing page cannot wait for IndexedDB, so what is not stored yet goes into localStorage, which answers at once.
// It is merged into the library when the world is next opened.
import { jsonFields } from 'verdure/internal';
import type { WorldDocument } from '../recipe.js';
import type { StoredDocument, WorldEntry } from './library.js';
import { readStored, removeStored, storedUnder, writeStored } from './storage.js';

export interface Unsaved {
  readonly entry: WorldEntry;
  readonly document: WorldDocument;
  /** What the library held when the edits began. */
  readonly former?: StoredDocument;
}

const PREFIX = 'unsaved.';
const UNSAVED_VERSION = 1;

export function keepUnsaved(unsaved: Unsaved): void {
  writeStored(PREFIX + unsaved.entry.id, JSON.stringify({ version: UNSAVED_VERSION, ...unsaved }));
}

export function readUnsaved(id: string): Unsaved | undefined {
  const fields = jsonFields(readStored(PREFIX + id) ?? '');
  return fields.version === UNSAVED_VERSION ? (fields as unknown as Unsaved) : undefined;
}

export function listUnsaved(): Unsaved[] {
  return storedUnder(PREFIX).flatMap((id) => readUnsaved(id) ?? []);
}

export function forgetUnsaved(id: string): void {
  removeStored(PREFIX + id);
}
