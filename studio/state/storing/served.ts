// What `verdure studio` was started on, as a world of the library.
import { effect } from '@preact/signals';
import { fingerprintOf, LARGEST_UPLOAD, messageOf } from 'verdure/internal';
import { namedFiles } from '../../plugins.js';
import { titled } from '../../ui/format.js';
import { newHistory } from '../editing/history.js';
import { fileSync, readProject } from '../files/file-sync.js';
import { changeFiles, files, filesOfWorld } from '../files/files.js';
import { attempt, notify } from '../notices.js';
import { isServed, openWorld, served } from '../project.js';
import { recipe, worldDocument } from '../recipe.js';
import { sourceFilesOf } from '../sources.js';
import { versionOf } from '../version.js';
import { addWorld, openStored, switchTo, worlds } from '../worlds.js';
import { readFiles, writeFiles } from './library.js';
import { onServerEvent } from './server-events.js';

/** Goes on with the world that was made from it before, if there is one. */
export async function openServed(): Promise<boolean> {
  const { id, name, saves, lastGood } = await readProject();
  const [project, { text, checked }] = [{ id, name, saves }, versionOf(lastGood, name)];
  const known = worlds.peek().find((entry) => entry.project?.id === id && (saves || !entry.deleted));
  if (known && !saves && !known.untouched)
    notify('done', `This is “${known.name}” as you left it. The list of worlds can make a new one.`);
  if (known) return openStored({ ...known, deleted: undefined });
  if (saves)
    return switchTo({
      entry: { id, name, edited: Date.now(), project },
      document: { ...newHistory(text), onDisk: text },
    });
  const isPreset = namedFiles(checked).length === 0;
  return addWorld(
    isPreset ? titled(name) : name,
    text,
    {},
    { project, untouched: fingerprintOf(isPreset ? text : id) },
  );
}

/** A world on an elevation file gets a copy of it once it is edited, so that it opens whatever the server has. */
async function copyServedFiles(): Promise<void> {
  const [{ id }, version, set] = [openWorld.peek(), recipe.peek(), files.peek()];
  if (namedFiles(version.checked).length === 0 || (await readFiles(id)).some(({ isCopy }) => isCopy)) return;
  const onDisk = Object.entries(await sourceFilesOf(version, set, LARGEST_UPLOAD)).filter(
    ([path]) => !Object.hasOwn(set.blobs, path),
  );
  await writeFiles(id, Object.fromEntries(onDisk), true);
}

async function followRestart(): Promise<void> {
  const before = served.peek()?.id;
  if ((await readProject()).id !== before) {
    const entry = openWorld.peek();
    const stored = await readFiles(entry.id).catch(() => []);
    const { blobs, fromServer } = filesOfWorld(entry, stored);
    if (entry === openWorld.peek() && fromServer !== files.peek().fromServer)
      changeFiles({ blobs: { ...files.peek().blobs, ...blobs }, fromServer });
  }
  await fileSync.run();
}

export function followServer(): void {
  const copied = new Set<string>();
  effect(() => {
    const entry = openWorld.value;
    if (!isServed(entry) || entry.project?.saves || copied.has(entry.id) || worldDocument.value.undo.length === 0)
      return;
    copied.add(entry.id);
    copyServedFiles().catch((error) =>
      notify(
        'warning',
        `“${entry.name}” has no copy of its file, and opens only while the studio is started on that. ${messageOf(error)}`,
      ),
    );
  });
  onServerEvent(async (event) => {
    if (event !== 'files') await attempt(followRestart);
    if (event !== 'recipe' && files.peek().fromServer) changeFiles();
  });
}
