import { Bookmark, Box, FileDown, Mountain, Shovel } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { dnaToJson, parseDna } from '../../src/plants/dna.js';
import type { Planting } from '../../src/plants/garden.js';
import { genomeOf } from '../../src/plants/genes/genome.js';
import { growPlant } from '../../src/plants/model.js';
import { showWorld } from '../app/views.js';
import { TextInput } from '../controls/inputs.js';
import { attempt, notify } from '../state/notices.js';
import { Actions, Button, Segments } from '../ui/button.js';
import { titled } from '../ui/format.js';
import { download } from '../ui/transfer.js';
import { addSpecies } from '../world/placement/add-asset.js';
import { Breeding } from './breeding.js';
import { digUp, regrow } from './garden-state.js';
import { Genes } from './genes.js';
import { shelve } from './shelf.js';

const PAGES = ['Genes', 'Breed'].map((name) => ({ value: name, label: name }));

async function downloadModel({ plant: { seed, age, season } }: Planting): Promise<void> {
  const { plantsToGlb } = await import('../../src/export/plant-gltf.js');
  const glb = plantsToGlb([growPlant(seed.dna, { seed: seed.number, age, season })]);
  download(`${seed.dna.name}.glb`, new Blob([glb as Uint8Array<ArrayBuffer>]));
}

export function PlantPanel({ planting }: { readonly planting: Planting }): VNode {
  const [page, setPage] = useState('Genes');
  const { dna } = planting.plant.seed;
  const rename = (name: string): Promise<boolean> =>
    attempt(() => regrow(parseDna({ ...dna, name }, 'name'), 'the new name'));
  const save = (): void => {
    shelve(dna);
    notify('done', `${titled(dna.name)} is saved under Yours.`);
  };
  return (
    <>
      <header class="plant-head">
        <div>
          <TextInput label="Name" value={dna.name} onChange={rename} />
          <Button
            kind="icon"
            icon={FileDown}
            label="Download its DNA"
            onClick={() => download(`${dna.name}.json`, dnaToJson(dna))}
          />
          <Button
            kind="icon"
            icon={Box}
            label="Download its model"
            onClick={() => attempt(() => downloadModel(planting))}
          />
          <Button kind="icon" icon={Shovel} label="Dig it up" onClick={() => digUp(planting)} />
        </div>
        <Actions>
          <Button
            icon={Bookmark}
            label="Save species"
            hint="Keeps it in the list at the left, under this name."
            onClick={() => attempt(save)}
          />
          <Button
            kind="primary"
            icon={Mountain}
            label="Use in the world"
            hint="Scatters it over the world, and opens the rules that place it."
            onClick={() => attempt(() => addSpecies(dna, false) && showWorld())}
          />
        </Actions>
      </header>
      <Segments label="Panel" look="tabs" options={PAGES} value={page} onChange={setPage} />
      <div class="panel" key={`${page} ${genomeOf(dna.kind).name}`}>
        {page === 'Genes' ? <Genes key={`${planting.x} ${planting.z}`} dna={dna} /> : <Breeding dna={dna} />}
      </div>
    </>
  );
}
