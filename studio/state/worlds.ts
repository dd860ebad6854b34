// The library of worlds as the user sees it: open, new, rename, duplicate, delete and restore.
import { batch, type Signal, signal } from '@preact/signals';
import pLimit from 'p-limit';
import { InputError } from 'verdure';
import { fingerprintOf, messageOf, presetText } from 'verdure/internal';
import { confirm } from '../ui/confirm.js';
import { CoalescedTask } from './coalesced-task.js';
import { moved, newHistory, randomId, withStep } from './editing/history.js';
import { typingMerger } from './editing/typing.js';
import { beginFileSync, readProject } from './files/file-sync.js';
import { changeFiles, filesOfWorld, unstoredFiles } from './files/files.js';
import type { Blobs } from './files/paths.js';
import { attempt, notify } from './notices.js';
import { isServed, openWorld, served, worldName } from './project.js';
import { setDocument, type WorldDocument } from './recipe.js';
import { sourceFilesOf } from './sources.js';
import { autosaveFault, beginAutosave, rescueUnsaved } from './storing/autosave.js';
import {
  changeEntry,
  eraseWorld,
  listWorlds,
  readDocument,
  readFiles,
  type StoredFile,
  type WorldEntry,
} from './storing/library.js';
import { betweenSaves, isAtRisk, save } from './storing/save-status.js';
import { readOfTab, writeOfTab, writeStored } from './storing/storage.js';
import { forgetUnsaved, listUnsaved, readUnsaved, type Unsaved } from './storing/unsaved.js';
import { type Version, versionOf } from './version.js';

/** A world that is ready to open. */
export interface LoadedWorld extends Unsaved {
  readonly stored?: readonly StoredFile[];
  /** Files that the library does not hold yet. */
  readonly blobs?: Blobs;
}

export const LONGEST_WORLD_NAME = 80;
export const FIRST_PRESET = 'island';

/** New worlds come one at a time, so that no two take the same name. */
const adding = pLimit(1);

/** The one edited last comes first. Deleted ones are among them. */
export const worlds: Signal<readonly WorldEntry[]> = signal([]);

export const listing: CoalescedTask = new CoalescedTask(async () => {
  // The header tells of a library that cannot be read.
  const listed = await listWorlds().catch(() => []);
  const unsaved = listUnsaved().flatMap(({ entry }) => (listed.some(({ id }) => id === entry.id) ? [] : entry));
  worlds.value = [...unsaved, ...listed];
  const open = listed.find(({ id }) => id === openWorld.peek().id);
  if (open && JSON.stringify(open) !== JSON.stringify(openWorld.peek())) openWorld.value = open;
});

/** The document as it was before its text was set aside, unless it has been edited since. */
function broughtBack({ aside, ...document }: WorldDocument): WorldDocument | undefined {
  const former = moved(document, 'undo');
  return aside?.stamp === document.stamp && former.text === document.typed?.text
    ? { ...former, ...aside, stamp: former.stamp }
    : undefined;
}

/** A text that cannot be read, as for want of a plug-in, goes into the editor, and another stands in until it can. */
async function readable({ entry, document: stored }: LoadedWorld): Promise<readonly [WorldDocument, Version]> {
  const document = broughtBack(stored) ?? stored;
  try {
    return [document, versionOf(document.text, entry.name)];
  } catch (error) {
    const { text, onDisk, redo, good } = document;
    const isFile = onDisk !== undefined && isServed(entry);
    const version = versionOf(isFile ? (await readProject()).lastGood : presetText(FIRST_PRESET));
    // The stand-in is no edit of the user's, so a recipe file must take none of it.
    const rest = { good: undefined, onDisk: onDisk === undefined ? undefined : version.text };
    if (isFile && text === onDisk) return [{ ...newHistory(version.text), typed: document.typed, ...rest }, version];
    notify('error', `${messageOf(error)} The text is in the Recipe tab.`);
    const typed = { text, base: onDisk ?? version.text };
    const step = { label: 'setting the text aside', author: 'outside', typed } as const;
    const history = withStep(document, version.text, step);
    return [{ ...history, ...rest, aside: { stamp: history.stamp, redo, good, onDisk } }, version];
  }
}

function show({ entry, document, former, stored = [], blobs = {} }: LoadedWorld, version: Version): void {
  const { blobs: known, ...place } = filesOfWorld(entry, stored);
  batch(() => {
    openWorld.value = entry;
    setDocument(document, version);
    changeFiles({ blobs: { ...known, ...blobs }, ...place });
    unstoredFiles.value = blobs;
    beginAutosave(former);
    beginFileSync();
    typingMerger.forget();
  });
  writeStored('world', entry.id);
  writeOfTab('world', `${entry.id} ${served.peek()?.id}`);
}

/** The world that this tab had open before a reload, unless the server has been started on something else since. */
export function worldOfTab(): WorldEntry | undefined {
  return worlds.peek().find(({ id, deleted }) => !deleted && readOfTab('world') === `${id} ${served.peek()?.id}`);
}

