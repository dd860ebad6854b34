// The plants in the bed, in step with the browser's storage and so with other tabs.
import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { InputError, type Season } from 'verdure';
import { fingerprintOf, parseJson } from 'verdure/internal';
import { type Dna, Garden, type Planting, type PlantingOptions, type Wind } from 'verdure/plants';
import { readStored, writeStored } from '../state/storing/storage.js';
import { isSame } from '../state/values.js';
import type { Heredity } from './heredity.js';
import { Records, timeOfId } from './records.js';

export interface BedPlant extends Planting {
  /** It stays the same through any change of DNA. */
  readonly id: string;
  /** Each plant is stored as a garden of one. */
  readonly garden: Garden;
  /** Fingerprints of the DNA that it has given to worlds. */
  given: readonly string[];
  /** How many times its DNA or seed has been changed. */
  readonly edits: number;
  /** When it came from the storage, on the page's clock. It has lived up to then. */
  loadedAt: number;
}

type Stored = Pick<BedPlant, 'garden' | 'given' | 'edits'>;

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
  return bedPlant(id, { garden, given: [], edits: 0 });
}

function hold(id: string, plant: BedPlant | undefined): void {
  if (byId.peek().get(id) !== plant) {
    const others = [...byId.peek()].filter(([other]) => other !== id);
    byId.value = new Map(plant ? [...others, [id, plant]] : others);
  }
  ticks.value++;
}

function read(text: string): Stored {
  const { given = [], edits = 0, ...rest } = (parseJson(text, 'garden') ?? {}) as Record<string, unknown>;
  const garden = Garden.load(JSON.stringify(rest));
  if (garden.plantings.length !== 1 || !Array.isArray(given) || typeof edits !== 'number')
    throw new InputError('garden: it is not one plant');
  return { garden, given, edits };
}

function adopt(id: string, stored: Stored | undefined): void {
  const [old, next] = [byId.peek().get(id), stored && bedPlant(id, stored)];
  tended.delete(id);
  if (next) season.value = next.plant.season;
  const isAlike = old && next && old.x === next.x && old.z === next.z && isSame(heredityOf(old), heredityOf(next));
  // A tab that waters or grows the bed writes every plant, perhaps just before it hears of an edit to one.
  const isStale = old && next && next.edits < old.edits;
  if (!isAlike && !isStale) {
    hold(id, next);
    return;
  }
  // The same plant at another moment of its life keeps its mesh and its textures.
  const { grown, water, wilt } = next.plant.state;
  Object.assign(old, { given: next.given, loadedAt: next.loadedAt, edits: Math.max(old.edits, next.edits) });
  Object.assign(old.plant.state, { grown, water, wilt });
  old.plant.season = next.plant.season;
  old.plant.update(0);
  if (isStale) keepPlant(old);
  else hold(id, old);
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

/** Puts it in the bed, in the place of any with its id, and stores it as it is now. */
export function keepPlant(plant: BedPlant): void {
  hold(plant.id, plant);
  tended.add(plant.id);
  bedRecords.put(
    plant.id,
    JSON.stringify({ ...JSON.parse(plant.garden.save()), given: plant.given, edits: plant.edits }),
  );
}

export function removePlant(id: string): void {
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
