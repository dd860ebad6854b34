// Keeps the world on show in step with the recipe: a draft at once, then the true result. Newer work cancels older.

import { batch, computed, effect, type Signal, signal, untracked } from '@preact/signals';
import { proxy } from 'comlink';
import { InputError, type Progress } from 'verdure';
import { type CheckedRecipe, DEFAULT_SIZE, messageOf, slowKeys } from 'verdure/internal';
import { masksReadBy } from '../controls/references/masks.js';
import { draftEngine, type EngineClient, finalEngine, WorkerLost } from '../engine/client.js';
import type { WorldSummary } from '../engine/engine.js';
import type { StageName } from '../engine/generated.js';
import { namedFiles } from '../plugins.js';
import { blame } from './editing/blame.js';
import type { Edit, Failure } from './editing/history.js';
import { replaceTyped } from './editing/typing.js';
import { fileSync } from './files/file-sync.js';
import { files } from './files/files.js';
import { attempt, isStale, notify } from './notices.js';
import { openWorld } from './project.js';
import { changeDocument, preview, recipe, versionOf, worldDocument } from './recipe.js';
import { isOutage } from './storing/server.js';

export interface Shown extends WorldSummary {
  readonly engine: EngineClient;
  readonly isDraft: boolean;
}

/** Simulation grids for drafts. A slow machine steps down them, and a quick one up. */
const DRAFT_GRIDS = [65, 97, 129];
const DRAFT_MS = 110;
/** A stroke takes as long on a draft as on the true ground, so a draft with more than these shows none. */
const MOST_DRAFT_STROKES = 20;
const MOST_LATE_DRAFTS = 3;
const LONGEST_DRAWING_MS = 300;
/** For any other key the true result comes so soon that a draft would only flicker. */
const DRAFTED_KEYS: readonly string[] = slowKeys();
const MOST_CRASHES = 3;

export const shown: Signal<Shown | null> = signal(null);
/** What the view last put on the screen, and when. */
export const drawn: Signal<{ id: number; stage: StageName; isDraft: boolean; time: number } | null> = signal(null);
/** Null unless the true world is being made. */
export const progress: Signal<Progress | null> = signal(null);
/** Why the world on show is not the recipe's. */
export const failure: Signal<Failure | null> = signal(null);

let lastId = 0;
let draftGrid = 1;
/** Drafts on the true ground in a row that came late. */
let lateDrafts = 0;
let nextDraft: { id: number; checked: CheckedRecipe; isOnTrueGround: boolean } | undefined;
let isDrafting = false;
let finalId = 0;
let crashes = 0;
/** What the true world was last asked for, and what it was last made from. */
let asked = { whole: '', early: '' };
let good: { text: string; revision: number } | undefined;
/** The early keys of the last true world, whose stages are in its worker's cache. */
let groundAtHand = '';
/** Worlds with lower numbers were made for another world of the library. */
let firstId = 0;
const isHeld = signal(false);
const restarts = signal(0);

function show(facts: WorldSummary, engine: EngineClient, isDraft: boolean = false): void {
  if (facts.id > (shown.peek()?.id ?? firstId) && !isHeld.peek()) shown.value = { ...facts, engine, isDraft };
}

/** The view draws a draft from the same worker, which the next draft would keep busy. */
function untilDrawn(id: number): Promise<void> {
  let stop: (() => void) | undefined;
  return new Promise<void>((resolve) => {
    stop = drawn.subscribe((now) => now && now.id >= id && resolve());
    setTimeout(resolve, LONGEST_DRAWING_MS);
  }).then(() => stop?.());
}

/** Makes the next draft coarser or finer, by how long this one took. */
function pace(milliseconds: number, isOnTrueGround: boolean, isFresh: boolean): void {
  if (isOnTrueGround) lateDrafts = milliseconds > DRAFT_MS ? lateDrafts + 1 : 0;
  else if (milliseconds > DRAFT_MS) draftGrid = Math.max(0, draftGrid - 1);
  else if (milliseconds < DRAFT_MS / 2 && isFresh) draftGrid = Math.min(DRAFT_GRIDS.length - 1, draftGrid + 1);
}

/**
 * One draft runs at a time, and of those asked for meanwhile only the last follows it. A change that leaves the ground
 * alone is drafted on the true ground, which the cache holds, unless that has proved too slow.
 */
