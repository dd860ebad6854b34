// The garden and its undo. Plants change in place every frame, so `ticks` tells the panels when to look again.
import { batch, type Signal, signal } from '@preact/signals';
import { InputError } from '../../src/core/errors.js';
import { describePlant } from '../../src/plants/description.js';
import type { Dna } from '../../src/plants/dna.js';
import { Garden, type Planting } from '../../src/plants/garden.js';
import { buildStillGeometry } from '../../src/plants/geometry.js';
import { currentInfo } from '../../src/plants/info.js';
import type { PlantingOptions } from '../../src/plants/living-plant.js';
import { extentOf } from '../../src/plants/model.js';
import type { Season } from '../../src/plants/options.js';
import { makeSeed } from '../../src/plants/seed.js';
import type { Undoing } from '../app/views.js';
import { report } from '../state/notices.js';
import { readStored, writeStored } from '../state/storage.js';
import { randomSeed } from '../ui/format.js';

export interface Extent {
  readonly height: number;
  readonly radius: number;
}

interface Snapshot {
  readonly text: string;
  readonly chosen: number;
  readonly label: string;
}

const KEY = 'garden';
const MOST_PLANTS = 40;
const MOST_UNDOS = 100;
const FIRST_BED = [
  ['foxglove', -0.42, -0.3],
  ['lupin', 0.48, -0.28],
  ['daisy', -0.36, 0.2],
  ['poppy', 0.36, 0.18],
  ['tulip', 0, 0],
] as const;

function opened(): Garden {
  const text = readStored(KEY);
  try {
    if (text !== null) return Garden.load(text);
  } catch (error) {
    report(error);
    writeStored(`${KEY}.unread`, text as string);
  }
  const fresh = new Garden();
  for (const [name, x, z] of FIRST_BED) fresh.plant(name, x, z, { age: 1 });
  return fresh;
}

let garden = opened();
let lastLabel = '';
const extents = new WeakMap<Planting, Extent>();
const past = signal<readonly Snapshot[]>([]);
const future = signal<readonly Snapshot[]>([]);

export const plantings: Signal<readonly Planting[]> = signal([...garden.plantings]);
export const chosen: Signal<Planting | undefined> = signal(garden.plantings.at(-1));
export const season: Signal<Season> = signal(garden.plantings[0]?.plant.season ?? 'summer');
export const isPlaying: Signal<boolean> = signal(false);
/** How many times faster than life plants grow. */
export const pace: Signal<number> = signal(8);
/** In metres a second. */
export const breeze: Signal<number> = signal(1.5);
export const ticks: Signal<number> = signal(0);

/** The plant's size when full grown. */
export function fullExtent(planting: Planting): Extent {
  const { seed } = planting.plant;
  const extent = extents.get(planting) ?? grownExtent(seed.dna, seed.number);
  extents.set(planting, extent);
  return extent;
}

function grownExtent(dna: Dna, seed: number): Extent {
  return extentOf(buildStillGeometry(describePlant(currentInfo(makeSeed(dna, seed), { lod: 1 }))));
}

export function saveGarden(): void {
  writeStored(KEY, garden.save());
}

function snapshot(label: string): Snapshot {
  return { text: garden.save(0), chosen: garden.plantings.indexOf(chosen.peek() as Planting), label };
}

function publish(next: Planting | undefined): void {
  batch(() => {
    [plantings.value, chosen.value] = [[...garden.plantings], next];
    ticks.value++;
  });
  saveGarden();
}

/** One step of undo. `merges` joins it to the step before if that has the same label. */
function change(label: string, work: () => Planting | undefined, merges: boolean = false): void {
  const before = merges && label === lastLabel ? [] : [snapshot(label)];
  const next = work();
  [past.value, future.value, lastLabel] = [[...past.peek(), ...before].slice(-MOST_UNDOS), [], label];
  publish(next);
}

function travel(from: Signal<readonly Snapshot[]>, to: Signal<readonly Snapshot[]>): void {
  const target = from.peek().at(-1);
  if (!target) return;
  [from.value, to.value, lastLabel] = [from.peek().slice(0, -1), [...to.peek(), snapshot(target.label)], ''];
  garden = Garden.load(target.text, 0);
  setSeason(season.peek());
  publish(garden.plantings[target.chosen]);
}

export const undoing: Undoing = {
  labels: () => [past.value.at(-1)?.label, future.value.at(-1)?.label],
  undo: () => travel(past, future),
  redo: () => travel(future, past),
};

/** The nearest place to the middle of the bed where a plant of this radius crowds no other. */
function freePlace(radius: number): [number, number] {
  for (let turn = 0; ; turn++) {
    const away = 0.5 * Math.max(radius, 0.1) * Math.sqrt(turn) * 1.002 ** turn;
    const [x, z] = [away * Math.sin(2.4 * turn), away * Math.cos(2.4 * turn)];
    const isClear = (other: Planting): boolean =>
      Math.hypot(other.x - x, other.z - z) > 0.06 + radius + fullExtent(other).radius;
    if (garden.plantings.every(isClear)) return [x, z];
  }
}

/** Without an age it is sown, and time starts to run. */
export function sow(
  dna: Dna,
  { age, at }: { readonly age?: number; readonly at?: readonly [number, number] } = {},
): void {
  if (garden.plantings.length >= MOST_PLANTS)
    throw new InputError(`The bed holds ${MOST_PLANTS} plants. Dig one up first.`);
  const seed = randomSeed();
  const [x, z] = at ?? freePlace(grownExtent(dna, seed).radius);
  change(`planting ${dna.name}`, () => garden.plant(dna, x, z, { seed, age, season: season.peek() }));
  if (age === undefined) isPlaying.value = true;
}

/** Gives the chosen plant other DNA or another seed. It keeps its place, its age and its water. */
export function regrow(
  dna: Dna,
  label: string,
  { seed, merges }: Pick<PlantingOptions, 'seed'> & { merges?: boolean } = {},
): void {
  const old = chosen.peek();
  if (!old) return;
  const { age, state } = old.plant;
  const replace = (): Planting => {
    const next = garden.plant(dna, old.x, old.z, { seed: seed ?? old.plant.seed.number, age, season: season.peek() });
    Object.assign(next.plant.state, { water: state.water, wilt: state.wilt });
    next.plant.update(0);
    garden.remove(old);
    return next;
  };
  change(label, replace, merges);
}

export function digUp(planting: Planting): void {
  change(`digging up ${planting.plant.seed.dna.name}`, () => {
    garden.remove(planting);
    return garden.plantings.at(-1);
  });
}

export function water(): void {
  garden.water();
  // A wilted plant stands up only as time passes.
  if (garden.plantings.some(({ plant }) => plant.state.wilt > 0)) isPlaying.value = true;
  publish(chosen.peek());
}

export function scrub(age: number): void {
  const plant = chosen.peek()?.plant;
  if (plant) plant.age = age;
  isPlaying.value = false;
  ticks.value++;
}

export function setSeason(next: Season): void {
  for (const { plant } of garden.plantings) plant.season = next;
  season.value = next;
  ticks.value++;
}

/** Only growth is sped up: thirst and sway keep to the clock. */
export function live(seconds: number): void {
  for (const { plant } of garden.plantings) if (plant.state.water > 0) plant.state.grown += (pace.peek() - 1) * seconds;
  garden.update(seconds, { x: breeze.peek(), z: 0 });
  ticks.value++;
}
