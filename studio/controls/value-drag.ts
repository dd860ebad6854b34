import { abandonTrial } from '../state/recipe.js';
import { beginDrag } from '../ui/dragging.js';
import type { RecipeField } from './field.js';

/** Drags a value: drafts follow the pointer, and letting go makes one edit. `valueFor` gives undefined to stay put. */
export function dragValue(
  down: PointerEvent,
  field: RecipeField,
  valueFor: (event: PointerEvent) => unknown,
  click?: () => void,
): void {
  let last: unknown;
  beginDrag(down, {
    label: 'the drag under way',
    move(event: PointerEvent): void {
      last = valueFor(event) ?? last;
      if (last !== undefined) field.set(last, 'drag');
    },
    release: () => last === undefined || field.set(last),
    cancel: abandonTrial,
    click,
  });
}

/** Right and up, for each arrow key. */
export const ARROWS: ReadonlyMap<string, readonly [number, number]> = new Map([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, 1]],
  ['ArrowDown', [0, -1]],
]);

export const REMOVING_KEYS: readonly string[] = ['Delete', 'Backspace'];

/** A value with no more digits than a drag can tell apart, where a pixel is worth `grain`. */
export function toGrain(value: number, grain: number): number {
  const unit = 10 ** Math.floor(Math.log10(grain));
  return Number((Math.round(value / unit) * unit).toPrecision(12)) + 0;
}
