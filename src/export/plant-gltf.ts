import { type Accessor, Document, type Material, type Mesh, TextureInfo, WebIO } from '@gltf-transform/core';
import { KHRMaterialsSpecular } from '@gltf-transform/extensions';
import type { Codecs } from '../core/host.js';
import { portableCodecs } from '../core/portable-codecs.js';
import { encodePng } from '../formats/png-writer.js';
import type { PlantGeometry } from '../plants/mesh/buffers.js';
import type { PlantModel } from '../plants/model.js';
import { ALPHA_CUTOFF, type PlantMaterial } from '../plants/textures.js';

/** A species' individuals share their materials. */
const encoded = new WeakMap<PlantMaterial, Uint8Array>();

function addMaterial(document: Document, plant: string, source: PlantMaterial, codecs: Codecs): Material {
  const { width, height, pixels } = source.texture;
  const name = `${plant}-${source.name}`;
  const png = encoded.get(source) ?? encodePng(pixels, { columns: width, rows: height, channels: 4, depth: 8 }, codecs);
  encoded.set(source, png);
  const material = document
    .createMaterial(name)
    .setBaseColorTexture(document.createTexture(name).setMimeType('image/png').setImage(png))
    .setMetallicFactor(0)
    .setRoughnessFactor(source.roughness);
  const info = material.getBaseColorTextureInfo() as TextureInfo;
  info.setMinFilter(TextureInfo.MinFilter.LINEAR_MIPMAP_LINEAR).setMagFilter(TextureInfo.MagFilter.LINEAR);
  if (source.crownNormals) {
    // Highlights from borrowed normals would lie over the crown as a grey sheen.
    const matt = document.createExtension(KHRMaterialsSpecular).createSpecular().setSpecularFactor(0);
    material.setExtension(KHRMaterialsSpecular.EXTENSION_NAME, matt);
  }
  if (!source.cutout) return material;
  info.setWrapS(TextureInfo.WrapMode.CLAMP_TO_EDGE).setWrapT(TextureInfo.WrapMode.CLAMP_TO_EDGE);
  return material.setAlphaMode('MASK').setAlphaCutoff(ALPHA_CUTOFF).setDoubleSided(source.twoSided);
}

function pairsOf(fours: Float32Array, offset: number): Float32Array<ArrayBuffer> {
  const pairs = new Float32Array(fours.length / 2);
  for (let at = 0; at < pairs.length; at++) pairs[at] = fours[4 * (at >> 1) + offset + (at & 1)];
  return pairs;
}

/** The run of vertices that some triangles use, and their indices counted from its start. */
function ownIndices(used: PlantGeometry['indices']): {
  first: number;
  end: number;
  indices: Uint16Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;
} {
  let [first, end] = [used[0], 0];
  for (let at = 0; at < used.length; at++) {
    first = Math.min(first, used[at]);
    end = Math.max(end, used[at] + 1);
  }
  const indices = end - first < 0xffff ? new Uint16Array(used.length) : new Uint32Array(used.length);
  for (let at = 0; at < used.length; at++) indices[at] = used[at] - first;
  return { first, end, indices };
}

/** Engines drop custom attributes on import but keep texture coordinates, so the wind weights travel as two more sets. */
function attributesOf(
  geometry: PlantGeometry,
  first: number,
  end: number,
): [string, 'VEC2' | 'VEC3', Float32Array<ArrayBuffer>][] {
  const slice = (values: Float32Array, size: number): Float32Array<ArrayBuffer> =>
    values.slice(size * first, size * end);
  const wind = geometry.wind.subarray(4 * first, 4 * end);
  return [
    ['POSITION', 'VEC3', slice(geometry.positions, 3)],
    ['NORMAL', 'VEC3', slice(geometry.normals, 3)],
    ['COLOR_0', 'VEC3', slice(geometry.colours, 3)],
    ['TEXCOORD_0', 'VEC2', slice(geometry.uvs, 2)],
    ['TEXCOORD_1', 'VEC2', pairsOf(wind, 0)],
    ['TEXCOORD_2', 'VEC2', pairsOf(wind, 2)],
  ];
}

/** Adds a plant to a document as one mesh, which any number of nodes may share. Register KHRMaterialsSpecular to write it. */
export function addPlantMesh(
  document: Document,
  model: PlantModel,
  codecs: Codecs = portableCodecs,
  materials: Map<PlantMaterial, Material> = new Map(),
): Mesh {
  const buffer = document.getRoot().listBuffers()[0] ?? document.createBuffer();
  const accessor = (): Accessor => document.createAccessor().setBuffer(buffer);
  const mesh = document.createMesh(model.name);
  for (const [group, { start, count }] of model.geometry.groups.entries()) {
    const { first, end, indices } = ownIndices(model.geometry.indices.subarray(start, start + count));
    const source = model.materials[group];
    materials.set(source, materials.get(source) ?? addMaterial(document, model.name, source, codecs));
    const primitive = document
      .createPrimitive()
      .setIndices(accessor().setArray(indices))
      .setMaterial(materials.get(source) as Material);
    for (const [semantic, type, values] of attributesOf(model.geometry, first, end)) {
      primitive.setAttribute(semantic, accessor().setType(type).setArray(values));
    }
    mesh.addPrimitive(primitive);
  }
  return mesh;
}

/** A plant as a binary glTF file with its textures inside. */
export function plantToGlb(model: PlantModel, codecs: Codecs = portableCodecs): Promise<Uint8Array> {
  const document = new Document();
  const node = document.createNode(model.name);
  if (model.geometry.groups.length > 0) node.setMesh(addPlantMesh(document, model, codecs));
  document.getRoot().setDefaultScene(document.createScene(model.name).addChild(node));
  return new WebIO().registerExtensions([KHRMaterialsSpecular]).writeBinary(document);
}
