// The mask that is shown on the ground, and whether a brush is in hand for it. Neither is part of the recipe.
import { batch, computed, effect, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import type { RecipePath } from 'verdure';
import { findMaterial, PAINT_LAYERS } from 'verdure/internal';
import { followedPlace } from './followed-place.js';
import { recipe } from './recipe.js';
import { valueAtPath } from './values.js';

const place: Signal<RecipePath | null> = followedPlace();
const wantsBrush = signal(false);

export const shownMask: ReadonlySignal<RecipePath | null> = place;
export const isPainting: ReadonlySignal<boolean> = computed(() => wantsBrush.value && place.value !== null);

export function isMaskShown(path: RecipePath): boolean {
  return place.value?.join() === path.join();
}

/** A whole material can be shown too, as the ground that it ends up on. */
export function isPaintable(path: RecipePath): boolean {
  return !(path[0] === 'materials' && path.length === 2);
}

/** Null shows none. */
export function showMask(path: RecipePath | null, withBrush: boolean = false): void {
  batch(() => {
    [place.value, wantsBrush.value] = [path, withBrush];
  });
}

export function putBrushDown(): void {
  wantsBrush.value = false;
}

// A stroke must not bring back a mask or a material that has been removed.
effect(() => {
  const [path, { checked }] = [place.value, recipe.value];
  const isOwnMaterial = path?.[0] === 'materials' && findMaterial(PAINT_LAYERS, String(path[1])) < 0;
  if (path && (path[0] === 'masks' || isOwnMaterial) && valueAtPath(checked, path.slice(0, 2)) === undefined)
    showMask(null);
});
