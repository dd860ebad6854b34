import { batch, type Signal, signal } from '@preact/signals';
import { proxy, type Remote, wrap } from 'comlink';
import { InputError } from '../../src/core/errors.js';
import type { Colouring } from '../../src/culture/colouring.js';
import type { CultureOptions } from '../../src/culture/options.js';
import type { Action } from '../../src/culture/simulation/agar.js';
import type { FrameFacts } from '../../src/growhouse/protocol.js';
import type { Reel } from '../../src/growhouse/viewer/reel.js';
import { showWorld } from '../app/views.js';
import type { Blobs } from '../state/file-store.js';
import { notify } from '../state/notices.js';
import { commitWithFiles } from '../state/open-files.js';
import { recipe, rewritten } from '../state/recipe.js';
import { withValue } from '../state/values.js';
import type { HouseLink } from './house-worker.js';
import type { Reader } from './worker.js';

interface Pictures {
  readonly path: string;
  readonly blobs: Blobs;
}

/** What is on show: dropped pictures, or a server's. */
export interface Culture {
  readonly reel: Reel;
  readonly pictures?: Pictures;
  readonly address?: string;
}

const FOLDER = 'scans';
const MOST_WARNINGS = 3;

export const culture: Signal<Culture | null> = signal(null);
export const frameNames: Signal<readonly string[]> = signal([]);
export const plot: Signal<string> = signal('d1');
/** In frames. */
export const time: Signal<number> = signal(0);
export const isPlaying: Signal<boolean> = signal(false);
export const colouring: Signal<Colouring> = signal('bands');
export const options: Signal<CultureOptions> = signal({});
/** What is being waited for, or the state of the connection. */
export const status: Signal<string> = signal('');
export const token: Signal<string> = signal('');
export const tool: Signal<Action['action']> = signal('seed');

let reader: Remote<Reader> | undefined;
let link: Remote<HouseLink> | undefined;
/** Names the connection that is open. Events of an earlier one may still be on their way. */
let connection: object | undefined;

function worker(): Remote<Reader> {
  reader ??= wrap<Reader>(new Worker(new URL('culture-worker.js', import.meta.url), { type: 'module' }));
  return reader;
}

function house(): Remote<HouseLink> {
  link ??= wrap<HouseLink>(new Worker(new URL('house-worker.js', import.meta.url), { type: 'module' }));
  return link;
}

async function passOnWarnings(): Promise<void> {
  const warnings = await worker().takeWarnings();
  for (const warning of warnings.slice(0, MOST_WARNINGS)) notify('warning', warning);
  if (warnings.length > MOST_WARNINGS)
    notify('warning', `${warnings.length - MOST_WARNINGS} more pictures were skipped.`);
}

async function waiting<Result>(what: string, work: Promise<Result>): Promise<Result> {
  const before = status.peek();
  status.value = what;
  return work.finally(() => {
    if (status.peek() === what) status.value = before;
  });
}

function present(next: Culture, names: readonly string[]): void {
  const isSame = next.pictures !== undefined && next.pictures === culture.peek()?.pictures;
  batch(() => {
    if (!isSame || !next.reel.plots.some(({ id }) => id === plot.peek())) plot.value = next.reel.plots[0].id;
    time.value = Math.min(isSame ? time.peek() : Infinity, names.length - 1);
    [culture.value, frameNames.value, isPlaying.value] = [next, names, false];
  });
}

/** A fault leaves the culture and the options as they were. */
export async function readPictures(pictures: Pictures, wanted: CultureOptions): Promise<void> {
  const opening = worker().open(pictures.path, pictures.blobs, wanted);
  const { id, names, plots, simulated } = await waiting('Reading the pictures…', opening).finally(passOnWarnings);
  connection = undefined;
  void link?.stop();
  const frame: Reel['frame'] = (name, index) => worker().frame(id, name, index).finally(passOnWarnings);
  [options.value, status.value] = [wanted, ''];
  present({ reel: { plots, simulated, frame }, pictures }, names);
}

export async function openPictures(files: readonly File[]): Promise<void> {
  const found = files.filter(({ name }) => /\.(jpe?g|png|tiff?|gif)$/i.test(name));
  if (files.length === 0) return;
  if (found.length === 0)
    throw new InputError('The Culture view opens JPEG, PNG, TIFF and GIF pictures. Open worlds in the World view.');
  const blobs = Object.fromEntries(found.map((file) => [`${FOLDER}/${file.name}`, file]));
  await readPictures({ path: FOLDER, blobs }, { ...options.peek(), crop: undefined });
}

export async function simulate(): Promise<void> {
  await openPictures(
    await waiting('Growing a simulated dish…', worker().simulate(1 + Math.floor(Math.random() * 9999))),
  );
}

export async function connect(address: string): Promise<void> {
  await waiting('Connecting…', house().facts(address));
  const own = {};
  let names: string[] = [];
  let reel: Reel | undefined;
  [connection, culture.value] = [own, null];
  const onReset = (): void => {
    [names, reel] = [[], undefined];
  };
  const onAway = (isAway: boolean): void => {
    if (connection === own)
      status.value = isAway ? 'The server is away; trying again…' : reel ? 'Live' : 'Waiting for the first scan…';
  };
  const onFrame = async ({ index, name }: FrameFacts, latest: number): Promise<void> => {
    names[index] = name;
    if (index < latest || connection !== own) return;
    if (reel) {
      const wasAtEnd = time.peek() >= frameNames.peek().length - 1;
      frameNames.value = [...names];
      isPlaying.value ||= wasAtEnd;
      return;
    }
    reel = { ...(await house().facts(address)), frame: (id, at) => house().frame(address, id, at) };
    if (connection !== own) return;
    status.value = 'Live';
    present({ reel, address }, [...names]);
  };
  await house().follow(address, proxy(onFrame), proxy(onReset), proxy(onAway));
}

/** `x` and `y` run from 0 to 1 over the plot. */
export async function act(x: number, y: number): Promise<void> {
  const { address, reel } = culture.peek() ?? {};
  if (!address) return;
  if (!token.peek()) throw new InputError('To act on the dish, give a token that the server printed.');
  await house().act(address, token.peek(), { action: tool.peek(), plot: plot.peek(), x, y });
  notify(
    'done',
    reel?.simulated
      ? 'The simulation will respond in the next frames.'
      : 'The request is logged and announced, for a device to act on.',
  );
}

export async function makeWorld({ path, blobs }: Pictures): Promise<void> {
  const share = time.peek() / Math.max(1, frameNames.peek().length - 1);
  const base = { type: 'culture', path, plot: plot.peek(), time: +share.toFixed(4), ...options.peek() };
  await waiting(
    'Making a world…',
    commitWithFiles(rewritten(withValue(recipe.peek().written, ['base'], base)), blobs, 'using a culture'),
  );
  await showWorld();
}
