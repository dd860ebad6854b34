import { type Dna, dnaToJson } from '../../../src/plants/dna.js';
import { editWithFiles } from '../../state/open-files.js';
import { edit } from '../../state/recipe.js';
import { panel, step } from '../view-state.js';
import { freeName, nodes, opened } from './tree.js';

/** Instances a hectare and ground at which a newcomer is easily found, without crowding out the rest. */
const NEWCOMERS: Partial<Record<Dna['kind'], object>> = {
  flower: { density: 1500, cover: { grass: 1, scrub: 0.5, forest: 0.3 }, patchiness: 0.7 },
  broadleaf: { density: 12, patchiness: 0.6 },
  conifer: { density: 12, patchiness: 0.6 },
  palm: { density: 12, patchiness: 0.6 },
};

function show(name: string): void {
  [opened.value, step.value, panel.value] = [{ level: 'assets', name }, 'assets', 'step'];
}

/** Adds a species that ships, by name, or DNA. DNA replaces that of an asset of the user's own with its name. */
export function addSpecies(plant: Dna, ships: boolean): boolean {
  const species = ships ? plant.name : JSON.parse(dnaToJson(plant));
  const own =
    !ships && nodes.peek().find(({ name, traits }) => name === plant.name && typeof traits.species === 'object');
  const name = own ? own.name : freeName(plant.name);
  const isAdded = own
    ? edit(['scatter', 'assets', name, 'species'], species, `the new DNA of ${name}`)
    : edit(['scatter', 'assets', name], { ...NEWCOMERS[plant.kind], species }, `adding ${name}`);
  if (isAdded) show(name);
  return isAdded;
}

export async function addModel(file: File): Promise<void> {
  const name = freeName(file.name.replace(/\.[^.]*$/, '').slice(0, 70));
  await editWithFiles(['scatter', 'assets', name], { model: file.name }, [file], `adding ${name}`);
  show(name);
}
