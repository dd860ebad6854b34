import { type Keys, refuseUnknown } from '../core/options.js';
import { aged } from './ages.js';
import { billboardOf } from './billboard.js';
import { crowded } from './crowding.js';
import { describePlant } from './description.js';
import type { Dna } from './dna-schema.js';
import { buildStillGeometry } from './geometry.js';
import { type Impostor, impostorOf } from './impostor.js';
import { currentInfo } from './info.js';
import type { PlantGeometry } from './mesh/buffers.js';
import { checkForm, checkLod, checkNumber, type Lod, type Season, type TreeForm } from './options.js';
import { makeSeed } from './seed.js';
import { materialOf, type PlantMaterial, paintingOf } from './textures.js';

/** Which plant of a species `growPlant` makes, and at what moment. */
export interface GrowOptions {
  /** Which individual of the species; 1 by default. */
  readonly seed?: number;
  /** From 0, a sprout, to 1, full grown (the default). */
  readonly age?: number;
  /** Summer by default. */
  readonly season?: Season;
  /** 0 (the default) is the finest mesh, 2 the coarsest, and 3 a billboard. */
  readonly lod?: Lod;
  /** From 0, a tree that grew in the open (the default), to 1, one from a closed wood. Other plants do not change. */
  readonly crowding?: number;
  /** `mature` by default. A tree may also be a `sapling`, a `veteran`, a `snag`, a `log` or a `stump`; other plants do not change. */
  readonly form?: TreeForm;
  /** Adds an `impostor` of the mesh, whose pictures are this many pixels a side: 32, 64, 128 or 256. */
  readonly impostor?: number;
}

export const GROW_KEYS: Keys<GrowOptions> = {
  seed: true,
  age: true,
  season: true,
  lod: true,
  crowding: true,
  form: true,
  impostor: true,
};

/** A plant ready to draw or export. */
export interface PlantModel {
  readonly name: string;
  readonly geometry: PlantGeometry;
  /** One for each of the geometry's groups. */
  readonly materials: readonly PlantMaterial[];
  /** In metres: the top above the ground, and the furthest reach from the stem. */
  readonly height: number;
  readonly radius: number;
  readonly impostor?: Impostor;
}

export function sizeOfPlant({ positions }: PlantGeometry): Pick<PlantModel, 'height' | 'radius'> {
  let height = 0;
  let squared = 0;
  for (let at = 0; at < positions.length; at += 3) {
    height = Math.max(height, positions[at + 1]);
    squared = Math.max(squared, positions[at] * positions[at] + positions[at + 2] * positions[at + 2]);
  }
  return { height, radius: Math.sqrt(squared) };
}

/**
 * Runs all six stages for a plant at rest, and paints its textures. `plant` is a species' name, or DNA.
 *
 * @example
 * ```ts
 * import { growPlant } from 'verdure/plants';
 *
 * console.log(growPlant('spruce', { seed: 3, season: 'winter', lod: 1 }).height);
 * ```
 */
export function growPlant(plant: string | Dna, options: GrowOptions = {}): PlantModel {
  refuseUnknown('growPlant', options, GROW_KEYS);
  return growWith(plant, options, []);
}

/** The same, with the materials painted so far for this DNA, age, season and level. It adds those that it paints. */
export function growWith(
  plant: string | Dna,
  { seed = 1, age = 1, season = 'summer', lod = 0, crowding = 0, form = 'mature', impostor }: GrowOptions,
  painted: PlantMaterial[],
): PlantModel {
  const sown = makeSeed(plant, seed);
  const body = aged(crowded(sown.body, checkNumber('crowding', crowding, 0, 1)), checkForm(form));
  const individual = { ...sown, body };
  const { dna } = individual;
  const detail = checkLod(lod, 3) === 3 ? 0 : (lod as 0 | 1 | 2);
  const geometry = buildStillGeometry(describePlant(currentInfo(individual, { age, season, lod: detail })));
  const materials = geometry.groups.map(({ material }) => {
    painted[material] ??= materialOf(paintingOf(dna, material, season, detail), age);
    return painted[material];
  });
  const mesh = { name: dna.name, geometry, materials, ...sizeOfPlant(geometry) };
  const model = impostor === undefined ? mesh : { ...mesh, impostor: impostorOf(mesh, impostor) };
  return lod === 3 ? { ...model, ...billboardOf(model, model.height, model.radius) } : model;
}
