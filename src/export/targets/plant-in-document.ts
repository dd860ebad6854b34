// The same meshes and materials as plant-gltf.ts writes, for files that hold more than plants.
import {
  type Accessor,
  type Document,
  type Material,
  type Mesh,
  type Texture,
  TextureInfo,
} from '@gltf-transform/core';
import { KHRMaterialsDiffuseTransmission, KHRMaterialsSpecular } from '@gltf-transform/extensions';
import type { Codecs } from '../../core/host.js';
import type { PlantModel } from '../../plants/model.js';
import { ALPHA_CUTOFF, type PlantMaterial, TRANSLUCENCY } from '../../plants/textures.js';
import { pngsOf, primitivesOf, specularOf, TRANSMITTED } from '../plant-primitives.js';

function addMaterial(document: Document, plant: string, source: PlantMaterial, codecs: Codecs): Material {
  const name = `${plant}-${source.name}`;
  const pngs = pngsOf(source, codecs);
  const texture = (suffix: string, png?: Uint8Array): Texture | null =>
    png
      ? document
          .createTexture(name + suffix)
          .setMimeType('image/png')
          .setImage(png)
      : null;
  const [colour, normal, surface] = [
    texture('', pngs.colour),
    texture('-normal', pngs.normal),
    texture('-surface', pngs.surface),
  ];
  const material = document
    .createMaterial(name)
    .setBaseColorTexture(colour)
    .setNormalTexture(normal)
    .setOcclusionTexture(surface)
    .setMetallicRoughnessTexture(surface)
    .setMetallicFactor(0)
    .setRoughnessFactor(surface ? 1 : source.roughness);
  const uses = [
    material.getBaseColorTextureInfo(),
    material.getNormalTextureInfo(),
    material.getOcclusionTextureInfo(),
    material.getMetallicRoughnessTextureInfo(),
  ];
  const specular = specularOf(source);
  if (specular !== undefined) {
    const dimmed = document.createExtension(KHRMaterialsSpecular).createSpecular().setSpecularFactor(specular);
    material.setExtension(KHRMaterialsSpecular.EXTENSION_NAME, dimmed);
  }
  if (source.name === 'foliage') {
    const thin = document
      .createExtension(KHRMaterialsDiffuseTransmission)
      .createDiffuseTransmission()
      .setDiffuseTransmissionFactor(TRANSLUCENCY)
      .setDiffuseTransmissionTexture(surface)
      .setDiffuseTransmissionColorFactor(TRANSMITTED)
      .setDiffuseTransmissionColorTexture(colour);
    material.setExtension(KHRMaterialsDiffuseTransmission.EXTENSION_NAME, thin);
    uses.push(thin.getDiffuseTransmissionTextureInfo(), thin.getDiffuseTransmissionColorTextureInfo());
  }
  const wrap = source.cutout ? TextureInfo.WrapMode.CLAMP_TO_EDGE : TextureInfo.WrapMode.REPEAT;
  for (const use of uses) {
    use?.setMinFilter(TextureInfo.MinFilter.LINEAR_MIPMAP_LINEAR).setMagFilter(TextureInfo.MagFilter.LINEAR);
    use?.setWrapS(wrap).setWrapT(wrap);
  }
  return source.cutout
    ? material.setAlphaMode('MASK').setAlphaCutoff(ALPHA_CUTOFF).setDoubleSided(source.twoSided)
    : material;
}

/** Adds a plant to a document as one mesh, which any number of nodes may share. Register its materials' extensions to write it. */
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
      primitive.setAttribute(
        semantic,
        accessor()
          .setType(type)
          .setArray(values)
          .setNormalized(!(values instanceof Float32Array)),
      );
    }
    mesh.addPrimitive(primitive);
  }
  return mesh;
}
