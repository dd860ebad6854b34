import { type Signal, signal } from '@preact/signals';
import type { LucideIcon } from 'lucide-preact';
import type { FunctionComponent } from 'preact';
import type { Saving } from '../state/storing/saving.js';
import { closeDialog } from '../ui/dialog.js';

/** What a view's module exports. */
export interface ViewModule {
  readonly View: FunctionComponent;
  /** Takes files that are dropped while the view is open. Without it they open as a recipe or a heightmap. */
  readonly openDropped?: (files: readonly File[]) => Promise<void>;
  /** What the view invites the user to drop. */
  readonly dropHint?: () => string | undefined;
  /** Without it, the undo buttons act on the recipe. */
  readonly undoing?: Undoing;
  /** Whether what the view shows is stored. Without an answer, the top bar speaks of the open world. */
  readonly saving?: () => Saving | undefined;
}

export interface Undoing {
  /** What each would undo and redo; undefined where there is nothing. */
  labels(): readonly [undo: string | undefined, redo: string | undefined];
  undo(): void;
  redo(): void;
}

export interface ViewEntry {
  readonly name: string;
  readonly icon: LucideIcon;
  /** Runs when the view is first opened. */
  load(): Promise<ViewModule>;
}

export const view: Signal<{ readonly name: string; readonly module: ViewModule } | null> = signal(null);

let [first, wanted]: (ViewEntry | undefined)[] = [];

export async function openView(entry: ViewEntry): Promise<void> {
  wanted = entry;
  const module = await entry.load();
  // Views load at different speeds, and the last one asked for must win.
  if (wanted === entry) view.value = { name: entry.name, module };
}

/** Opens the world's view, unless a quick click has chosen another already. */
export function openFirstView(world: ViewEntry): Promise<void> {
  first = world;
  return openView(wanted ?? world);
}

export async function showWorld(): Promise<void> {
  closeDialog();
  wanted = first;
  if (first) await openView(first);
}
