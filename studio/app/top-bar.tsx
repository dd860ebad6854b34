import { ChevronDown, Download, FolderOpen, LayoutGrid, Link, Redo2, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { DownloadDialog } from '../dialogs/download.js';
import { Gallery } from '../dialogs/gallery.js';
import { shareWorld } from '../dialogs/share.js';
import { WorldsDialog } from '../dialogs/worlds.js';
import { attempt } from '../state/notices.js';
import { openWorld } from '../state/project.js';
import { Button, Segments } from '../ui/button.js';
import { dialog } from '../ui/dialog.js';
import { pickFiles } from '../ui/transfer.js';
import { openInView } from './drop-zone.js';
import { SaveState } from './save-state.js';
import { VIEWS } from './tabs.js';
import { currentUndoing } from './undoing.js';
import { openView, view } from './views.js';

export function TopBar(): VNode {
  const { labels, undo, redo } = currentUndoing();
  const [undone, redone] = labels();
  const show = (content: VNode) => (): void => {
    dialog.value = content;
  };
  return (
    <header class="top-bar">
      <h1>
        <img src="icon.svg" alt="" width={22} height={22} />
        <span>Verdure</span>
      </h1>
      <Segments
        label="View"
        look="tabs"
        options={VIEWS.map(({ name, icon }) => ({ value: name, label: name, icon }))}
        value={view.value?.name ?? ''}
        onChange={(name) => void attempt(() => openView(VIEWS.find((entry) => entry.name === name) ?? VIEWS[0]))}
      />
      <button
        type="button"
        class="button quiet world-name"
        aria-label="Worlds"
        data-hint="Your worlds: open, new, rename, duplicate and delete."
        onClick={show(<WorldsDialog />)}
      >
        <strong>{openWorld.value.name}</strong>
        <ChevronDown size={14} />
      </button>
      <SaveState />
      <Button
        kind="icon"
        icon={Undo2}
        label="Undo"
        hint={undone && `Undoes ${undone} (Ctrl+Z).`}
        disabled={undone === undefined}
        onClick={undo}
      />
      <Button
        kind="icon"
        icon={Redo2}
        label="Redo"
        hint={redone && `Redoes ${redone} (Ctrl+Y).`}
        disabled={redone === undefined}
        onClick={redo}
      />
      <hr />
      <Button
        kind="quiet"
        icon={LayoutGrid}
        label="Gallery"
        hint="Presets, other seeds and learned ground to start from."
        onClick={show(<Gallery />)}
      />
      <Button
        kind="quiet"
        icon={FolderOpen}
        label="Open"
        hint="Opens a file. You can also drop one anywhere."
        onClick={async () => openInView(await pickFiles())}
      />
      <Button
        kind="quiet"
        icon={Link}
        label="Share"
        hint="Makes a link that holds the whole recipe."
        onClick={shareWorld}
      />
      <Button
        kind="primary"
        icon={Download}
        label="Download"
        hint="Builds the world’s files as a zip."
        onClick={show(<DownloadDialog />)}
      />
    </header>
  );
}
