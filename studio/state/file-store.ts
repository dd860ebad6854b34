// Dropped files in the browser's IndexedDB: one record of blobs by path, under a key that holds the format's version.
import { createStore, get, keys, set, type UseStore } from 'idb-keyval';
import { refuseNewer } from '../../src/core/errors.js';

export type Blobs = Readonly<Record<string, Blob>>;

const FILES_VERSION = 1;
const KEY = `files-${FILES_VERSION}`;

let opened: UseStore | undefined;

/** A privacy mode may deny it. */
async function store(): Promise<UseStore> {
  opened ??= createStore('verdure', 'studio');
  return opened;
}

export async function readStoredFiles(): Promise<Blobs> {
  const stored = store().then((own) => get<Blobs>(KEY, own));
  return (await stored.catch(() => undefined)) ?? {};
}

/** Says whether they were kept. The record of any other version stays as it is. */
export function writeStoredFiles(blobs: Blobs): Promise<boolean> {
  const written = store().then((own) => set(KEY, blobs, own));
  return written.then(
    () => true,
    () => false,
  );
}

export async function refuseNewerFiles(): Promise<void> {
  const listed = store().then(keys);
  for (const key of await listed.catch(() => []))
    refuseNewer(Number(/^files-(\d+)$/.exec(String(key))?.[1]), FILES_VERSION, 'the dropped files in this browser');
}
