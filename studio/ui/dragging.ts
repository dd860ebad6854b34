import { beginWork } from '../state/underway.js';

/** What a drag does. Nothing is called but `click` until the pointer has left its place. */
export interface Dragging {
  /** For the undo button, as in "moving the crater". */
  readonly label: string;
  move(event: PointerEvent): void;
  release(): void;
  /** For Escape and undo. */
  cancel(): void;
  click?(): void;
}

/** In CSS pixels: a hand is never quite still. */
const LEAST_TRAVEL = 3;

/** Follows a pointer that has just gone down, anywhere in the window and whatever becomes of its element. */
export function beginDrag(down: PointerEvent, dragging: Dragging): void {
  if (down.button !== 0 || !down.isPrimary) return;
  const life = new AbortController();
  const options = { signal: life.signal, capture: true };
  let endWork: (() => void) | undefined;
  const end = (how: 'release' | 'cancel'): void => {
    life.abort();
    endWork?.();
    if (endWork) dragging[how]();
    else if (how === 'release') dragging.click?.();
  };
  const move = (event: PointerEvent): void => {
    if (event.pointerId !== down.pointerId) return;
    if (!endWork && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < LEAST_TRAVEL) return;
    endWork ??= beginWork({ label: dragging.label, cancel: () => end('cancel'), finish: async () => end('release') });
    dragging.move(event);
  };
  const giveUp = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape') return;
    event.stopPropagation();
    end('cancel');
  };
  addEventListener('pointermove', move, options);
  addEventListener('pointerup', ({ pointerId }) => pointerId === down.pointerId && end('release'), options);
  addEventListener('pointercancel', () => end('cancel'), options);
  addEventListener('keydown', giveUp, options);
}