async function draft(checked: CheckedRecipe, keepsGround: boolean = false): Promise<void> {
  nextDraft = { id: ++lastId, checked, isOnTrueGround: keepsGround && lateDrafts < MOST_LATE_DRAFTS };
  if (isDrafting) return;
  isDrafting = true;
  while (nextDraft) {
    const { id, checked: wanted, isOnTrueGround } = nextDraft;
    nextDraft = undefined;
    // It would cancel the true world, which shares its worker.
    if (isOnTrueGround && id < finalId) continue;
    const coarse = {
      strokes: wanted.strokes.length > MOST_DRAFT_STROKES ? [] : wanted.strokes,
      simulation: Math.min(wanted.simulation, DRAFT_GRIDS[draftGrid]),
    };
    // A draft shows no plants.
    const small = { ...wanted, scatter: { ...wanted.scatter, enabled: false }, ...(!isOnTrueGround && coarse) };
    const [client, started] = [isOnTrueGround ? finalEngine : draftEngine, performance.now()];
    // The true result reports any fault.
    const facts = await client
      .call((engine) => engine.generate(id, small, files.peek(), !isOnTrueGround))
      .catch(() => undefined);
    pace(performance.now() - started, isOnTrueGround, facts?.isFresh ?? false);
    if (facts && !failure.peek()) show(facts, client, true);
    if (shown.peek()?.id === id) await untilDrawn(id);
  }
  isDrafting = false;
}

function markGood(text: string, revision: number): void {
  good = { text, revision };
  if (worldDocument.peek().good !== text) changeDocument({ good: text });
}

function tellOfTakingBack(edits: readonly Edit[], cause: Failure, faulty: string): void {
  const { fault } = cause;
  const labels = new Intl.ListFormat('en-GB').format(new Set(edits.map(({ label }) => label)));
  const [id, { text: base }] = [openWorld.peek().id, recipe.peek()];
  const run = (): void => {
    if (openWorld.peek().id !== id) return;
    replaceTyped({ text: faulty, base, ...cause }, 'putting the edit in the text');
    notify('done', 'It is in the Recipe tab. Mend it there, and apply it.');
  };
  if (edits.every(({ author }) => author === 'editor'))
    notify('error', `${fault} Your text is still in the Recipe tab.`);
  else
    notify('error', `${fault} So ${labels} ${edits.length > 1 ? 'were' : 'was'} taken back.`, {
      label: 'Mend it as text',
      run,
    });
}

/** Takes back the edits that are at fault. Where there are none to take back, the last good world stays on show. */
async function fail(cause: Failure, isWanted: () => boolean): Promise<void> {
  const [now, set] = [worldDocument.peek(), files.peek()];
  const isProven = good?.text === now.good && good?.revision === set.revision;
  const works = (checked: CheckedRecipe): Promise<boolean> =>
    isWanted() ? finalEngine.call((engine) => engine.works(checked, set)) : Promise.resolve(false);
  asked = { whole: '', early: '' };
  const verdict = now.good === undefined ? undefined : await blame(now, { good: now.good, isProven, ...cause }, works);
  if (!isWanted()) return;
  const { stamp, typed } = worldDocument.peek();
  if (stamp !== now.stamp || typed !== now.typed) return fail(cause, isWanted);
  if (verdict?.takenBack.length)
    return batch(() => {
      changeDocument(verdict.history);
      tellOfTakingBack(verdict.takenBack, cause, now.text);
    });
  notify('error', cause.fault);
  failure.value = cause;
  if (now.good !== undefined && now.good !== now.text && shown.peek()?.isDraft !== false)
    await showInstead(now.good, isWanted);
}

async function showInstead(text: string, isWanted: () => boolean): Promise<void> {
  const [id, { checked }] = [++lastId, versionOf(text)];
  const facts = await finalEngine
    .call((engine) => engine.generate(id, checked, files.peek(), false))
    .catch(() => undefined);
  if (facts && isWanted()) show(facts, finalEngine);
}

