// The worlds that the browser keeps, in IndexedDB. The database's version is the format's.
import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from 'idb';
import { InputError } from 'verdure';
import { messageOf, type ProjectName } from 'verdure/internal';
import type { Blobs } from '../files/paths.js';
import type { WorldDocument } from '../recipe.js';

export interface WorldEntry {
  readonly id: string;
  readonly name: string;
  /** In milliseconds since 1970, as is `deleted`. */
  readonly edited: number;
  readonly deleted?: number;
  /** What it began as, while it has no edits: a digest of a preset's or a link's text. */
  readonly untouched?: string;
  /** What `verdure studio` was started on, if the world came from that. */
  readonly project?: ProjectName;
}

export interface StoredDocument {
  /** Rises with each write, so that a tab can tell that another came first. */
  readonly revision: number;
  readonly document: WorldDocument;
}

export interface StoredFile {
  readonly world: string;
  readonly path: string;
  readonly blob: Blob;
  /** Whether it is a copy of a file on disk, for when the server does not have that. */
  readonly isCopy: boolean;
}

interface Schema extends DBSchema {
  worlds: { key: string; value: WorldEntry };
  documents: { key: string; value: StoredDocument };
  files: { key: [world: string, path: string]; value: StoredFile };
}

type Transaction = IDBPTransaction<Schema, ('worlds' | 'documents' | 'files')[], 'readwrite'>;

const NAME = 'verdure-library';
const LIBRARY_VERSION = 1;

let channel: BroadcastChannel | undefined;
let opened: Promise<IDBPDatabase<Schema>> | undefined;

function open(): Promise<IDBPDatabase<Schema>> {
  const forget = (): void => {
    void opened?.then((database) => database.close());
    opened = undefined;
  };
  return openDB<Schema>(NAME, LIBRARY_VERSION, {
    upgrade(database: IDBPDatabase<Schema>): void {
      database.createObjectStore('worlds', { keyPath: 'id' });
      database.createObjectStore('documents');
      database.createObjectStore('files', { keyPath: ['world', 'path'] });
    },
    blocking: forget,
    terminated: forget,
  });
}

function faultOf(error: unknown): InputError {
  const reason = {
    VersionError: 'The worlds in this browser were stored by a newer Verdure. Upgrade Verdure.',
    QuotaExceededError: 'The browser’s storage is full. Delete a world for good, or download this one.',
  }[(error as Error | null)?.name ?? ''];
  return new InputError(reason ?? `The browser refuses to keep it (${messageOf(error)}). Download the world.`);
}

async function reading<Result>(work: (database: IDBPDatabase<Schema>) => Promise<Result>): Promise<Result> {
  try {
    opened ??= open();
    return await work(await opened);
  } catch (error) {
    // The next try connects again.
    void opened?.then(
      (database) => database.close(),
      () => undefined,
    );
    opened = undefined;
    throw faultOf(error);
  }
}

/** All of `work` is stored or none of it. Other tabs hear of it afterwards. */
function writing<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
  return reading(async (database) => {
    const transaction = database.transaction(['worlds', 'documents', 'files'], 'readwrite');
    const abort = (error: unknown): never => {
      if (!transaction.error) transaction.abort();
      throw transaction.error ?? error;
    };
    const [result] = await Promise.all([work(transaction).catch(abort), transaction.done]);
    channel?.postMessage(null);
    return result;
  });
}

function filesOf(id: string): IDBKeyRange {
  // Every string sorts before an array.
  return IDBKeyRange.bound([id], [id, []]);
}

export function onChangeElsewhere(listener: () => void): void {
  channel ??= new BroadcastChannel(NAME);
  channel.addEventListener('message', listener);
}

/** The one edited last comes first. */
export async function listWorlds(): Promise<WorldEntry[]> {
  return (await reading((database) => database.getAll('worlds'))).sort((a, b) => b.edited - a.edited);
}

export function readDocument(id: string): Promise<StoredDocument | undefined> {
  return reading((database) => database.get('documents', id));
}

export function readFiles(id: string): Promise<StoredFile[]> {
  return reading((database) => database.getAll('files', filesOf(id)));
}

/**
 * Stores a document that was made from `former`, unless another tab has stored one since. Gives the one that is stored
 * then, and says which it is. `entry` is for a world that the library lacks.
 */
export function writeDocument(
  entry: WorldEntry,
  document: WorldDocument,
  former: StoredDocument | undefined,
): Promise<{ stored: StoredDocument; isWritten: boolean }> {
  return writing(async (transaction) => {
    const [worlds, documents] = [transaction.objectStore('worlds'), transaction.objectStore('documents')];
    const [known, there] = await Promise.all([worlds.get(entry.id), documents.get(entry.id)]);
    if (there && there.revision !== former?.revision) return { stored: there, isWritten: false };
    const stored = { revision: (former?.revision ?? 0) + 1, document };
    const isEdited = document.undo.length + document.redo.length > 0 || document.typed !== null;
    const isNewEdit =
      isEdited && (document.stamp !== there?.document.stamp || document.typed?.text !== there.document.typed?.text);
    await documents.put(stored, entry.id);
    await worlds.put({ ...(known ?? entry), ...(isNewEdit && { edited: Date.now(), untouched: undefined }) });
    return { stored, isWritten: true };
  });
}

export function writeFiles(world: string, blobs: Blobs, isCopy: boolean = false): Promise<void> {
  return writing(async (transaction) => {
    for (const [path, blob] of Object.entries(blobs))
      await transaction.objectStore('files').put({ world, path, blob, isCopy });
  });
}

/** Says whether the library has that world. */
export function changeEntry(id: string, change: Partial<WorldEntry>): Promise<boolean> {
  return writing(async (transaction) => {
    const entry = await transaction.objectStore('worlds').get(id);
    if (entry) await transaction.objectStore('worlds').put({ ...entry, ...change });
    return entry !== undefined;
  });
}

/** For good. */
export function eraseWorld(id: string): Promise<void> {
  return writing(async (transaction) => {
    await transaction.objectStore('worlds').delete(id);
    await transaction.objectStore('documents').delete(id);
    await transaction.objectStore('files').delete(filesOf(id));
  });
}
