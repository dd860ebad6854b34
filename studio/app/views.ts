import { type Signal, signal } from '@preact/signals';
import { Flower2, type LucideIcon, Microscope, Mountain } from 'lucide-preact';
import type { FunctionComponent } from 'preact';
import type { Saving } from '../state/storing/saving.js';
import { closeDialog } from '../ui/dialog.js';

/** What a view's module exports. */
export interface ViewModule {
  readonly View: FunctionComponent;
  /** Takes files that are dropped while the view is open. Without it they open as a recipe or a heightmap. */
  readonly openDropped?: (files: readonly File[]) => Promise<void>;
  /** What the view invites the user to drop. */
  readonly dropHint?: string;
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

/** The tabs of the top bar. To add a view, list it here. */
export const VIEWS: readonly ViewEntry[] = [
  { name: 'World', icon: Mountain, load: () => import('../world/world-view.js') },
  { name: 'Garden', icon: Flower2, load: () => import('../garden/garden-view.js') },
  { name: 'Culture', icon: Microscope, load: () => import('../culture/culture-view.js') },
];

export const view: Signal<{ readonly name: string; readonly module: ViewModule } | null> = signal(null);

let wanted: string | undefined;

export async function openView(name: string): Promise<void> {
  const entry = VIEWS.find((known) => known.name === name) as ViewEntry;
  wanted = name;
  const module = await entry.load();
  // Views load at different speeds, and the last one asked for must win.
  if (wanted === name) view.value = { name, module };
}

/** Unless a quick click has chosen one already. */
export function openFirstView(): Promise<void> {
  return openView(wanted ?? VIEWS[0].name);
}

export function showWorld(): Promise<void> {
  closeDialog();
  return openView('World');
}
