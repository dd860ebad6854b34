// The species that the user has saved, in the browser's storage.
import { computed, type ReadonlySignal, signal } from '@preact/signals';
import { InputError } from 'verdure';
import { fingerprintOf, parseJson, refuseNewer, writeDnaJson } from 'verdure/internal';
import { type Dna, parseDna } from 'verdure/plants';
import type { UndoStep } from '../state/editing/undo-steps.js';
import { isSame } from '../state/values.js';
import { namedApart } from './heredity.js';
import { newId, Records, timeOfId } from './records.js';

const SOURCE = 'saved species';
/** Release 0.1.0 kept all species in one list. */
const [LIST_KEY, LIST_VERSION] = ['species', 1];

const byId = signal<ReadonlyMap<string, Dna>>(new Map());

function hold(id: string, dna: Dna | undefined): void {
  const others = [...byId.peek()].filter(([other]) => other !== id);
  byId.value = new Map(dna ? [...others, [id, dna]] : others);
}

function textOf(dna: Dna): string {
  return JSON.stringify(JSON.parse(writeDnaJson(dna)));
}

function splitList(text: string): Map<string, string> {
  const { version, species } = (parseJson(text, SOURCE) ?? {}) as { version?: number; species?: unknown };
  refuseNewer(version, LIST_VERSION, SOURCE);
  if (!Array.isArray(species)) throw new InputError(`${SOURCE}: it holds no list of species`);
  return new Map(species.map((dna) => [`0-${fingerprintOf(dna)}`, textOf(parseDna(dna, SOURCE))]));
}

export const shelfRecords: Records<Dna> = new Records({
  name: 'species',
  read: (text) => parseDna(text, SOURCE),
  adopt: hold,
});
shelfRecords.sync();
shelfRecords.migrate(LIST_KEY, splitList);

/** The newest first. */
export const shelf: ReadonlySignal<readonly Dna[]> = computed(() =>
  [...byId.value]
    .sort(([a, first], [b, second]) => timeOfId(b) - timeOfId(a) || first.name.localeCompare(second.name))
    .map(([, dna]) => dna),
);

/** Gives the DNA as it is kept, which is under a numbered name if another species has its own. */
function keep(id: string, dna: Dna): Dna {
  shelfRecords.sync();
  const named = namedApart(dna, shelf.peek());
  if (shelf.peek().some((other) => isSame(other, named))) return named;
  hold(id, named);
  shelfRecords.put(id, textOf(named));
  return named;
}

function forget(id: string): void {
  hold(id, undefined);
  shelfRecords.put(id, null);
}

/** It replaces no species. There is no step if the same one is saved already. */
export function shelve(dna: Dna): { readonly name: string; readonly step?: UndoStep } {
  const id = newId();
  const kept = keep(id, dna);
  const step = { label: `saving ${kept.name}`, undo: () => forget(id), redo: () => keep(id, kept) };
  return { name: kept.name, step: byId.peek().has(id) ? step : undefined };
}

export function unshelve(dna: Dna): UndoStep {
  const [id = newId()] = [...byId.peek()].find(([, other]) => other === dna) ?? [];
  forget(id);
  return { label: `forgetting ${dna.name}`, undo: () => keep(id, dna), redo: () => forget(id) };
}
