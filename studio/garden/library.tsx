import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { dnaOf } from 'verdure/internal';
import { type Dna, listSpecies } from 'verdure/plants';
import { spareEngine } from '../engine/client.js';
import { attempt, notify } from '../state/notices.js';
import { LazyBitmap } from '../ui/bitmap.js';
import { Button } from '../ui/button.js';
import { titled } from '../ui/format.js';
import { Section } from '../ui/section.js';
import { storedFaults } from './garden-saving.js';
import { sow, steps } from './garden-state.js';
import { shelf, unshelve } from './shelf.js';

const GROUPS = {
  Flowers: ['flower'],
  Trees: ['broadleaf', 'conifer', 'palm'],
  'Shrubs and grasses': ['shrub', 'cactus', 'grass', 'reed', 'fern'],
  Rocks: ['rock'],
};

function forget(dna: Dna): void {
  steps.add(unshelve(dna));
  notify('done', `${titled(dna.name)} is forgotten. Undo brings it back.`);
}

function Packet({ plant }: { readonly plant: string | Dna }): VNode {
  const name = titled(typeof plant === 'string' ? plant : plant.name);
  return (
    <div class="packet">
      <button
        type="button"
        aria-label={`Plant ${name}`}
        data-hint={`Sows ${name.toLowerCase()} in the bed.`}
        onClick={() => attempt(() => sow(dnaOf(plant)))}
      >
        <LazyBitmap name={JSON.stringify(plant)} make={() => spareEngine.call((engine) => engine.portrait(plant))} />
        {name}
      </button>
      {typeof plant !== 'string' && (
        <Button kind="icon" icon={X} label={`Forget ${name}`} onClick={() => forget(plant)} />
      )}
    </div>
  );
}

export function Library(): VNode {
  const [search, setSearch] = useState('');
  const species = useMemo(listSpecies, []);
  const fits = ({ name, kind, habitats }: Pick<Dna, 'name' | 'kind' | 'habitats'>): boolean =>
    [name, kind, ...habitats].some((word) => titled(word).toLowerCase().includes(search.trim().toLowerCase()));
  const groups: [string, (string | Dna)[]][] = [
    ['Yours', shelf.value.filter(fits)],
    ...Object.entries(GROUPS).map(([title, kinds]): [string, string[]] => [
      title,
      species.filter((entry) => kinds.includes(entry.kind) && fits(entry)).map(({ name }) => name),
    ]),
  ];
  const found = groups.filter(([, plants]) => plants.length > 0);
  return (
    <aside class="library" aria-label="Species">
      <input
        type="search"
        aria-label="Find a species"
        placeholder="Species or habitat"
        value={search}
        onInput={({ currentTarget }) => setSearch(currentTarget.value)}
      />
      <div class="panel">
        {storedFaults().map((fault) => (
          <p key={fault} class="note fault" role="alert">
            A stored record cannot be opened, and is left as it is. ({fault})
          </p>
        ))}
        {found.map(([title, plants]) => (
          <Section key={title} title={title}>
            <div class="packets">
              {plants.map((plant, index) => (
                <Packet key={typeof plant === 'string' ? plant : `${index} ${plant.name}`} plant={plant} />
              ))}
            </div>
          </Section>
        ))}
        {found.length === 0 && <p class="note">No species fits that.</p>}
      </div>
    </aside>
  );
}
