import { Bookmark, Box, FileDown, Mountain, Shovel } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { genomeOf, writeDnaJson } from 'verdure/internal';
import { type Dna, growPlant, type Planting, parseDna } from 'verdure/plants';
import { showWorld } from '../app/views.js';
import { TextInput } from '../controls/inputs.js';
import { attempt, notify } from '../state/notices.js';
import { Actions, Button, Segments } from '../ui/button.js';
import { titled } from '../ui/format.js';
import { download } from '../ui/transfer.js';
import { addSpecies, fingerprintOfDna } from '../world/placement/add-asset.js';
import { type BedPlant, tendPlant } from './bed.js';
import { Breeding } from './breeding.js';
import { digUp, regrow, steps } from './garden-state.js';
import { Genes } from './genes.js';
import { shelfRecords, shelve } from './shelf.js';

const PAGES = ['Genes', 'Breed'].map((name) => ({ value: name, label: name }));
/** How many versions of its DNA a plant recognises in worlds as its own. */
const MOST_GIVEN = 20;

async function downloadModel({ plant: { seed, age, season } }: Planting): Promise<void> {
  const { glbBlobOf } = await import('./plant-file.js');
  download(`${seed.dna.name}.glb`, glbBlobOf(growPlant(seed.dna, { seed: seed.number, age, season })));
}

function saveSpecies(dna: Dna): void {
  const { name, step } = shelve(dna);
  if (step) steps.add(step);
  if (!shelfRecords.isSaved.peek())
    notify('warning', `${titled(name)} is under Yours, but the browser has no room to store it. Download its DNA.`);
  else if (!step) notify('done', `It is saved already, as ${titled(name)}.`);
  else if (name === dna.name) notify('done', `${titled(name)} is saved under Yours.`);
  else notify('done', `Another species has its name, so it is saved as ${titled(name)}.`);
}

async function putInWorld(planting: BedPlant): Promise<void> {
  const { dna } = planting.plant.seed;
  if (!addSpecies(dna, false, planting.given)) return;
  tendPlant(planting, (own) => {
    own.given = [...new Set([fingerprintOfDna(dna), ...own.given])].slice(0, MOST_GIVEN);
  });
  await showWorld();
}

export function PlantPanel({ planting }: { readonly planting: BedPlant }): VNode {
  const [page, setPage] = useState('Genes');
  const { id } = planting;
  const { dna } = planting.plant.seed;
  const rename = (name: string): Promise<boolean> =>
    attempt(() => regrow(id, 'the renaming', (old) => ({ dna: parseDna({ ...old, name }, 'name') })));
  return (
    <>
      <header class="plant-head">
        <div>
          <TextInput key={id} label="Name" value={dna.name} onChange={rename} />
          <Button
            kind="icon"
            icon={FileDown}
            label="Download its DNA"
            onClick={() => download(`${dna.name}.json`, writeDnaJson(dna))}
          />
          <Button
            kind="icon"
            icon={Box}
            label="Download its model"
            onClick={() => attempt(() => downloadModel(planting))}
          />
          <Button kind="icon" icon={Shovel} label="Dig it up" onClick={() => attempt(() => digUp(id))} />
        </div>
        <Actions>
          <Button
            icon={Bookmark}
            label="Save species"
            hint="Keeps it among the species, under Yours."
            onClick={() => attempt(() => saveSpecies(dna))}
          />
          <Button
            kind="primary"
            icon={Mountain}
            label="Use in the world"
            hint="Scatters it over the world, and opens the rules that place it."
            onClick={() => attempt(() => putInWorld(planting))}
          />
        </Actions>
      </header>
      <Segments label="Panel" look="tabs" options={PAGES} value={page} onChange={setPage} />
      <div class="panel" key={`${page} ${genomeOf(dna.kind).name}`}>
        {page === 'Genes' ? <Genes key={id} id={id} dna={dna} /> : <Breeding planting={planting} />}
      </div>
    </>
  );
}
