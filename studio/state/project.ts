import { type Signal, signal } from '@preact/signals';

export interface Project {
  readonly name: string;
  /** Whether edits go to a recipe file, rather than to the browser's storage. */
  readonly saves: boolean;
}

export interface Saving {
  readonly state: 'saved' | 'saving' | 'failed';
  /** Why it failed. */
  readonly reason?: string;
}

/** What `verdure studio` was started on; null on a static host, or for a shared link. */
export const project: Signal<Project | null> = signal(null);
export const saving: Signal<Saving> = signal({ state: 'saved' });

/** For downloads. */
export function worldName(): string {
  return project.value?.name.replace(/\.[^.]*$/, '') || 'world';
}
