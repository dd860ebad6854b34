// The plants in the bed, in step with the browser's storage and so with other tabs.
import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { InputError, type Season } from 'verdure';
import { fingerprintOf, parseJson } from 'verdure/internal';
import { type Dna, Garden, type Planting, type PlantingOptions, type Wind } from 'verdure/plants';
import { readStored, writeStored } from '../state/storing/storage.js';
import { isSame } from '../state/values.js';
import { ChangeLog, type Heard } from './change-log.js';
import type { Heredity } from './heredity.js';
import { Records, timeOfId } from './records.js';

export interface BedPlant extends Planting {
  /** It stays the same through any change of DNA. */
  readonly id: string;
  /** Each plant is stored as a garden of one. */
  readonly garden: Garden;
  /** Fingerprints of the DNA that it has given to worlds. */
  given: readonly string[];
  heard: Heard;
  /** When it came from the storage, on the page's clock. It has lived up to then. */
  loadedAt: number;
}

type Stored = Pick<BedPlant, 'garden' | 'given' | 'heard'>;

/** Release 0.1.0 kept the whole bed under one key. */
const WHOLE_KEY = 'garden';
/** Tells a bed that was dug empty from one that was never planted. */
const PLANTED_KEY = 'planted';
const FIRST_BED = [
  ['foxglove', -0.42, -0.3],
  ['lupin', 0.48, -0.28],
  ['daisy', -0.36, 0.2],
  ['poppy', 0.36, 0.18],
  ['tulip', 0, 0],
] as const;

const byId = signal<ReadonlyMap<string, BedPlant>>(new Map());
/** The plants whose latest state is this tab's. It writes no others. */
const tended = new Set<string>();

/** From the middle of the bed outwards for those of one age, and the newest first. */
export const plantings: ReadonlySignal<readonly BedPlant[]> = computed(() =>
  [...byId.value.values()].sort(
    (a, b) => timeOfId(b.id) - timeOfId(a.id) || Math.hypot(a.x, a.z) - Math.hypot(b.x, b.z),
  ),
);
export const season: Signal<Season> = signal('summer');
/** Plants change in place, so this tells the panels when to look again. */
export const ticks: Signal<number> = signal(0);

export function plantOf(id: string | undefined): BedPlant | undefined {
  return byId.value.get(id ?? '');
}

export function heredityOf({ plant: { seed } }: Planting): Heredity {
  return { dna: seed.dna, seed: seed.number };
}

function bedPlant(id: string, stored: Stored): BedPlant {
  return { ...stored.garden.plantings[0], ...stored, id, loadedAt: performance.now() };
}

/** A plant that is not in the bed until it is kept. */
export function newPlant(id: string, dna: Dna, [x, z]: readonly [number, number], options: PlantingOptions): BedPlant {
  const garden = new Garden();
  garden.plant(dna, x, z, { ...options, season: season.peek() });
  return bedPlant(id, { garden, given: [], heard: {} });
}

function hold(id: string, plant: BedPlant | undefined): void {
  if (byId.peek().get(id) !== plant) {
    const others = [...byId.peek()].filter(([other]) => other !== id);
    byId.value = new Map(plant ? [...others, [id, plant]] : others);
  }
  ticks.value++;
}

function read(text: string): Stored {
  // The first records counted their `edits`.
  const { given = [], heard = {}, edits: _, ...rest } = (parseJson(text, 'garden') ?? {}) as Record<string, unknown>;
  const garden = Garden.load(JSON.stringify(rest));
  if (garden.plantings.length !== 1 || !Array.isArray(given) || typeof heard !== 'object')
    throw new InputError('garden: it is not one plant');
  return { garden, given, heard: { ...heard } };
}

/** The same plant at another moment of its life keeps its mesh and its textures. */
function reusing(old: BedPlant | undefined, next: BedPlant): BedPlant {
  if (!old || old.x !== next.x || old.z !== next.z || !isSame(heredityOf(old), heredityOf(next))) return next;
  const { grown, water, wilt } = next.plant.state;
  Object.assign(old, { given: next.given, loadedAt: next.loadedAt, heard: next.heard });
  Object.assign(old.plant.state, { grown, water, wilt });
  old.plant.season = next.plant.season;
  old.plant.update(0);
  return old;
}

