import { plantsToGlb } from '../export/plant-gltf.js';
import { writeDnaJson as toJson } from '../plants/dna.js';
import { writeDnaBytes as toBytes } from '../plants/dna-binary.js';
import type { Dna } from '../plants/dna-schema.js';
import type { PlantModel } from '../plants/model.js';
import { dnaOf } from '../plants/species.js';

export { blendDna, crossDna, type MutationOptions, mutateDna, randomDna } from '../plants/breeding.js';
export { describePlant, type PlantDescription } from '../plants/description.js';
export { parseDna } from '../plants/dna.js';
export { dnaFromBytes } from '../plants/dna-binary.js';
export type { Dna, Habitat } from '../plants/dna-schema.js';
export { Garden, type Planting } from '../plants/garden.js';
export type { Gene, GeneValue } from '../plants/genes/gene.js';
export { genesOf, type Locus, type PlantKind } from '../plants/genes/genome.js';
export { buildGeometry } from '../plants/geometry.js';
export type { Impostor } from '../plants/impostor.js';
export { currentInfo, type InfoOptions, type PlantInfo } from '../plants/info.js';
export { LivingPlant, type PlantingOptions } from '../plants/living-plant.js';
export type { GeometryGroup, PlantGeometry } from '../plants/mesh/buffers.js';
export { type GrowOptions, growPlant, type PlantModel } from '../plants/model.js';
export type { Lod, MeshDetail, Season, TreeForm } from '../plants/options.js';
export type { PlantTexture } from '../plants/paint/canvas.js';
export type { PlantMaps } from '../plants/paint/relief.js';
export { makeSeed, type Seed } from '../plants/seed.js';
export { listSpecies, speciesDna } from '../plants/species.js';
export { advanceState, PlantState, type Wind } from '../plants/state.js';
export type { PlantMaterial } from '../plants/textures.js';

/**
 * A plant as a binary glTF file with its textures inside.
 *
 * @example
 * ```ts
 * import { writeFile } from 'node:fs/promises';
 * import { growPlant, plantToGlb } from 'verdure/plants';
 *
 * await writeFile('oak.glb', await plantToGlb(growPlant('oak')));
 * ```
 */
export async function plantToGlb(model: PlantModel): Promise<Uint8Array> {
  return plantsToGlb([model]);
}

/**
 * A species or DNA as JSON for editing, one gene a line. Defaults are left out unless `everyGene` is set.
 *
 * @example
 * ```ts
 * import { dnaToJson } from 'verdure/plants';
 *
 * console.log(dnaToJson('tulip', { everyGene: true }));
 * ```
 */
export function dnaToJson(plant: string | Dna, options?: { readonly everyGene?: boolean }): string {
  return toJson(dnaOf(plant), options);
}

/**
 * A species or DNA in the binary form, of under 3 kB.
 *
 * @example
 * ```ts
 * import { dnaToBytes } from 'verdure/plants';
 *
 * console.log(dnaToBytes('tulip').length);
 * ```
 */
export function dnaToBytes(plant: string | Dna): Uint8Array {
  return toBytes(dnaOf(plant));
}
