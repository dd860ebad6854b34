import type { Document, Mesh } from '@gltf-transform/core';
import type { Codecs } from '../../core/host.js';
import type { Job } from '../../core/pool.js';
import { billboardOf } from '../../plants/billboard.js';
import { growWith, type PlantModel, sizeOfPlant } from '../../plants/model.js';
import type { Lod, Season } from '../../plants/options.js';
import type { PlantMaterial } from '../../plants/textures.js';
import type { Variant } from '../../scatter/variants.js';
import type { Session } from '../../world/session.js';
import { runCached } from '../cached-job.js';
import { plantsToGlb } from '../plant-gltf.js';
import type { Plant } from './target-plants.js';

/** A plant's meshes for one season, in a GLB file with a node for each. */
export interface PlantFile {
  readonly glb: Uint8Array;
  /** The tallest variant's, in metres. */
  readonly height: number;
  /** The meshes' names by variant, from the finest to the billboard. */
  readonly variants: readonly (readonly string[])[];
}

type Order = { readonly id: string } & (
  | { readonly variants: readonly Variant[]; readonly season: Season; readonly lods: readonly Lod[] }
  | { readonly model: Uint8Array }
);

/** Grows variants at these levels of detail. Those with the same genes share their textures. */
export function growVariants(
  id: string,
  variants: readonly Variant[],
  season: Season,
  lods: readonly Lod[],
): PlantModel[][] {
  const painted = new Map<string, PlantMaterial[]>();
  return variants.map(({ plant, ...individual }, index) => {
    const models = new Map<Lod, PlantModel>();
    return lods.map((lod) => {
      // A billboard is too small a picture to need the finest mesh.
      const detail = lod === 3 ? 1 : lod;
      const key = JSON.stringify([plant, detail]);
      if (!painted.has(key)) painted.set(key, []);
      const model =
        models.get(detail) ?? growWith(plant, { ...individual, season, lod: detail }, painted.get(key) ?? []);
      models.set(detail, model);
      const name = `${id}_v${index}_d${lod}`;
      return { ...model, name, ...(lod === 3 && billboardOf(model, model.height, model.radius)) };
    });
  });
}

/** A variant that has nothing to show at some level, as in winter, gets no models. */
function shownModels({ id, variants, season, lods }: Exclude<Order, { model: unknown }>): PlantModel[][] {
  return growVariants(id, variants, season, lods).map((models) =>
    models.some(({ geometry }) => geometry.groups.length === 0) ? [] : models,
  );
}

function heightOver(tops: readonly number[]): number {
  return Math.round(100 * Math.max(0.01, ...tops)) / 100;
}

/** Adds meshes by variant and level. */
export async function addPlantMeshes(document: Document, order: Order, codecs: Codecs): Promise<Mesh[][]> {
  if ('model' in order)
    return [[await (await import('./own-model.js')).addOwnModel(document, order.model, `${order.id}_v0_d0`)]];
  const { addPlantMesh } = await import('./plant-in-document.js');
  const materials = new Map();
  return shownModels(order).map((models) => models.map((model) => addPlantMesh(document, model, codecs, materials)));
}

export const plantFileJob: Job<Order, PlantFile> = {
  name: 'plant file',
  async run(order: Order, codecs: Codecs): Promise<PlantFile> {
    if (!('model' in order)) {
      const models = shownModels(order);
      return {
        glb: plantsToGlb(models.flat(), codecs),
        height: heightOver(models.flat().map(({ geometry }) => sizeOfPlant(geometry).height)),
        variants: models.map((levels) => levels.map(({ name }) => name)),
      };
    }
    const { createDocument, encodeGlb } = await import('./glb.js');
    const document = createDocument();
    const meshes = await addPlantMeshes(document, order, codecs);
    const tops = meshes
      .flat()
      .flatMap((mesh) => mesh.listPrimitives().map((part) => part.getAttribute('POSITION')?.getMax([])[1] ?? 0));
    const nodes = meshes.flat().map((mesh) => document.createNode(mesh.getName()).setMesh(mesh));
    return {
      glb: await encodeGlb(document, nodes),
      height: heightOver(tops),
      variants: meshes.map((levels) => levels.map((mesh) => mesh.getName())),
    };
  },
};

/** Undefined for a mere name. */
export async function plantFileOf(
  { id, variants, model, groundCover }: Plant,
  season: Season,
  session: Session,
): Promise<PlantFile | undefined> {
  if (model) return session.pool.run(plantFileJob, { id, model });
  if (variants.length === 0) return undefined;
  // Engines draw ground cover by the thousand, from one light mesh.
  const order: Order = groundCover
    ? { id, season, variants: variants.slice(0, 1), lods: [1, 2, 3] }
    : { id, season, variants, lods: [0, 1, 2, 3] };
  return runCached(plantFileJob, order, session);
}
