import { BufferAttribute, BufferGeometry, DynamicDrawUsage, InstancedMesh, Mesh } from 'three';
import type { LivingPlant } from '../plants/living-plant.js';
import type { PlantGeometry } from '../plants/mesh/buffers.js';
import type { PlantModel } from '../plants/model.js';
import type { PlantMaterial } from '../plants/textures.js';
import { createPlantMaterial, createShadowMaterial, type PlantSurface, type PlantWind } from './plant-material.js';

import { refreshPlantTexture } from './plant-texture.js';

/** A plant's mesh, with a material for each of its groups. */
export type PlantMesh = Mesh<BufferGeometry, PlantSurface[]>;

const MOVING = ['position', 'normal', 'color'];

/** Wraps the plant's own arrays; nothing is copied. */
function wrapGeometry({ positions, normals, colours, uvs, wind, indices, groups }: PlantGeometry): BufferGeometry {
  const geometry = new BufferGeometry()
    .setIndex(new BufferAttribute(indices, 1))
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setAttribute('normal', new BufferAttribute(normals, 3))
    .setAttribute('color', new BufferAttribute(colours, 3))
    .setAttribute('uv', new BufferAttribute(uvs, 2))
    .setAttribute('wind', new BufferAttribute(wind, 4));
  for (const [index, { start, count }] of groups.entries()) geometry.addGroup(start, count, index);
  return geometry;
}

function surfacesOf({ materials, height }: PlantModel, wind?: PlantWind): PlantSurface[] {
  return materials.map((material) => createPlantMaterial(material, height, wind));
}

function dressed<Kind extends PlantMesh>(mesh: Kind, model: PlantModel, wind?: PlantWind): Kind {
  mesh.name = model.name;
  mesh.castShadow = true;
  // A billboard's sheets would shade each other in straight lines.
  mesh.receiveShadow = model.materials[0]?.name !== 'billboard';
  if (wind) mesh.customDepthMaterial = createShadowMaterial(model.height, wind);
  return mesh;
}

function disposeSurfaces(surfaces: readonly PlantSurface[]): void {
  for (const surface of surfaces) {
    for (const texture of [surface.map, surface.normalMap, surface.aoMap]) texture?.dispose();
    surface.dispose();
  }
}

/**
 * One plant, which sways if it is given a wind.
 *
 * @example
 * ```ts
 * import { Scene } from 'three';
 * import { growPlant } from 'verdure/plants';
 * import { createPlantMesh } from 'verdure/three';
 *
 * new Scene().add(createPlantMesh(growPlant('oak')));
 * ```
 */
export function createPlantMesh(model: PlantModel, wind?: PlantWind): PlantMesh {
  return dressed(new Mesh(wrapGeometry(model.geometry), surfacesOf(model, wind)), model, wind);
}

/**
 * Room for `count` copies of a plant, drawn in one call for each material. Place them with `setMatrixAt`.
 *
 * @example
 * ```ts
 * import { Matrix4 } from 'three';
 * import { growPlant } from 'verdure/plants';
 * import { createPlantInstances } from 'verdure/three';
 *
 * const row = createPlantInstances(growPlant('spruce', { lod: 1 }), 20);
 * for (let i = 0; i < row.count; i++) row.setMatrixAt(i, new Matrix4().makeTranslation(8 * i, 0, 0));
 * ```
 */
export function createPlantInstances(
  model: PlantModel,
  count: number,
  wind?: PlantWind,
): InstancedMesh<BufferGeometry, PlantSurface[]> {
  return dressed(new InstancedMesh(wrapGeometry(model.geometry), surfacesOf(model, wind), count), model, wind);
}

/**
 * Frees a plant mesh's geometry, materials and textures on the GPU.
 *
 * @example
 * ```ts
 * import { growPlant } from 'verdure/plants';
 * import { createPlantMesh, disposePlant } from 'verdure/three';
 *
 * const oak = createPlantMesh(growPlant('oak'));
 * disposePlant(oak);
 * ```
 */
export function disposePlant(mesh: PlantMesh): void {
  mesh.geometry.dispose();
  mesh.customDepthMaterial?.dispose();
  disposeSurfaces(mesh.material);
  if (mesh instanceof InstancedMesh) mesh.dispose();
}

/**
 * Shows a living plant. Call `sync` after the plant changes.
 *
 * @example
 * ```ts
 * import { LivingPlant } from 'verdure/plants';
 * import { LivingPlantMesh } from 'verdure/three';
 *
 * const mesh = new LivingPlantMesh(new LivingPlant('tulip'));
 * mesh.plant.update(1 / 60);
 * mesh.sync();
 * ```
 */
export class LivingPlantMesh extends Mesh<BufferGeometry, PlantSurface[]> {
  private sources: readonly PlantMaterial[] | undefined;
  private textureVersion = -1;

  constructor(readonly plant: LivingPlant) {
    super(wrapGeometry(plant.geometry), []);
    Object.assign(this, { name: plant.seed.dna.name, castShadow: true, receiveShadow: true });
    for (const name of MOVING) (this.geometry.getAttribute(name) as BufferAttribute).setUsage(DynamicDrawUsage);
    // Its bounds change every frame, and cost more to find than culling would save.
    this.frustumCulled = false;
    this.sync();
  }

  /** Sends the plant's new shape and colours to the GPU. */
  sync(): void {
    for (let index = 0; index < MOVING.length; index++) this.geometry.getAttribute(MOVING[index]).needsUpdate = true;
    const { materials, textureVersion } = this.plant;
    if (materials !== this.sources) {
      disposeSurfaces(this.material);
      this.material = materials.map((material) => createPlantMaterial(material, 1));
    } else if (textureVersion !== this.textureVersion) {
      for (const [index, { map }] of this.material.entries()) if (map) refreshPlantTexture(map, materials[index]);
    }
    this.sources = materials;
    this.textureVersion = textureVersion;
  }

  override raycast(...parameters: Parameters<Mesh['raycast']>): void {
    this.geometry.computeBoundingSphere();
    super.raycast(...parameters);
  }
}
