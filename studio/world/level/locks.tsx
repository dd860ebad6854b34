// Locks in the studio: making one, storing its ground, and asking when that would change.
import { effect, untracked } from '@preact/signals';
import { FolderOpen, TriangleAlert } from 'lucide-preact';
import type { VNode } from 'preact';
import { InputError } from 'verdure';
import { boxOfLock, isMapping, ownFileOf } from 'verdure/internal';
import { finalEngine } from '../../engine/client.js';
import type { LockChoice } from '../../engine/locks.js';
import { parseRecipe } from '../../plugins.js';
import { changeFiles, files } from '../../state/files/files.js';
import { keepLockFiles, refreshLockFiles } from '../../state/files/lock-files.js';
import { opening, whileOpening } from '../../state/files/open-files.js';
import { shown } from '../../state/generation.js';
import { attempt, notify } from '../../state/notices.js';
import { edit, preview, recipe } from '../../state/recipe.js';
import { valueAtPath, withValue } from '../../state/values.js';
import { Actions, Button } from '../../ui/button.js';
import { confirm } from '../../ui/confirm.js';
import { pickFiles } from '../../ui/transfer.js';
import type { LinePoint } from '../tools/line.js';

/** The recipe as it stands. Locks that keep to this very recipe are left out, so that locks do not nest for nothing. */
function snapshot(): string {
  const { written, checked } = recipe.peek();
  const unlocked = JSON.stringify(withValue(isMapping(written) ? written : {}, ['locks'], undefined));
  return checked.locks.every((lock) => lock.recipe === unlocked) ? unlocked : JSON.stringify(written);
}

/** Its file is stored first, so that no lock is saved without its ground. Its recipe lets it grow, and travel in a link. */
export function addLock(at: LinePoint, size: LinePoint, settings: object = {}): Promise<void> {
  return whileOpening('locking the area', async (signal) => {
    if (shown.peek()?.lockChange) throw new InputError('First choose the ground of the lock that would change.');
    const text = snapshot();
    const stamp = await finalEngine.call((engine) =>
      engine.stamp(parseRecipe(text), files.peek(), boxOfLock({ at, size })),
    );
    signal.throwIfAborted();
    const file = ownFileOf({ at: [...at], size: [...size], stamp, recipe: text });
    const lock = { at, size, ...settings, file, stamp, recipe: text };
    const locks = (): unknown[] => [...((valueAtPath(recipe.peek().written, ['locks']) as unknown[]) ?? []), lock];
    const locked = parseRecipe(withValue(recipe.peek().written, ['locks'], locks()) as object);
    const made = await finalEngine.call((engine) => engine.settleLocks(locked, files.peek()));
    signal.throwIfAborted();
    await keepLockFiles(made.filter(({ path }) => path === file));
    signal.throwIfAborted();
    edit(['locks'], locks(), 'the lock');
  });
}

/** Stores the ground of each lock as soon as a world has it, but not for a value that a slider is only passing. */
export function keepStoringLocks(): void {
  effect(() => {
    const lockFiles = shown.value?.lockFiles ?? [];
    if (lockFiles.length > 0 && !preview.peek()) untracked(() => void attempt(() => keepLockFiles(lockFiles)));
  });
}

function settle(choice: LockChoice, done: string): Promise<void> {
  return whileOpening('storing the locked ground', async (signal) => {
    await refreshLockFiles();
    const lockFiles = await finalEngine.call((engine) =>
      engine.settleLocks(recipe.peek().checked, files.peek(), choice),
    );
    signal.throwIfAborted();
    await keepLockFiles(lockFiles);
    changeFiles();
    notify('done', lockFiles.length > 0 ? done : 'The choice was made elsewhere already, and it stands.');
  });
}

async function keepFromBuild(): Promise<void> {
  const picked = await pickFiles({ webkitdirectory: true });
  if (picked.length === 0) return;
  // The build may lie deeper, as in an unpacked download.
  const [folder] = picked
    .filter(({ name }) => name === 'world.json')
    .map(({ webkitRelativePath }) => webkitRelativePath.slice(0, -'world.json'.length))
    .sort((a, b) => a.length - b.length);
  if (folder === undefined)
    throw new InputError('That folder has no world.json. Choose the folder of a build, or an unpacked download.');
  const inside = picked.filter(({ webkitRelativePath }) => webkitRelativePath.startsWith(folder));
  const blobs = Object.fromEntries(inside.map((file) => [file.webkitRelativePath.slice(folder.length), file]));
  await settle({ name: folder.slice(0, -1), blobs }, 'The old ground is kept, and stored with this world.');
}

async function accept(): Promise<void> {
  const text =
    'Each lock whose old ground cannot be kept will hold the ground that you see now. Undo does not take this back.';
  if (await confirm('Accept the new ground?', text, 'Accept'))
    await settle('accept', 'The new ground is locked, and stored with this world.');
}

/** Stays on show until the user has chosen. */
export function LockChoiceCard(): VNode | null {
  const change = shown.value?.lockChange;
  if (!change) return null;
  const keeping =
    change.remedy ?? 'drop its file here, or choose the folder of a build or an unpacked download that has this lock';
  const isBusy = opening.value !== null;
  return (
    <section class="float problems" role="alert" aria-label="Locked ground would change">
      <h3>
        <TriangleAlert size={14} />
        Locked ground would change
      </h3>
      <p>{change.reason}</p>
      <p>You are looking at the new ground, which is not stored. To keep the old, {keeping}.</p>
      <Actions>
        {!change.remedy && (
          <Button
            kind="primary"
            icon={FolderOpen}
            label="Keep the old ground…"
            disabled={isBusy}
            onClick={() => attempt(keepFromBuild)}
          />
        )}
        <Button label="Accept the new ground" disabled={isBusy} onClick={() => attempt(accept)} />
      </Actions>
    </section>
  );
}
