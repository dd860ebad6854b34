// Which world is open, and what the server has.
import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import type { ProjectName } from 'verdure/internal';
import type { WorldEntry } from './storing/library.js';

export const openWorld: Signal<WorldEntry> = signal({ id: '', name: 'world', edited: 0 });
/** What `verdure studio` was last seen to be started on; null on a static host. */
export const served: Signal<ProjectName | null> = signal(null);
/** The recipe file that the open world is saved to, if it has one. */
export const recipeFile: ReadonlySignal<ProjectName | undefined> = computed(() =>
  openWorld.value.project?.saves ? openWorld.value.project : undefined,
);

/** Whether the server has the files that lie beside a world on disk. */
export function isServed({ project }: WorldEntry): boolean {
  return project !== undefined && project.id === served.value?.id;
}

/** Without the extension of the file that it came from. */
export function worldName({ name }: WorldEntry = openWorld.value): string {
  return name.replace(/\.[a-z]\w{1,3}$/i, '') || 'world';
}
