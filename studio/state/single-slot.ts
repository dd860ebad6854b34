// Release 0.1.0 kept one recipe in localStorage, and its dropped files in IndexedDB. They become a world of the library.
import { openDB } from 'idb';
import { fingerprintOf } from 'verdure/internal';
import { newHistory } from './editing/history.js';
import type { Blobs } from './files/paths.js';
import { writeDocument, writeFiles } from './storing/library.js';
import { readStored, removeStored } from './storing/storage.js';
import { readUnsaved } from './storing/unsaved.js';
import { type LoadedWorld, loadWorld } from './worlds.js';

/** The second is the autosave. The first is an earlier one, which that release could not read and set aside. */
const SLOTS = { 'recipe.unread': 'Unread recipe', recipe: 'My world' };
const [DATABASE, STORE, FILES] = ['verdure', 'studio', 'files-1'];

async function inOldDatabase(act: 'get' | 'delete'): Promise<Blobs | undefined> {
  const database = await openDB(DATABASE, 1, { upgrade: (made) => void made.createObjectStore(STORE) });
  return database[act](STORE, FILES).finally(() => database.close());
}

async function migrate(key: string, name: string, text: string): Promise<LoadedWorld> {
  // Two tabs that start at once make the same world.
  const entry = { id: fingerprintOf(text), name, edited: Date.now() };
  const world = readUnsaved(entry.id) ?? { entry, document: newHistory(text) };
  let blobs: Blobs | undefined;
  try {
    blobs = key === 'recipe' ? await inOldDatabase('get') : undefined;
    if (blobs) await writeFiles(entry.id, blobs);
    await writeDocument(entry, newHistory(text), undefined);
  } catch {
    // The slot stays as it is until there is room, and the header says that the world is not saved.
    return { ...world, blobs };
  }
  removeStored(key);
  if (blobs) await inOldDatabase('delete');
  return loadWorld(entry);
}

/** Gives the autosave's world, if there was one to move. */
export async function migrateSingleSlot(): Promise<LoadedWorld | undefined> {
  let latest: LoadedWorld | undefined;
  for (const [key, name] of Object.entries(SLOTS)) {
    const text = readStored(key);
    if (text !== null) latest = await migrate(key, name, text);
  }
  return latest;
}