/** Says whether it was opened. Work under way ends in the world that it began in. */
export async function switchTo(world: LoadedWorld): Promise<boolean> {
  const [document, version] = await readable(world);
  const { id, name } = openWorld.peek();
  if (await betweenSaves(isAtRisk)) {
    const risk = `${autosaveFault.peek()} Its latest changes may be lost if you leave it.`;
    if (!(await confirm(`“${name}” is not saved`, risk, 'Leave it'))) return false;
  }
  await betweenSaves(() => {
    if (id) rescueUnsaved();
    show({ ...world, document }, version);
  });
  await save();
  await listing.run();
  return true;
}

export async function loadWorld(entry: WorldEntry): Promise<LoadedWorld> {
  const unsaved = readUnsaved(entry.id);
  if (unsaved) return { ...unsaved, entry, stored: await readFiles(entry.id).catch(() => []) };
  const [former, stored] = await Promise.all([readDocument(entry.id), readFiles(entry.id)]);
  if (!former) throw new InputError(`“${entry.name}” has been deleted for good.`);
  return { entry, document: former.document, former, stored };
}

export async function openStored(entry: WorldEntry): Promise<boolean> {
  return entry.id === openWorld.peek().id || switchTo(await loadWorld(entry));
}

function freshEntry(wanted: string): WorldEntry {
  const stem = wanted.trim().slice(0, LONGEST_WORLD_NAME - 4) || 'World';
  const taken = worlds.peek().map(({ name }) => name);
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem} ${number}`;
  return { id: randomId(), name, edited: Date.now() };
}

export function addWorld(name: string, text: string, blobs?: Blobs, more?: Partial<WorldEntry>): Promise<boolean> {
  return adding(() => switchTo({ entry: { ...freshEntry(name), ...more }, document: newHistory(text), blobs }));
}

/** A preset or a link. One that was opened before and left as it was is opened again, so that browsing leaves no pile. */
export async function openStartingPoint(name: string, text: string): Promise<boolean> {
  const untouched = fingerprintOf(text);
  await betweenSaves(() => listing.run());
  const same = worlds.peek().find((entry) => entry.untouched === untouched && !entry.deleted);
  return same ? openStored(same) : addWorld(name, text, {}, { untouched });
}

async function change({ id, name }: WorldEntry, fields: Partial<WorldEntry>): Promise<void> {
  if (!(await changeEntry(id, fields))) throw new InputError(`“${name}” is not stored in this browser.`);
  await listing.run();
}

export async function renameWorld(entry: WorldEntry, given: string): Promise<void> {
  const name = given.trim().slice(0, LONGEST_WORLD_NAME);
  if (name !== '' && name !== entry.name) await change(entry, { name, untouched: undefined });
}

/** The copy has the history and the files, and lives in the browser alone. */
export async function duplicateWorld(entry: WorldEntry): Promise<boolean> {
  await betweenSaves(rescueUnsaved);
  const { document, stored = [] } = await loadWorld(entry);
  const own = filesOfWorld(entry, stored);
  const fetched = isServed(entry) ? await sourceFilesOf(versionOf(document.text), own) : {};
  const blobs = { ...own.blobs, ...(entry.id === openWorld.peek().id && unstoredFiles.peek()), ...fetched };
  return switchTo({
    entry: freshEntry(`${worldName(entry)} copy`),
    document: { ...document, onDisk: undefined },
    blobs,
  });
}

/** Opens the world that was edited last, other than `except`, or else a new one. */
export function openAnother(except?: WorldEntry): Promise<boolean> {
  const isFit = (entry: WorldEntry): boolean =>
    entry.id !== except?.id && !entry.deleted && (!entry.project?.saves || isServed(entry));
  const other = worlds.peek().find(isFit);
  const text = presetText(FIRST_PRESET);
  return other ? openStored(other) : addWorld('Island', text, {}, { untouched: fingerprintOf(text) });
}

export function restoreWorld(entry: WorldEntry): Promise<void> {
  return change(entry, { deleted: undefined });
}

/** It stays among the deleted worlds, with its files and history, until it is deleted for good. */
export async function deleteWorld(entry: WorldEntry): Promise<void> {
  const wasOpen = entry.id === openWorld.peek().id;
  if (wasOpen && !(await openAnother(entry))) return;
  try {
    await change(entry, { deleted: Date.now() });
  } catch {
    // Full storage refuses even this mark, but lets a world go.
    const text = 'The browser cannot keep it among the deleted worlds, so it could not be brought back.';
    if (await confirm(`Delete “${entry.name}” for good?`, text, 'Delete for good')) await deleteForGood(entry);
    return;
  }
  tellOfDeletion(entry, 'is deleted', wasOpen);
}

function tellOfDeletion(entry: WorldEntry, what: string, wasOpen: boolean): void {
  const undo = (): Promise<unknown> =>
    restoreWorld(entry).then(() => wasOpen && openStored({ ...entry, deleted: undefined }));
  notify('warning', `“${entry.name}” ${what}.`, { label: 'Undo', run: () => attempt(undo) });
}

export async function deleteForGood({ id }: WorldEntry): Promise<void> {
  await eraseWorld(id);
  forgetUnsaved(id);
  await listing.run();
  await save();
}

/** For when another tab has changed the library. */
export async function followLibrary(): Promise<void> {
  await listing.run();
  const entry = openWorld.peek();
  if (entry.deleted && (await openAnother(entry))) tellOfDeletion(entry, 'was deleted in another tab', true);
}
