// Shows a mask on the ground. A worker gives its values, and the page adds the newest strokes without waiting for it.
import { computed, effect, type ReadonlySignal, type Signal, signal, untracked } from '@preact/signals';
import type { RecipePath } from 'verdure';
import { type Channels, channelsOf, type PaintedMask, paintStrokes, type Window } from 'verdure/internal';
import { CoalescedTask } from '../../state/coalesced-task.js';
import { shown } from '../../state/generation.js';
import { values } from '../../state/recipe.js';
import { shownMask } from '../../state/shown-mask.js';
import { isSame, valueAtPath } from '../../state/values.js';
import { tintWindows } from '../view-state.js';
import type { Tint, Viewport } from '../viewport/viewport.js';
import { liveStroke } from './brush.js';
import { asPainted } from './painted-value.js';

export const TINT_COLOUR: string = '#ff2f7d';
/** Of 255, where the mask is 1. The relief still shows through. */
const TINT_ALPHA = 140;
const OPAQUE = 0xff << 24;

/** Whether a mask is shown alone, from black to white. */
export const showsGrey: Signal<boolean> = signal(false);

interface Sheet {
  readonly window: Window;
  readonly values: Float32Array;
}

interface Known {
  readonly path: RecipePath;
  readonly mask: PaintedMask;
  readonly sheets: readonly Sheet[];
}

const known = signal<Known | null>(null);
/** The share of the map that the mask on show covers. */
export const coverage: ReadonlySignal<number | undefined> = computed(() => {
  const all = known.value?.sheets[0]?.values;
  return all && all.reduce((sum, value) => sum + value, 0) / all.length;
});

function maskAt(path: RecipePath): PaintedMask {
  return asPainted(valueAtPath(values.value.checked, path));
}

function tintOf({ window, values: own }: Sheet, [red, green, blue]: Channels): Tint {
  const words = new Uint32Array(own.length);
  const colour = red | (green << 8) | (blue << 16);
  if (showsGrey.value) for (let i = 0; i < own.length; i++) words[i] = OPAQUE | (0x010101 * Math.round(255 * own[i]));
  else for (let i = 0; i < own.length; i++) words[i] = colour | ((TINT_ALPHA * own[i] + 0.5) << 24);
  return { window, pixels: new Uint8Array(words.buffer) };
}

function painted(sheets: readonly Sheet[], strokes: PaintedMask['strokes']): readonly Sheet[] {
  if (strokes.length === 0) return sheets;
  return sheets.map(({ window, values: own }) => ({ window, values: paintStrokes(own.slice(), window, strokes) }));
}

function level(sheets: readonly Sheet[], value: number): Sheet[] {
  return sheets.map(({ window, values: own }) => ({ window, values: new Float32Array(own.length).fill(value) }));
}

/** The sheets with the strokes that the recipe has gained since. After any other change they wait for the worker. */
const caughtUp = computed((): readonly Sheet[] => {
  const [path, { mask, sheets = [] } = {} as Partial<Known>] = [shownMask.value, known.value ?? undefined];
  if (!path || !mask) return [];
  const { over = 0, strokes } = maskAt(path);
  if (isSame(mask.over ?? 0, over) && isSame(mask.strokes, strokes.slice(0, mask.strokes.length)))
    return painted(sheets, strokes.slice(mask.strokes.length));
  return over === 1 && strokes.length === 1 ? painted(level(sheets, 1), strokes) : sheets;
});

async function ask(): Promise<void> {
  const [path, world, windows] = [shownMask.peek(), shown.peek(), tintWindows.peek()];
  if (!path || !world) return;
  const { masks } = values.peek().checked;
  const [mask, recipe] = [maskAt(path), valueAtPath(values.peek().checked, path) ?? 0];
  // The world reports a mask's faults. One whose file is new fails here until the world that has the file is shown.
  const answer = await world.engine
    .call((engine) => engine.maskValues(world.id, { path, recipe: recipe as never }, masks, windows))
    .catch(() => undefined);
  if (answer && shownMask.peek()?.join() === path.join())
    known.value = { path, mask, sheets: answer.map((own, index) => ({ window: windows[index], values: own })) };
}

/** Gives a function that stops it. */
export function keepTinting(target: Viewport): () => void {
  const asking = new CoalescedTask(ask);
  const stops = [
    effect(() => {
      const path = shownMask.value;
      if (path?.join() !== known.peek()?.path.join()) known.value = null;
      if (path) void [tintWindows.value, values.value, untracked(() => asking.run())];
    }),
    effect(() => {
      const [path, stroke] = [shownMask.value, liveStroke.value];
      const isBlank = path && valueAtPath(values.value.checked, path) === undefined;
      const under = stroke?.erase && isBlank ? level(caughtUp.value, 1) : caughtUp.value;
      const tints = painted(under, stroke ? [stroke] : []).map((sheet) => tintOf(sheet, channelsOf(TINT_COLOUR)));
      untracked(() => target.setTints(tints));
    }),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
