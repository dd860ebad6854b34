import { Copy, Pencil, Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { presetText } from 'verdure/internal';
import { showWorld } from '../app/views.js';
import { attempt } from '../state/notices.js';
import { isServed, openWorld, served } from '../state/project.js';
import type { WorldEntry } from '../state/storing/library.js';
import { openServed } from '../state/storing/served.js';
import {
  addWorld,
  deleteForGood,
  deleteWorld,
  duplicateWorld,
  FIRST_PRESET,
  LONGEST_WORLD_NAME,
  listing,
  openStored,
  renameWorld,
  restoreWorld,
  worlds,
} from '../state/worlds.js';
import { Button } from '../ui/button.js';
import { confirm } from '../ui/confirm.js';
import { Dialog, dialog } from '../ui/dialog.js';
import { Section } from '../ui/section.js';

interface Row {
  readonly entry: WorldEntry;
}

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function placeOf(entry: WorldEntry): string {
  if (!entry.project?.saves) return 'In this browser';
  return isServed(entry) ? 'A recipe file' : 'A recipe file that the studio is not started on';
}

function opening(open: () => Promise<boolean>): () => Promise<boolean> {
  return () => attempt(async () => (await open()) && showWorld());
}

function selectAll(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}

function World({ entry }: Row): VNode {
  const [isRenaming, setRenaming] = useState(false);
  const { name, edited, project } = entry;
  const isOpen = entry.id === openWorld.value.id;
  const rename = (input: HTMLInputElement): void => {
    setRenaming(false);
    void attempt(() => renameWorld(entry, input.value));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const input = event.currentTarget as HTMLInputElement;
    if (event.key === 'Escape') input.value = name;
    if (event.key !== 'Enter' && event.key !== 'Escape') return;
    event.preventDefault();
    input.blur();
  };
  return (
    <li aria-label={name} aria-current={isOpen}>
      {isRenaming ? (
        <input
          ref={selectAll}
          type="text"
          aria-label="Name"
          maxLength={LONGEST_WORLD_NAME}
          defaultValue={name}
          onKeyDown={onKeyDown}
          onBlur={({ currentTarget }) => rename(currentTarget)}
        />
      ) : (
        <button type="button" class="opener" aria-label={`Open ${name}`} onClick={opening(() => openStored(entry))}>
          <strong>{name}</strong>
          <small>{`${placeOf(entry)} · ${WHEN.format(edited)}`}</small>
        </button>
      )}
      {isOpen && <b class="badge">Open</b>}
      <Button kind="icon" icon={Pencil} label="Rename" disabled={project?.saves} onClick={() => setRenaming(true)} />
      <Button kind="icon" icon={Copy} label="Duplicate" onClick={() => attempt(() => duplicateWorld(entry))} />
      <Button
        kind="icon"
        icon={Trash2}
        label="Delete"
        disabled={project?.saves && isServed(entry)}
        onClick={() => attempt(() => deleteWorld(entry))}
      />
    </li>
  );
}

function Deleted({ entry }: Row): VNode {
  const erase = async (): Promise<void> => {
    const text = 'Its recipe, its history and the files that the browser keeps for it cannot be brought back.';
    const isSure = await confirm(`Delete “${entry.name}” for good?`, text, 'Delete for good');
    dialog.value = <WorldsDialog />;
    if (isSure) await attempt(() => deleteForGood(entry));
  };
  return (
    <li aria-label={entry.name}>
      <div class="opener">
        <strong>{entry.name}</strong>
        <small>{`Deleted ${WHEN.format(entry.deleted)}`}</small>
      </div>
      <Button label="Restore" onClick={() => attempt(() => restoreWorld(entry))} />
      <Button kind="quiet" label="Delete for good" onClick={erase} />
    </li>
  );
}

export function WorldsDialog(): VNode {
  useEffect(() => void listing.run(), []);
  const [kept, deleted] = [false, true].map((is) =>
    worlds.value.filter((entry) => (entry.deleted !== undefined) === is),
  );
  const footer = (
    <>
      {served.value && !kept.some(isServed) && (
        <Button label={`Open ${served.value.name}`} onClick={opening(openServed)} />
      )}
      <Button
        kind="primary"
        icon={Plus}
        label="New world"
        onClick={opening(() => addWorld('World', presetText(FIRST_PRESET)))}
      />
    </>
  );
  return (
    <Dialog title="Worlds" footer={footer}>
      <ul class="worlds" aria-label="Your worlds">
        {kept.map((entry) => (
          <World key={entry.id} entry={entry} />
        ))}
      </ul>
      {deleted.length > 0 && (
        <Section title={`Deleted (${deleted.length})`} startsOpen={false}>
          <ul class="worlds" aria-label="Deleted worlds">
            {deleted.map((entry) => (
              <Deleted key={entry.id} entry={entry} />
            ))}
          </ul>
        </Section>
      )}
      <p class="note">
        This browser keeps them for the address {location.host}. Clearing the site’s data deletes them, so download
        those that matter.
      </p>
    </Dialog>
  );
}
