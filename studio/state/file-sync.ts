// Keeps the recipe and its file alike. The file wins a race, and the studio's side of it stays one undo away.
import { effect } from '@preact/signals';
import { messageOf } from '../../src/core/errors.js';
import type { ProjectState } from '../../src/node/studio/project.js';
import { changeFiles } from './files.js';
import { notify } from './notices.js';
import { saving } from './project.js';
import { commit, recipe, versionOf } from './recipe.js';
import { apiUrl, ask } from './server.js';

let onDisk: ProjectState;
/** While the file has a fault, someone is editing it, and saving would destroy their work. */
let fault: string | undefined;
let queue: Promise<void> = Promise.resolve();

function inTurn(work: () => Promise<void>): Promise<void> {
  queue = queue.then(work).catch((error) => {
    saving.value = { state: 'failed', reason: messageOf(error) };
  });
  return queue;
}

async function follow(): Promise<void> {
  const state = await ask<ProjectState>(apiUrl('recipe'));
  if (state.revision === onDisk.revision) return;
  onDisk = state;
  try {
    commit(versionOf(state.text, state.name), `the edit to ${state.name}`, { isOutside: true });
    // Reading tidies odd spaces, which is no reason to write the file.
    [onDisk, fault] = [{ ...state, text: recipe.peek().text }, undefined];
  } catch (error) {
    fault = messageOf(error);
    notify('error', fault);
  }
}

async function save(overwrite: boolean = false): Promise<void> {
  const { text } = recipe.peek();
  if (fault && !overwrite) throw new Error(`${fault} Nothing is saved until the file is mended.`);
  if (overwrite || text !== onDisk.text) {
    saving.value = { state: 'saving' };
    const body = JSON.stringify({ text, revision: overwrite ? null : onDisk.revision });
    const { revision } = await ask<{ revision: string | null }>(apiUrl('recipe'), { method: 'PUT', body });
    if (!revision) return follow().then(() => save());
    [onDisk, fault] = [{ ...onDisk, text, revision }, undefined];
  }
  if (recipe.peek().text === text) saving.value = { state: 'saved' };
}

export function overwriteFile(): Promise<void> {
  return inTurn(() => save(true));
}

/** Resolves once the saves asked for so far are done. The server lets a file be read only after the recipe names it. */
export function whenSaved(): Promise<void> {
  return queue;
}

export function syncWithFile(first: ProjectState, firstFault?: string): void {
  [onDisk, fault] = [{ ...first, text: recipe.peek().text }, firstFault];
  effect(() => {
    if (recipe.value.text !== onDisk.text) saving.value = { state: 'saving' };
    void inTurn(save);
  });
  const events = new EventSource(apiUrl('events'));
  events.onmessage = ({ data }: MessageEvent): void => {
    if (data === 'files') changeFiles();
    else void inTurn(() => follow().then(() => save()));
  };
  addEventListener('beforeunload', (event) => {
    if (recipe.peek().text !== onDisk.text && !fault) event.preventDefault();
  });
}
