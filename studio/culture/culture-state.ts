// What the Culture view shows, and its undo.
import { batch, type Signal, signal } from '@preact/signals';
import { proxy, type Remote, wrap } from 'comlink';
import pLimit from 'p-limit';
import { InputError, type RecipePath } from 'verdure';
import type { Action } from 'verdure/culture';
import type { Colouring, CultureOptions, FrameSource, HouseNews } from 'verdure/internal';
import type { Undoing } from '../app/views.js';
import { UndoSteps } from '../state/editing/undo-steps.js';
import { attempt, notify } from '../state/notices.js';
import { isSame, withValue } from '../state/values.js';
import { titled } from '../ui/format.js';
import type { HouseLink } from './house-worker.js';
import { NOTHING, ownOptions, picturesOf, readAlike, type Setup } from './setup.js';
import type { CultureReader } from './worker.js';

const MOST_WARNINGS = 3;

export const source: Signal<Pick<Setup, 'pictures' | 'address' | 'options'>> = signal(NOTHING);
export const frameSource: Signal<FrameSource | undefined> = signal(undefined);
export const frameNames: Signal<readonly string[]> = signal([]);
export const plot: Signal<string | undefined> = signal(undefined);
/** In frames. */
export const time: Signal<number> = signal(0);
export const isPlaying: Signal<boolean> = signal(false);
/** Whether a server's new frames are shown as they come. */
export const isFollowing: Signal<boolean> = signal(false);
export const colouring: Signal<Colouring> = signal('bands');
/** What is being waited for. */
export const task: Signal<string> = signal('');
/** The latest from the server that is on show. */
export const news: Signal<HouseNews | undefined> = signal(undefined);
export const token: Signal<string> = signal('');
export const cultureTool: Signal<Action['action']> = signal('seed');

const steps = new UndoSteps();
/** Each change starts from what the one before it left, however quickly they are asked for. */
const turns = pLimit(1);
let reader: Remote<CultureReader> | undefined;
let link: Remote<HouseLink> | undefined;

export function worker(): Remote<CultureReader> {
  reader ??= wrap<CultureReader>(new Worker(new URL('culture-worker.js', import.meta.url), { type: 'module' }));
  return reader;
}

export function house(): Remote<HouseLink> {
  link ??= wrap<HouseLink>(new Worker(new URL('house-worker.js', import.meta.url), { type: 'module' }));
  return link;
}

export function lastFrame(): number {
  return Math.max(0, frameNames.value.length - 1);
}

export function shownSetup(): Setup {
  const { pictures, address, options } = source.value;
  return { pictures, address, options, plot: plot.value, share: lastFrame() > 0 ? time.value / lastFrame() : 1 };
}

/** Runs once all that was asked for before it is done, and shows `what` meanwhile. */
export function inTurn<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
  return turns(async () => {
    task.value = what;
    return work().finally(() => {
      task.value = '';
    });
  });
}

async function passOnWarnings(): Promise<void> {
  const warnings = await worker().takeWarnings();
  for (const warning of warnings.slice(0, MOST_WARNINGS)) notify('warning', warning);
  if (warnings.length > MOST_WARNINGS)
    notify('warning', `${warnings.length - MOST_WARNINGS} more pictures were skipped.`);
}

export function goTo(share: number): void {
  batch(() => {
    [time.value, isPlaying.value, isFollowing.value] = [share * lastFrame(), false, share >= 1];
  });
}

function present(next: FrameSource | undefined, names: readonly string[], wanted: Pick<Setup, 'plot' | 'share'>): void {
  batch(() => {
    [frameSource.value, frameNames.value] = [next, names];
    plot.value = (next?.plots.find(({ id }) => id === wanted.plot) ?? next?.plots[0])?.id;
    goTo(wanted.share);
  });
}

function follow(setup: Setup, address: string): Promise<void> {
  const onNews = (next: HouseNews): void => {
    // Those of an earlier connection may still be on their way.
    if (source.peek() !== setup) return;
    const [{ facts }, names] = [next, next.frames.map(({ name }) => name)];
    batch(() => {
      news.value = next;
      if (!facts) present(undefined, [], setup);
      else if (!frameSource.peek())
        present({ ...facts, frame: (id, at) => house().frame(address, id, at) }, names, setup);
      else frameNames.value = names;
      isPlaying.value ||= isFollowing.peek() && time.peek() < lastFrame();
    });
  };
  return house().follow(address, proxy(onNews));
}