function adopt(id: string, stored: Stored | undefined): void {
  if (!stored) changes.forget(id);
  const missed = changes.missedBy(id, stored?.heard ?? {});
  const merged = missed.reduce((plant, redo) => redo(plant), stored && bedPlant(id, stored));
  const next = merged && reusing(byId.peek().get(id), merged);
  if (next) season.value = next.plant.season;
  tended.delete(id);
  hold(id, next);
  if (missed.length === 0) return;
  if (next) keepPlant(next);
  else bedRecords.put(id, null);
}

/** Ids come from the content, so that tabs which split the same garden make the same records. */
function split(text: string): Map<string, string> {
  const { plants, ...rest } = JSON.parse(text) as { plants: Record<string, unknown>[] };
  return new Map(
    plants.map((plant) => [
      `0-${fingerprintOf([plant.x, plant.z, plant.seed, plant.dna])}`,
      JSON.stringify({ ...rest, plants: [plant] }),
    ]),
  );
}

export const bedRecords: Records<Stored> = new Records({ name: 'plant', read, adopt });
const changes = new ChangeLog<BedPlant | undefined>(bedRecords.isSaved);

function open(): void {
  bedRecords.sync();
  const isNew = readStored(PLANTED_KEY) === null && readStored(WHOLE_KEY) === null && byId.peek().size === 0;
  bedRecords.migrate(WHOLE_KEY, (text) => {
    Garden.load(text);
    return split(text);
  });
  const first = new Garden();
  if (isNew) for (const [name, x, z] of FIRST_BED) first.plant(name, x, z, { age: 1 });
  bedRecords.addMissing(split(first.save()), () => writeStored(PLANTED_KEY, 'true'));
}

/**
 * Puts it in the bed, in the place of any with its id, and stores it as it is now.
 * `redo` makes the same change in the plant as another tab wrote it meanwhile, which this one may have dug up.
 */
export function keepPlant(plant: BedPlant, redo?: (other: BedPlant | undefined) => BedPlant | undefined): void {
  if (redo) changes.add(plant.id, redo);
  plant.heard = changes.withOwn(plant.heard);
  hold(plant.id, plant);
  tended.add(plant.id);
  const { garden, given, heard } = plant;
  bedRecords.put(plant.id, JSON.stringify({ ...JSON.parse(garden.save()), given, heard }));
}

/** Changes a plant in place, and stores it. */
export function tendPlant(plant: BedPlant, tend: (plant: BedPlant) => void): void {
  tend(plant);
  keepPlant(plant, (other) => {
    if (other) tend(other);
    return other;
  });
}

export function removePlant(id: string): void {
  changes.add(id, () => undefined);
  hold(id, undefined);
  tended.delete(id);
  bedRecords.put(id, null);
}

/** Only growth is sped up, by `pace`: thirst and sway keep to the clock. */
export function passTime(seconds: number, pace: number, wind: Wind): void {
  for (const { id, plant, loadedAt } of plantings.peek()) {
    // A tab that comes back into sight has missed time that a plant from another tab has already lived.
    const own = Math.min(seconds, (performance.now() - loadedAt) / 1000);
    if (plant.state.water > 0) plant.state.grown += (pace - 1) * own;
    plant.update(own, wind);
    tended.add(id);
  }
  ticks.value++;
}

/** Stores what time has done in this tab, and that it stood still while the garden was paused. */
export function saveGrowth(): void {
  bedRecords.sync();
  for (const plant of plantings.peek()) if (tended.has(plant.id)) keepPlant(plant);
}

open();
// This is the last event that a page can count on, and a hidden page may be frozen and hear nothing of other tabs.
addEventListener('visibilitychange', () => document.hidden && saveGrowth());
