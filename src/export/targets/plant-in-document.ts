// The same meshes and materials as plant-gltf.ts writes, for files that hold more than plants.
import { type Accessor, type Document, type Material, type Mesh, TextureInfo } from '@gltf-transform/core';
import { KHRMaterialsSpecular } from '@gltf-transform/extensions';
import type { Codecs } from '../../core/host.js';
import type { PlantModel } from '../../plants/model.js';
import { ALPHA_CUTOFF, type PlantMaterial } from '../../plants/textures.js';
import { pngOf, primitivesOf } from '../plant-primitives.js';

function addMaterial(document: Document, plant: string, source: PlantMaterial, codecs: Codecs): Material {
  const name = `${plant}-${source.name}`;
  const material = document
    .createMaterial(name)
    .setBaseColorTexture(document.createTexture(name).setMimeType('image/png').setImage(pngOf(source, codecs)))
    .setMetallicFactor(0)
    .setRoughnessFactor(source.roughness);
  const info = material.getBaseColorTextureInfo() as TextureInfo;
  info.setMinFilter(TextureInfo.MinFilter.LINEAR_MIPMAP_LINEAR).setMagFilter(TextureInfo.MagFilter.LINEAR);
  if (source.crownNormals) {
    const matt = document.createExtension(KHRMaterialsSpecular).createSpecular().setSpecularFactor(0);
    material.setExtension(KHRMaterialsSpecular.EXTENSION_NAME, matt);
  }
  if (!source.cutout) return material;
  info.setWrapS(TextureInfo.WrapMode.CLAMP_TO_EDGE).setWrapT(TextureInfo.WrapMode.CLAMP_TO_EDGE);
  return material.setAlphaMode('MASK').setAlphaCutoff(ALPHA_CUTOFF).setDoubleSided(source.twoSided);
}

/** Adds a plant to a document as one mesh, which any number of nodes may share. Register KHRMaterialsSpecular to write it. */
export function addPlantMesh(
  document: Document,
  model: PlantModel,
  codecs: Codecs,
  materials: Map<PlantMaterial, Material>,
): Mesh {
  const buffer = document.getRoot().listBuffers()[0] ?? document.createBuffer();
  const accessor = (): Accessor => document.createAccessor().setBuffer(buffer);
  const mesh = document.createMesh(model.name);
  for (const { material: source, indices, attributes } of primitivesOf(model)) {
    materials.set(source, materials.get(source) ?? addMaterial(document, model.name, source, codecs));
    const primitive = document
      .createPrimitive()
      .setIndices(accessor().setArray(indices))
      .setMaterial(materials.get(source) as Material);
    for (const [semantic, type, values] of attributes) {
      primitive.setAttribute(semantic, accessor().setType(type).setArray(values));
    }
    mesh.addPrimitive(primitive);
  }
  return mesh;
}