/** There is no text while a slider is held. */
async function finish(text: string | undefined, checked: CheckedRecipe): Promise<void> {
  const id = ++lastId;
  const isWanted = (): boolean => id === finalId;
  const onProgress = proxy((now: Progress): void => {
    if (isWanted() && progress.peek()) progress.value = now;
  });
  finalId = id;
  progress.value = { step: 'base', fraction: 0 };
  try {
    if (namedFiles(checked).length > 0) await fileSync.run();
    if (!isWanted()) return;
    const { revision } = files.peek();
    const facts = await finalEngine.call((engine) => engine.generate(id, checked, files.peek(), false, onProgress));
    if (!isWanted()) return;
    [crashes, groundAtHand] = [0, earlyOf(checked)];
    if (text !== undefined) markGood(text, revision);
    show(facts, finalEngine);
    progress.value = null;
  } catch (error) {
    if (!isWanted() || isStale(error) || error instanceof WorkerLost) return;
    const faultPath = error instanceof InputError ? error.recipePath : undefined;
    if (isOutage(error)) failure.value = { fault: `${messageOf(error)} Your edits will show then.` };
    else if (text !== undefined) await attempt(() => fail({ fault: messageOf(error), faultPath }, isWanted));
    if (isWanted()) progress.value = null;
  }
}

function cancelFinal(): void {
  if (progress.peek()) finalEngine.call((engine) => engine.cancel('generate')).catch(() => undefined);
  finalId = 0;
  asked = { ...asked, whole: '' };
  progress.value = null;
}

/** What some keys of a recipe say, with the masks that they read. */
function partOf(checked: CheckedRecipe, isWanted: (key: string) => boolean): string {
  const own = Object.entries(checked).filter(([key]) => key !== 'masks' && isWanted(key));
  return JSON.stringify([files.peek().revision, own, masksReadBy(checked, isWanted)]);
}

function followTrial(checked: CheckedRecipe, early: string): void {
  const differs = (isWanted: (key: string) => boolean): boolean =>
    partOf(checked, isWanted) !== partOf(recipe.peek().checked, isWanted);
  if (early !== groundAtHand) void draft(checked);
  // Rules of placement change no ground, so the true world follows their sliders from its cache.
  else if (differs((key) => key === 'scatter')) void finish(undefined, checked);
  // A mask that nothing uses changes only its own tint.
  else if (differs(() => true) || shown.peek()?.isDraft) void draft(checked, true);
}

function earlyOf(checked: CheckedRecipe): string {
  return partOf(checked, (key) => DRAFTED_KEYS.includes(key));
}

function update(): void {
  const { text } = recipe.peek();
  const trial = preview.peek();
  const { checked } = trial ?? recipe.peek();
  failure.value = null;
  if (trial || isHeld.peek()) cancelFinal();
  if (isHeld.peek()) return;
  const { revision } = files.peek();
  const wanted = { whole: JSON.stringify([revision, checked]), early: earlyOf(checked) };
  if (trial) {
    followTrial(checked, wanted.early);
    return;
  }
  if (wanted.whole === asked.whole) {
    if (!progress.peek()) markGood(text, revision);
    return;
  }
  if (wanted.early !== asked.early && checked.simulation > 2 * DRAFT_GRIDS[draftGrid]) void draft(checked);
  asked = wanted;
  void finish(text, checked);
}

function recover(): void {
  cancelFinal();
  [asked, groundAtHand] = [{ whole: '', early: '' }, ''];
  if (++crashes >= MOST_CRASHES) {
    failure.value = {
      fault: 'Making this world keeps stopping its worker, perhaps for want of memory. Lower the simulation grid.',
    };
    return;
  }
  notify('warning', 'A worker stopped, and was started again. Your edits are intact.');
  restarts.value++;
}

/** Keeps the world on show as it is, while a brush works on it. Letting go makes it again from the recipe. */
export function holdWorld(held: boolean): void {
  isHeld.value = held;
}

/** The shorter side of the world on show, in metres. */
export function worldSide(): number {
  return Math.min(...(shown.value?.size ?? [DEFAULT_SIZE]));
}

/** Whether the world on show is the recipe's true one. */
export function isCurrent(): boolean {
  return !progress.value && !preview.value && !isHeld.value && shown.value?.isDraft === false;
}

function forgetWorld(): void {
  cancelFinal();
  [firstId, asked, good, crashes] = [lastId, { whole: '', early: '' }, undefined, 0];
  lateDrafts = 0;
  shown.value = null;
}

export function keepGenerating(): void {
  const worldId = computed(() => openWorld.value.id);
  let current = worldId.peek();
  finalEngine.onCrash = recover;
  draftEngine.onCrash = (): void => {
    if (shown.peek()?.isDraft && !progress.peek()) recover();
  };
  effect(() => {
    void [recipe.value, preview.value, files.value.revision, isHeld.value, restarts.value, worldId.value];
    if (worldId.peek() !== current) untracked(forgetWorld);
    current = worldId.peek();
    untracked(update);
  });
}
