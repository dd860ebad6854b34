// The Culture view and the open world: it shows the world's scans, makes worlds, and says when the two differ.
import { computed, effect, type ReadonlySignal, untracked } from '@preact/signals';
import { DEFAULT_SIZE, usualCultureHeight, WATER_LEVEL } from 'verdure/internal';
import { showWorld, view } from '../app/views.js';
import { files } from '../state/files/files.js';
import { commitWithFiles } from '../state/files/open-files.js';
import type { Blobs } from '../state/files/paths.js';
import { useAsBase } from '../state/new-worlds.js';
import { attempt } from '../state/notices.js';
import { recipe, rewritten } from '../state/recipe.js';
import type { Saving } from '../state/storing/saving.js';
import { valueAtPath, withValue } from '../state/values.js';
import {
  frameSource,
  house,
  inTurn,
  lastFrame,
  shownSetup,
  showWorlds,
  source,
  time,
  worker,
} from './culture-state.js';
import {
  areSamePictures,
  type HeldSetup,
  NOTHING,
  OPTION_KEYS,
  type Pictures,
  readAlike,
  type Setup,
  setupIn,
} from './setup.js';

interface Base {
  readonly base: { readonly type: 'culture' } & Record<string, unknown>;
  readonly blobs: Blobs;
}

/** A recipe's `time` is written to this many places. */
const TIME_DIGITS = 4;

const held: ReadonlySignal<HeldSetup | undefined> = computed(() => setupIn(recipe.value.checked, files.value));
/** The world's culture when the view last followed it, or the pictures that have become a world since. */
let followed: Setup = NOTHING;

/** Whether the pictures on show are the open world's own. */
export const showsOwnPictures: ReadonlySignal<boolean> = computed(
  () => held.value !== undefined && areSamePictures(held.value.pictures, source.value.pictures),
);

const matchesWorld = computed(() => {
  const [shown, own] = [shownSetup(), held.value ?? NOTHING];
  const isSameTime = lastFrame() === 0 || Math.abs(shown.share - own.share) < 10 ** -TIME_DIGITS;
  return readAlike(shown, own) && shown.plot === (own.plot ?? frameSource.value?.plots[0].id) && isSameTime;
});

/** Where the world holds what is on show, or nothing is, the top bar speaks of the world. */
export function saving(): Saving | undefined {
  const { pictures, address } = source.value;
  if ((!pictures && address === undefined) || matchesWorld.value) return undefined;
  const reason = showsOwnPictures.value
    ? 'The world has another plot, time or settings. Update it to keep these.'
    : `The open world does not hold ${pictures ? 'these pictures' : 'the server’s frames'}. Make a world to keep this plot.`;
  return { state: 'failed', place: 'in a world', reason };
}

async function catchUp(): Promise<void> {
  const [before, now] = [followed, held.peek() ?? NOTHING];
  // Reading pictures is slow, so it waits until they would be seen.
  if (view.peek()?.name !== 'Culture') return;
  if (readAlike(before, now) && before.plot === now.plot && before.share === now.share) return;
  followed = now;
  // A world without a culture takes away only another world's.
  if (now.pictures || (before.pictures && areSamePictures(before.pictures, source.peek().pictures)))
    await showWorlds(now);
}

/** Shows the open world's culture, now and whenever it changes, until the function that it gives is called. */
export function followWorld(): () => void {
  return effect(() => {
    void held.value;
    untracked(() => void attempt(() => inTurn('Reading the world’s pictures…', catchUp)));
  });
}

async function baseOfPictures(pictures: Pictures, { options, plot, share }: Setup): Promise<Base> {
  const { path, blobs, options: kept } = await worker().copy(pictures, options);
  const { base } = recipe.peek().checked;
  // The view has no controls for these, so the base's own pictures keep those that they have.
  const scale = ['height', 'floor'].flatMap((key) => {
    const value =
      showsOwnPictures.peek() && valueAtPath(base, ['type']) === 'culture' ? valueAtPath(base, [key]) : undefined;
    return value === undefined ? [] : [[key, value]];
  });
  const moment = { plot, time: +share.toFixed(TIME_DIGITS) };
  return { base: { type: 'culture', path, ...moment, ...kept, ...Object.fromEntries(scale) }, blobs };
}

/** The paper's mapping reads brightness as height, so a picture of the heights gives them back. */
async function baseOfServer(address: string, plot: string): Promise<Base> {
  const { columns = 0, rows = 0 } = frameSource.peek()?.plots.find(({ id }) => id === plot) ?? {};
  const path = `${plot}-heights.png`;
  const blobs = { [path]: await house().heightPicture(address, plot, time.peek()) };
  const reading = { mapping: 'paper', dishes: 'none', samples: Math.max(columns, rows), blur: 1 };
  const { size = DEFAULT_SIZE, seaLevel } = recipe.peek().checked;
  const height = Math.round(usualCultureHeight('base', typeof size === 'number' ? [size, size] : size));
  const scale = { height, floor: seaLevel - Math.round(WATER_LEVEL * height) };
  return { base: { type: 'culture', path, ...reading, ...scale }, blobs };
}

export function makeWorld(): Promise<void> {
  return inTurn('Making a world…', async () => {
    const setup = shownSetup();
    const { pictures, address = '', plot = '' } = setup;
    const { base, blobs } = await (pictures ? baseOfPictures(pictures, setup) : baseOfServer(address, plot));
    const name = frameSource.peek()?.simulated ? 'Simulated dish' : (pictures?.name ?? 'Culture');
    if (!(await useAsBase(base, blobs, { name, label: 'using a culture' }))) return;
    // A server stays on show, rather than the picture of its heights.
    followed = pictures ? setup : (held.peek() ?? NOTHING);
    await showWorld();
  });
}

/** Gives the open world the plot, time and options on show, and leaves all else in it. */
export async function updateWorld(): Promise<void> {
  await inTurn('Updating the world…', async () => {
    const [{ options, plot, share }, own] = [shownSetup(), held.peek()];
    if (!own || !showsOwnPictures.peek()) return;
    const changes: [string, unknown][] = [
      ['plot', plot],
      ['time', +share.toFixed(TIME_DIGITS)],
      ...OPTION_KEYS.filter((key) => options[key] !== own.options[key]).map((key): [string, unknown] => [
        key,
        options[key],
      ]),
    ];
    const written = changes.reduce(
      (all, [key, value]) => withValue(all, [...own.at, key], value),
      recipe.peek().written,
    );
    await commitWithFiles(rewritten(written), {}, 'the change to the culture');
    followed = held.peek() ?? NOTHING;
  });
  await showWorld();
}

// Another plot or time is found again at once, but a simulated dish or tuned options are not.
addEventListener('beforeunload', (event) => {
  const shown = shownSetup();
  if (shown.pictures && !readAlike(shown, followed)) event.preventDefault();
});
