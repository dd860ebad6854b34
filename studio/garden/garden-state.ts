// What the user does in the garden, and its undo.
import { computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import { InputError, type Season } from 'verdure';
import { buildStillGeometry, sizeOfPlant } from 'verdure/internal';
import { currentInfo, type Dna, describePlant, makeSeed, type Planting } from 'verdure/plants';
import type { Gesture } from '../controls/field.js';
import { type UndoStep, UndoSteps } from '../state/editing/undo-steps.js';
import { isSame } from '../state/values.js';
import { randomSeed } from '../ui/format.js';
import {
  type BedPlant,
  bedRecords,
  heredityOf,
  keepPlant,
  newPlant,
  passTime,
  plantings,
  plantOf,
  removePlant,
  season,
  tendPlant,
} from './bed.js';
import { carriedOver, type Heredity } from './heredity.js';
import { newId } from './records.js';

export interface PlantSize {
  readonly height: number;
  readonly radius: number;
}

/** A change of DNA that more of the same gesture may add to, until a time on the page's clock. */
interface OpenEdit {
  readonly id: string;
  readonly step: UndoStep;
  readonly change: { readonly before: Heredity; after: Heredity };
  readonly until: number;
}

const MOST_PLANTS = 40;
/** How long a step of undo stays open after each kind of gesture, in milliseconds. */
const OPEN_MS: Readonly<Record<Gesture, number>> = { drag: Infinity, key: 700, done: 0 };
/** Between the full-grown edges of neighbours, in metres. */
const GAP = 0.06;

const extents = new WeakMap<Planting, PlantSize>();
const chosenId = signal(plantings.peek().at(0)?.id);
let openEdit: OpenEdit | undefined;

export const steps: UndoSteps = new UndoSteps();
export const chosen: ReadonlySignal<BedPlant | undefined> = computed(
  () => plantOf(chosenId.value) ?? plantings.value.at(0),
);
export const isGrowing: Signal<boolean> = signal(false);
/** How many times faster than life plants grow. */
export const pace: Signal<number> = signal(8);
/** In metres a second. */
export const breeze: Signal<number> = signal(1.5);

// The choice must stay put when another tab sows a newer plant.
chosen.subscribe((plant) => choosePlant(plant?.id));

export function choosePlant(id: string | undefined): void {
  chosenId.value = id;
}

/** The plant's size when full grown. */
export function fullExtent(planting: Planting): PlantSize {
  const extent = extents.get(planting) ?? grownExtent(heredityOf(planting));
  extents.set(planting, extent);
  return extent;
}

function grownExtent({ dna, seed }: Heredity): PlantSize {
  return sizeOfPlant(buildStillGeometry(describePlant(currentInfo(makeSeed(dna, seed), { lod: 1 }))));
}

/** The nearest place to the middle of the bed where a plant of this radius crowds no other. */
function freePlace(radius: number): [number, number] {
  for (let turn = 0; ; turn++) {
    const away = 0.5 * Math.max(radius, 0.1) * Math.sqrt(turn) * 1.002 ** turn;
    const [x, z] = [away * Math.sin(2.4 * turn), away * Math.cos(2.4 * turn)];
    const isClear = (other: Planting): boolean =>
      Math.hypot(other.x - x, other.z - z) > GAP + radius + fullExtent(other).radius;
    if (plantings.peek().every(isClear)) return [x, z];
  }
}

/** The plant with what other tabs have done to it. */
function latest(id: string): BedPlant {
  bedRecords.sync();
  const plant = plantOf(id);
  if (!plant) throw new InputError('That plant has been dug up in another tab.');
  return plant;
}

function changedElsewhere({ plant }: Planting): InputError {
  return new InputError(`Another tab has changed ${plant.seed.dna.name} since, so it stays as it is.`);
}

/** It keeps its id, its age and its water. */
function regrown(old: BedPlant, { dna, seed }: Heredity, place: readonly [number, number] = [old.x, old.z]): BedPlant {
  const { age, state } = old.plant;
  const next = Object.assign(newPlant(old.id, dna, place, { seed, age }), { given: old.given, heard: old.heard });
  Object.assign(next.plant.state, { water: state.water, wilt: state.wilt });
  next.plant.season = old.plant.season;
  next.plant.update(0);
  return next;
}

function keepAndChoose(plant: BedPlant): void {
  keepPlant(plant, (other) => other ?? plant);
  choosePlant(plant.id);
}

/** Stores `next` in the place of `old`. If another tab changed the same gene meanwhile, this counts as the later change. */
function keepRegrown(old: BedPlant, next: BedPlant): void {
  const [from, to] = [heredityOf(old), heredityOf(next)];
  keepPlant(next, (other) => other && regrown(other, carriedOver(heredityOf(other), from, to, true) ?? to));
}

/** Taking a plant out of the bed and putting it back, each of which undoes the other. */
function comingAndGoing(first: BedPlant): { takeOut(): void; putBack(): void } {
  let plant = first;
  return {
    takeOut(): void {
      const now = latest(plant.id);
      if (!isSame(heredityOf(now), heredityOf(plant))) throw changedElsewhere(now);
      plant = now;
      removePlant(plant.id);
    },
    putBack(): void {
      bedRecords.sync();
      const isTaken = plantings.peek().some(({ x, z }) => Math.hypot(x - plant.x, z - plant.z) < GAP);
      if (isTaken) plant = regrown(plant, heredityOf(plant), freePlace(fullExtent(plant).radius));
      plant.plant.season = season.peek();
      keepAndChoose(plantOf(plant.id) ?? plant);
    },
  };
}

/** Without an age it is sown, and time starts to run. */
export function sow(
  dna: Dna,
  { age, at }: { readonly age?: number; readonly at?: readonly [number, number] } = {},
): BedPlant {
  bedRecords.sync();
  if (plantings.peek().length >= MOST_PLANTS)
    throw new InputError(`The bed holds ${MOST_PLANTS} plants. Dig one up first.`);
  const [seed, chosenBefore] = [randomSeed(), chosenId.peek()];
  const plant = newPlant(newId(), dna, at ?? freePlace(grownExtent({ dna, seed }).radius), { seed, age });
  const { takeOut, putBack } = comingAndGoing(plant);
  const undo = (): void => {
    takeOut();
    choosePlant(chosenBefore);
  };
  keepAndChoose(plant);
  steps.add({ label: `planting ${dna.name}`, undo, redo: putBack });
  if (age === undefined) isGrowing.value = true;
  return plant;
}

export function digUp(id: string): void {
  const plant = latest(id);
  const { takeOut, putBack } = comingAndGoing(plant);
  takeOut();
  steps.add({ label: `digging up ${plant.plant.seed.dna.name}`, undo: putBack, redo: takeOut });
}

function carryOver(id: string, from: Heredity, to: Heredity): void {
  const plant = latest(id);
  const next = carriedOver(heredityOf(plant), from, to);
  if (!next) throw changedElsewhere(plant);
  keepRegrown(plant, regrown(plant, next));
  choosePlant(id);
}

/** Gives a plant other DNA or another seed. One drag, or one run of key presses, is one step of undo. */
export function regrow(
  id: string,
  what: string,
  changed: (dna: Dna) => Partial<Heredity>,
  gesture: Gesture = 'done',
): void {
  const old = latest(id);
  const before = heredityOf(old);
  const plant = regrown(old, { ...before, ...changed(before.dna) });
  const [after, label, open] = [heredityOf(plant), `${what} of ${before.dna.name}`, openEdit];
  const until = performance.now() + OPEN_MS[gesture];
  const isOpen = open?.id === id && open.step.label === label && performance.now() < open.until;
  if (isOpen && steps.isLatest(open.step) && isSame(open.change.after, before)) {
    open.change.after = after;
    openEdit = { ...open, until };
  } else if (!isSame(before, after)) {
    const change = { before, after };
    const step = {
      label,
      undo: () => carryOver(id, change.after, change.before),
      redo: () => carryOver(id, change.before, change.after),
    };
    steps.add(step);
    openEdit = { id, step, change, until };
  }
  if (!isSame(before, after)) keepRegrown(old, plant);
}

function tendAll(tend: (plant: Planting['plant']) => void): void {
  bedRecords.sync();
  for (const planting of plantings.peek()) tendPlant(planting, ({ plant }) => tend(plant));
}

export function waterPlants(): void {
  tendAll((plant) => plant.water());
  // A wilted plant stands up only as time passes.
  if (plantings.peek().some(({ plant }) => plant.state.wilt > 0)) isGrowing.value = true;
}

export function setSeason(next: Season): void {
  tendAll((plant) => {
    plant.season = next;
  });
  season.value = next;
}

export function scrub(age: number): void {
  isGrowing.value = false;
  bedRecords.sync();
  const planting = chosen.peek();
  if (!planting) return;
  tendPlant(planting, ({ plant }) => {
    plant.age = age;
  });
}

export function live(seconds: number): void {
  passTime(seconds, pace.peek(), { x: breeze.peek(), z: 0 });
}
