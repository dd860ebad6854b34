import { fingerprintOf, writeDnaJson } from 'verdure/internal';
import type { Dna } from 'verdure/plants';
import { editWithFiles } from '../../state/files/open-files.js';
import { edit } from '../../state/recipe.js';
import { isSame } from '../../state/values.js';
import { panel, stage } from '../view-state.js';
import { freeName, nodes, opened } from './tree.js';

/** Instances a hectare and ground at which a newcomer is easily found, without crowding out the rest. */
const NEWCOMERS: Partial<Record<Dna['kind'], object>> = {
  flower: { density: 1500, cover: { grass: 1, scrub: 0.5, forest: 0.3 }, patchiness: 0.7 },
  broadleaf: { density: 12, patchiness: 0.6 },
  conifer: { density: 12, patchiness: 0.6 },
  palm: { density: 12, patchiness: 0.6 },
};

function show(name: string): void {
  [opened.value, stage.value, panel.value] = [{ level: 'assets', name }, 'assets', 'stage'];
}

/** What tells this DNA, as a recipe holds it, from any other. */
export function fingerprintOfDna(plant: Dna): string {
  return fingerprintOf(JSON.parse(writeDnaJson(plant)));
}

/**
 * Adds a species that ships, by name, or DNA. DNA that the world has already is only shown. It takes the place of
 * other DNA only if that has its name and is among `earlierForms`, the fingerprints of what the same plant gave before.
 */
export function addSpecies(plant: Dna, ships: boolean, earlierForms: readonly string[] = []): boolean {
  const species = ships ? plant.name : JSON.parse(writeDnaJson(plant));
  const namesakes = nodes
    .peek()
    .filter(({ traits }) => !ships && typeof traits.species === 'object' && traits.species.name === plant.name);
  const same = namesakes.find(({ traits }) => isSame(traits.species, species));
  const earlier = namesakes.find(({ traits }) => earlierForms.includes(fingerprintOf(traits.species)));
  const name = (same ?? earlier)?.name ?? freeName(plant.name);
  const isThere =
    same !== undefined ||
    (earlier
      ? edit(['scatter', 'assets', name, 'species'], species, `the new DNA of ${name}`)
      : edit(['scatter', 'assets', name], { ...NEWCOMERS[plant.kind], species }, `adding ${name}`));
  if (isThere) show(name);
  return isThere;
}

export async function addModel(file: File): Promise<void> {
  const name = freeName(file.name.replace(/\.[^.]*$/, '').slice(0, 70));
  await editWithFiles(['scatter', 'assets', name], { model: file.name }, [file], `adding ${name}`);
  show(name);
}
