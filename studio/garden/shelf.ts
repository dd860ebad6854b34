// The species that the user has saved, in the browser's storage.
import { type Signal, signal } from '@preact/signals';
import { InputError, refuseNewer } from '../../src/core/errors.js';
import { parseJson } from '../../src/core/text.js';
import { type Dna, dnaToJson, parseDna } from '../../src/plants/dna.js';
import { report } from '../state/notices.js';
import { readStored, writeStored } from '../state/storage.js';

const KEY = 'species';
const SHELF_VERSION = 1;

function stored(): Dna[] {
  const text = readStored(KEY);
  try {
    const { version, species } = parseJson(text ?? '{ "species": [] }', 'saved species') as {
      version?: number;
      species: unknown[];
    };
    refuseNewer(version, SHELF_VERSION, 'saved species');
    return species.map((dna) => parseDna(dna, 'saved species'));
  } catch (error) {
    report(error);
    writeStored(`${KEY}.unread`, text as string);
    return [];
  }
}

export const shelf: Signal<readonly Dna[]> = signal(stored());

/** DNA without its default genes. */
function compact(dna: Dna): object {
  return JSON.parse(dnaToJson(dna));
}

function keep(species: readonly Dna[]): void {
  if (!writeStored(KEY, JSON.stringify({ version: SHELF_VERSION, species: species.map(compact) })))
    throw new InputError('The browser refuses to keep it. Download its DNA instead.');
  shelf.value = species;
}

/** It replaces a saved species of the same name. Storage is read again, since another tab may have added to it. */
export function shelve(dna: Dna): void {
  keep([dna, ...stored().filter(({ name }) => name !== dna.name)]);
}

export function unshelve(dna: Dna): void {
  keep(stored().filter(({ name }) => name !== dna.name));
}
