// How the world is looked at. None of it is part of the recipe.
import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import type { Window } from 'verdure/internal';
import type { StageName } from '../engine/generated.js';
import type { Probe } from '../engine/probe.js';
import type { Legend } from '../engine/ramps.js';
import type { Viewport } from './viewport/viewport.js';

export const stage: Signal<StageName> = signal('assets');
/** Keeps the finished world in view, whichever stage's controls are open. */
export const isPinned: Signal<boolean> = signal(false);
export const viewed: ReadonlySignal<StageName> = computed(() => (isPinned.value ? 'assets' : stage.value));
/** The name of the tool in hand. */
export const tool: Signal<string> = signal('Look');
export const panel: Signal<'tool' | 'stage' | 'world' | 'recipe'> = signal('world');
export const viewport: Signal<Viewport | null> = signal(null);
/** Rises whenever the view is drawn anew, so that what floats over it can follow. */
export const frames: Signal<number> = signal(0);
/** What the view needs a tint for: the whole world, and then any part in sight that it draws finer. */
export const tintWindows: Signal<readonly Window[]> = signal([]);
export const legend: Signal<Legend> = signal({});
/** The values under the pointer. */
export const probed: Signal<Probe | null> = signal(null);
/** Dots on the ground, as x and y in metres: the swarm, or a line being drawn. */
export const markers: Signal<Float32Array | null> = signal(null);
/** The assets whose density the last stage shows, in place of the world. */
export const spotlight: Signal<readonly string[] | null> = signal(null);
/** Whether the finished world is shown in one colour, so that its shape can be judged. */
export const showsClay: Signal<boolean> = signal(false);
/** The Level tool's switch, which it remembers while it is put down. */
export const wantsPassability: Signal<boolean> = signal(false);
/** Whether the last stage shows where units can walk, in place of the world. */
export const showsPassability: ReadonlySignal<boolean> = computed(
  () => wantsPassability.value && tool.value === 'Level' && viewed.value === 'assets' && !spotlight.value,
);

/** Turns to the finished world, for what no other stage shows. */
export function showResult(): void {
  if (viewed.peek() !== 'assets') stage.value = 'assets';
}