/** A fault leaves all as it was. */
async function show(change: Partial<Setup>): Promise<void> {
  const before = shownSetup();
  const setup = { ...before, ...change };
  const { pictures, address, options } = setup;
  if (readAlike(setup, before)) {
    if ('share' in change) present(frameSource.peek(), frameNames.peek(), setup);
    else plot.value = frameSource.peek()?.plots.find(({ id }) => id === setup.plot)?.id ?? before.plot;
    return;
  }
  const opened = pictures && (await worker().open(pictures, options).finally(passOnWarnings));
  const next: FrameSource | undefined = opened && {
    ...opened,
    frame: (id, index) => worker().frame(opened.id, id, index).finally(passOnWarnings),
  };
  batch(() => {
    [source.value, news.value] = [setup, undefined];
    present(next, opened?.names ?? [], setup);
  });
  await (address === undefined ? link?.stop() : follow(setup, address));
}

/** One step of undo, which puts back only the values that `change` names. Call it in turn. */
export async function showAsStep(label: string, change: Partial<Setup>): Promise<void> {
  const before = shownSetup();
  await show(change);
  const after = shownSetup();
  if (readAlike(before, after) && before.plot === after.plot && before.share === after.share) return;
  const back = Object.fromEntries(Object.entries(before).filter(([key]) => key in change));
  steps.add({ label, undo: () => show(back), redo: () => show(change) });
}

/** Shows a world's culture, or its lack of one. The first thing on show is nothing to undo. */
export function showWorlds(setup: Setup): Promise<void> {
  const isFirst = readAlike(shownSetup(), NOTHING) && steps.labels().every((label) => label === undefined);
  return isFirst ? show(setup) : showAsStep('following the open world', setup);
}

export const undoing: Undoing = {
  labels: () => steps.labels(),
  undo: () => void attempt(() => inTurn('Undoing…', () => steps.undo())),
  redo: () => void attempt(() => inTurn('Redoing…', () => steps.redo())),
};

function showPictures(files: readonly File[], label: string): Promise<void> {
  const before = source.peek();
  // Options that were tuned here suit the next dish too, but a world's may be for another kind of picture.
  const options = before.pictures?.name ? ownOptions({ ...before.options, crop: undefined }) : {};
  return showAsStep(label, { ...NOTHING, pictures: picturesOf(files), options });
}

export async function openPictures(files: readonly File[]): Promise<void> {
  if (files.length > 0) await inTurn('Reading the pictures…', () => showPictures(files, 'opening the pictures'));
}

export function simulateDish(): Promise<void> {
  return inTurn('Growing a simulated dish…', async () =>
    showPictures(await worker().simulate(1 + Math.floor(Math.random() * 9999)), 'the simulated dish'),
  );
}

export async function connectGrowHouse(address: string): Promise<void> {
  await inTurn('Connecting…', async () => {
    await house().facts(address);
    await showAsStep('connecting', { ...NOTHING, address });
  });
}

export function setOption(path: RecipePath, value: unknown): Promise<void> {
  return inTurn('Reading the pictures…', async () => {
    const before = source.peek().options;
    const options = ownOptions((withValue(before, path, value) ?? {}) as CultureOptions);
    // Other options may give other plots, so undo must bring back this one.
    const change = { options, plot: plot.peek() };
    if (!isSame(options, before)) await showAsStep(`the change to ${titled(String(path[0])).toLowerCase()}`, change);
  });
}

export function choosePlot(id: string): Promise<void> {
  return inTurn('', () => showAsStep('the choice of plot', { plot: id }));
}

/** `x` and `y` run from 0 to 1 over the plot. */
export async function act(x: number, y: number): Promise<void> {
  const { address } = source.peek();
  if (address === undefined) return;
  if (!token.peek()) throw new InputError('To act on the dish, give a token that the server printed.');
  const { hour } = await house().act(address, token.peek(), { action: cultureTool.peek(), plot: plot.peek(), x, y });
  // A server may show the pictures of a simulation that it does not run.
  notify(
    'done',
    hour === undefined
      ? 'The request is logged and announced, for a device to act on.'
      : 'The simulation will respond in the next frames.',
  );
}
