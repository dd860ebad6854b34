import { effect, type Signal, signal, untracked } from '@preact/signals';
import type { RecipePath } from 'verdure';
import { isMapping } from 'verdure/internal';
import { followPath } from '../controls/items.js';
import { openWorld } from './project.js';
import { recipe } from './recipe.js';
import { valueAtPath } from './values.js';

function namesIn(written: unknown, key: string | number): string[] {
  const set = valueAtPath(written, [key]);
  return isMapping(set) ? Object.keys(set) : [];
}

/** Where a place is after an edit. A named thing that is gone was renamed if a new name stands in its place. */
export function followPlace(before: unknown, after: unknown, path: RecipePath): RecipePath | undefined {
  const [old, now] = [before, after].map((written) => namesIn(written, path[0]));
  const index = old.indexOf(String(path[1]));
  const isRenamed = index >= 0 && old.length === now.length && !now.includes(old[index]) && !old.includes(now[index]);
  return isRenamed ? path.with(1, now[index]) : followPath(before, after, path);
}

/** A place in the recipe that stays with its item through moves, renaming, undo and edits from elsewhere. */
export function followedPlace(): Signal<RecipePath | null> {
  const place = signal<RecipePath | null>(null);
  let [before, world] = [recipe.peek().written, openWorld.peek().id];
  effect(() => {
    const [after, id, path] = [recipe.value.written, openWorld.value.id, place.peek()];
    const next = path && id === world ? untracked(() => followPlace(before, after, path)) : null;
    [before, world] = [after, id];
    if (next?.join() !== path?.join()) place.value = next ?? null;
  });
  return place;
}
