import { type Signal, signal } from '@preact/signals';
import { graphics, QUALITIES } from 'verdure/internal';
import type { Quality } from 'verdure/three';
import { readStored, writeStored } from './storing/storage.js';

/** A choice that the browser remembers. */
export function remembered<Choice extends string>(
  key: string,
  choices: readonly Choice[],
  usual: () => Choice,
): Signal<Choice> {
  const first = choices.find((choice) => choice === readStored(key)) ?? usual();
  const choice = signal(first);
  let isChosen = false;
  choice.subscribe((now) => {
    isChosen ||= now !== first;
    if (isChosen) writeStored(key, now);
  });
  return choice;
}

export const quality: Signal<Quality> = remembered('quality', QUALITIES, () =>
  graphics() === 'hardware' ? 'medium' : 'low',
);
