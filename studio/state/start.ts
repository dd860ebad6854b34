// Finds the first recipe: a link's, the server's, the autosave, or the default.
import { effect } from '@preact/signals';
import { messageOf } from '../../src/core/errors.js';
import type { ProjectState } from '../../src/node/studio/project.js';
import { namedFiles } from '../../src/world/named-files.js';
import { syncWithFile } from './file-sync.js';
import { changeFiles, restoreFiles, storeFiles } from './files.js';
import { attempt, notify } from './notices.js';
import { project, saving } from './project.js';
import { begin, commit, recipe, type Version, versionOf } from './recipe.js';
import { apiUrl, ask } from './server.js';
import { recipeInFragment } from './share-link.js';
import { onStoredElsewhere, readStored, writeStored } from './storage.js';

/** The autosave is the recipe's text, which carries its own version. */
const AUTOSAVE = 'recipe';

async function restoreAutosave(): Promise<void> {
  const text = readStored(AUTOSAVE);
  if (text === null) return;
  // One that cannot be read may be from a newer release, so it is set aside before the next edit replaces it.
  if (await attempt(() => begin(versionOf(text, 'the autosave')))) await attempt(restoreFiles);
  else writeStored(`${AUTOSAVE}.unread`, text);
}

/** Only an edit replaces the autosave: looking at a link or a preset does not. */
function autosave(): void {
  const first = recipe.peek();
  let isOverwritten = false;
  onStoredElsewhere(AUTOSAVE, () => {
    isOverwritten = true;
  });
  effect(() => {
    if (recipe.value === first) return;
    saving.value = writeStored(AUTOSAVE, recipe.value.text)
      ? { state: 'saved' }
      : { state: 'failed', reason: 'The browser refuses to keep the recipe. Download it, so as not to lose it.' };
    // The tab that saved last may have put its own files in the place of these.
    if (isOverwritten && namedFiles(recipe.value.checked).length > 0) {
      isOverwritten = false;
      void storeFiles();
    }
    if (location.hash) history.replaceState(null, '', location.pathname + location.search);
  });
}

function openFile(state: ProjectState): void {
  let fault: string | undefined;
  try {
    begin(versionOf(state.text, state.name));
  } catch (error) {
    fault = messageOf(error);
    notify('error', fault);
  }
  syncWithFile(state, fault);
}

export async function openFirstRecipe(): Promise<void> {
  let linked: Version | undefined;
  let given: ProjectState | undefined;
  await attempt(() => {
    linked = recipeInFragment(location.hash);
  });
  // A link opens apart from the server's recipe, so that following one can change no file.
  if (!linked && document.documentElement.hasAttribute('data-project'))
    await attempt(async () => {
      given = await ask<ProjectState>(apiUrl('recipe'));
      project.value = { name: given.name, saves: given.saves };
      changeFiles({ fromServer: true });
    });
  addEventListener('hashchange', () => location.hash.startsWith('#world=') && location.reload());
  if (given?.saves) return openFile(given);
  await restoreAutosave();
  const opened = linked ?? (given && versionOf(given.text));
  if (opened && readStored(AUTOSAVE) === null) begin(opened);
  else if (opened) commit(opened, `opening ${given?.name ?? 'the link'}`, { isOutside: true });
  autosave();
}
