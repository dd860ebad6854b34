// Keeps the open world and its recipe file alike. Edits on both sides are merged, and a faulty file is never saved over.
import { batch, effect, type Signal, signal } from '@preact/signals';
import { InputError } from 'verdure';
import { messageOf, type ProjectName, type ProjectState } from 'verdure/internal';
import { CoalescedTask } from '../coalesced-task.js';
import { Merger } from '../editing/clashes.js';
import { notify, withdraw } from '../notices.js';
import { recipeFile, served } from '../project.js';
import { changeDocument, commit, worldDocument } from '../recipe.js';
import { autosave, tabMerger } from '../storing/autosave.js';
import { apiUrl, ask } from '../storing/server.js';
import { type Version, versionOf } from '../version.js';

export interface FaultyFile extends Pick<ProjectState, 'text' | 'revision' | 'isMissing'> {
  readonly fault: string;
}

/** A server that is suspended accepts a request and never answers. */
const PATIENCE_MS = 20_000;

export const fileSync: CoalescedTask = new CoalescedTask(sync);
export const fileMerger: Merger = new Merger(() => fileSync.run());
/** Why the last try failed. */
export const fileSyncFault: Signal<string | null> = signal(null);
/** While the file has a fault, someone is editing it, and saving would destroy their work. */
export const faultyFile: Signal<FaultyFile | null> = signal(null);
/** The revision of a faulty file that the user has seen and dealt with. */
let overruled: string | undefined;

export function tellOfFaultyFile(): void {
  effect(() => {
    const { fault } = faultyFile.value ?? {};
    if (!fault) return undefined;
    notify('error', fault);
    return () => withdraw(fault);
  });
}

export async function readProject(): Promise<ProjectState> {
  const state = await ask<ProjectState>(apiUrl('recipe'), { signal: AbortSignal.timeout(PATIENCE_MS) });
  const { id, name, saves } = state;
  if (id !== served.peek()?.id) served.value = { id, name, saves };
  return state;
}

/** Undefined for a faulty file that may be saved over. */
function versionOnDisk({ text, name, revision, isMissing }: ProjectState): Version | undefined {
  // The same bytes may come again, and are then a new edit.
  if (revision !== overruled) overruled = undefined;
  try {
    if (isMissing) throw new InputError(`${name} is no longer there.`);
    const version = versionOf(text, name);
    faultyFile.value = null;
    return version;
  } catch (error) {
    if (revision === overruled) return undefined;
    if (revision !== faultyFile.peek()?.revision)
      faultyFile.value = { text, revision, isMissing, fault: messageOf(error) };
    throw error;
  }
}

function follow(theirs: Version, name: string): void {
  const { text, onDisk = text } = worldDocument.peek();
  const next = fileMerger.merge(
    { base: onDisk, ours: text, theirs: theirs.text },
    { ours: 'The studio', theirs: name },
  );
  if (theirs.text === onDisk) return;
  batch(() => {
    commit(next === theirs.text ? theirs : versionOf(next), `the edit to ${name}`, { author: 'outside' });
    changeDocument({ onDisk: theirs.text });
  });
}

/** Says whether the file was as it had been read, until the studio wrote it. */
async function exchange({ id, name }: ProjectName): Promise<boolean> {
  const state = served.peek() && (await readProject());
  if (state?.id !== id) {
    faultyFile.value = null;
    const now = state ? `now has ${state.name} open` : 'does not have it open';
    throw new InputError(`The studio’s server ${now}. Start \`verdure studio\` on ${name} again.`);
  }
  const theirs = versionOnDisk(state);
  if (theirs) follow(theirs, name);
  const { text } = worldDocument.peek();
  if (text === theirs?.text) return true;
  const { revision } = await ask<{ revision: string | null }>(apiUrl('recipe', { project: id }), {
    method: 'PUT',
    body: JSON.stringify({ text, revision: state.revision }),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (!revision) return false;
  changeDocument({ onDisk: text });
  [faultyFile.value, overruled] = [null, undefined];
  return true;
}

async function sync(): Promise<void> {
  const file = recipeFile.peek();
  if (!file) return;
  // Tabs take turns, and each reads the library first. Else one would take another's saves for outside edits.
  await navigator.locks.request(`verdure-file-${file.id}`, async () => {
    try {
      do await autosave.run();
      while (!tabMerger.question.peek() && !(await exchange(file)));
      fileSyncFault.value = null;
    } catch (error) {
      fileSyncFault.value = messageOf(error);
    }
    await autosave.run();
  });
}

/** Lets the studio's recipe replace a faulty file, unless that has changed since `revision`. */
export function overrule(revision: string): Promise<void> {
  overruled = revision;
  return fileSync.run();
}

export function beginFileSync(): void {
  [faultyFile.value, fileSyncFault.value, overruled] = [null, null, undefined];
  fileMerger.forget();
}
